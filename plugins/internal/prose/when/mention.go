// Package when finds the words in a text that speak of time, and works out
// which days and hours they mean.
package when

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// Kind says what a mention speaks of.
type Kind uint8

// The kinds of mention.
const (
	Dates  Kind = iota // "Friday", "3 to 5 June", "May 4, 11 and 18"
	Times              // "7pm", "1:00pm-2:30 ET"
	Repeat             // "every other Tuesday"
	Week               // "next week", "this weekend", "week of 12 October"
	Length             // "for 90 minutes", "six sessions"
	Amount             // "half an hour", "the week after"
)

// A Mention is a run of tokens that speaks of time, as it was written.
type Mention struct {
	Kind Kind
	// From and To are the indexes of its first token and of the one after its last.
	From, To int
	// Weak marks a form that often means something else, such as 3/4 or "sat".
	Weak bool
	// Ranged says that the two Days, or Start and End, are the ends of a range.
	Ranged bool
	// Choice says that only one of the Days is meant.
	Choice bool
	// Holiday says that the day is given by its name.
	Holiday bool

	Days       []Day
	Part       Part
	Start, End Clock
	// Zone is an IANA name, if a zone was stated.
	Zone string
	// ZoneShared says that another zone is written the same way, as with IST.
	ZoneShared bool

	Rule Rule
	// Count of Unit is a Length or an Amount.
	Count int
	Unit  Unit
}

// A Day is a date as it was written. Zero fields were left out.
type Day struct {
	Year, Month, Day int
	// Swappable says that Month and Day came as bare numbers, in this order.
	Swappable bool
	// Weekday runs from 1, Monday, to 7. Nth picks one of the month's; 5 is the last.
	Weekday, Nth int
	Which        Which
	// InWeek says that Which speaks of the week, not of the weekday.
	InWeek bool
	// Offset is a number of days after the weekday or, if Relative, after today.
	Offset   int
	Relative bool
	// Onward says that Offset counts from the day last spoken of, as in "the next day".
	Onward bool
	// Easter says that it counts from Easter Sunday.
	Easter bool
}

// Bare reports whether d is a weekday and no more.
func (d Day) Bare() bool { return d.Day == 0 && d.Month == 0 && !d.Relative && d.Offset == 0 }

// Which is the word before a weekday or a week.
type Which int8

// Any means that there was no such word.
const (
	Any Which = iota
	Last
	This
	Next
	// Coming is the first such day after today, as "prochain" and "próximo" mean.
	Coming
)

// A Part is a part of the day.
type Part uint8

// The parts of a day. The zero Part is unknown.
const (
	Morning Part = iota + 1
	Afternoon
	Evening
)

// A Clock is a time of day as it was written.
type Clock struct {
	// Minute is negative in "quarter to six".
	Hour, Minute int
	// Meridiem is 1 for a.m. and 2 for p.m.
	Meridiem int
	// Padded marks an hour with a leading zero, and Spelt one written in words.
	Padded, Spelt bool
}

// A Unit measures a Length.
type Unit uint8

// The units.
const (
	Minutes Unit = iota + 1
	Hours
	Days
	Weeks
	Months
	Sessions
	Years
)

// build makes a mention of what a pattern captured, if that makes sense.
func build(kind Kind, captures []capture) (Mention, bool) {
	m := Mention{Kind: kind}
	for _, c := range captures {
		switch c.slot {
		case slotWeak:
			m.Weak = true
		case slotThru:
			m.Ranged = true
		case slotHoliday:
			m.Holiday = true
		case slotOr:
			m.Choice = true
		case slotPart:
			m.Part = Part(c.value)
		case slotCount:
			m.Count = c.value
		case slotUnit:
			m.Unit = Unit(c.value)
		}
	}
	switch kind {
	case Dates, Week:
		return m, m.setDays(captures)
	case Times:
		return m, m.setClocks(captures)
	case Repeat:
		m.Rule = ruleOf(captures, m.Unit)
	}
	return m, true
}

func (m *Mention) setDays(captures []capture) bool {
	m.Days = make([]Day, 1, 2)
	count := 0
	for _, c := range captures {
		d := &m.Days[len(m.Days)-1]
		switch c.slot {
		case slotThru, slotAlso:
			m.Days = append(m.Days, Day{})
		case slotYear:
			d.Year = c.value
		case slotShortYear:
			d.Year = 1970 + (c.value+30)%100
		case slotMonth:
			d.Month = c.value
		case slotFirst:
			d.Month, d.Swappable = c.value, true
		case slotDay, slotSecond:
			d.Day = c.value
		case slotWeekday:
			d.Weekday = c.value
		case slotNth:
			d.Nth = c.value
		case slotWhich:
			d.Which = This + Which(c.value)
		case slotInWeek:
			d.InWeek = true
		case slotEaster:
			d.Easter, d.Relative = true, true
		case slotOnward:
			d.Onward = true
		case slotOffset:
			d.Offset, d.Relative = d.Offset+c.value, true
		case slotCount:
			count = c.value
		case slotUnit:
			if Unit(c.value) == Weeks {
				count *= 7
			}
			d.Offset += count
		}
	}
	if first := m.Days[0]; first.Weekday != 0 && first.Month != 0 {
		m.Weak = false
	}
	return m.shareMonths()
}

