package ics

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"github.com/emaildrop/emaildrop/sdk"
)

// listedYears is how far a rule is followed when it has to become a list of dates.
const listedYears = 10

// readRecurrence reads the rules and dates of a series. An event has one rule,
// as in most clients, so a second RRULE and any EXRULE become lists of dates.
func (e *entry) readRecurrence() {
	event := &e.event
	var first rule
	for _, prop := range e.Props[ical.PropRecurrenceRule] {
		switch r := e.rule(prop); {
		case r == nil, slices.Equal(r, first):
		case first == nil:
			first, event.RRule = r, r.String()
		default:
			event.RDates = append(event.RDates, e.list(r)...)
		}
	}
	for _, prop := range e.Props["EXRULE"] {
		if r := e.rule(prop); r != nil {
			event.ExDates = append(event.ExDates, e.list(r)...)
		}
	}
	event.RDates = slices.DeleteFunc(append(event.RDates, e.dates(ical.PropRecurrenceDates)...), func(t sdk.Time) bool {
		return t.Wall.Equal(event.Start.Wall)
	})
	if event.RDates = e.bounded(event.RDates, "added"); len(event.RDates) == maxDates {
		// A period goes with its date.
		from, to := event.RDates[0].Wall, event.RDates[maxDates-1].Wall
		e.periods = slices.DeleteFunc(e.periods, func(period [2]sdk.Time) bool {
			day := period[0].Wall
			return !day.Equal(event.Start.Wall) && (day.Before(from) || day.After(to))
		})
	}
	event.ExDates = e.bounded(append(event.ExDates, e.dates(ical.PropExceptionDates)...), "left-out")
}

func (e *entry) rule(prop ical.Prop) rule {
	if strings.TrimSpace(prop.Value) == "" {
		return nil
	}
	value := prop.Value
	if r, err := parseRule(value); err == nil && e.event.AllDay {
		if until, err := parseReading(r.get("UNTIL")); err == nil && until.hasOffset {
			value = r.with("UNTIL", e.zones.localDate(until.wall).Wall.Format(dateLayout)).String()
		}
	}
	r, err := seriesRule(value, e.event.Start, e.expander)
	if err != nil {
		e.doubt(fmt.Sprintf("the rule by which it repeats, %s, was left out: %v", quote(prop.Value), err))
		return nil
	}
	return r
}

func (e *entry) list(r rule) []sdk.Time {
	dates, complete := e.expander.expand(r, e.event.Start, e.event.Start.Wall.Year()+listedYears, maxDates)
	if !complete {
		e.doubt(fmt.Sprintf("it repeats by several rules, and only the first %d dates of %s were applied", len(dates), quote(r.String())))
	}
	return dates
}

// dates reads every RDATE or EXDATE, in the terms of the event's start.
func (e *entry) dates(name string) (dates []sdk.Time) {
	for _, prop := range e.Props[name] {
		for value := range strings.FieldsFuncSeq(prop.Value, func(r rune) bool { return r == ',' || r == ';' }) {
			if strings.TrimSpace(value) == "" {
				continue
			}
			from, to, isPeriod := strings.Cut(value, "/")
			date, err := e.place(&prop, from)
			if err != nil {
				e.doubt("a date of the series was left out: " + err.Error())
				continue
			}
			if e.event.AllDay && date.Zone.Name == utcName {
				date = e.zones.localDate(date.Wall)
			}
			date = like(e.event.Start, date)
			if isPeriod && name == ical.PropRecurrenceDates {
				e.readPeriod(&prop, date, to)
			}
			dates = append(dates, date)
		}
	}
	return dates
}

// bounded keeps the dates that were still to come when the entry was stamped,
// and then the latest of those before.
func (e *entry) bounded(dates []sdk.Time, kind string) []sdk.Time {
	dates = sortedTimes(slices.DeleteFunc(dates, func(t sdk.Time) bool { return !inRange(t.Wall) }))
	if len(dates) == 0 {
		return nil
	}
	if len(dates) <= maxDates {
		return dates
	}
	e.doubt(fmt.Sprintf("only %d of its %s dates were kept, which is the limit, those still to come first", maxDates, kind))
	stamped := e.event.Stamp.AddDate(0, 0, -2) // a plain date lasts a day, and zones differ by another
	past, _ := slices.BinarySearchFunc(dates, stamped, func(t sdk.Time, at time.Time) int { return t.Wall.Compare(at) })
	return slices.Clone(dates[min(past, len(dates)-maxDates):][:maxDates])
}

// readPeriod notes an added date whose length is not the event's.
func (e *entry) readPeriod(prop *ical.Prop, start sdk.Time, to string) {
	end, err := e.place(prop, to)
	if d, durationErr := parseDuration(to); durationErr == nil {
		end, err = after(start, d), nil
	}
	if err != nil || !inRange(end.Wall) || !inRange(start.Wall) {
		return
	}
	end = like(start, end)
	length := end.Instant().Sub(start.Instant())
	if length > 0 && length != e.event.End.Instant().Sub(e.event.Start.Instant()) {
		e.periods = append(e.periods, [2]sdk.Time{start, end})
	}
}

// overrides returns a changed occurrence for each period with a length of its
// own, which is how clients that know no periods can show it.
func (e *entry) overrides() (events []sdk.Event) {
	for _, period := range e.periods {
		events = append(events, occurrence(e.event, period[0], period[0], period[1]))
	}
	return events
}

// occurrence returns a changed occurrence that has the details of e.
func occurrence(e sdk.Event, id, start, end sdk.Time) sdk.Event {
	e.RecurrenceID, e.Start, e.End = id, start, end
	e.RRule, e.RDates, e.ExDates, e.ThisAndFuture = "", nil, nil, false
	return e
}
