package calendar

import (
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// OnClock returns t as the clock in zone shows it. A plain date stays as it is.
func OnClock(t sdk.Time, zone *time.Location) sdk.Time {
	if t.IsZero() || IsDate(t) {
		return t
	}
	return sdk.At(t.Instant().In(zone))
}

// Days returns the first and the last day that an occurrence touches in zone.
func Days(e sdk.Event, zone *time.Location) (first, last time.Time) {
	first = Day(OnClock(e.Start, zone))
	return first, later(first, OnClock(e.End, zone).Wall.Add(-time.Second).Truncate(day))
}

// Between returns the occurrences of a series, as [Fold] gives it, that touch
// the days first to last in zone. Cancelled ones are among them.
func Between(series []sdk.Event, first, last time.Time, zone *time.Location) []sdk.Event {
	var longest time.Duration
	extra := len(series)
	for _, e := range series {
		longest, extra = max(longest, length(e)), extra+len(e.RDates)
	}
	from := first.Add(-2 * day).Add(-longest)
	return slices.DeleteFunc(From(series, from, daysBetween(from, last)+3+extra), func(o sdk.Event) bool {
		begins, ends := Days(o, zone)
		return begins.After(last) || ends.Before(first)
	})
}

// Nearest returns the occurrence that stands for a series: the next, or else the last that there was.
func Nearest(series []sdk.Event, now time.Time) sdk.Event {
	if next, ok := Next(series, now); ok {
		return next
	}
	if Repeats(series[0]) {
		for _, o := range slices.Backward(From(series, time.Time{}, maxMeasured)) {
			if o.Status != sdk.Cancelled {
				return o
			}
		}
	}
	return series[0]
}

// Overlap reports whether one person could not be at both. What lasts a day or
// more is in nothing's way, and what has no end takes just its first minute.
func Overlap(a, b sdk.Event) bool {
	end := func(e sdk.Event) time.Time { return e.Start.Instant().Add(max(length(e), time.Minute)) }
	brief := func(e sdk.Event) bool { return !e.AllDay && length(e) < day }
	return brief(a) && brief(b) && a.Start.Instant().Before(end(b)) && b.Start.Instant().Before(end(a))
}

func length(e sdk.Event) time.Duration {
	if e.End.IsZero() {
		return 0
	}
	return e.End.Instant().Sub(e.Start.Instant())
}