// shareMonths gives each day of "June 21-25" or "3, 10 and 17 May" its month and year.
func (m *Mention) shareMonths() bool {
	for i := range m.Days {
		d := &m.Days[i]
		if d.Swappable && d.Month > 12 && d.Day > 12 {
			return false
		}
		if i == 0 {
			continue
		}
		before := m.Days[i-1]
		if d.Day != 0 && before.Day == 0 && (d.Month == 0 || before.Weekday == 0 || d.Weekday == 0) {
			return false // "Friday - 3 May" is one day, and "Friday, 3" no list
		}
		if d.Day == 0 && before.Day != 0 || !m.Ranged && d.Weekday != 0 && before.Weekday == 0 && before.Month == 0 {
			return false // "table for 2, Saturday 13 May" names one day
		}
		if d.Month == 0 && before.Month != 0 {
			if d.Day <= before.Day || before.Swappable && before.Month > 12 {
				return false
			}
			d.Month = before.Month
		}
	}
	for i := len(m.Days) - 2; i >= 0; i-- {
		d, after := &m.Days[i], m.Days[i+1]
		if d.Month == 0 && d.Day != 0 {
			month, day := after.Month, after.Day
			if after.Swappable {
				month, day = day, month
				m.Days[i+1].Month, m.Days[i+1].Day, m.Days[i+1].Swappable = month, day, false
			}
			if d.Day >= day || month > 12 {
				return false
			}
			d.Month = month
		}
		if d.Year == 0 && !d.Swappable && d.Month <= after.Month {
			d.Year = after.Year
		}
	}
	return true
}

func (m *Mention) setClocks(captures []capture) bool {
	clock, asHour := &m.Start, false
	for _, c := range captures {
		switch c.slot {
		case slotThru:
			clock = &m.End
		case slotAsHour:
			asHour = true
		case slotCount:
			if asHour {
				clock.Hour, clock.Spelt = c.value, true
			}
		case slotHour:
			clock.Hour, clock.Padded = c.value, c.padded
		case slotHourMinute:
			clock.Hour, clock.Minute, clock.Padded = c.value/100, c.value%100, c.padded
		case slotMinute:
			clock.Minute = c.value
		case slotMeridiem:
			clock.Meridiem = c.value
		case slotZone:
			if m.Zone == "" {
				m.Zone, m.ZoneShared = strings.CutSuffix(strings.Fields(strings.Split(lang.Zones, "|")[c.value])[0], "?")
			}
		case slotEast:
			m.Zone = fmt.Sprintf("Etc/GMT-%d", c.value) // these names have the sign reversed
		case slotWest:
			m.Zone = fmt.Sprintf("Etc/GMT+%d", c.value)
		}
	}
	if m.Ranged && m.End.Meridiem != 0 && m.Start.Hour > 12 && m.End.Hour <= 12 && m.End.Meridiem == 2 {
		return false // "the 14 - 6pm"
	}
	return m.Start.Minute < 60 && m.End.Minute < 60
}

// LeadingDays reads the "3", "3rd" or "3-5" that begins a line under a month's name.
func LeadingDays(ts lang.Tokens, month int) (Mention, bool) {
	m := Mention{Kind: Dates}
	for len(m.Days) < 2 {
		day, err := strconv.Atoi(ts.At(m.To).Word)
		if err != nil || day < 1 || day > 31 {
			return m, false
		}
		m.Days = append(m.Days, Day{Month: month, Day: day})
		m.To++
		if suffix := ts.At(m.To); suffix.Gap == lang.Joined && (suffix.Word == "." || suffix.Kind == lang.Word && len(suffix.Word) == 2) {
			m.To++
		}
		if m.Ranged || ts.At(m.To).Word != "-" || !closesRange(ts, m.To+1, day) {
			break
		}
		m.To, m.Ranged = m.To+1, true
	}
	next := ts.At(m.To)
	return m, !ts.Between(m.To, 5).Has(lang.Street) && (next.Kind == lang.Punct || next.Case != lang.Lower || next.Is(lang.Dated))
}

// closesRange tells the 26 of "22-26" from the 4 of "2 - 4th grade musical".
func closesRange(ts lang.Tokens, i, first int) bool {
	last, err := strconv.Atoi(ts.At(i).Word)
	return err == nil && last > first && last <= 31 && !ts[i].Is(lang.Dated) && (ts[i].Gap == lang.Joined || ts.At(i+1).Gap != lang.Joined)
}
