package ics

import (
	"bytes"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/emersion/go-ical"

	"github.com/emaildrop/emaildrop/sdk"
)

// render also checks the form of what is written.
func render(tb testing.TB, events []sdk.Event, style Style) []byte {
	tb.Helper()
	data, err := Render(events, style)
	if err != nil {
		tb.Fatal(err)
	}
	for line := range strings.SplitSeq(string(data), "\r\n") {
		if len(line) > lineWidth || !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return r != '\t' && unicode.IsControl(r) }) {
			tb.Fatalf("bad line %q", line)
		}
	}
	if _, err := ical.NewDecoder(bytes.NewReader(data)).Decode(); err != nil {
		tb.Fatalf("%v in\n%s", err, data)
	}
	return data
}

func berlin(month time.Month, dayOfMonth, hour int) sdk.Time {
	return sdk.Time{Wall: time.Date(2027, month, dayOfMonth, hour, 0, 0, 0, time.UTC), Zone: sdk.Zone{Name: "Europe/Berlin"}}
}

func TestRenderedFile(t *testing.T) {
	got := render(t, []sdk.Event{{
		UID: "u", Title: "Swim; lane 3\r\nATTENDEE:\x1b[2J", Organizer: "a@example.org", URL: "https://example.org/",
		Start: berlin(3, 9, 9), End: berlin(3, 9, 10), RRule: "FREQ=WEEKLY;UNTIL=20270406",
		Description: "Towel", Notes: []string{"Rain"}, Sender: "a@example.org", Subject: "Hi", Evidence: "at 9",
	}}, Style{Reminder: 30 * time.Minute})
	want := file("PRODID:-//emaildrop//emaildrop//EN|VERSION:2.0",
		vtimezone("Europe/Berlin",
			"BEGIN:DAYLIGHT|DTSTART:19810329T020000|RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU|TZNAME:CEST|TZOFFSETFROM:+0100|TZOFFSETTO:+0200|END:DAYLIGHT|"+
				"BEGIN:STANDARD|DTSTART:19961027T030000|RRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU|TZNAME:CET|TZOFFSETFROM:+0200|TZOFFSETTO:+0100|END:STANDARD"),
		"BEGIN:VEVENT",
		`DESCRIPTION:Towel\n\nRain\n\nLink: https://example.org/\nFrom: a@example.or| g\nSubject: Hi\nEvidence: at 9`,
		"DTEND;TZID=Europe/Berlin:20270309T100000|DTSTAMP:19700101T000000Z|DTSTART;TZID=Europe/Berlin:20270309T090000",
		"RRULE:FREQ=WEEKLY;UNTIL=20270406T215959Z|SEQUENCE:0|STATUS:CONFIRMED",
		`SUMMARY:Swim\; lane 3 ATTENDEE:[2J|UID:u|URL:https://example.org/`,
		"BEGIN:VALARM|ACTION:DISPLAY|DESCRIPTION:Reminder|TRIGGER:-PT30M|END:VALARM|END:VEVENT")
	if !bytes.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestNothingThatSchedulesOrFetchesIsPassedOn(t *testing.T) {
	events := parse(t, file("METHOD:REQUEST", vevent("DTSTART:20270301|ORGANIZER:mailto:a@example.org|ATTENDEE:mailto:b@example.org|"+
		"ATTACH:https://example.org/x|BEGIN:VALARM|TRIGGER:-PT1M|END:VALARM"))).Events
	data := render(t, events, Style{})
	for _, name := range []string{"METHOD", "ORGANIZER", "ATTENDEE", "ATTACH", "VALARM", "DTEND"} {
		if bytes.Contains(data, []byte(name)) {
			t.Errorf("%s in\n%s", name, data)
		}
	}
}

func TestChangedOccurrences(t *testing.T) {
	const start = "2027-03-01T09:00+01:00 "
	for _, test := range []struct {
		rule   string
		change sdk.Event
		want   string
	}{
		{"FREQ=DAILY", sdk.Event{RecurrenceID: sdk.At(berlin(4, 2, 9).Instant().UTC()), Status: sdk.Cancelled}, start + "FREQ=DAILY -2027-04-02T09:00+02:00"},
		{"FREQ=DAILY", sdk.Event{RecurrenceID: berlin(3, 2, 0), Status: sdk.Cancelled}, start + "FREQ=DAILY -2027-03-02T09:00+01:00"},
		{"FREQ=HOURLY", sdk.Event{RecurrenceID: berlin(3, 2, 0), Status: sdk.Cancelled}, start + "FREQ=HOURLY -2027-03-02T00:00+01:00"},
		{"FREQ=DAILY;COUNT=9", sdk.Event{RecurrenceID: berlin(3, 3, 9), ThisAndFuture: true, Status: sdk.Cancelled}, start + "FREQ=DAILY;UNTIL=20270303T075959Z"},
		{"FREQ=DAILY;COUNT=2", sdk.Event{RecurrenceID: berlin(3, 9, 9), ThisAndFuture: true, Status: sdk.Cancelled}, start + "FREQ=DAILY;COUNT=2"},
		{"FREQ=DAILY", sdk.Event{RecurrenceID: berlin(3, 1, 9), ThisAndFuture: true, Status: sdk.Cancelled}, start + "FREQ=DAILY cancelled"},
		{"FREQ=MONTHLY;COUNT=3", sdk.Event{RecurrenceID: berlin(4, 1, 9), ThisAndFuture: true, Start: berlin(4, 2, 11)},
			start + "FREQ=MONTHLY;COUNT=3 & 2027-04-02T11:00+02:00 for 2027-04-01T09:00+02:00 & 2027-05-02T11:00+02:00 for 2027-05-01T09:00+02:00"},
	} {
		test.change.UID = "u"
		data := render(t, []sdk.Event{test.change, {UID: "u", Start: berlin(3, 1, 9), RRule: test.rule}}, Style{})
		if got := brief(parse(t, data).Events); got != test.want {
			t.Errorf("\n got %s\nwant %s", got, test.want)
		}
	}
}

func TestAStaleCancellationYieldsToAnExactChange(t *testing.T) {
	data := render(t, []sdk.Event{
		{UID: "u", Start: berlin(3, 1, 9), RRule: "FREQ=DAILY"},
		{UID: "u", RecurrenceID: berlin(3, 2, 8), Status: sdk.Cancelled},
		{UID: "u", RecurrenceID: berlin(3, 2, 9), Start: berlin(3, 2, 11)},
	}, Style{})
	want := "2027-03-01T09:00+01:00 FREQ=DAILY -2027-03-02T08:00+01:00 & 2027-03-02T11:00+01:00 for 2027-03-02T09:00+01:00"
	if got := brief(parse(t, data).Events); got != want {
		t.Error(got)
	}
}

func TestRenderRefuses(t *testing.T) {
	wall := berlin(3, 1, 9).Wall
	for want, e := range map[string]sdk.Event{
		"no UID":          {Start: berlin(3, 1, 9)},
		"no start":        {UID: "u"},
		"not an IANA":     {UID: "u", Start: sdk.Time{Wall: wall, Zone: sdk.Zone{Name: "X\r\nATTENDEE:x"}}},
		"impossible rule": {UID: "u", Start: sdk.Time{Wall: wall, Zone: sdk.Zone{Rules: []sdk.ZoneRule{{Month: 1, Week: 1, Weekday: 9}}}}},
		"year 12027":      {UID: "u", Start: sdk.Time{Wall: wall.AddDate(10_000, 0, 0)}},
		"not understood":  {UID: "u", Start: berlin(3, 1, 9), RRule: "FREQ=DAILY\r\nATTENDEE:x"},
	} {
		if _, err := Render([]sdk.Event{e}, Style{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestCustomZonesOfOneNameDoNotClash(t *testing.T) {
	var events []sdk.Event
	for _, offset := range []int{3 * 3600, 11 * 3600} {
		start := sdk.Time{Wall: berlin(3, 1, 9).Wall, Zone: sdk.Zone{Name: "Europe/Berlin", Rules: FixedZone(offset).Rules}}
		events = append(events, sdk.Event{UID: formatOffset(offset), Start: start})
	}
	if got := brief(parse(t, render(t, events, Style{})).Events); got != "2027-03-01T09:00+03:00 & 2027-03-01T09:00+11:00" {
		t.Error(got)
	}
}

func TestSealTellsAnEditFromARewrite(t *testing.T) {
	sealed, digest := Seal(render(t, []sdk.Event{{UID: "u", Title: "Swim", Start: berlin(3, 1, 9), RRule: "FREQ=DAILY;COUNT=3"}}, Style{Reminder: time.Hour}))
	for _, test := range []struct {
		from, to string
		intact   bool
	}{
		{"\r\n", "\n", true},
		{"DTSTAMP:1970", "X-SERVER:1\r\nDTSTAMP:2027", true},
		{"FREQ=DAILY;COUNT=3", "COUNT=3;INTERVAL=1;FREQ=DAILY", true},
		{"DTSTART;TZID=Europe/Berlin:20270301T090000", "DTSTART:20270301T080000Z", true},
		{"-PT60M", "-PT1H\r\nACKNOWLEDGED:20270301T070000Z", true},
		{"Swim", "Dive", false},
		{"20270301T09", "20270301T10", false},
		{"-PT60M", "-PT5M", false},
		{"UID:u", "UID:u\r\nEXDATE:20270302T080000Z", false},
		{"UID:u", "UID:u\r\nATTENDEE:mailto:b@example.org", false},
	} {
		changed := bytes.ReplaceAll(sealed, []byte(test.from), []byte(test.to))
		if got, intact := Inspect(changed); intact != test.intact || (got == digest) != test.intact || bytes.Equal(changed, sealed) {
			t.Errorf("%q to %q: intact = %v", test.from, test.to, intact)
		}
	}
}

func TestADeadlineIsAMarkedDay(t *testing.T) {
	data := render(t, []sdk.Event{{UID: "u", Title: "Slip due", Kind: sdk.KindDeadline, Start: berlin(3, 9, 15)}}, Style{})
	if !bytes.Contains(data, []byte("\r\nX-EMAILDROP-KIND:deadline\r\n")) {
		t.Errorf("no mark in\n%s", data)
	}
	if back := parse(t, data).Events[0]; back.Kind != sdk.KindDeadline || !back.AllDay || !back.Start.Wall.Equal(sdk.Date(2027, 3, 9).Wall) {
		t.Errorf("read back as %+v", back)
	}
}

func TestAllDayEventsAndDeadlinesRingInTheEvening(t *testing.T) {
	for reminder, want := range map[time.Duration]string{30 * time.Minute: "-PT360M", 24 * time.Hour: "-PT360M", 72 * time.Hour: "-PT3240M"} {
		for _, e := range []sdk.Event{
			{UID: "u", Title: "Fair", Start: sdk.Date(2027, time.March, 9), AllDay: true},
			{UID: "u", Title: "Fees", Start: berlin(3, 9, 12), Kind: sdk.KindDeadline},
		} {
			if file := string(render(t, []sdk.Event{e}, Style{Reminder: reminder})); !strings.Contains(file, "TRIGGER:"+want+"\r\n") {
				t.Errorf("%v: want %s in\n%s", reminder, want, file)
			}
		}
	}
}

func TestARangeBeginsWhereItIsNoLongerSpelledOut(t *testing.T) {
	events := parse(t, render(t, []sdk.Event{
		{UID: "u", Start: berlin(3, 1, 9), RRule: "FREQ=DAILY"},
		{UID: "u", RecurrenceID: berlin(3, 2, 9), ThisAndFuture: true, Start: berlin(3, 2, 11)},
		{UID: "u", RecurrenceID: berlin(3, 4, 9), Start: berlin(3, 4, 15)},
	}, Style{})).Events
	for i, e := range events {
		if isLast := i == len(events)-1; e.ThisAndFuture != isLast || isLast && e.Start.Wall.Hour() != 11 {
			t.Errorf("entry %d of %d is %+v", i+1, len(events), e)
		}
	}
}
