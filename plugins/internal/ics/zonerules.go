package ics

import (
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"github.com/emaildrop/emaildrop/sdk"
)

const (
	// maxZoneRules is the most that emaildrop accepts in one zone.
	maxZoneRules = 200
	// maxObserved bounds the rules that are read of one VTIMEZONE.
	maxObserved = 2000
)

// zoneRules reads a VTIMEZONE (RFC 5545, 3.6.5), skipping what makes no sense.
func zoneRules(zone *ical.Component, x *expander) []sdk.ZoneRule {
	var rules []sdk.ZoneRule
	for _, observance := range zone.Children {
		if len(rules) < maxObserved {
			rules = append(rules, observanceRules(observance, x)...)
		}
	}
	return slices.Compact(rules)
}

func observanceRules(c *ical.Component, x *expander) []sdk.ZoneRule {
	first := sdk.ZoneRule{Start: dawn(), Daylight: c.Name == ical.CompTimezoneDaylight}
	var ok bool
	if first.To, ok = parseOffset(text(c, ical.PropTimezoneOffsetTo)); !ok {
		return nil
	}
	if first.From, ok = parseOffset(text(c, ical.PropTimezoneOffsetFrom)); !ok {
		first.From = first.To
	}
	// Year 1 is a common start, and no clock can show the time before it.
	start := text(c, ical.PropDateTimeStart)
	if len(start) >= len(dateLayout) && start < "1601" {
		start = "1601" + start[4:]
	}
	if r, err := parseReading(start); err == nil {
		first.Start = r.wall
	}

	rules := []sdk.ZoneRule{first}
	once := func(start time.Time) {
		if rule := first; len(rules) < maxObserved && !start.Equal(first.Start) {
			rule.Start = start
			rules = append(rules, rule)
		}
	}
	if r, err := parseRule(text(c, ical.PropRecurrenceRule)); err == nil && r.get("FREQ") == "YEARLY" {
		if yearly, ok := yearlyRule(first, r); ok {
			rules[0] = yearly
		} else {
			// Listed for the years in which a mail's event can be expected.
			from := sdk.Time{Wall: first.Start.AddDate(max(1970-first.Start.Year(), 0), 0, 0), Zone: FixedZone(first.From)}
			changes, _ := x.expand(r.anchored(from), from, 2070, 100)
			for _, change := range changes {
				once(change.Wall)
			}
		}
	}
	for _, prop := range c.Props[ical.PropRecurrenceDates] {
		for value := range strings.SplitSeq(prop.Value, ",") {
			if r, err := parseReading(value); err == nil {
				once(r.wall)
			}
		}
	}
	return rules
}

// yearlyRule puts a recurrence rule in the terms of [sdk.ZoneRule], if it can be.
func yearlyRule(z sdk.ZoneRule, r rule) (sdk.ZoneRule, bool) {
	months, days := r.numbers("BYMONTH"), r.numbers("BYMONTHDAY")
	if len(months) > 1 || r.interval() > 1 || r.get("BYYEARDAY") != "" || r.get("BYWEEKNO") != "" {
		return z, false
	}
	if z.Month = z.Start.Month(); len(months) == 1 {
		z.Month = time.Month(months[0])
	}
	week, weekday, ok := parseWeekday(r.get("BYDAY"))
	switch positions := r.numbers("BYSETPOS"); {
	case r.get("BYDAY") == "" && len(days) <= 1:
		if len(days) == 1 {
			date, valid := civilDate(z.Start.Year(), int(z.Month), days[0])
			if !valid {
				return z, false
			}
			z.Start = date.Add(timeOfDay(z.Start))
		}
	case !ok:
		return z, false
	case week == 0 && len(positions) == 1 && len(days) == 0:
		week = positions[0]
	case week == 0 && len(days) == 7 && slices.Min(days)%7 == 1 && slices.Max(days) == slices.Min(days)+6:
		week = slices.Max(days) / 7
	case week == 0 || len(days) > 0:
		return z, false
	}
	if week >= 5 || week < -4 {
		week = -1 // Windows counts the last week as the fifth
	}
	z.Week, z.Weekday = week, weekday
	z.Start = firstChange(z)

	if count := number(r.get("COUNT")); count > 0 {
		z.LastYear = min(z.Start.Year()+count-1, 9999)
	} else if until, err := parseReading(r.get("UNTIL")); err == nil {
		// A day's grace, as senders disagree on which clock UNTIL is read from.
		if z.LastYear = until.wall.Year(); changeIn(z, z.LastYear).After(until.wall.Add(day)) {
			z.LastYear--
		}
		z.LastYear = max(z.LastYear, z.Start.Year())
	}
	return z, true
}

// firstChange returns when a yearly rule first applies, as its Start need not.
func firstChange(z sdk.ZoneRule) time.Time {
	if change := changeIn(z, z.Start.Year()); !change.Before(z.Start) {
		return change
	}
	return changeIn(z, z.Start.Year()+1)
}

func changeIn(z sdk.ZoneRule, year int) time.Time {
	date := time.Date(year, z.Month, 1, 0, 0, 0, 0, time.UTC).Add(timeOfDay(z.Start))
	switch {
	case z.Week == 0:
		return date.AddDate(0, 0, z.Start.Day()-1)
	case z.Week > 0:
		date = date.AddDate(0, 0, 7*(z.Week-1))
	default:
		date = date.AddDate(0, 1, 7*z.Week)
	}
	return date.AddDate(0, 0, int(z.Weekday-date.Weekday()+7)%7)
}

// rulesAround cuts a long history down to the rules that matter most in year.
func rulesAround(rules []sdk.ZoneRule, year int) []sdk.ZoneRule {
	if len(rules) <= maxZoneRules {
		return rules
	}
	distance := func(z sdk.ZoneRule) int {
		switch {
		case z.Start.Year() > year:
			return z.Start.Year() - year
		case z.Month == 0:
			return year - z.Start.Year()
		case z.LastYear == 0:
			return 0
		}
		return max(year-z.LastYear, 0)
	}
	return slices.SortedStableFunc(slices.Values(rules), func(a, b sdk.ZoneRule) int {
		return distance(a) - distance(b)
	})[:maxZoneRules]
}
