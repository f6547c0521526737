package calendar

import (
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/teambition/rrule-go"

	"github.com/emaildrop/emaildrop/sdk"
)

const (
	day = 24 * time.Hour
	// maxOccurrences bounds how much of a series the host looks at.
	maxOccurrences = 20_000
	maxInterval    = 10_000
	// rrule-go searches up to the year 9999 for a rule that never matches. The
	// calendar repeats every 400 years, so a rule moved this far ahead has the
	// same occurrences and a short search.
	yearsAhead = 7600
)

// Repeats reports whether e is a series.
func Repeats(e sdk.Event) bool {
	return e.RecurrenceID.IsZero() && (e.RRule != "" || len(e.RDates) > 0)
}

// ruleStarts yields the starts that e's rule gives, in order. A rule that the
// host does not expand gives only the first: calendars expand it themselves.
func ruleStarts(e sdk.Event) iter.Seq[sdk.Time] {
	return func(yield func(sdk.Time) bool) {
		if !yield(e.Start) || !Repeats(e) || e.Start.Wall.Year() < 1900 {
			return
		}
		options, err := rrule.StrToROption(e.RRule)
		if err != nil || options.Freq > rrule.DAILY || options.Interval > maxInterval ||
			max(len(options.Byhour), len(options.Byminute), len(options.Bysecond)) > 1 {
			return
		}
		until := options.Until
		if !until.IsZero() && !untilHasTime(e.RRule) {
			until = sdk.Time{Wall: until.Add(day - time.Second), Zone: e.Start.Zone}.Instant()
		}
		options.Dtstart, options.Until = e.Start.Wall.AddDate(yearsAhead, 0, 0), time.Time{}
		next := expand(*options)
		for range maxOccurrences {
			wall, ok := next()
			start := sdk.Time{Wall: wall.AddDate(-yearsAhead, 0, 0), Zone: e.Start.Zone}
			if !ok || !until.IsZero() && start.Wall.After(until.Add(-day)) && start.Instant().After(until) {
				return
			}
			if !start.Wall.Equal(e.Start.Wall) && !yield(start) {
				return
			}
		}
	}
}

// expand ends a rule that rrule-go refuses or panics on, such as a month's 53rd Monday.
func expand(options rrule.ROption) rrule.Next {
	var next rrule.Next
	return func() (wall time.Time, ok bool) {
		defer func() { _ = recover() }()
		if next == nil {
			rule, err := rrule.NewRRule(options)
			if err != nil {
				return wall, false
			}
			next = rule.Iterator()
		}
		return next()
	}
}

func untilHasTime(rule string) bool {
	_, value, _ := strings.Cut(rule, "UNTIL=")
	return len(value) > 8 && value[8] == 'T'
}

// startsFrom returns e's first few starts on or after the given day, in order.
func startsFrom(e sdk.Event, from time.Time, count int) []sdk.Time {
	excluded := map[int64]bool{}
	for _, t := range e.ExDates {
		excluded[t.Instant().Unix()] = true
	}
	unwanted := func(t sdk.Time) bool { return t.Wall.Before(from) || excluded[t.Instant().Unix()] }
	var starts []sdk.Time
	for start := range ruleStarts(e) {
		if !unwanted(start) {
			if starts = append(starts, start); len(starts) == count {
				break
			}
		}
	}
	starts = append(starts, slices.DeleteFunc(slices.Clone(e.RDates), unwanted)...)
	slices.SortFunc(starts, compareTimes)
	return slices.CompactFunc(starts, func(a, b sdk.Time) bool { return compareTimes(a, b) == 0 })
}

// startsUntil returns the starts that e plans up to last, in Unix seconds.
func startsUntil(e sdk.Event, last sdk.Time) map[int64]bool {
	starts := map[int64]bool{}
	for start := range ruleStarts(e) {
		if start.Wall.After(last.Wall.Add(2 * day)) {
			break
		}
		starts[start.Instant().Unix()] = true
	}
	for _, start := range e.RDates {
		starts[start.Instant().Unix()] = true
	}
	for _, start := range e.ExDates {
		delete(starts, start.Instant().Unix())
	}
	return starts
}

// occurrenceOn returns the occurrence of a series on the day of t, if it has one.
func occurrenceOn(series sdk.Event, t sdk.Time) (sdk.Event, bool) {
	for _, start := range startsFrom(series, Day(t).Add(-day), 3) {
		if sameDay(start, t) {
			return occurrence(series, start), true
		}
	}
	return sdk.Event{}, false
}

// occurrence returns the series as it is at one of its starts.
func occurrence(series sdk.Event, start sdk.Time) sdk.Event {
	e := movedTo(series, start)
	if Repeats(series) {
		e.RecurrenceID, e.RRule, e.RDates, e.ExDates = start, "", nil, nil
	}
	return e
}

// movedTo returns e with a new start and the same length.
func movedTo(e sdk.Event, start sdk.Time) sdk.Event {
	if !e.End.IsZero() {
		e.End.Wall = e.End.Wall.Add(start.Wall.Sub(e.Start.Wall))
	}
	e.Start = start
	return e
}

// Day returns the date on t's own clock.
func Day(t sdk.Time) time.Time { return t.Wall.Truncate(day) }

func sameDay(a, b sdk.Time) bool {
	return Day(a).Equal(Day(b)) || !IsDate(a) && !IsDate(b) && a.Instant().Equal(b.Instant())
}
