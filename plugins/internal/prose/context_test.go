package prose

import (
	"testing"
	"time"
)

func TestZonesThatShareAName(t *testing.T) {
	for _, tt := range []struct{ reader, stated, want string }{
		{"Australia/Brisbane", "AEST", "Australia/Brisbane"},
		{"Australia/Brisbane", "AEDT", "Australia/Sydney"},
		{"America/Phoenix", "MST", "America/Phoenix"},
		{"America/Phoenix", "MDT", "America/Denver"},
		{"Europe/Dublin", "IST", "Europe/Dublin"},
		{"Europe/Dublin", "India time", "Asia/Kolkata"},
	} {
		mail, reader := testMail(t, "", "The webinar is on 4 May at 4pm "+tt.stated+".")
		var err error
		if reader.Zone, err = time.LoadLocation(tt.reader); err != nil {
			t.Fatal(err)
		}
		if events := read(mail, reader).Events; len(events) != 1 || events[0].Start.Zone.Name != tt.want {
			t.Errorf("%s read in %s: got %+v, want one event in %s", tt.stated, tt.reader, events, tt.want)
		}
	}
}

func TestNumbersThatReadTwoWays(t *testing.T) {
	check(t, []example{
		{"Die Probe ist am Donnerstag, 20.00 Uhr.", "Probe | Apr 22 20:00"},
		{"The walk is on 8 May, meet there 9.30 please.", "Walk | May 8 09:30"},
		{"The party is on 8 May at 7pm, at 3/18 Marlow St.", "Party | May 8 19:00 | at Marlow St"},
	})
}

func TestWeekdaysInContext(t *testing.T) {
	check(t, []example{
		{"La reunión es el próximo viernes a las 18:00.", "Reunión | Apr 23 18:00"},
		{"Le concert aura lieu vendredi prochain à 20h.", "Concert | Apr 23 20:00"},
	})
}

func TestDatesThatBelongTogether(t *testing.T) {
	check(t, []example{
		{"What: Canoe weekend\nWhere: Elm Lake\nDepart: May 7, 4pm\nReturn: May 9, 2pm", "Canoe weekend | May 7 16:00 | to May 9 14:00 | at Elm Lake"},
		{"The picnic is a week from tomorrow at noon.", "Picnic | Apr 24 12:00"},
	})
}
