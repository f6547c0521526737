package calendar

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

const date, clock = "Mon 2 Jan 2006", "15:04"

// When words an event's time for a person in zone.
func When(e sdk.Event, zone *time.Location) string {
	if e.Start.IsZero() {
		return "no date"
	}
	if e.AllDay {
		if last := e.End.Wall.Add(-day); last.After(e.Start.Wall) {
			return e.Start.Wall.Format(date) + " to " + last.Format(date)
		}
		return e.Start.Wall.Format(date) + ", all day"
	}
	start, end := e.Start.Instant().In(zone), e.End.Instant().In(zone)
	text := start.Format(date + ", " + clock)
	switch {
	case e.End.IsZero() || end.Equal(start):
		return text
	case end.Sub(start) < day:
		return text + "-" + end.Format(clock)
	}
	return text + " to " + end.Format(date+", "+clock)
}

// Moment words a time, or a plain date, for a person in zone.
func Moment(t sdk.Time, zone *time.Location) string {
	if IsDate(t) {
		return t.Wall.Format(date)
	}
	return t.Instant().In(zone).Format(date + ", " + clock)
}

// Tell words a change for a person in zone: `move "dinner" of Fri 26 Feb 2027 by +60 minutes`.
func Tell(c sdk.Change, zone *time.Location) string {
	t, n := c.Target, c.New
	words := []string{string(c.Intent), "an event"}
	if name := cmp.Or(t.Words, t.Reference); name != "" {
		words[1] = strconv.Quote(name)
	}
	add := func(given bool, text ...string) {
		if given {
			words = append(words, text...)
		}
	}
	add(!t.Start.IsZero(), "of", Moment(t.Start, zone))
	add(!t.Through.IsZero(), "through", Moment(t.Through, zone))
	add(!t.Clock.IsZero(), "at", clockText(t.Clock))
	add(!n.Start.IsZero() && c.Intent == sdk.EndSeries, "after", Moment(n.Start, zone))
	add(!n.Start.IsZero() && c.Intent != sdk.EndSeries, "to", Moment(n.Start, zone))
	add(!n.Clock.IsZero(), "to", clockText(n.Clock))
	add(n.ShiftDays != 0, fmt.Sprintf("by %+d days", n.ShiftDays))
	add(n.Shift != 0, fmt.Sprintf("by %+.0f minutes", n.Shift.Minutes()))
	add(n.Location != "", "to", n.Location)
	add(n.Onward, "from then on")
	return strings.Join(words, " ")
}
