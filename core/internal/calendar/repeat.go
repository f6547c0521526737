package calendar

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/emaildrop/emaildrop/sdk"
)

// A Pattern is a way to repeat that the user can choose. The event's date gives the day.
type Pattern string

// The patterns.
const (
	Once           Pattern = "none"
	Daily          Pattern = "daily"
	Weekly         Pattern = "weekly"
	Fortnightly    Pattern = "fortnightly"
	Monthly        Pattern = "monthly"
	MonthlyWeekday Pattern = "monthly-weekday"
	Yearly         Pattern = "yearly"
)

// Patterns lists them all.
func Patterns() []Pattern {
	return []Pattern{Once, Daily, Weekly, Fortnightly, Monthly, MonthlyWeekday, Yearly}
}

// A Repeat is a new way for a series to repeat. The zero Repeat keeps the old one.
type Repeat struct {
	Pattern Pattern
	// Days, for a pattern of weeks, stand in for the weekday of the event's date.
	Days []time.Weekday
}

func (r Repeat) rule(date time.Time) rule {
	days, monthDay := r.Days, strconv.Itoa(date.Day())
	if len(days) == 0 {
		days = []time.Weekday{date.Weekday()}
	}
	switch r.Pattern {
	case Weekly:
		return ruleOf("FREQ=WEEKLY").withWeekdays(days)
	case Fortnightly:
		return ruleOf("FREQ=WEEKLY;INTERVAL=2").withWeekdays(days)
	case Monthly:
		if date.Day() == 31 {
			monthDay = "-1" // or the shorter months would have none
		}
		return ruleOf("FREQ=MONTHLY").with("BYMONTHDAY", monthDay)
	case MonthlyWeekday:
		return ruleOf("FREQ=MONTHLY").withNthWeekday(date, false)
	case Yearly:
		return ruleOf("FREQ=YEARLY").with("BYMONTH", strconv.Itoa(int(date.Month()))).with("BYMONTHDAY", monthDay)
	}
	return ruleOf("FREQ=DAILY")
}

// RepeatWords says how a series, as [Fold] gives it, repeats, or "" if it does not.
func RepeatWords(series []sdk.Event, zone *time.Location) string {
	if len(series) == 0 || !Repeats(series[0]) {
		return ""
	}
	head := series[0]
	if head.RRule == "" {
		return "On several dates"
	}
	text := cmp.Or(ruleWords(ruleOf(head.RRule), head.Start.Wall), "By a rule of its own")
	if !Day(OnClock(head.Start, zone)).Equal(Day(head.Start)) {
		text += " (" + head.Start.Zone.Name + ")"
	}
	if last, ok := LastDate(series, zone); ok {
		text += ", until " + last.Format("2 Jan 2006")
	}
	if i := slices.IndexFunc(series, func(e sdk.Event) bool { return e.ThisAndFuture && e.Status != sdk.Cancelled }); i >= 0 {
		text += "; changed from " + OnClock(series[i].Start, zone).Wall.Format("2 Jan 2006") + " on"
	}
	return text
}

func ruleWords(r rule, start time.Time) string {
	unit := map[string]string{"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}[r.get("FREQ")]
	every := "Every " + unit
	if n := r.number("INTERVAL"); n > 1 {
		every = fmt.Sprintf("Every %d %ss", n, unit)
	}
	days, plainDays := r.weekdays()
	switch {
	case unit == "day" && r.only():
		return every
	case (unit == "day" || unit == "week") && plainDays && r.only("BYDAY"):
		if len(days) == 0 {
			days = []time.Weekday{start.Weekday()}
		}
		if r.number("INTERVAL") > 1 {
			return every + " on " + weekdayWords(days)
		}
		return "Every " + weekdayWords(days)
	case unit == "month" && r.picksOneDay():
		return every + " on the " + dayWords(r, start)
	case unit == "year" && r.picksOneDay():
		return every + " on the " + dayWords(r, start) + " of " + cmp.Or(time.Month(r.number("BYMONTH")), start.Month()).String()
	}
	return ""
}

// picksOneDay reports whether a monthly or yearly rule names one day of one month.
func (r rule) picksOneDay() bool {
	yearly := r.get("FREQ") == "YEARLY"
	if yearly && r.number("BYMONTH") > 0 {
		r = r.without("BYMONTH")
	} else if yearly {
		return r.only()
	}
	_, _, byWeekday := r.nthWeekday()
	monthDay := r.number("BYMONTHDAY")
	return r.only() || byWeekday && r.only("BYDAY", "BYSETPOS") || (monthDay > 0 || monthDay == -1) && r.only("BYMONTHDAY")
}

func dayWords(r rule, start time.Time) string {
	n, weekday, byWeekday := r.nthWeekday()
	switch {
	case byWeekday && n < 0:
		return "last " + weekday.String()
	case byWeekday:
		return humanize.Ordinal(n) + " " + weekday.String()
	case r.number("BYMONTHDAY") < 0:
		return "last day"
	}
	return humanize.Ordinal(cmp.Or(r.number("BYMONTHDAY"), start.Day()))
}

func weekdayWords(days []time.Weekday) string {
	days = mondayFirst(days)
	if len(days) == 5 && days[4] == time.Friday {
		return "weekday"
	}
	var names []string
	for _, d := range days {
		names = append(names, d.String())
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}
