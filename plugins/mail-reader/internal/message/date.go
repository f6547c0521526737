package message

import (
	"net/mail"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// Sent returns when the message was sent: by its Date field, else by the Sent
// field of a mail that Outlook saved as text, else by its last hop. A time with
// no zone is in home, and dayFirst says how to read 3/4/2027.
func (h Header) Sent(home *time.Location, dayFirst bool) (time.Time, bool) {
	for _, name := range [...]string{"Date", "Sent", "Received", "Delivery-Date"} {
		value := h.Get(name)
		value = value[strings.LastIndexByte(value, ';')+1:]
		sent, ok := standardDate(value)
		if !ok && value != "" {
			sent, ok = shownDate(value, home, dayFirst)
		}
		if ok && sent.Year() > 1970 && sent.Year() < 2200 { // else a clock was never set
			return sent, true
		}
	}
	return time.Time{}, false
}

// standardDate reads a date of RFC 5322.
func standardDate(value string) (time.Time, bool) {
	sent, err := mail.ParseDate(value)
	if err != nil {
		return sent, false
	}
	if sent.Year() < 50 { // "0001", from programs that padded a year of two digits
		sent = sent.AddDate(2000, 0, 0)
	}
	// The library takes a zone's name for UTC, unless it is that of the local zone.
	name, offset := sent.Zone()
	if hours, named := map[string]int{"EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8}[name]; named {
		offset = hours * 3600
	} else if offset == 0 && name != "" && name != "UTC" && name != "GMT" {
		return sent, false
	}
	return onClock(sent, time.FixedZone("", offset)), true
}

// shownDate reads a date as mail programs show it, and so save or print it:
// "Monday, January 11, 2021 9:14 AM".
func shownDate(value string, zone *time.Location, dayFirst bool) (time.Time, bool) {
	tokens := lang.Tokenize(nil, value, 0, len(value))
	id := lang.Detect(tokens)
	id.Language().Mark(tokens)
	var day when.Date
	var clock time.Duration
	for _, m := range when.NewFinder(id).Find(tokens) {
		switch {
		case m.Kind == when.Dates && m.Days[0].Year != 0:
			day = when.Calendar{DayFirst: dayFirst || id.Language().DayFirst || strings.Count(value, ".") == 2}.Date(m.Days[0])
		case m.Kind == when.Times:
			clock = m.Span(when.Morning, true).Start
			if stated, err := time.LoadLocation(m.Zone); m.Zone != "" && err == nil {
				zone = stated
			}
		}
	}
	return onClock(day.Add(clock), zone), !day.IsZero()
}

// onClock returns the time at which clocks in zone read as t does.
func onClock(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
}
