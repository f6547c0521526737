package when

import (
	"fmt"
	"time"
)

const day = 24 * time.Hour

// A Calendar holds what a writer takes for granted when naming a day.
// Its dates, and those it returns, are midnights in UTC.
type Calendar struct {
	// Today is the day on which the words were written.
	Today time.Time
	// DayFirst says that 3/4 is the third of April.
	DayFirst bool
	// Week, if set, is the first day of the week under discussion.
	Week time.Time
	// Last, if set, is the day last spoken of.
	Last time.Time
	// Ahead says that the words are known to speak of the future.
	Ahead bool
}

// A Date is a day worked out.
type Date struct {
	// Time is zero if there is no such day.
	time.Time
	// Doubt, if set, tells a person why the day may be wrong.
	Doubt string
}

// Midnight returns the date that t's clock shows.
func Midnight(t time.Time) time.Time { return date(t.Year(), int(t.Month()), t.Day()) }

func date(year, month, day int) time.Time {
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
}

// Weekday returns t's weekday, from 1 for Monday to 7.
func Weekday(t time.Time) int { return (int(t.Weekday())+6)%7 + 1 }

// OnOrAfter returns the first such weekday from t on.
func OnOrAfter(t time.Time, weekday int) time.Time { return t.AddDate(0, 0, (weekday-Weekday(t)+7)%7) }

func monday(t time.Time) time.Time { return t.AddDate(0, 0, 1-Weekday(t)) }

// Dates works out each day of a mention. Later days count from the first.
func (c Calendar) Dates(m Mention) []Date {
	dates := make([]Date, len(m.Days))
	for i, d := range m.Days {
		dates[i] = c.Date(d)
		if !dates[i].IsZero() && !d.Relative {
			c.Today, c.Week, c.Ahead = dates[i].Time, time.Time{}, true
		}
	}
	return dates
}

// WeekOf returns the first day of the week that a mention of that kind names.
func (c Calendar) WeekOf(m Mention) time.Time {
	if d := m.Days[0]; d.Day != 0 {
		return c.Date(d).Time
	}
	return c.week(m.Days[0].Which)
}

func (c Calendar) week(which Which) time.Time {
	start := monday(c.Today)
	if which == This && Weekday(c.Today) == 7 {
		return start.AddDate(0, 0, 7)
	}
	return start.AddDate(0, 0, 7*int(which-This))
}

// Date works out one day.
func (c Calendar) Date(d Day) Date {
	var found Date
	switch {
	case d.Swappable:
		found = c.eitherWay(d)
	case d.Month != 0:
		found = c.inMonth(d)
	case d.Day != 0:
		found = c.dayOfMonth(d)
	case d.Easter:
		if found.Time = easter(c.Today.Year()).AddDate(0, 0, d.Offset); c.Today.Sub(found.Time) > 150*day {
			found.Time = easter(c.Today.Year()+1).AddDate(0, 0, d.Offset)
		}
	case d.Onward && !c.Last.IsZero():
		found.Time = c.Last.AddDate(0, 0, d.Offset)
	case d.Relative:
		found.Time = c.Today.AddDate(0, 0, d.Offset)
	default:
		found = c.weekday(d)
		found.Time = found.AddDate(0, 0, d.Offset)
	}
	if !found.IsZero() && !fits(d, found.Time) {
		found.Doubt = fmt.Sprintf("The mail says %s, but %s is a %s.",
			time.Weekday(d.Weekday%7), found.Format("2 January 2006"), found.Weekday())
	}
	if d.Day != 0 && !d.Relative && d.Weekday == 0 && !found.IsZero() {
		found.Time = found.AddDate(0, 0, d.Offset)
	}
	return found
}

func fits(d Day, t time.Time) bool { return d.Weekday == 0 || d.Weekday == Weekday(t) }

// eitherWay reads 3/4 in the usual order, unless only the other makes sense.
func (c Calendar) eitherWay(d Day) Date {
	swapped := d
	swapped.Month, swapped.Day = d.Day, d.Month
	if c.DayFirst {
		d, swapped = swapped, d
	}
	usual, other := c.inMonth(d), c.inMonth(swapped)
	soon := !other.Before(c.Today) && other.Sub(c.Today) < 60*day
	switch {
	case usual.IsZero():
		return other
	case other.IsZero() || other.Equal(usual.Time):
	case !fits(d, usual.Time) && fits(d, other.Time):
		if !soon {
			other.Doubt = "The date fits its weekday only with day and month swapped."
		}
		return other
	case d.Weekday == 0 && d.Year != 0 && soon && c.Ahead && usual.Before(c.Today):
		other.Doubt = "The date lies ahead only with day and month swapped."
		return other
	case d.Weekday == 0 && soon && usual.Sub(c.Today) > 150*day:
		usual.Doubt = "The date could also be read as " + other.Format("2 January") + "."
	}
	return usual
}

// inMonth picks the year. A date a little while back is past, not next year's.
func (c Calendar) inMonth(d Day) Date {
	in := func(year int) time.Time {
		if d.Day == 0 {
			return nthWeekday(year, d.Month, d.Weekday, d.Nth)
		}
		if t := date(year, d.Month, d.Day); t.Day() == d.Day && d.Month <= 12 {
			return t
		}
		return time.Time{}
	}
	if d.Year != 0 {
		return Date{Time: in(d.Year)}
	}
	year := c.Today.Year()
	if in(year).Before(c.Today) {
		year++
	}
	coming, gone := in(year), in(year-1)
	ago := c.Today.Sub(gone)
	switch {
	case gone.IsZero() || coming.IsZero():
	case !fits(d, coming) && fits(d, gone) && ago < 240*day:
		return Date{Time: gone}
	case d.Weekday != 0 && fits(d, coming) && ago > 30*day:
	case ago < 60*day, ago < 150*day && !c.Ahead:
		return Date{Time: gone}
	}
	return Date{Time: coming}
}

