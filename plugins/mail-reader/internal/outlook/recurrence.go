package outlook

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// A pattern is an AppointmentRecurrencePattern (MS-OXOCAL, 2.2.1.44). Its times
// are minutes since 1601 on the organiser's clock.
type pattern struct {
	frequency, kind, calendar, period int
	// weekdays has bit 0 for Sunday. day is of the month, or which of the weekdays.
	weekdays, day          int
	ending, count          int
	weekStart              int
	deleted                []int
	firstDay, lastDay      int
	startOffset, endOffset int
	exceptions             []exception
}

type exception struct {
	start, end, original int
	changed              int
	subject, location    value
	allDay               bool
}

const (
	yearly = 0x200d

	byDay, byWeek, byMonthDay, byNthWeekday, byMonthEnd = 0, 1, 2, 3, 4

	endsOnDate, endsAfterCount = 0x2021, 0x2022

	changedSubject, changedLocation, changedAllDay, lastChange = 0x01, 0x10, 0x80, 0x100

	minutesPerDay = 24 * 60
)

// series returns event with its rule, and then its changed occurrences.
func (i *Item) series(event sdk.Event, zone sdk.Zone, zoneStated bool) []sdk.Event {
	c := &cursor{data: i.properties[lidRecurrence].data}
	p := readPattern(c)
	at := func(minutes int, allDay bool) sdk.Time {
		return place(sdk.Time{Wall: since1601(int64(minutes) * 60), Zone: zone}, allDay)
	}
	first := at(p.firstDay+p.startOffset, event.AllDay)
	rule, ok := p.rule(first.Wall.Month())
	if c.short || !ok || first.Wall.Year() >= 4500 {
		event.Review = "it repeats by a rule that could not be read, so this is only its first date"
		return []sdk.Event{event}
	}
	if !zoneStated && !event.AllDay {
		event.Review = "it repeats in a time zone that the invitation does not name"
	}
	event.Start, event.End = first, at(p.firstDay+p.endOffset, event.AllDay)

	events := []sdk.Event{event}
	moved := make(map[int]bool)
	for _, e := range p.exceptions {
		moved[e.original/minutesPerDay] = true
		changed := event
		if e.changed&changedAllDay != 0 {
			changed.AllDay = e.allDay
		}
		changed.RecurrenceID = at(e.original, event.AllDay)
		changed.Start, changed.End = at(e.start, changed.AllDay), at(e.end, changed.AllDay)
		changed.Title = cmp.Or(i.decode(e.subject), event.Title)
		if e.changed&changedLocation != 0 {
			changed.Location = i.decode(e.location)
		}
		events = append(events, changed)
	}
	for _, day := range p.deleted {
		if !moved[day/minutesPerDay] { // those are listed as deleted too
			events[0].ExDates = append(events[0].ExDates, at(day+p.startOffset, event.AllDay))
		}
	}
	switch last := at(p.lastDay+p.startOffset, event.AllDay); {
	case p.ending == endsAfterCount:
		rule += fmt.Sprintf(";COUNT=%d", max(p.count, 1))
	case p.ending == endsOnDate && event.AllDay:
		rule += last.Wall.Format(";UNTIL=20060102")
	case p.ending == endsOnDate:
		rule += last.Instant().UTC().Format(";UNTIL=20060102T150405Z")
	}
	events[0].RRule = rule
	return events
}

