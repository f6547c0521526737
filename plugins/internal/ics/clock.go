package ics

import (
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

const utcName = "UTC"

// FixedZone returns the zone that is always offset seconds east of UTC.
func FixedZone(offset int) sdk.Zone {
	if offset == 0 {
		return sdk.Zone{Name: utcName}
	}
	return sdk.Zone{
		Name:  utcName + formatOffset(offset),
		Rules: []sdk.ZoneRule{{Start: dawn(), From: offset, To: offset}},
	}
}

// dawn is when a zone's rules begin if nothing says otherwise, as in Windows.
func dawn() time.Time { return time.Date(1601, time.January, 1, 0, 0, 0, 0, time.UTC) }

// In returns what the clocks of zone show at instant.
func In(zone sdk.Zone, instant time.Time) sdk.Time {
	utc := instant.UTC()
	t := sdk.Time{Wall: utc, Zone: zone}
	// Offsets belong to readings, so try those of the readings around.
	for _, shift := range [...]time.Duration{-2 * day, 2 * day, 0} {
		t.Wall = utc.Add(time.Duration(offsetAt(zone, utc.Add(shift))) * time.Second)
		if t.Instant().Equal(instant) {
			return t
		}
	}
	// The zone shows this reading twice, and it would mean the first.
	return sdk.Time{Wall: utc, Zone: FixedZone(0)}
}

func offsetAt(zone sdk.Zone, wall time.Time) int {
	_, offset := sdk.Time{Wall: wall, Zone: zone}.Instant().Zone()
	return offset
}

// UserZone returns the zone that a location names, or its offset if it names none.
func UserZone(location *time.Location) sdk.Zone {
	if location == nil {
		return FixedZone(0)
	}
	if zone := (sdk.Zone{Name: location.String()}); zone.Check() == nil {
		return zone
	}
	_, offset := time.Unix(0, 0).In(location).Zone()
	return FixedZone(offset)
}

func isDate(t sdk.Time) bool { return t.Zone.Name == "" && len(t.Zone.Rules) == 0 }

func sameZone(a, b sdk.Zone) bool { return a.Name == b.Name && slices.Equal(a.Rules, b.Rules) }

func dateOf(t sdk.Time) sdk.Time { return sdk.Date(t.Wall.Date()) }

func timeOfDay(wall time.Time) time.Duration {
	hour, minute, second := wall.Clock()
	return time.Duration(hour*3600+minute*60+second) * time.Second
}

// like returns t in the terms of a series that begins at start: a date if that
// is one, and else a time in its zone. RFC 5545 demands this of UNTIL, EXDATE
// and RECURRENCE-ID; senders often do otherwise.
func like(start, t sdk.Time) sdk.Time {
	switch {
	case isDate(start):
		return dateOf(t)
	case isDate(t):
		return sdk.Time{Wall: t.Wall.Add(timeOfDay(start.Wall)), Zone: start.Zone}
	case sameZone(t.Zone, start.Zone):
		return t
	default:
		return In(start.Zone, t.Instant())
	}
}

// after returns the time that is d later than t.
func after(t sdk.Time, d duration) sdk.Time {
	t.Wall = t.Wall.AddDate(0, 0, d.days)
	switch {
	case d.exact == 0:
		return t
	case isDate(t):
		return dateOf(sdk.Time{Wall: t.Wall.Add(d.exact + day - time.Second)})
	default:
		return In(t.Zone, t.Instant().Add(d.exact))
	}
}

// sortedTimes sorts readings of one clock and drops repeats.
func sortedTimes(times []sdk.Time) []sdk.Time {
	slices.SortStableFunc(times, func(a, b sdk.Time) int { return a.Wall.Compare(b.Wall) })
	return slices.CompactFunc(times, func(a, b sdk.Time) bool { return a.Wall.Equal(b.Wall) })
}
