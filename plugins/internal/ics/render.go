package ics

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/emersion/go-ical"

	"github.com/emaildrop/emaildrop/sdk"
)

const (
	productID = "-//emaildrop//emaildrop//EN"
	// lineWidth is the most bytes in a line (RFC 5545, 3.1).
	lineWidth = 75
	// propKind marks a deadline, for which iCalendar has no VEVENT of its own.
	propKind = "X-EMAILDROP-KIND"
)

// Style is how the user wants events written.
type Style struct {
	// Reminder is how long before its start an event gives an alarm. Zero means none.
	// An all-day event gives it in the evening, at least the day before.
	Reminder time.Duration
}

// Render returns one calendar with the events and the zones that they need. The
// same events give the same bytes. It holds nothing that would make a server
// invite anyone or a client fetch anything. A cancellation with no time of its
// own is left out.
func Render(events []sdk.Event, style Style) ([]byte, error) {
	arranged, err := arrange(events)
	if err != nil {
		return nil, err
	}
	if len(arranged) == 0 {
		// go-ical refuses to write this, but it is how clients expect "no events".
		return []byte("BEGIN:VCALENDAR\r\nPRODID:" + productID + "\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n"), nil
	}
	zones := make(usedZones)
	var entries []*ical.Component
	for _, event := range arranged {
		entries = append(entries, renderEvent(event, style, zones))
	}
	calendar := ical.NewCalendar()
	set(calendar.Component, ical.PropProductID, productID)
	set(calendar.Component, ical.PropVersion, "2.0")
	if calendar.Children, err = zones.definitions(); err != nil {
		return nil, err
	}
	calendar.Children = append(calendar.Children, entries...)

	var unfolded bytes.Buffer
	if err := ical.NewEncoder(&unfolded).Encode(calendar); err != nil {
		return nil, err
	}
	return fold(unfolded.Bytes()), nil
}

