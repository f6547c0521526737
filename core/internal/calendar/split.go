package calendar

import (
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// The functions here take and return series as [Fold] gives them. A slot is the
// start that a series plans for an occurrence, and so its RecurrenceID.

// With returns a series in which one occurrence, and no other, is as given.
func With(series []sdk.Event, o sdk.Event) []sdk.Event {
	parts := []sdk.Event{o}
	if old, ok := Occurrence(series, o.RecurrenceID); ok && old.ThisAndFuture && !o.ThisAndFuture {
		parts = append(parts, heir(series, old)...)
	}
	return replaced(series, parts)
}

// Split parts a series just before a slot. before is empty if no occurrence is left to it.
func Split(series []sdk.Event, slot sdk.Time) (before, rest []sdk.Event) {
	at := slot.Instant()
	early := func(t sdk.Time) bool { return t.Instant().Before(at) }
	late := func(t sdk.Time) bool { return !early(t) }
	head, tail, r := series[0], series[0], ruleOf(series[0].RRule)

	var last, next sdk.Time
	passed := 0
	for start := range ruleStarts(head) {
		if late(start) {
			next = start
			break
		}
		last, passed = start, passed+1
	}
	if len(r) > 0 && !next.IsZero() {
		head.RRule = r.through(last).String()
		if count := r.number("COUNT"); count > 0 {
			tail.RRule = r.with("COUNT", strconv.Itoa(max(count-passed, 1))).String()
		}
	}
	if last.IsZero() {
		head.Start = sdk.Time{}
	}
	before = part(series, head, head.Start, late)
	rest = part(series, tail, next, early)
	if !slices.ContainsFunc(From(before, time.Time{}, len(before)), func(o sdk.Event) bool { return o.Status != sdk.Cancelled }) {
		before = nil
	}

	// A "this and future" change that began earlier goes on in the rest.
	for _, change := range slices.Backward(series) {
		if change.ThisAndFuture && early(change.RecurrenceID) && len(rest) > 0 {
			return before, replaced(rest, heir(slices.Insert(slices.Clone(rest), 1, change), change))
		}
	}
	return before, rest
}

// part returns head from start on, with the listed dates and changes that are not left out.
// A zero start means that its rule has nothing for this part.
func part(series []sdk.Event, head sdk.Event, start sdk.Time, leftOut func(sdk.Time) bool) []sdk.Event {
	head.Start = series[0].Start
	head.RDates, head.ExDates = slices.DeleteFunc(slices.Clone(head.RDates), leftOut), slices.DeleteFunc(slices.Clone(head.ExDates), leftOut)
	if start.IsZero() {
		if len(head.RDates) == 0 {
			return nil
		}
		start, head.RRule = slices.MinFunc(head.RDates, compareTimes), ""
	}
	if head.RRule == "" && len(head.RDates) == 0 {
		head.RDates = []sdk.Time{start} // so that it stays a series, to which changes can refer
	}
	changes := slices.DeleteFunc(slices.Clone(series[1:]), func(e sdk.Event) bool { return leftOut(e.RecurrenceID) })
	return append([]sdk.Event{movedTo(head, start)}, changes...)
}

func compareTimes(a, b sdk.Time) int { return a.Instant().Compare(b.Instant()) }

// Plain returns the same occurrences in the fewest parts: an early end becomes
// the end of the rule, and a change that changes nothing goes.
func Plain(series []sdk.Event) []sdk.Event {
	if len(series) == 0 || !Repeats(series[0]) {
		return series
	}
	if i := slices.IndexFunc(series, func(e sdk.Event) bool { return e.ThisAndFuture && e.Status == sdk.Cancelled }); i > 0 {
		if before, _ := Split(series, series[i].RecurrenceID); len(before) > 0 {
			series = before
		}
	}
	ranges := slices.DeleteFunc(slices.Clone(series), func(e sdk.Event) bool { return !e.ThisAndFuture })
	return slices.DeleteFunc(slices.Clone(series), func(e sdk.Event) bool {
		return !e.RecurrenceID.IsZero() && Same(e, withRangeChange(occurrence(series[0], e.RecurrenceID), ranges))
	})
}

// LastDate returns the day, in zone, of the last slot of a series whose rule ends.
func LastDate(series []sdk.Event, zone *time.Location) (time.Time, bool) {
	head := Plain(series)[0]
	if !Repeats(head) || !ruleOf(head.RRule).ends() {
		return time.Time{}, false
	}
	last := head.Start
	for last = range ruleStarts(head) { //nolint:revive // only the last is wanted
	}
	return Day(OnClock(last, zone)), true
}

// Until returns a series that ends with a day in zone, or never if that is zero.
func Until(series []sdk.Event, last time.Time, zone *time.Location) ([]sdk.Event, error) {
	series = slices.Clone(series)
	head := &series[0]
	if !Repeats(*head) && !last.IsZero() {
		return nil, errors.New("only an event that repeats has a last date")
	}
	head.RRule = ruleOf(head.RRule).without("COUNT", "UNTIL").String()
	if last.IsZero() {
		return series, nil
	}
	midnight := sdk.Time{Wall: last.Add(day)}
	if !head.AllDay {
		midnight.Zone.Name = zone.String()
	}
	before, _ := Split(series, midnight)
	if len(before) == 0 {
		return nil, errors.New("the last date comes before the first")
	}
	return before, nil
}
