package sdk

import (
	"fmt"
	"sync"
	"time"
	_ "time/tzdata" // a chamber has no zone files
)

// A Time is what a clock on the wall shows, and where that clock hangs.
// Calendars need both: "every Monday at 9:00 in Berlin" is not a fixed
// distance from UTC. The zero Time means "not given".
type Time struct {
	// Wall is the clock reading. Its location is always UTC and means nothing;
	// use [Time.Instant] for a point in time.
	Wall time.Time
	// Zone is zero for a plain date.
	Zone Zone
}

// At returns the reading of t's clock, in the zone that t's location names.
func At(t time.Time) Time {
	return Time{Wall: wallOf(t), Zone: Zone{Name: t.Location().String()}}
}

// Date returns a plain date, as an all-day event has.
func Date(year int, month time.Month, day int) Time {
	return Time{Wall: time.Date(year, month, day, 0, 0, 0, 0, time.UTC)}
}

// IsZero reports whether t was not given.
func (t Time) IsZero() bool { return t.Wall.IsZero() }

// Instant returns the point in time that t stands for, with the zone's offset.
// A plain date gives its midnight in UTC, and so does a reading in a zone that
// fails [Zone.Check]. As in RFC 5545, 3.3.5, a reading that the clock skips or
// shows twice takes the offset from before the change.
func (t Time) Instant() time.Time {
	if len(t.Zone.Rules) > 0 {
		return withOffset(t.Wall, t.Zone.offsetAt(t.Wall))
	}
	location, err := locate(t.Zone.Name)
	if err != nil {
		return t.Wall
	}
	for _, shift := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		_, offset := t.Wall.Add(shift).In(location).Zone()
		if instant := withOffset(t.Wall, offset).In(location); wallOf(instant).Equal(t.Wall) {
			return instant
		}
	}
	_, before := t.Wall.Add(-24 * time.Hour).In(location).Zone()
	return withOffset(t.Wall, before).In(location)
}

func wallOf(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

func withOffset(wall time.Time, offset int) time.Time {
	return wall.Add(-time.Duration(offset) * time.Second).In(time.FixedZone("", offset))
}

// A Zone is an IANA zone, or one that a calendar defined for itself.
type Zone struct {
	// Name is an IANA name such as "Europe/Berlin" or "UTC", unless there are Rules.
	Name string
	// Rules define a custom zone.
	Rules []ZoneRule
}

// A ZoneRule is a change of offset that happens once or every year.
type ZoneRule struct {
	// Start is the clock reading, in the old offset, at the first change.
	Start time.Time
	// From and To are the offsets before and after, in seconds east of UTC.
	From, To int
	// Daylight marks a change to summer time.
	Daylight bool

	// Month is zero for a single change. Otherwise the change comes back each
	// year at Start's time of day, on the Week'th Weekday of Month. A negative
	// Week counts from the month's end; Week 0 means on Start's day of the month.
	Month   time.Month
	Week    int
	Weekday time.Weekday
	// LastYear ends a yearly rule. Zero means never.
	LastYear int
}

// Check reports whether z can be used to place a clock reading in time.
func (z Zone) Check() error {
	if len(z.Rules) > 0 {
		return nil
	}
	_, err := locate(z.Name)
	return err
}

// offsetAt returns the offset that the latest change before wall put in force.
func (z Zone) offsetAt(wall time.Time) int {
	first := z.Rules[0]
	var latest time.Time
	var offset int
	found := false
	for _, rule := range z.Rules {
		if rule.Start.Before(first.Start) {
			first = rule
		}
		if change, ok := rule.lastChange(wall); ok && (!found || change.After(latest)) {
			latest, offset, found = change, rule.To, true
		}
	}
	if !found {
		return first.From
	}
	return offset
}

// lastChange returns the rule's latest change that has taken effect at wall.
func (r ZoneRule) lastChange(wall time.Time) (time.Time, bool) {
	skipped := time.Duration(max(r.To-r.From, 0)) * time.Second
	wall = wall.Add(-skipped)
	if r.Month != 0 {
		year := wall.Year()
		if r.LastYear != 0 {
			year = min(year, r.LastYear)
		}
		for _, change := range []time.Time{r.changeIn(year), r.changeIn(year - 1)} {
			if !change.After(wall) && !change.Before(r.Start) {
				return change, true
			}
		}
	}
	return r.Start, !r.Start.After(wall)
}

func (r ZoneRule) changeIn(year int) time.Time {
	day := func(month time.Month, day int) time.Time {
		hour, minute, second := r.Start.Clock()
		return time.Date(year, month, day, hour, minute, second, 0, time.UTC)
	}
	switch {
	case r.Week > 0:
		first := day(r.Month, 1)
		return first.AddDate(0, 0, int(r.Weekday-first.Weekday()+7)%7+7*(r.Week-1))
	case r.Week < 0:
		last := day(r.Month+1, 0)
		return last.AddDate(0, 0, -int(last.Weekday()-r.Weekday+7)%7+7*(r.Week+1))
	default:
		return day(r.Month, r.Start.Day())
	}
}

// locations remembers zones by name, as time.LoadLocation parses one anew each time.
var locations sync.Map

func locate(name string) (*time.Location, error) {
	if known, ok := locations.Load(name); ok {
		return known.(*time.Location), nil
	}
	location, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, fmt.Errorf("%q is not an IANA time zone, such as Europe/Berlin", name)
	}
	locations.Store(name, location)
	return location, nil
}