func renderEvent(e sdk.Event, style Style, zones usedZones) *ical.Component {
	c := ical.NewComponent(ical.CompEvent)
	setText(c, ical.PropUID, oneLine(e.UID))
	setText(c, ical.PropSummary, e.Title)
	setText(c, ical.PropLocation, e.Location)
	setText(c, ical.PropDescription, description(e))
	set(c, ical.PropURL, strings.ReplaceAll(e.URL, `\`, "%5C"))
	set(c, ical.PropStatus, statusName(e.Status))
	if e.Kind == sdk.KindDeadline {
		set(c, propKind, string(e.Kind))
	}

	// DTSTAMP is required, and the time of writing would change the bytes.
	stamp := time.Unix(0, 0)
	if inRange(e.Stamp) {
		stamp = e.Stamp
	}
	set(c, ical.PropDateTimeStamp, stamp.UTC().Format(utcLayout))
	// Some readers take occurrences on one day for versions of each other if they have a SEQUENCE.
	if e.Sequence > 0 || atMostDaily(e) {
		set(c, ical.PropSequence, strconv.Itoa(max(e.Sequence, 0)))
	}

	zones.add(c, ical.PropDateTimeStart, e.Start)
	zones.add(c, ical.PropDateTimeEnd, e.End)
	zones.add(c, ical.PropRecurrenceID, e.RecurrenceID)
	zones.add(c, ical.PropRecurrenceDates, e.RDates...)
	zones.add(c, ical.PropExceptionDates, e.ExDates...)
	set(c, ical.PropRecurrenceRule, e.RRule)
	if id := c.Props.Get(ical.PropRecurrenceID); id != nil && e.ThisAndFuture {
		id.Params.Set(ical.ParamRange, "THISANDFUTURE")
	}

	if style.Reminder > 0 && e.Status != sdk.Cancelled {
		alarm := ical.NewComponent(ical.CompAlarm)
		set(alarm, ical.PropAction, "DISPLAY")
		set(alarm, ical.PropDescription, "Reminder")
		set(alarm, ical.PropTrigger, fmt.Sprintf("-PT%dM", (lead(e, style.Reminder)-1)/time.Minute+1))
		c.Children = append(c.Children, alarm)
	}
	return c
}

// lead is how long before its start an event rings. An all-day event starts at
// midnight, when nobody wants to be reminded.
func lead(e sdk.Event, reminder time.Duration) time.Duration {
	const day, evening = 24 * time.Hour, 18 * time.Hour
	if !isDate(e.Start) {
		return reminder
	}
	return max(reminder.Truncate(day), day) - evening
}

func statusName(status sdk.Status) string {
	switch status {
	case sdk.Cancelled:
		return "CANCELLED"
	case sdk.Tentative:
		return "TENTATIVE"
	}
	return "CONFIRMED"
}

// description adds the notes, and for an event from a mail where it came from.
func description(e sdk.Event) string {
	var source []string
	if e.Sender != "" || e.Subject != "" {
		link := e.URL
		if strings.Contains(e.Description, link) {
			link = "" // else it is repeated here, as many phones do not show the URL
		}
		for _, line := range [...][2]string{{"Link", link}, {"From", e.Sender}, {"Subject", e.Subject}, {"Evidence", e.Evidence}} {
			if value := clip(oneLine(line[1]), maxURL); value != "" {
				source = append(source, line[0]+": "+value)
			}
		}
	}
	paragraphs := []string{e.Description, printable(strings.Join(e.Notes, "\n")), strings.Join(source, "\n")}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n")
}

// set adds a property with a value that needs no escapes, unless that is empty.
func set(c *ical.Component, name, value string) {
	if value != "" {
		c.Props.Add(&ical.Prop{Name: name, Value: value})
	}
}

func setText(c *ical.Component, name, value string) {
	if value != "" {
		c.Props.SetText(name, value)
	}
}

// fold breaks long lines, never within a character.
func fold(data []byte) []byte {
	out := make([]byte, 0, len(data)+len(data)/20)
	for line := range bytes.Lines(data) {
		line = bytes.TrimSuffix(line, []byte("\r\n"))
		for room := lineWidth; len(line) > room; room = lineWidth - 1 {
			for !utf8.RuneStart(line[room]) {
				room--
			}
			out = append(append(out, line[:room]...), "\r\n "...)
			line = line[room:]
		}
		out = append(append(out, line...), "\r\n"...)
	}
	return out
}

// strict returns the event in the form that RFC 5545 demands, or says why it has none.
func strict(e sdk.Event, x *expander) (sdk.Event, error) {
	e = Tidy(e)
	if oneLine(e.UID) == "" {
		return e, errors.New("it has no UID")
	}
	if e.Start.IsZero() {
		return e, errors.New("it has no start")
	}
	for _, t := range slices.Concat([]sdk.Time{e.Start, e.End, e.RecurrenceID}, e.RDates, e.ExDates) {
		if year := t.Wall.Year(); year < 1 || year > 9999 {
			return e, fmt.Errorf("the year %d cannot be written", year)
		}
		if err := checkZone(t); err != nil {
			return e, err
		}
	}
	if e.AllDay || e.Kind == sdk.KindDeadline {
		e.Start = dateOf(e.Start)
	}
	if !e.End.IsZero() && isDate(e.Start) != isDate(e.End) {
		e.End = like(e.Start, e.End)
	}
	if !e.End.Instant().After(e.Start.Instant()) {
		e.End = sdk.Time{}
	}
	if !e.RecurrenceID.IsZero() {
		e.RRule, e.RDates, e.ExDates = "", nil, nil
	}
	e.RDates, e.ExDates = allLike(e.Start, e.RDates), allLike(e.Start, e.ExDates)
	if e.RRule != "" {
		r, err := seriesRule(e.RRule, e.Start, x)
		if err != nil {
			return e, fmt.Errorf("its rule %s cannot be used: %w", quote(e.RRule), err)
		}
		e.RRule = r.String()
	}
	return e, nil
}

func allLike(start sdk.Time, times []sdk.Time) (out []sdk.Time) {
	for _, t := range times {
		if !t.IsZero() {
			out = append(out, like(start, t))
		}
	}
	return sortedTimes(out)
}
