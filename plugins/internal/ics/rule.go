package ics

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

const (
	maxRule = 1000
	// maxPerDay is how often a day a series may repeat, unless it soon ends.
	maxPerDay = 96
	weekdays  = "SUMOTUWETHFRSA"
)

// A rule is a valid recurrence rule (RFC 5545, 3.3.10), with FREQ first.
type rule []rulePart

type rulePart struct{ name, value string }

func parseRule(s string) (rule, error) {
	if len(s) > maxRule {
		return nil, fmt.Errorf("it is longer than %d characters", maxRule)
	}
	s = strings.TrimPrefix(strings.ToUpper(oneLine(unescape(s))), "RRULE:")
	if !strings.Contains(s, "=") {
		s = vCalendarRule(s)
	}
	r := rule{{name: "FREQ"}}
	for part := range strings.SplitSeq(strings.ReplaceAll(s, " ", ""), ";") {
		name, value, _ := strings.Cut(part, "=")
		value = strings.Trim(value, ",")
		switch {
		case value == "", strings.HasPrefix(name, "X-"), part == "RSCALE=GREGORIAN", part == "SKIP=OMIT":
		case part == "COUNT=0", part == "COUNT=-1", part == "INTERVAL=0": // some programs' way to say "none"
		case name == "UNTIL" && strings.HasPrefix(value, "9999"):
		case !validPart(name, value):
			return nil, fmt.Errorf("%s is not understood", quote(part))
		default:
			r = r.with(name, value)
		}
	}
	if r.get("FREQ") == "" {
		return nil, errors.New("it has no frequency")
	}
	return r, nil
}

func validPart(name, value string) bool {
	switch name {
	case "FREQ":
		return period(value) > 0
	case "UNTIL":
		_, err := parseReading(value)
		return err == nil
	case "COUNT", "INTERVAL":
		return isDigit(value[0]) && 0 < number(value) && number(value) <= 100_000
	case "WKST":
		_, _, ok := parseWeekday(value)
		return ok && len(value) == 2
	}
	for item := range strings.SplitSeq(value, ",") {
		if !validItem(name, item) {
			return false
		}
	}
	return true
}

func validItem(name, item string) bool {
	if name == "BYDAY" {
		_, _, ok := parseWeekday(item)
		return ok
	}
	n, err := strconv.Atoi(item)
	within := func(low, high int) bool { return err == nil && low <= n && n <= high }
	switch name {
	case "BYSECOND", "BYMINUTE":
		return within(0, 59)
	case "BYHOUR":
		return within(0, 23)
	case "BYMONTH":
		return within(1, 12)
	case "BYMONTHDAY":
		return within(-31, 31) && n != 0
	case "BYWEEKNO":
		return within(-53, 53) && n != 0
	case "BYYEARDAY", "BYSETPOS":
		return within(-366, 366) && n != 0
	}
	return false
}

// parseWeekday reads "SU", "2SU" or "-1SU".
func parseWeekday(s string) (week int, weekday time.Weekday, ok bool) {
	if len(s) < 2 {
		return 0, 0, false
	}
	ordinal, name := s[:len(s)-2], s[len(s)-2:]
	if week = number(ordinal); ordinal != "" && (week == 0 || week < -53 || week > 53) {
		return 0, 0, false
	}
	for weekday = range time.Saturday + 1 {
		if weekdayName(weekday) == name {
			return week, weekday, true
		}
	}
	return 0, 0, false
}

func weekdayName(d time.Weekday) string { return weekdays[2*d : 2*d+2] }

// period returns the length of a frequency, or a day for any longer one.
func period(frequency string) time.Duration {
	switch frequency {
	case "SECONDLY":
		return time.Second
	case "MINUTELY":
		return time.Minute
	case "HOURLY":
		return time.Hour
	case "DAILY", "WEEKLY", "MONTHLY", "YEARLY":
		return day
	}
	return 0
}

func (r rule) get(name string) string {
	for _, part := range r {
		if part.name == name {
			return part.value
		}
	}
	return ""
}

