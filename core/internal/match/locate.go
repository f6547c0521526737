package match

import (
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/sdk"
)

// A timing is how the time that a mail names fits that of an event.
type timing int

const (
	otherDay  timing = iota
	otherTime        // of the same day, or with no day named
	untold
	sameClock // with no day named
	sameDay   // and only one of the two has a time of day
	sameDate  // and neither has
	sameStart
)

const day = 24 * time.Hour

func compareTimes(start, told sdk.Time, zone *time.Location) timing {
	timed := !calendar.IsDate(start) && !calendar.IsDate(told)
	switch {
	case told.IsZero():
		return untold
	case start.IsZero() || start.Wall.Sub(told.Wall).Abs() > 2*day:
		return otherDay
	case timed && start.Instant().Equal(told.Instant()):
		return sameStart
	case !dayOf(start, zone).Equal(dayOf(told, zone)):
		return otherDay
	case timed:
		return otherTime
	case calendar.IsDate(start) && calendar.IsDate(told):
		return sameDate
	}
	return sameDay
}

func dayOf(t sdk.Time, zone *time.Location) time.Time { return calendar.Day(calendar.Local(t, zone)) }

// A spot is the part of a known event that a mention would be about.
type spot struct {
	event sdk.Event
	when  timing
	// former says that when is of a time that the event no longer has.
	former bool
}

// Locate returns the occurrence of a series, or the whole, that a change is about if it is about that series.
func Locate(c sdk.Change, series []sdk.Event, now time.Time) (sdk.Event, bool) {
	s, ok := locate(c, Known{Events: series}, now)
	return s.event, ok
}

func locate(c sdk.Change, k Known, now time.Time) (spot, bool) {
	zone, repeats := now.Location(), calendar.Repeats(k.Events[0])
	switch {
	case c.Intent == sdk.EndSeries && !repeats && c.Otherwise.Start.IsZero():
		return spot{}, false
	case c.Intent == sdk.Reinstate && repeats && k.Events[0].Status == sdk.Cancelled:
		return spot{event: k.Events[0], when: untold}, true // all of it was called off
	case calendar.Onward(c) && repeats:
		return firstOnward(c, k, now)
	case c.Target.Start.IsZero():
		s, ok := nearest(c, k, now)
		if clock := c.Target.Clock; !clock.IsZero() && !s.event.AllDay {
			if s.when = otherTime; compareTimes(s.event.Start, calendar.OnDay(clock, calendar.Local(s.event.Start, zone)), zone) == sameStart {
				s.when = sameClock
			}
		}
		return s, ok
	}
	s := onDay(c, k, zone)
	if was := formerly(c, k, zone); s.when < sameDay && was.when > s.when {
		s = was
	}
	if s.when > otherDay {
		return s, true
	}
	s, ok := nearest(c, k, now)
	s.when = otherDay
	return s, ok
}

// onDay returns the occurrence that best fits the target's day, or days.
func onDay(c sdk.Change, k Known, zone *time.Location) (best spot) {
	const enough = 8 // for the days on either side
	t, series := c.Target, k.Events
	retells := Announces(c) && calendar.Repeats(c.Otherwise) && calendar.Repeats(series[0])
	if retells {
		series = series[:1]
	}
	if !t.Clock.IsZero() && calendar.IsDate(t.Start) {
		t.Start = calendar.OnDay(t.Clock, t.Start)
	}
	for _, o := range calendar.From(series, calendar.Day(t.Start).Add(-day), enough) {
		when, on := compareTimes(o.Start, t.Start, zone), dayOf(o.Start, zone)
		if !t.Through.IsZero() && on.After(calendar.Day(t.Start)) && !on.After(calendar.Day(t.Through)) {
			when = sameDay
		}
		if when > best.when && (best.when < sameDay || t.Through.IsZero()) {
			best = spot{event: o, when: when}
		}
	}
	if retells {
		best.event = series[0]
	}
	return best
}

// formerly returns the occurrence that once was at the target's time.
func formerly(c sdk.Change, k Known, zone *time.Location) (best spot) {
	for _, e := range slices.Concat(k.Events, k.Earlier) {
		for _, start := range []sdk.Time{e.Start, e.MovedFrom, e.RecurrenceID} {
			when := compareTimes(start, c.Target.Start, zone)
			if when < sameDay || when <= best.when {
				continue
			}
			now, ok := k.Events[0], calendar.Repeats(k.Events[0]) == calendar.Repeats(c.Otherwise)
			if !e.RecurrenceID.IsZero() {
				now, ok = calendar.Occurrence(k.Events, e.RecurrenceID)
			}
			if ok {
				best = spot{event: now, when: when, former: true}
			}
		}
	}
	return best
}

// nearest returns the coming occurrence that is closest to the new start, or else the next.
func nearest(c sdk.Change, k Known, now time.Time) (best spot, found bool) {
	const enough = 60
	distance := func(e sdk.Event) time.Duration { return e.Start.Wall.Sub(c.New.Start.Wall).Abs() }
	repeats := calendar.Repeats(k.Events[0])
	for _, o := range calendar.From(k.Events, now.Add(-2*day), enough) {
		if calendar.IsOver(o, now) || repeats && (o.Status == sdk.Cancelled) != (c.Intent == sdk.Reinstate) {
			continue
		}
		if !found || !c.New.Start.IsZero() && distance(o) < distance(best.event) {
			best, found = spot{event: o, when: untold}, true
		}
	}
	return best, found
}

// firstOnward returns the first occurrence that a change to the rest of a series reaches.
func firstOnward(c sdk.Change, k Known, now time.Time) (spot, bool) {
	const enough = 40
	from := calendar.Day(c.Target.Start)
	switch {
	case c.Intent == sdk.EndSeries && !c.New.Start.IsZero():
		from = calendar.Day(c.New.Start).Add(day)
	case c.Target.Start.IsZero():
		s, ok := nearest(c, k, now)
		if c.Intent != sdk.Move && now.Before(k.Events[0].Start.Instant()) {
			return spot{event: k.Events[0], when: untold}, true // nothing of it is left
		}
		return s, ok
	}
	for _, o := range calendar.From(k.Events, from, enough) {
		if o.Status != sdk.Cancelled || c.Intent == sdk.EndSeries && o.ThisAndFuture {
			return spot{event: o, when: max(compareTimes(o.Start, c.Target.Start, now.Location()), untold)}, true
		}
	}
	return spot{}, false
}
