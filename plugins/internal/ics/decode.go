package ics

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emersion/go-ical"
)

const (
	maxDepth = 8
	// propCutOff marks a component in which the file ended. No file can spell it.
	propCutOff = "(cut off)"
)

// decode returns the VCALENDARs of a file. It supplies a missing BEGIN:VCALENDAR
// and missing END lines, and ignores whatever stands outside.
func decode(data []byte) ([]*ical.Component, error) {
	if len(data) > maxFile {
		return nil, fmt.Errorf("the calendar is larger than %d MiB, which is the limit; split the file", maxFile>>20)
	}
	var t tree
	lines, dates := 0, 0
	for line := range contentLines(data) {
		switch prop := parseLine(line); prop.Name {
		case "BEGIN":
			t.begin(componentName(prop))
		case "END":
			t.end(componentName(prop))
		case ical.PropRecurrenceDates, ical.PropExceptionDates:
			dates += strings.Count(prop.Value, ",") + strings.Count(prop.Value, ";") + 1
			fallthrough
		default:
			if len(t.open) > 0 {
				t.open[len(t.open)-1].Props.Add(prop)
			}
		}
		if lines++; lines > maxLines || t.size > maxComponents || dates > maxListedDates {
			return nil, fmt.Errorf("the calendar has more than %d lines, %d parts or %d listed dates, which is the limit; split the file",
				maxLines, maxComponents, maxListedDates)
		}
	}
	for _, component := range t.open {
		component.Props.Add(ical.NewProp(propCutOff))
	}
	if len(t.roots) == 0 {
		return nil, errNoCalendar
	}
	return t.roots, nil
}

func componentName(prop *ical.Prop) string {
	return strings.ToUpper(strings.Trim(prop.Value, " \t\x00"))
}

// A tree is a file's components, as far as they have been read.
type tree struct {
	roots []*ical.Component
	open  []*ical.Component
	size  int
}

func (t *tree) begin(name string) {
	t.size++
	component := ical.NewComponent(name)
	switch name {
	case ical.CompCalendar:
		t.roots = append(t.roots, component)
		t.open = append(t.open[:0], component)
		return
	case ical.CompEvent, ical.CompToDo, ical.CompJournal, ical.CompTimezone, ical.CompFreeBusy:
		if len(t.open) == 0 {
			t.begin(ical.CompCalendar)
		}
		t.open = t.open[:1]
	case ical.CompTimezoneStandard, ical.CompTimezoneDaylight:
		t.open = t.open[:min(len(t.open), 2)]
	}
	if len(t.open) == 0 {
		return
	}
	t.open = t.open[:min(len(t.open), maxDepth-1)]
	parent := t.open[len(t.open)-1]
	parent.Children = append(parent.Children, component)
	t.open = append(t.open, component)
}

func (t *tree) end(name string) {
	for i, component := range slices.Backward(t.open) {
		if component.Name == name {
			t.open = t.open[:i]
			return
		}
	}
}
