package ics

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/emaildrop/emaildrop/sdk"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomText(random *rand.Rand, extra ...string) string {
	pieces := append([]string{"a", "Zoë", "日本語", "🎉", ",", ";", ":", `\`, `\n`, `"`, "=", "b c", "END:VEVENT", "<b>", "../"}, extra...)
	var s strings.Builder
	for range random.IntN(60) {
		s.WriteString(pick(random, pieces...))
	}
	return strings.TrimSpace(s.String())
}

func randomZone(random *rand.Rand, names []string) sdk.Zone {
	switch random.IntN(5) {
	case 0:
		return FixedZone((random.IntN(97) - 48) * 900)
	case 1:
		offset := (random.IntN(21) - 10) * 3600
		zone := sdk.Zone{Name: pick(random, "Custom", "Eastern Standard Time")}
		for i, month := range []time.Month{time.March, time.October} {
			z := sdk.ZoneRule{
				Start: time.Date(1990, month, 20, 2, 0, 0, 0, time.UTC), From: offset + i*3600, To: offset + (1-i)*3600, Daylight: i == 0,
				Month: month, Week: pick(random, -1, 0, 1, 2), LastYear: pick(random, 0, 2030),
			}
			if z.Week != 0 {
				z.Weekday = time.Weekday(random.IntN(7))
			}
			z.Start = firstChange(z)
			zone.Rules = append(zone.Rules, z)
		}
		return zone
	}
	return sdk.Zone{Name: strings.Replace(pick(random, names...), "Etc/UTC", "UTC", 1)}
}

func randomEvent(random *rand.Rand, names []string) sdk.Event {
	e := sdk.Event{
		UID: "u" + randomText(random), Sequence: random.IntN(3), Origin: sdk.FromInvitation,
		Stamp: pick(random, time.Time{}, time.Unix(1e9+random.Int64N(1e9), 0).UTC()),
		Title: randomText(random), Location: randomText(random, "\n"), Description: randomText(random, "\n", "\t", " "),
		URL:    pick(random, "", "https://example.org/a,b;c?d=%20#e"),
		Status: pick(random, sdk.Confirmed, sdk.Tentative, sdk.Cancelled),
		Start:  sdk.Date(1960+random.IntN(120), 1, 1+random.IntN(365)), AllDay: random.IntN(4) == 0,
	}
	if !e.AllDay {
		e.Start = sdk.Time{Wall: e.Start.Wall.Add(time.Duration(random.IntN(86400)) * time.Second), Zone: randomZone(random, names)}
	}
	later := func(days int) sdk.Time { return after(e.Start, duration{days: days}) }
	if random.IntN(4) > 0 {
		if e.End = later(3); !e.AllDay && random.IntN(2) == 0 {
			e.End.Zone = randomZone(random, names)
		}
	}
	switch random.IntN(3) {
	case 0:
		e.RecurrenceID, e.ThisAndFuture = later(-1), random.IntN(2) == 0
	case 1:
		e.RRule = pick(random, "FREQ=DAILY", "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,TH;COUNT=9", "FREQ=MONTHLY;BYDAY=-1FR")
		e.RDates, e.ExDates = []sdk.Time{later(5), later(200)}, []sdk.Time{later(14)}
	}
	return e
}

func TestParseUndoesRender(t *testing.T) {
	random, names := rand.New(rand.NewPCG(4, 5545)), testZones()
	for range 1000 {
		want := []sdk.Event{randomEvent(random, names)}
		data := render(t, want, Style{Reminder: pick(random, 0, time.Hour)})
		if diff := cmp.Diff(want, parse(t, data).Events, cmpopts.IgnoreFields(sdk.Event{}, "Evidence")); diff != "" {
			t.Fatalf("%s\n%s", diff, data)
		}
	}
}

// checkBounds holds an event to what emaildrop accepts from a tool.
func checkBounds(t *testing.T, e sdk.Event) {
	t.Helper()
	if e.UID == "" || len(e.UID) > maxUID || !cmp.Equal(e, Tidy(e)) || len(e.RDates) > maxDates || len(e.ExDates) > maxDates ||
		strings.Trim(e.RRule, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789=;,+-") != "" || e.Start.IsZero() && e.Status != sdk.Cancelled {
		t.Errorf("out of bounds: %.200q", fmt.Sprintf("%+v", e))
	}
	for _, at := range slices.Concat([]sdk.Time{e.Start, e.End}, e.RDates, e.ExDates) {
		if !at.IsZero() && (isDate(at) != e.AllDay || checkZone(at) != nil || len(at.Zone.Rules) > maxZoneRules || !inRange(at.Wall)) {
			t.Errorf("bad time %v in %q", at.Wall, at.Zone.Name)
		}
	}
}

// Whatever is read is within bounds and can be written, the same way each time.
func FuzzParse(f *testing.F) {
	f.Add(file(vtimezone("Z", european), vevent("DTSTART;TZID=Z:20270301T090000|DURATION:P1DT1H|RRULE:FREQ=DAILY;COUNT=9|EXDATE:20270302"),
		vevent("RECURRENCE-ID;RANGE=THISANDFUTURE:20270303T080000Z|DTSTART:2027-03-03T10:00+01")))
	f.Add(file("VERSION:1.0|TZ:+01", vevent("DTSTART:20270301|RRULE:MP1 1+ MO #3|DESCRIPTION;QUOTED-PRINTABLE:a=|=0Ab")))
	f.Add(file("METHOD:CANCEL", vevent("DTSTART;TZID=\"(UTC+01:00) Paris\":20270301T090000|EXRULE:FREQ=MONTHLY;BYDAY=53MO|RDATE:20270305T100000/PT1H")))
	f.Fuzz(func(t *testing.T, data []byte) {
		calendar, err := Parse(data, time.UTC)
		if err != nil {
			return
		}
		for _, e := range calendar.Events {
			checkBounds(t, e)
		}
		written := render(t, calendar.Events, Style{})
		if !bytes.Equal(written, render(t, calendar.Events, Style{})) {
			t.Error("two renderings differ")
		}
		sealed, _ := Seal(written)
		if _, intact := Inspect(sealed); !intact && bytes.Contains(written, []byte("BEGIN:VEVENT")) {
			t.Error("the seal is broken")
		}
	})
}

// No text can add a property or an event.
func FuzzRender(f *testing.F) {
	f.Add("a\r\nEND:VEVENT\r\nBEGIN:VEVENT\r\nDTSTART:20270101", "FREQ=DAILY")
	f.Add("\"\x00\xff\u2028;X=", "")
	f.Fuzz(func(t *testing.T, s, rule string) {
		start := sdk.Time{Wall: berlin(3, 1, 9).Wall, Zone: sdk.Zone{Name: s, Rules: FixedZone(3600).Rules}}
		events := []sdk.Event{{UID: "u" + s, Title: s, Location: s, Description: s, URL: "https://a.example/" + s, Subject: s, Notes: []string{s}, Start: start, RRule: rule}}
		if _, err := Render(events, Style{}); err != nil && rule != "" {
			return
		}
		read := parse(t, render(t, events, Style{})).Events
		if len(read) != 1 || read[0].Title != Tidy(events[0]).Title || !read[0].Start.Instant().Equal(start.Instant()) {
			t.Errorf("read back %+v", read)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, count := range []int{1, 100, 1000} {
		lines := []string{vtimezone("W. Europe Standard Time", european)}
		for i := range count {
			lines = append(lines, fmt.Sprintf("BEGIN:VEVENT|UID:%d|SUMMARY:Swim|DTSTART;TZID=W. Europe Standard Time:20270301T090000|RRULE:FREQ=DAILY|END:VEVENT", i))
		}
		data := file(lines...)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				parse(b, data)
			}
		})
	}
}

func BenchmarkRender(b *testing.B) {
	events := []sdk.Event{{UID: "u", Title: "Swim", Start: berlin(3, 1, 9), RRule: "FREQ=WEEKLY"}}
	for b.Loop() {
		if _, err := Render(events, Style{}); err != nil {
			b.Fatal(err)
		}
	}
}
