package ics

import (
	"slices"
	"testing"
	"time"

	"github.com/emersion/go-ical"
	"github.com/google/go-cmp/cmp"
	"github.com/teambition/rrule-go"
)

func testZones() []string {
	names := []string{"Europe/Dublin", "Antarctica/Troll", "Asia/Gaza", "America/Scoresbysund"}
	for _, w := range &windowsZones {
		names = append(names, w.iana)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Every change that the definition gives, as expanded by rrule-go, must be one
// of the zone's own, and none of those may be missing, far past the horizon.
func TestIANADefinitionsAreExact(t *testing.T) {
	from, to := time.Date(1990, 1, 2, 0, 0, 0, 0, time.UTC), time.Date(2180, 1, 2, 0, 0, 0, 0, time.UTC)
	for _, name := range testZones() {
		observances, err := ianaObservances(name, from.Year())
		if err != nil {
			t.Fatal(err)
		}
		got := make(map[int64]int)
		for _, c := range observances {
			before, _ := parseOffset(text(c, ical.PropTimezoneOffsetFrom))
			after, _ := parseOffset(text(c, ical.PropTimezoneOffsetTo))
			start, err := time.ParseInLocation(localLayout, text(c, ical.PropDateTimeStart), time.FixedZone("", before))
			if err != nil {
				t.Fatal(err)
			}
			changes := []time.Time{start}
			if value := text(c, ical.PropRecurrenceRule); value != "" {
				r, err := rrule.StrToRRule(value)
				if err != nil {
					t.Fatal(err)
				}
				r.DTStart(start)
				changes = r.Between(from, to, true)
			}
			for _, change := range changes {
				if change.After(from) {
					got[change.Unix()] = after
				}
			}
		}

		location, _ := time.LoadLocation(name)
		want := make(map[int64]int)
		for at := from.In(location); ; {
			_, before := at.Zone()
			_, end := at.ZoneBounds()
			if end.IsZero() || end.After(to) {
				break
			}
			if !end.After(at) {
				end = at.Add(day)
			}
			if _, after := end.Zone(); after != before {
				want[end.Unix()] = after
			}
			at = end
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestALongerDefinitionHoldsAShorterOne(t *testing.T) {
	for _, name := range []string{"America/New_York", "America/Sao_Paulo", "Africa/Casablanca", "Europe/Moscow", "Asia/Tokyo"} {
		var shorter []string
		for year := 2200; year > 1850; year -= 13 {
			observances, err := ianaObservances(name, year)
			if err != nil || len(observances) == 0 {
				t.Fatalf("%s in %d: %v", name, year, err)
			}
			var longer []string
			for _, c := range observances {
				longer = append(longer, text(c, ical.PropDateTimeStart)+text(c, ical.PropRecurrenceRule))
			}
			for _, observance := range shorter {
				if !slices.Contains(longer, observance) {
					t.Errorf("%s from %d lacks %s", name, year, observance)
				}
			}
			shorter = longer
		}
	}
}