func (r rule) numbers(name string) (numbers []int) {
	for item := range strings.FieldsFuncSeq(r.get(name), func(c rune) bool { return c == ',' }) {
		numbers = append(numbers, number(item))
	}
	return numbers
}

func (r rule) interval() int { return max(number(r.get("INTERVAL")), 1) }

func (r rule) with(name, value string) rule {
	r = slices.Clone(r)
	if i := slices.IndexFunc(r, func(p rulePart) bool { return p.name == name }); i >= 0 {
		r[i].value = value
		return r
	}
	return append(r, rulePart{name, value})
}

func (r rule) without(names ...string) rule {
	return slices.DeleteFunc(slices.Clone(r), func(p rulePart) bool { return slices.Contains(names, p.name) })
}

func (r rule) String() string {
	parts := make([]string, len(r))
	for i, part := range r {
		parts[i] = part.name + "=" + part.value
	}
	return strings.Join(parts, ";")
}

// perDay is the most occurrences that one day can have.
func (r rule) perDay() int {
	length := period(r.get("FREQ"))
	listed, possible := 1, 1
	for _, field := range [...]struct {
		name   string
		unit   time.Duration
		values int
	}{{"BYHOUR", time.Hour, 24}, {"BYMINUTE", time.Minute, 60}, {"BYSECOND", time.Second, 60}} {
		n := len(r.numbers(field.name))
		switch {
		case field.unit < length:
			listed *= max(n, 1)
		case n > 0:
			possible *= n
		default:
			possible *= field.values
		}
	}
	steps := int((day-1)/length)/r.interval() + 1
	return listed * min(possible, steps)
}

// anchored returns the rule as RFC 5545 wants it for a series that begins at
// start: UNTIL is a date if start is one, and else in UTC.
func (r rule) anchored(start sdk.Time) rule {
	if isDate(start) {
		r = r.without("BYHOUR", "BYMINUTE", "BYSECOND")
	}
	until, err := parseReading(r.get("UNTIL"))
	switch {
	case err != nil:
		return r
	case isDate(start):
		return r.with("UNTIL", until.wall.Format(dateLayout))
	}
	last := sdk.Time{Wall: until.wall, Zone: start.Zone}
	if until.hasOffset {
		last.Zone = FixedZone(until.offset)
	} else if until.isDate || r.perDay() == 1 && timeOfDay(until.wall) >= timeOfDay(start.Wall) {
		// The day's end is safe from readers that misplace an occurrence by an hour.
		last.Wall = dateOf(last).Wall.Add(day - time.Second)
	}
	return r.with("UNTIL", last.Instant().UTC().Format(utcLayout))
}

// check refuses an anchored rule that would swamp a calendar.
func (r rule) check(start sdk.Time) error {
	perDay := r.perDay()
	if isDate(start) && perDay > 1 {
		return errors.New("an all-day event cannot repeat within a day")
	}
	if count := number(r.get("COUNT")); perDay <= maxPerDay || 0 < count && count <= maxDates {
		return nil
	}
	if until, err := parseReading(r.get("UNTIL")); err == nil && (until.wall.Sub(start.Instant()).Hours()/24+1)*float64(perDay) <= maxDates {
		return nil
	}
	return fmt.Errorf("it repeats more than %d times a day", maxPerDay)
}

// seriesRule returns s as a rule that is fit to be written for a series.
func seriesRule(s string, start sdk.Time, x *expander) (rule, error) {
	r, err := parseRule(s)
	if err != nil {
		return nil, err
	}
	r = r.anchored(start)
	if count := number(r.get("COUNT")); count > 0 && r.get("UNTIL") != "" {
		// Only one of the two is allowed. Keep the one that ends the series.
		if dates, complete := x.expand(r, start, 9999, maxDates); complete && len(dates) < count {
			r = r.without("COUNT")
		} else {
			r = r.without("UNTIL")
		}
	}
	return r, r.check(start)
}
