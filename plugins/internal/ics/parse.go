// Package ics reads and writes iCalendar (RFC 5545).
//
// [Parse] takes files as calendar programs really write them, and [Render]
// writes only what the standard allows. go-ical is the data model between the
// two. Its decoder is not used, as it panics on some files and refuses many.
package ics

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"github.com/emaildrop/emaildrop/sdk"
)

// The limits of one file.
const (
	maxFile        = 16 << 20
	maxComponents  = 50_000
	maxLines       = 500_000
	maxListedDates = 100_000
	maxEvents      = 50_000
	maxWarnings    = 20
	// maxDates bounds the added dates of one event, and its left-out ones.
	maxDates = 2000
)

// A Calendar is what a file holds, be it one VCALENDAR or several.
type Calendar struct {
	// Method is the first iTIP method named, such as "REQUEST", in upper case.
	Method string
	// Events has the newest version of each event and changed occurrence. A
	// cancellation may lack a Start, and any event a Title.
	Events []sdk.Event
	// Warnings say what was left out, and why.
	Warnings []string
}

// Parse reads an iCalendar or vCalendar file. A time with no zone is taken to
// be in zone. It fails only if data is no calendar at all or is past a limit;
// an entry that cannot be read gives a warning, and a guess sets Review.
func Parse(data []byte, zone *time.Location) (Calendar, error) {
	roots, err := decode(data)
	if err != nil {
		return Calendar{}, err
	}
	r := reader{user: UserZone(zone)}
	for _, root := range roots {
		r.calendar(root)
		if len(r.Events) > maxEvents {
			return Calendar{}, fmt.Errorf("the calendar has more than %d events, which is the limit; split the file", maxEvents)
		}
	}
	r.Events = newest(r.Events)
	alignOverrides(r.Events)
	if len(r.Events) == 0 && len(r.Warnings) == 0 {
		r.warn("the calendar holds no event")
	}
	return r.Calendar, nil
}

// A reader gathers the result of one file.
type reader struct {
	Calendar
	user     sdk.Zone
	expander expander
}

func (r *reader) calendar(root *ical.Component) {
	method := keyword(root, ical.PropMethod)
	r.Method = cmp.Or(r.Method, clip(method, 40))
	switch method {
	case "REPLY", "COUNTER", "DECLINECOUNTER", "REFRESH":
		r.warn(fmt.Sprintf("the calendar answers an invitation (%s), so it adds no event", method))
		return
	}
	zones := newZoneTable(root, r.user, &r.expander)
	for _, child := range root.Children {
		switch child.Name {
		case ical.CompEvent:
			if len(r.Events) > maxEvents {
				return
			}
			e := entry{Component: child, method: method, zones: zones, expander: &r.expander}
			if err := e.read(); err != nil {
				r.warn(fmt.Sprintf("%s was left out: %v", called("event", child), err))
				continue
			}
			r.Events = append(append(r.Events, e.event), e.overrides()...)
		case ical.CompToDo:
			r.warn(called("task", child) + " was left out: only events are read")
		case ical.CompJournal:
			r.warn(called("journal entry", child) + " was left out: only events are read")
		}
	}
}

func (r *reader) warn(warning string) {
	switch {
	case slices.Contains(r.Warnings, warning):
	case len(r.Warnings) < maxWarnings:
		r.Warnings = append(r.Warnings, warning)
	case len(r.Warnings) == maxWarnings:
		r.Warnings = append(r.Warnings, "more entries of the calendar were left out")
	}
}

// called names a component for the user.
func called(kind string, c *ical.Component) string {
	if title := text(c, ical.PropSummary); title != "" {
		return "the " + kind + " " + quote(title)
	}
	return "an untitled " + kind
}

// keyword returns a value from a fixed set, such as a STATUS.
func keyword(c *ical.Component, name string) string {
	return strings.ToUpper(oneLine(text(c, name)))
}

var errNoCalendar = errors.New("not a calendar file: it has no BEGIN:VCALENDAR line")
