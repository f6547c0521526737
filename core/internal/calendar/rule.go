package calendar

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/teambition/rrule-go"

	"github.com/emaildrop/emaildrop/sdk"
)

// A rule is the NAME=VALUE parts of a recurrence rule (RFC 5545, 3.3.10).
type rule []string

func ruleOf(text string) rule { return strings.FieldsFunc(text, func(r rune) bool { return r == ';' }) }

func (r rule) String() string { return strings.Join(r, ";") }

func (r rule) get(name string) string {
	for _, part := range r {
		if value, ok := strings.CutPrefix(part, name+"="); ok {
			return value
		}
	}
	return ""
}

func (r rule) number(name string) int {
	n, _ := strconv.Atoi(r.get(name)) // 0 for none, or for a list
	return n
}

func (r rule) without(names ...string) rule {
	return slices.DeleteFunc(slices.Clone(r), func(part string) bool {
		name, _, _ := strings.Cut(part, "=")
		return slices.Contains(names, name)
	})
}

func (r rule) with(name, value string) rule { return append(r.without(name), name+"="+value) }

// only reports whether r picks its days by no other parts than those named.
func (r rule) only(names ...string) bool {
	listsTimes := strings.Contains(r.get("BYHOUR")+r.get("BYMINUTE")+r.get("BYSECOND"), ",")
	rest := r.without("FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", "BYHOUR", "BYMINUTE", "BYSECOND").without(names...)
	return len(rest) == 0 && !listsTimes
}

func (r rule) ends() bool { return r.get("COUNT") != "" || r.get("UNTIL") != "" }

// through returns r ended with the day of last.
func (r rule) through(last sdk.Time) rule {
	until := last.Wall.Format("20060102")
	if !IsDate(last) {
		until = sdk.Time{Wall: Day(last).Add(day - time.Second), Zone: last.Zone}.Instant().UTC().Format("20060102T150405Z")
	}
	return r.without("COUNT").with("UNTIL", until)
}

// firstDay returns the first day that r gives when it begins on from, or else from.
func (r rule) firstDay(from time.Time) time.Time {
	options, err := rrule.StrToROption(r.without("COUNT", "UNTIL").String())
	if err != nil {
		return from
	}
	options.Dtstart = from.AddDate(yearsAhead, 0, 0)
	if first, ok := expand(*options)(); ok {
		return first.AddDate(-yearsAhead, 0, 0).Truncate(day)
	}
	return from
}

var weekdayCodes = []string{"SU", "MO", "TU", "WE", "TH", "FR", "SA"}

func weekdayAfter(d time.Weekday, days int) time.Weekday {
	return time.Weekday((int(d) + days%7 + 7) % 7)
}

// weekdays returns the plain weekdays that r names, and false if it numbers one.
func (r rule) weekdays() (days []time.Weekday, _ bool) {
	for code := range strings.FieldsFuncSeq(r.get("BYDAY"), func(c rune) bool { return c == ',' }) {
		i := slices.Index(weekdayCodes, code)
		if i < 0 {
			return nil, false
		}
		days = append(days, time.Weekday(i))
	}
	return days, true
}

func (r rule) withWeekdays(days []time.Weekday) rule {
	var codes []string
	for _, d := range mondayFirst(days) {
		codes = append(codes, weekdayCodes[d])
	}
	return r.with("BYDAY", strings.Join(codes, ","))
}

func mondayFirst(days []time.Weekday) []time.Weekday {
	days = slices.Clone(days)
	slices.SortFunc(days, func(a, b time.Weekday) int { return int(weekdayAfter(a, -1) - weekdayAfter(b, -1)) })
	return slices.Compact(days)
}

// nthWeekday reads "the second Tuesday" in either of its spellings. n is -1 for the last.
func (r rule) nthWeekday() (n int, weekday time.Weekday, ok bool) {
	text := r.get("BYSETPOS") + r.get("BYDAY")
	cut := max(len(text)-2, 0)
	n, err := strconv.Atoi(text[:cut])
	i := slices.Index(weekdayCodes, text[cut:])
	return n, time.Weekday(i), err == nil && i >= 0 && n >= -1 && n <= 5 && n != 0
}

// withNthWeekday makes r fall on date's weekday of its week in the month. A fifth counts as the last.
func (r rule) withNthWeekday(date time.Time, preferLast bool) rule {
	n := (date.Day() + 6) / 7
	if isLast := date.AddDate(0, 0, 7).Month() != date.Month(); n == 5 || isLast && preferLast {
		n = -1
	}
	return r.without("BYSETPOS").with("BYDAY", fmt.Sprint(n, weekdayCodes[date.Weekday()]))
}

func daysBetween(from, to time.Time) int {
	return int((to.Unix() - from.Unix()) / int64(day/time.Second))
}
