package ics

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/emersion/go-ical"

	"github.com/emaildrop/emaildrop/sdk"
)

// A calendarCopy is one UID's file, taken apart for a merge.
type calendarCopy struct {
	// events are by the occurrence that they change, and the series itself by "".
	events map[string]*version
	zones  map[string]*ical.Component
}

// A version is a VEVENT as it is written, and as it is understood.
type version struct {
	*ical.Component
	sdk.Event
}

func readCopy(file []byte) (*calendarCopy, error) {
	c := &calendarCopy{events: map[string]*version{}, zones: map[string]*ical.Component{}}
	roots, err := decode(file)
	if err != nil {
		return c, err
	}
	if len(roots) > 1 || len(roots[0].Props[propCutOff]) > 0 {
		return c, errors.New("it is not one whole calendar")
	}
	var x expander
	zones := newZoneTable(roots[0], FixedZone(0), &x)
	for _, child := range roots[0].Children {
		if child.Name == ical.CompTimezone {
			c.zones[text(child, ical.PropTimezoneID)] = child
			continue
		}
		e := entry{Component: child, zones: zones, expander: &x}
		if child.Name != ical.CompEvent || e.read() != nil {
			return c, fmt.Errorf("its %s cannot be read", quote(child.Name))
		}
		var key string
		if !e.event.RecurrenceID.IsZero() {
			key = instants(e.event.RecurrenceID)
		}
		if c.events[key] != nil {
			return c, errors.New("it holds another event too")
		}
		c.events[key] = &version{child, e.event}
	}
	return c, nil
}

// checkHarmless keeps to the rule that nothing which emaildrop writes invites or fetches.
func (c *calendarCopy) checkHarmless() error {
	for _, v := range c.events {
		for _, component := range append([]*ical.Component{v.Component}, v.Children...) {
			if len(component.Props[ical.PropAttendee])+len(component.Props[ical.PropAttach]) > 0 {
				return errors.New("it has guests or an attachment")
			}
		}
	}
	return nil
}

func (c *calendarCopy) series() *version { return c.events[""] }

// keysOf returns the keys of all events, the series first.
func keysOf(copies ...*calendarCopy) (keys []string) {
	for _, c := range copies {
		keys = slices.AppendSeq(keys, maps.Keys(c.events))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// A part of an event is changed as a whole. Its meaning leaves out how a server spells it.
type part struct {
	name       string
	properties []string
	meaning    func(sdk.Event) string
}

var (
	timePart = part{
		"time", []string{ical.PropDateTimeStart, ical.PropDateTimeEnd, ical.PropDuration},
		func(e sdk.Event) string { return instants(e.Start, impliedEnd(e)) },
	}
	parts = []part{
		{"title", []string{ical.PropSummary}, func(e sdk.Event) string { return e.Title }},
		{"place", []string{ical.PropLocation, "X-APPLE-STRUCTURED-LOCATION"}, func(e sdk.Event) string { return oneLine(e.Location) }},
		{"link", []string{ical.PropURL}, func(e sdk.Event) string { return e.URL }},
		{"status", []string{ical.PropStatus}, func(e sdk.Event) string { return statusName(e.Status) }},
		// The dates of a series depend on its start, so the two go together.
		{
			"time", slices.Concat(timePart.properties, []string{ical.PropRecurrenceRule, ical.PropRecurrenceDates, ical.PropExceptionDates}),
			func(e sdk.Event) string {
				return fmt.Sprintf("%q", [...]any{timePart.meaning(e), ruleParts(e.RRule), instants(e.RDates...), instants(e.ExDates...)})
			},
		},
	}
)

// differsIn takes a missing version to differ from any other.
func (v *version) differsIn(p part, other *version) bool {
	if v == nil || other == nil {
		return v != other
	}
	return p.meaning(v.Event) != p.meaning(other.Event)
}

// firstDifference passes over alarms, which are of no use once their event has gone.
func (v *version) firstDifference(other *version) (part string, found bool) {
	for _, p := range parts {
		if v.differsIn(p, other) {
			return p.name, true
		}
	}
	return "notes", oneLine(v.Description) != oneLine(other.Description)
}

// mergeLines returns next with the lines that the user added, and without those
// that they took out. They do not agree if both have reworded the same line.
func mergeLines(base, held, next string) (merged string, agreed bool) {
	if oneLine(base) == oneLine(held) {
		return next, true
	}
	if oneLine(base) == oneLine(next) {
		return held, true
	}
	inBase, inHeld, inNext := lineSet(base), lineSet(held), lineSet(next)
	var above, kept, below []string
	added := &above
	for line := range strings.SplitSeq(held, "\n") {
		if words := oneLine(line); words != "" && inBase[words] {
			added = &below
		} else if words != "" && !inNext[words] {
			*added = append(*added, line)
		}
	}
	for line := range strings.SplitSeq(next, "\n") {
		if words := oneLine(line); words == "" || !inBase[words] || inHeld[words] {
			kept = append(kept, line)
		}
	}
	goneFromBoth, newInNext := hasOwnLine(inBase, inHeld, inNext), hasOwnLine(inNext, inBase, inHeld)
	agreed = !goneFromBoth || !newInNext || len(above)+len(below) == 0
	return strings.TrimSpace(strings.Join(slices.Concat(above, kept, below), "\n")), agreed
}

func lineSet(text string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.SplitSeq(text, "\n") {
		lines[oneLine(line)] = true
	}
	return lines
}

// hasOwnLine reports whether lines has one that is in neither of the others.
func hasOwnLine(lines, one, other map[string]bool) bool {
	for line := range lines {
		if line != "" && !one[line] && !other[line] {
			return true
		}
	}
	return false
}
