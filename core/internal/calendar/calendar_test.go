package calendar_test

import (
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/sdk"
)

func sydney(month time.Month, day, hour int) sdk.Time {
	return sdk.Time{Wall: time.Date(2027, month, day, hour, 0, 0, 0, time.UTC), Zone: sdk.Zone{Name: "Australia/Sydney"}}
}

func TestNext(t *testing.T) {
	now := time.Date(2027, time.April, 7, 0, 0, 0, 0, time.UTC) // a Wednesday, after the clocks changed
	weekly := func(rule string, more ...sdk.Event) []sdk.Event {
		return append([]sdk.Event{{Start: sydney(time.March, 1, 8), RRule: "FREQ=WEEKLY" + rule}}, more...)
	}
	skipping := weekly("")
	skipping[0].ExDates = []sdk.Time{sydney(time.April, 12, 8)}
	for name, test := range map[string]struct {
		series []sdk.Event
		want   string
	}{
		"in the organiser's zone": {weekly(";BYDAY=MO"), "2027-04-12T08:00:00+10:00"},
		"counted out":             {weekly(";COUNT=6"), ""},
		"until that instant":      {weekly(";UNTIL=20270411T220000Z"), "2027-04-12T08:00:00+10:00"},
		"until a second before":   {weekly(";UNTIL=20270411T215959Z"), ""},
		"until that date":         {weekly(";UNTIL=20270412"), "2027-04-12T08:00:00+10:00"},
		"excluded":                {skipping, "2027-04-19T08:00:00+10:00"},
		"moved":                   {weekly("", sdk.Event{RecurrenceID: sydney(time.April, 12, 8), Start: sydney(time.April, 13, 9)}), "2027-04-13T09:00:00+10:00"},
		"cancelled":               {weekly("", sdk.Event{RecurrenceID: sydney(time.April, 12, 8), Status: sdk.Cancelled}), "2027-04-19T08:00:00+10:00"},
		"from then on":            {weekly("", sdk.Event{RecurrenceID: sydney(time.March, 8, 8), ThisAndFuture: true, Start: sydney(time.March, 8, 10)}), "2027-04-12T10:00:00+10:00"},
		"never again":             {weekly(";BYMONTH=2;BYMONTHDAY=30"), ""},
		"all of today":            {[]sdk.Event{{Start: sdk.Date(2027, time.April, 7), AllDay: true}}, "2027-04-07T00:00:00Z"},
		"all of yesterday":        {[]sdk.Event{{Start: sdk.Date(2027, time.April, 6), AllDay: true}}, ""},
	} {
		got := ""
		if next, ok := calendar.Next(test.series, now); ok {
			got = next.Start.Instant().Format(time.RFC3339)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAdmit(t *testing.T) {
	good := sdk.Event{UID: "u", Start: sydney(time.May, 1, 9), URL: "javascript:alert(1)", Sender: "forged", Title: strings.Repeat("é", 2000)}
	if e, err := calendar.Admit(good); err != nil || e.URL != "" || e.Sender != "" || len(e.Title) > 1000 || e.Status != sdk.Confirmed {
		t.Errorf("got %+v, %v", e, err)
	}
	for want, spoil := range map[string]func(*sdk.Event){
		"UID":              func(e *sdk.Event) { e.UID = "" },
		"no start":         func(e *sdk.Event) { e.Start = sdk.Time{} },
		"no zone":          func(e *sdk.Event) { e.Start.Zone.Name = "" },
		"IANA":             func(e *sdk.Event) { e.Start.Zone.Name = "../../etc/passwd" },
		"ends before":      func(e *sdk.Event) { e.End = sydney(time.May, 1, 8) },
		"recurrence rule":  func(e *sdk.Event) { e.RRule = "FREQ=DAILY\r\nATTENDEE:x" },
		"status":           func(e *sdk.Event) { e.Status = "maybe" },
		"years 1 and 9999": func(e *sdk.Event) { e.Start.Wall = e.Start.Wall.AddDate(9000, 0, 0) },
	} {
		event := good
		spoil(&event)
		if _, err := calendar.Admit(event); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}

func FuzzAnyAdmittedRuleEnds(f *testing.F) {
	f.Add("FREQ=MONTHLY;BYDAY=-1FR;BYSETPOS=1", 2027)
	f.Add("FREQ=YEARLY;BYWEEKNO=53;BYYEARDAY=-366;INTERVAL=0", 1900)
	f.Add("FREQ=MONTHLY;BYDAY=53MO", 2027)
	f.Add("FREQ=YEARLY;BYMONTH=1;BYDAY=-53MO", 2027)
	f.Add("FREQ=YEARLY;BYEASTER=999", 2027)
	now := time.Date(2027, time.April, 7, 0, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, rule string, year int) {
		event, err := calendar.Admit(sdk.Event{UID: "u", Start: sdk.Date(year, time.January, 31), AllDay: true, RRule: rule})
		if err != nil {
			return
		}
		if next, ok := calendar.Next([]sdk.Event{event}, now); ok && next.Start.Wall.Before(now) {
			t.Errorf("the next occurrence, %v, is over", next.Start.Wall)
		}
	})
}
