package reader

import (
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/sdk"
)

// These are mistakes that other programs have made, as whole mails.
func TestKnownMistakesInDates(t *testing.T) {
	invitation := func(lines ...string) string {
		return mail("Choir", part("text/calendar", calendar("REQUEST", append(lines, "UID:a", "SUMMARY:Choir")...)))
	}
	const ownZone = "BEGIN:VTIMEZONE\nTZID:Mine\nBEGIN:STANDARD\nDTSTART:16010101T000000\n" +
		"TZOFFSETFROM:+1100\nTZOFFSETTO:+1100\nEND:STANDARD\nEND:VTIMEZONE\n"
	note := func(text string) string { return mail("Hello", plain(text)) }
	check(t, []fileCase{
		{"a Windows zone in summer", invitation("DTSTART;TZID=Eastern Standard Time:20270915T140000"), "invitation 2027-09-15T14:00-04"},
		{"a zone of the file's own", strings.Replace(invitation("DTSTART;TZID=Mine:20270915T140000"), "BEGIN:VEVENT", ownZone+"BEGIN:VEVENT", 1),
			"invitation 2027-09-15T14:00+11"},
		{"a date with dashes", invitation("DTSTART;TZID=Europe/Berlin:2027-03-09T074500"), "invitation 2027-03-09T07:45+01"},
		{"words that are no dates", note("You may bring a friend to the first lesson."), ""},
		{"today's date with no year", note("The concert is on 3/1 at 6 pm."), "prose 2027-03-01T18:00-05"},
		{"a weekday is the next one", note("Lunch is on Sunday at 12:00."), "prose 2027-03-07T12:00-05"},
		{"three dates in a sentence", note("Rehearsals are on March 3 at 4 pm, March 5 at 5 pm and March 8 at 6 pm."),
			"prose 2027-03-03T16:00-05 prose 2027-03-05T17:00-05 prose 2027-03-08T18:00-05"},
	})
}

func TestKnownMistakesInEnds(t *testing.T) {
	for text, want := range map[string]string{
		"The book fair is on 3 to 5 June.":         "2027-06-06 00:00",
		"The book fair is on June 3, 1:00pm-2:30.": "2027-06-03 14:30",
	} {
		events := read(t, mail("Hello", plain(text))).Events
		if len(events) != 1 || events[0].End.Wall.Format("2006-01-02 15:04") != want {
			t.Errorf("%q: got %+v, want an end of %s", text, events, want)
		}
	}
}

func TestTheLaterOfTwoVersionsCounts(t *testing.T) {
	cancelled := calendar("CANCEL", "UID:concert", "SEQUENCE:1", "SUMMARY:Spring Concert", "DTSTART:20270311T230000Z")
	for _, parts := range [][2]string{{concert("REQUEST"), cancelled}, {cancelled, concert("REQUEST")}} {
		events := read(t, mail("Both", multipart("mixed", part("text/calendar", parts[0]), part("text/calendar", parts[1])))).Events
		if len(events) != 1 || events[0].Status != sdk.Cancelled {
			t.Errorf("got %+v", events)
		}
	}
}