// rule returns the RRULE, without its end, of a series that begins in month.
func (p pattern) rule(month time.Month) (string, bool) {
	const lastOfSameMonths = 5 // calendars up to this one have the Gregorian months
	names := [...]string{"SU", "MO", "TU", "WE", "TH", "FR", "SA"}
	var weekdays []string
	for bit, name := range names {
		if p.weekdays>>bit&1 != 0 {
			weekdays = append(weekdays, name)
		}
	}
	frequency, interval, by := "MONTHLY", p.period, ""
	if p.frequency == yearly {
		frequency, interval, by = "YEARLY", p.period/12, fmt.Sprintf(";BYMONTH=%d", month)
	}
	switch {
	case p.calendar > lastOfSameMonths && p.kind > byWeek, p.day > 31:
		return "", false
	case p.kind == byDay:
		frequency, interval = "DAILY", p.period/minutesPerDay
	case p.kind == byWeek && weekdays != nil:
		frequency, by = "WEEKLY", ";BYDAY="+strings.Join(weekdays, ",")+";WKST="+names[p.weekStart%7]
	case p.kind == byMonthEnd, p.kind == byMonthDay && p.day == 31:
		by += ";BYMONTHDAY=-1"
	case p.kind == byMonthDay && p.day > 28:
		// In a shorter month Outlook takes the last day, where iCalendar would skip it.
		by += ";BYMONTHDAY=" + "28,29,30"[:3*(p.day-27)-1] + ";BYSETPOS=-1"
	case p.kind == byMonthDay && p.day > 0:
		by += fmt.Sprintf(";BYMONTHDAY=%d", p.day)
	case p.kind == byNthWeekday && weekdays != nil && p.day > 0:
		nth := p.day
		if nth >= 5 {
			nth = -1
		}
		if len(weekdays) == 1 {
			by += fmt.Sprintf(";BYDAY=%d%s", nth, weekdays[0])
		} else {
			by += fmt.Sprintf(";BYDAY=%s;BYSETPOS=%d", strings.Join(weekdays, ","), nth)
		}
	default:
		return "", false
	}
	if interval > 1 {
		by = fmt.Sprintf(";INTERVAL=%d%s", interval, by)
	}
	return "FREQ=" + frequency + by, true
}

func readPattern(c *cursor) (p pattern) {
	c.take(4) // versions
	p.frequency, p.kind, p.calendar = c.uint16(), c.uint16(), c.uint16()
	_, p.period, _ = c.uint32(), c.uint32(), c.uint32()
	if p.kind == byWeek || p.kind == byNthWeekday {
		p.weekdays = c.uint32()
	}
	if p.kind > byWeek {
		p.day = c.uint32()
	}
	p.ending, p.count, p.weekStart = c.uint32(), c.uint32(), c.uint32()
	const maxDeleted = 10_000
	count := c.uint32()
	for c.short = c.short || count > maxDeleted; count > 0 && !c.short; count-- {
		p.deleted = append(p.deleted, c.uint32())
	}
	c.take(4 * c.uint32()) // the days of the exceptions below
	p.firstDay, p.lastDay = c.uint32(), c.uint32()
	_, version := c.uint32(), c.uint32()
	p.startOffset, p.endOffset = c.uint32(), c.uint32()
	for count := c.uint16(); count > 0 && !c.short; count-- {
		p.exceptions = append(p.exceptions, readException(c))
	}
	// Old writers end here, so what follows is read with a cursor of its own.
	readUnicodeTexts(*c, p.exceptions, version)
	return p
}

// readException reads an ExceptionInfo, which has a field for each bit of changed.
func readException(c *cursor) exception {
	e := exception{start: c.uint32(), end: c.uint32(), original: c.uint32(), changed: c.uint16()}
	text := func() value {
		c.take(2)
		return value{typeString, c.take(c.uint16())}
	}
	for bit := 1; bit <= lastChange; bit <<= 1 {
		switch e.changed & bit {
		case 0:
		case changedSubject:
			e.subject = text()
		case changedLocation:
			e.location = text()
		case changedAllDay:
			e.allDay = c.uint32() != 0
		default:
			c.take(4)
		}
	}
	return e
}

// readUnicodeTexts reads the ExtendedException of each exception.
func readUnicodeTexts(c cursor, exceptions []exception, version int) {
	const withHighlight = 0x3009
	skipBlock := func() { c.take(c.uint32()) }
	replace := func(text *value) {
		if data := c.take(2 * c.uint16()); !c.short {
			*text = value{typeUnicode, data}
		}
	}
	skipBlock()
	for i := range exceptions {
		e := &exceptions[i]
		if version >= withHighlight {
			skipBlock()
		}
		skipBlock()
		if e.changed&(changedSubject|changedLocation) == 0 {
			continue
		}
		c.take(12) // the three times again
		if e.changed&changedSubject != 0 {
			replace(&e.subject)
		}
		if e.changed&changedLocation != 0 {
			replace(&e.location)
		}
		skipBlock()
	}
}
