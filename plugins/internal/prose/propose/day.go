package propose

import (
	"cmp"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A Day is one reading of the words for a day.
type Day struct {
	when.Date
	// Last is the last day, if the words give a run of them.
	Last time.Time
	// Words are none if the day is only implied.
	Words Ref
	Via   Via
}

// Via says how a day was worked out. It is a set, as several ways may lead to one day.
type Via uint16

// The ways to a day.
const (
	Plainly      Via = 1 << iota
	WeekLater        // "Monday", written on a Monday
	WeekSooner       // "next Friday" as this week's
	InNamedWeek      // "week of May 3 … Friday"
	NamedInFull      // "Friday", where the mail gives the date of a Friday
	AfterLastDay     // "May 7 to 9 … on Saturday"
	RangeEnd         // "moved from May 2 to May 9"
	FirstOfRule      // "every Tuesday, from May"
	Implied          // a time alone, which means today
	Vias         = iota
)

// resolve reads each date of the document in every way that its context allows.
func (s *Sheet) resolve() {
	s.days = make([][][]Day, len(s.Dates))
	var week Ref
	var last time.Time
	i := 0
	for at := range s.Sentences {
		sentence := &s.Sentences[at]
		if sentence.Subject {
			week, last = Ref{}, time.Time{}
		}
		if m := sentence.Find(when.Week); m != nil {
			week = Ref{at, m}
		}
		for ; i < len(s.Dates) && s.Dates[i].At == at; i++ {
			s.days[i] = s.readings(s.Dates[i], week, last)
			if first := s.days[i][0]; len(first) > 0 && !s.Dates[i].Days[0].Bare() {
				last = first[0].Time
			}
		}
	}
	for i, date := range s.Dates {
		if len(date.Days) == 1 && date.Days[0].Bare() {
			s.days[i][0] = s.withNamesake(s.days[i][0], i)
		}
	}
}

// readings returns those of each day that a mention lists.
func (s *Sheet) readings(words, week Ref, last time.Time) [][]Day {
	calendar := s.MessageOf(words.At).Calendar
	calendar.Last = last
	dates := calendar.Dates(*words.Mention)
	var end time.Time
	if words.Ranged {
		dates, end = []when.Date{{Time: dates[0].Time, Doubt: cmp.Or(dates[0].Doubt, dates[1].Doubt)}}, dates[1].Time
	}
	all := make([][]Day, len(dates))
	for n, date := range dates {
		if date.IsZero() {
			continue
		}
		days := []Day{{Date: date, Last: end, Words: words, Via: Plainly}}
		also := func(via Via, t time.Time) { days = with(days, Day{Date: when.Date{Time: t}, Words: words, Via: via}) }
		switch day := words.Days[n]; {
		case words.Ranged:
			also(RangeEnd, end)
		case day.Bare() && !day.InWeek && day.Which != when.Last:
			coming := when.OnOrAfter(calendar.Today, day.Weekday)
			if coming.Equal(calendar.Today) {
				also(WeekLater, coming.AddDate(0, 0, 7))
			} else if day.Which == when.Next {
				also(WeekSooner, coming)
			}
			if week.Mention != nil {
				also(InNamedWeek, when.OnOrAfter(calendar.WeekOf(*week.Mention), day.Weekday))
			}
			if !last.IsZero() {
				also(AfterLastDay, when.OnOrAfter(last, day.Weekday))
			}
		case day.Month == 0 && day.Day != 0 && !last.IsZero():
			also(AfterLastDay, when.Calendar{Today: last, Ahead: true}.Date(day).Time)
		}
		for _, repeat := range s.repeatsNear(words.At, 1) {
			if !repeat.Rule.Falls(date.Time) {
				days = with(days, Day{Date: when.Date{Time: repeat.Rule.First(date.Time)}, Last: end, Words: words, Via: FirstOfRule})
			}
		}
		all[n] = days
	}
	return all
}

// withNamesake adds to the readings of a weekday, the i'th date, the nearest coming date that falls on it.
func (s *Sheet) withNamesake(days []Day, i int) []Day {
	const reach = 12
	for distance := 1; distance <= reach; distance++ {
		for _, other := range []int{i - distance, i + distance} {
			if other < 0 || other >= len(s.Dates) || s.Dates[other].Days[0].Bare() || len(s.days[other][0]) == 0 {
				continue
			}
			date := s.days[other][0][0].Time
			if when.Weekday(date) == s.Dates[i].Days[0].Weekday && !date.Before(s.Today()) {
				return with(days, Day{Date: when.Date{Time: date}, Words: s.Dates[i], Via: NamedInFull})
			}
		}
	}
	return days
}

// with adds a reading, or its way to one that is there.
func with(days []Day, day Day) []Day {
	if day.IsZero() {
		return days
	}
	if i := slices.IndexFunc(days, func(d Day) bool { return d.Equal(day.Time) }); i >= 0 {
		days[i].Via |= day.Via
		return days
	}
	return append(days, day)
}

// coming returns the readings that were not over when the mail was sent.
func (s *Sheet) coming(days []Day) []Day {
	return slices.DeleteFunc(slices.Clone(days), func(d Day) bool { return d.Before(s.Today()) && d.Last.Before(s.Today()) })
}

// MayName reports whether a day is among the readings of a date.
func (s *Sheet) MayName(date Ref, day time.Time) bool {
	return slices.ContainsFunc(s.days[Before(s.Dates, date.Spot())][0], func(d Day) bool { return d.Equal(day) })
}

// DayOf returns the plainest reading of the first day that a date names, which is zero if there is no such day.
func (s *Sheet) DayOf(date Ref) Day {
	if days := s.days[Before(s.Dates, date.Spot())][0]; len(days) > 0 {
		return days[0]
	}
	return Day{}
}
