package ics

import (
	"time"

	"github.com/teambition/rrule-go"

	"github.com/emaildrop/emaildrop/sdk"
)

// maxExpansions bounds the rules that are worked out for one file. Most files
// need none: a series is passed on as its rule.
const maxExpansions = 50

// An expander lists occurrences, within a budget.
type expander struct{ spent int }

// expand returns up to limit occurrences of an anchored rule, to the end of
// lastYear, and reports whether the rule has no others.
func (x *expander) expand(r rule, start sdk.Time, lastYear, limit int) (dates []sdk.Time, complete bool) {
	// rrule-go can search for ever among hours or minutes that never match.
	if x.spent++; x.spent > maxExpansions || period(r.get("FREQ")) < day || r.perDay() > maxPerDay {
		return nil, false
	}
	// It indexes past its tables for a weekday such as the 53rd Monday.
	defer func() {
		if recover() != nil {
			dates, complete = nil, false
		}
	}()
	options, err := rrule.StrToROption(r.without("UNTIL").String())
	if err != nil {
		return nil, false
	}
	// Among days it gives up in the year 9999. The calendar repeats every 400
	// years, so starting closer to that cuts a hopeless search short.
	shift := (9900 - start.Wall.Year()) / 400 * 400
	options.Dtstart = start.Wall.AddDate(shift, 0, 0)
	series, err := rrule.NewRRule(*options)
	if err != nil {
		return nil, false
	}
	until, err := parseReading(r.get("UNTIL"))
	ends := err == nil
	next := series.Iterator()
	for wall, ok := next(); ok; wall, ok = next() {
		date := sdk.Time{Wall: wall.AddDate(-shift, 0, 0), Zone: start.Zone}
		if ends && date.Wall.After(until.wall.Add(-day)) && date.Instant().After(until.wall) {
			return dates, true
		}
		if len(dates) == limit || date.Wall.Year() > lastYear || !inRange(date.Wall) {
			return dates, false
		}
		dates = append(dates, date)
	}
	return dates, ends || r.get("COUNT") != "" || len(dates) == 0
}

// endingBefore returns the rule cut off just ahead of an occurrence.
func (x *expander) endingBefore(r rule, start, occurrence sdk.Time) rule {
	last := occurrence.Instant().UTC().Add(-time.Second)
	if until, err := parseReading(r.get("UNTIL")); err == nil && until.wall.Before(last) {
		return r
	}
	cut := r.with("UNTIL", last.Format(utcLayout)).anchored(start)
	if count := number(r.get("COUNT")); count > 0 {
		if dates, _ := x.expand(cut, start, 9999, count); len(dates) == count {
			return r
		}
	}
	return cut.without("COUNT")
}
