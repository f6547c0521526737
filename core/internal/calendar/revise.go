package calendar

import (
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// maxSkipped bounds the occurrences that one change calls off, day by day.
const maxSkipped = 100

// Revise returns the versions that a change makes of a series, as [Fold] gives
// it, when it is about target: the event, or one of its occurrences. There are
// none if the series already is as the change says.
func Revise(series []sdk.Event, target sdk.Event, c sdk.Change, zone *time.Location) (revised []sdk.Event) {
	for _, old := range reached(series, target, c) {
		e, inSeries := old, !old.RecurrenceID.IsZero()
		switch {
		case c.Intent == sdk.Remind:
		case c.Intent == sdk.Reinstate:
			e = revived(e)
		case c.Intent == sdk.Move && !Postpones(c):
			e = revived(moved(e, c.New, zone))
		default:
			e.Status = sdk.Cancelled
		}
		if Same(e, old) {
			continue
		}
		if c.Intent != sdk.Reinstate {
			e.ThisAndFuture = inSeries && Onward(c)
		}
		// Later occurrences keep what an earlier change gave to this one and to them.
		if old.ThisAndFuture && !e.ThisAndFuture && old.Status != sdk.Cancelled {
			revised = append(revised, heir(series, old)...)
		}
		revised = slices.DeleteFunc(revised, func(other sdk.Event) bool { return OccurrenceKey(other) == OccurrenceKey(e) })
		revised = append(revised, e)
		series = replaced(series, revised)
	}
	for i := range revised {
		e := &revised[i]
		e.Stamp, e.Evidence, e.Review, e.Confidence = c.Stamp, c.Evidence, c.Review, c.Confidence
		e.FoundIn = c.Otherwise.FoundIn
	}
	return revised
}

// Postpones reports whether c moves an event to no new time or place.
func Postpones(c sdk.Change) bool {
	n := c.New
	return c.Intent == sdk.Move && n.Start.IsZero() && n.Clock.IsZero() && !Shifts(c) && n.Location == ""
}

// Shifts reports whether c moves an event by some time, and so must not be applied twice.
func Shifts(c sdk.Change) bool { return c.New.ShiftDays != 0 || c.New.Shift != 0 }

// Onward reports whether c changes all of a series from some occurrence on.
func Onward(c sdk.Change) bool {
	return c.Intent == sdk.EndSeries || c.Intent == sdk.Cancel && c.Target.Start.IsZero() || c.Intent == sdk.Move && c.New.Onward
}

// reached returns target and, if the change names several days, the other occurrences on them.
func reached(series []sdk.Event, target sdk.Event, c sdk.Change) []sdk.Event {
	if c.Target.Through.IsZero() || target.RecurrenceID.IsZero() || Onward(c) || !c.New.Start.IsZero() {
		return []sdk.Event{target}
	}
	return slices.DeleteFunc(From(series, Day(target.Start), maxSkipped), func(o sdk.Event) bool { return Day(o.Start).After(Day(c.Target.Through)) })
}

func moved(e sdk.Event, n sdk.Revision, zone *time.Location) sdk.Event {
	former, start := e.Start, Local(e.Start, zone)
	switch {
	case !n.Start.IsZero():
		start = n.Start
	case !n.Clock.IsZero():
		start = OnDay(n.Clock, start)
	case e.AllDay:
		start.Wall = start.Wall.AddDate(0, 0, n.ShiftDays).Add(n.Shift.Truncate(day))
	default:
		start.Wall = start.Wall.AddDate(0, 0, n.ShiftDays).Add(n.Shift)
	}
	if e = retimed(e, start, n.End, zone); !e.Start.Instant().Equal(former.Instant()) {
		e.MovedFrom = former
	}
	e.Location = relocated(e.Location, n.Location)
	return e
}

// OnDay returns a time of day on the day of t.
func OnDay(c sdk.Clock, t sdk.Time) sdk.Time {
	return sdk.Time{Wall: Day(t).Add(time.Duration(c.Hour)*time.Hour + time.Duration(c.Minute)*time.Minute), Zone: sdk.Zone{Name: c.Zone}}
}

func revived(e sdk.Event) sdk.Event {
	if e.Status == sdk.Cancelled {
		e.Status = sdk.Confirmed
	}
	return e
}

// heir returns the next occurrence that has no change of its own, to carry on a "this and future" change.
func heir(series []sdk.Event, holder sdk.Event) []sdk.Event {
	for _, o := range From(series, holder.Start.Wall.Add(time.Second), len(series)) {
		key := OccurrenceKey(o)
		own := slices.IndexFunc(series, func(e sdk.Event) bool { return OccurrenceKey(e) == key })
		if own >= 0 && series[own].ThisAndFuture {
			break
		}
		if own < 0 && key > OccurrenceKey(holder) {
			o.ThisAndFuture = true
			return []sdk.Event{o}
		}
	}
	return nil
}

// replaced returns a series with some of its parts put in anew.
func replaced(series, parts []sdk.Event) []sdk.Event {
	var versions []Version
	for epoch, events := range [][]sdk.Event{series, parts} {
		for _, e := range events {
			versions = append(versions, Version{Event: e, Epoch: epoch})
		}
	}
	return Fold(versions)
}