func nthWeekday(year, month, weekday, nth int) time.Time {
	if nth == lastNth {
		return OnOrAfter(date(year, month+1, -6), weekday)
	}
	return OnOrAfter(date(year, month, 7*nth-6), weekday)
}

// easter returns the Western Easter Sunday: the first after the church's full moon of spring.
func easter(year int) time.Time {
	golden, century := year%19, year/100
	moon := (19*golden + 15 + century - century/4 - (8*century+13)/25) % 30
	if moon == 29 || moon == 28 && golden > 10 {
		moon--
	}
	return OnOrAfter(date(year, 3, 22+moon), 7)
}

// dayOfMonth reads "the 14th" as the next one, or as a near one that fits its weekday.
func (c Calendar) dayOfMonth(d Day) Date {
	var next time.Time
	for _, ahead := range []int{0, 1, 2, -1} {
		t := date(c.Today.Year(), int(c.Today.Month())+ahead, d.Day)
		if t.Day() != d.Day {
			continue
		}
		if d.Weekday != 0 && fits(d, t) {
			return Date{Time: t}
		}
		if next.IsZero() && !t.Before(c.Today) {
			next = t
		}
	}
	if gone := next.AddDate(0, -1, 0); !c.Ahead && d.Weekday == 0 && gone.Before(c.Today) && c.Today.Sub(gone) < 10*day {
		return Date{Time: gone}
	}
	return Date{Time: next}
}

func (c Calendar) weekday(d Day) Date {
	coming := OnOrAfter(c.Today, d.Weekday)
	switch {
	case d.InWeek:
		return Date{Time: OnOrAfter(c.week(d.Which), d.Weekday)}
	case d.Which == Last:
		return Date{Time: coming.AddDate(0, 0, -7)}
	case d.Which == Coming:
		return Date{Time: OnOrAfter(c.Today.Add(day), d.Weekday)}
	case d.Which == Next:
		next := Date{Time: OnOrAfter(monday(c.Today).AddDate(0, 0, 7), d.Weekday)}
		if coming.Sub(c.Today) > day && !coming.Equal(next.Time) {
			next.Doubt = fmt.Sprintf("“Next %s” could also mean %s.", coming.Weekday(), coming.Format("2 January"))
		}
		return next
	case d.Which == Any && !c.Week.IsZero():
		return Date{Time: OnOrAfter(c.Week, d.Weekday)}
	}
	return Date{Time: coming}
}

// Duration returns a length in minutes or hours, and 0 for any other.
func (m Mention) Duration() time.Duration {
	switch m.Unit {
	case Minutes:
		return time.Duration(m.Count) * time.Minute
	case Hours:
		return time.Duration(m.Count) * time.Hour
	}
	return 0
}

// A Span is the hours of a mention, as time since midnight.
type Span struct {
	// End is zero if not stated, and over 24 hours on the next day.
	Start, End time.Duration
	Doubt      string
}

// Span works out the hours of a mention of times. Where it says neither a.m.
// nor p.m., part decides, and failing that the hours at which people meet.
func (m Mention) Span(part Part, clock24 bool) Span {
	start, sure := m.Start.exact()
	var s Span
	switch end, endSure := m.End.exact(); {
	case sure:
	case m.Ranged && endSure:
		if end == 0 {
			end = day
		}
		if start %= 12 * time.Hour; start+12*time.Hour < end || start >= end && end < 6*time.Hour {
			if m.End.Meridiem != 0 || start < 6*time.Hour {
				start += 12 * time.Hour
			}
		}
	default:
		start, s.Doubt = m.guess(start, part, clock24 && !m.Start.Spelt)
	}
	s.Start = start
	if m.Ranged {
		s.End = m.End.After(start)
	}
	return s
}

func (m Mention) guess(start time.Duration, part Part, clock24 bool) (time.Duration, string) {
	hour := m.Start.Hour
	switch {
	case hour == 12, part == Morning && hour >= 5:
		return start, ""
	case part == Evening && hour < 11 && (!clock24 || hour < 10), hour < 6, !clock24 && hour == 6, part == Afternoon && hour < 8:
		return start + 12*time.Hour, ""
	case clock24, hour > 8, m.Ranged && m.End.Hour < hour, hour == 8 && m.Start.Minute != 0, m.Start.Minute%15 != 0:
		return start, ""
	case hour == 7:
		start += 12 * time.Hour
	}
	return start, fmt.Sprintf("The mail does not say whether %d:%02d is in the morning or the evening.", hour, max(m.Start.Minute, 0))
}

// exact returns the time since midnight, and whether it can have only that reading.
func (c Clock) exact() (time.Duration, bool) {
	hour := c.Hour
	if c.Meridiem != 0 && hour <= 12 {
		hour = hour%12 + 12*(c.Meridiem-1)
	}
	return time.Duration(hour)*time.Hour + time.Duration(c.Minute)*time.Minute,
		c.Meridiem != 0 || c.Padded || c.Hour > 12 || c.Hour == 0
}

// After returns the first time later than start at which a clock can show c.
func (c Clock) After(start time.Duration) time.Duration {
	t, sure := c.exact()
	step := day
	if !sure {
		step = 12 * time.Hour
		t %= step
	}
	for t <= start {
		t += step
	}
	return t
}
