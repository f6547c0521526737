package calendar

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// From returns the first occurrences of a series, as [Fold] gives it, that start
// on or after a day. Cancelled ones are among them.
func From(series []sdk.Event, from time.Time, count int) (found []sdk.Event) {
	ranges := slices.DeleteFunc(slices.Clone(series), func(e sdk.Event) bool { return !e.ThisAndFuture })
	shift := longestShift(ranges)
	changed := map[int64]bool{}
	for _, e := range series {
		changed[OccurrenceKey(e)] = true
	}
	for _, e := range series {
		if !Repeats(e) {
			found = append(found, withEnding(e, ranges))
			continue
		}
		for _, start := range startsFrom(e, from.Add(-shift), count+len(series)+int(shift/day)) {
			if !changed[start.Instant().Unix()] {
				found = append(found, withEnding(withRangeChange(occurrence(e, start), ranges), ranges))
			}
		}
	}
	found = slices.DeleteFunc(found, func(e sdk.Event) bool { return e.Start.Wall.Before(from) })
	slices.SortStableFunc(found, func(a, b sdk.Event) int { return a.Start.Wall.Compare(b.Start.Wall) })
	return found[:min(len(found), count)]
}

// Next returns the first occurrence of a series, as [Fold] gives it, that is
// neither cancelled nor over at now.
func Next(series []sdk.Event, now time.Time) (next sdk.Event, ok bool) {
	var longest time.Duration
	for _, e := range series {
		longest = max(longest, cmp.Or(e.End.Wall, e.Start.Wall).Sub(e.Start.Wall))
	}
	for _, e := range From(series, now.Add(-2*day).Add(-longest), len(series)+40) {
		if e.Status != sdk.Cancelled && !IsOver(e, now) && (!ok || e.Start.Instant().Before(next.Start.Instant())) {
			next, ok = e, true
		}
	}
	return next, ok
}

// Occurrence returns the occurrence of a series that was planned for id.
func Occurrence(series []sdk.Event, id sdk.Time) (sdk.Event, bool) {
	key := id.Instant().Unix()
	if i := slices.IndexFunc(series, func(e sdk.Event) bool { return OccurrenceKey(e) == key }); i >= 0 {
		return series[i], true
	}
	if len(series) == 0 || !Repeats(series[0]) {
		return sdk.Event{}, false
	}
	o, ok := occurrenceOn(series[0], id)
	return withRangeChange(o, series), ok
}

// withRangeChange applies the last "this and future" change that covers an occurrence.
func withRangeChange(o sdk.Event, series []sdk.Event) sdk.Event {
	for _, change := range slices.Backward(series) {
		if !change.ThisAndFuture {
			continue
		}
		if since := o.Start.Instant().Sub(change.RecurrenceID.Instant()); since > 0 {
			// Whole days, so that the clock reading outlasts a change to or from summer time.
			change = movedTo(change, sdk.Time{Wall: change.Start.Wall.Add(since.Round(day)), Zone: change.Start.Zone})
			change.RecurrenceID, change.ThisAndFuture, change.MovedFrom = o.RecurrenceID, false, sdk.Time{}
			return change
		}
	}
	return o
}

// withEnding cancels an occurrence that comes after the early end of its series.
func withEnding(o sdk.Event, ranges []sdk.Event) sdk.Event {
	if slices.ContainsFunc(ranges, func(r sdk.Event) bool { return r.Status == sdk.Cancelled && OccurrenceKey(r) < OccurrenceKey(o) }) {
		o.Status = sdk.Cancelled
	}
	return o
}

// longestShift is the most by which a "this and future" change puts occurrences off.
func longestShift(series []sdk.Event) (shift time.Duration) {
	for _, e := range series {
		if e.ThisAndFuture {
			shift = max(shift, e.Start.Wall.Sub(e.RecurrenceID.Wall))
		}
	}
	return min(shift, maxShiftDays*day)
}

// IsOver judges one occurrence, and an all-day one by the day in now's zone.
func IsOver(e sdk.Event, now time.Time) bool {
	end := e.End
	if end.IsZero() {
		end = e.Start
		if e.AllDay {
			end.Wall = end.Wall.Add(day)
		}
	}
	if e.AllDay {
		return !sdk.At(now).Wall.Before(end.Wall)
	}
	return now.After(end.Instant())
}

// LastDay returns a day after which none of events, the versions of one series,
// takes place. It is in the year 9999 for a series that goes on.
func LastDay(events []sdk.Event) (last time.Time) {
	endless := time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC)
	shift := longestShift(events)
	for _, e := range events {
		start := e.Start.Wall
		for _, t := range e.RDates {
			start = later(start, t.Wall)
		}
		if Repeats(e) && e.RRule != "" {
			if !strings.Contains(e.RRule, "COUNT=") && !strings.Contains(e.RRule, "UNTIL=") {
				return endless
			}
			count := 0
			for t := range ruleStarts(e) {
				if start, count = later(start, t.Wall), count+1; count > maxMeasured {
					return endless
				}
			}
		}
		last = later(last, start.Add(shift).Add(max(cmp.Or(e.End.Wall, e.Start.Wall).Sub(e.Start.Wall), 0)))
	}
	if last.After(endless) {
		return endless
	}
	return last.Truncate(day)
}

// maxMeasured is how many occurrences [LastDay] counts before it takes a series for endless.
const maxMeasured = 4000

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// Local puts a time in UTC, which is nobody's day, on the user's clock.
func Local(t sdk.Time, zone *time.Location) sdk.Time {
	if t.Zone.Name != "UTC" {
		return t
	}
	return sdk.At(t.Instant().In(zone))
}

// Without returns a series less its occurrence on t's day.
func Without(series sdk.Event, t sdk.Time) sdk.Event {
	if o, ok := occurrenceOn(series, t); ok {
		series.ExDates = append(slices.Clone(series.ExDates), o.Start)
	}
	return series
}
