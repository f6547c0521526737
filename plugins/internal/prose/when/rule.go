package when

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// lastNth stands for the last such weekday of a month.
const lastNth = 5

// A Rule says on which days something repeats.
type Rule struct {
	// Weekdays run from 1, Monday, to 7. With none, and no MonthDay, the first date gives the weekday.
	Weekdays []int
	// Nths, if any, make the rule monthly, as does MonthDay.
	Nths     []int
	MonthDay int
	// Every is the number of weeks between repeats, if over one.
	Every int
	// Yearly says that the first date comes round each year.
	Yearly bool
}

func ruleOf(captures []capture, unit Unit) Rule {
	r := Rule{Yearly: unit == Years}
	for _, c := range captures {
		switch c.slot {
		case slotWeekday:
			if !slices.Contains(r.Weekdays, c.value) {
				r.Weekdays = append(r.Weekdays, c.value)
			}
		case slotNth:
			r.Nths = append(r.Nths, c.value)
		case slotEvery:
			r.Every = c.value
		case slotDay:
			if unit == Months {
				r.MonthDay = c.value
			}
		}
	}
	return r
}

// Falls reports whether t is a day of the kind that r names.
func (r Rule) Falls(t time.Time) bool {
	if r.MonthDay != 0 {
		return t.Day() == r.MonthDay
	}
	if len(r.Weekdays) > 0 && !slices.Contains(r.Weekdays, Weekday(t)) {
		return false
	}
	return len(r.Nths) == 0 || slices.ContainsFunc(r.Nths, func(nth int) bool {
		return nthWeekday(t.Year(), int(t.Month()), Weekday(t), nth).Equal(t)
	})
}

// First returns the first day from t on that r names.
func (r Rule) First(t time.Time) time.Time {
	for !r.Falls(t) {
		t = t.AddDate(0, 0, 1)
	}
	return t
}

// Times returns the number of repeats that a length such as "for six weeks" gives, or 0.
func (r Rule) Times(length Mention) int {
	switch {
	case length.Unit == Weeks:
		return max(length.Count*max(len(r.Weekdays), 1)/max(r.Every, 1), 1)
	case length.Unit == Sessions, length.Unit == Months && len(r.Nths) == 1:
		return length.Count
	}
	return 0
}

// RRule writes r, begun on first, as in RFC 5545, 3.3.10, without an end.
func (r Rule) RRule(first time.Time) string {
	if r.Yearly {
		return "FREQ=YEARLY"
	}
	if r.MonthDay != 0 {
		return fmt.Sprintf("FREQ=MONTHLY;BYMONTHDAY=%d", r.MonthDay)
	}
	weekdays := r.Weekdays
	if len(weekdays) == 0 {
		weekdays = []int{Weekday(first)}
	}
	var days []string
	for _, weekday := range weekdays {
		name := "MOTUWETHFRSASU"[2*weekday-2 : 2*weekday]
		if len(r.Nths) == 0 {
			days = append(days, name)
		}
		for _, nth := range r.Nths {
			if nth == lastNth {
				nth = -1
			}
			days = append(days, strconv.Itoa(nth)+name)
		}
	}
	rule := "FREQ=WEEKLY"
	if len(r.Nths) > 0 {
		rule = "FREQ=MONTHLY"
	} else if r.Every > 1 {
		rule += ";INTERVAL=" + strconv.Itoa(r.Every)
	}
	return rule + ";BYDAY=" + strings.Join(days, ",")
}
