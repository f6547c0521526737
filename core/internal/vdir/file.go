package vdir

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A component is a VEVENT or a VTIMEZONE, with its lines as they were written.
type component struct {
	kind, tzid string
	text       string
}

// lines returns a file's content lines, still folded, each ending in CRLF.
func lines(file []byte) []string {
	var folded []string
	var line strings.Builder
	for part := range bytes.Lines(file) {
		if part = bytes.TrimRight(part, "\r\n"); len(part) == 0 {
			continue
		}
		if part[0] != ' ' && part[0] != '\t' && line.Len() > 0 {
			folded = append(folded, line.String())
			line.Reset()
		}
		line.Write(part)
		line.WriteString("\r\n")
	}
	return append(folded, line.String())
}

var unfolder = strings.NewReplacer("\r\n ", "", "\r\n\t", "", "\r\n", "")

// property returns a line's name, without any group, and what follows it.
func property(line string) (name, rest string) {
	line = unfolder.Replace(line)
	end := strings.IndexAny(line, ":;")
	if end < 0 {
		return "", ""
	}
	name = line[strings.LastIndexByte(line[:end], '.')+1 : end]
	return strings.ToUpper(strings.TrimSpace(name)), line[end+1:]
}

// split looks at nesting alone: the host does not interpret a calendar.
func split(file []byte) ([]component, error) {
	var components []component
	var open []string
	var current component
	var text strings.Builder
	for _, line := range lines(file) {
		name, value := property(line)
		if name == "BEGIN" {
			open = append(open, strings.ToUpper(value))
		}
		if len(open) == 0 || open[0] != "VCALENDAR" || name == "END" && open[len(open)-1] != strings.ToUpper(value) {
			return nil, errors.New("it is not an iCalendar file")
		}
		if len(open) > 1 {
			text.WriteString(line)
		}
		switch {
		case name == "TZID" && len(open) == 2:
			current.tzid = value
		case name == "END" && len(open) == 2:
			current.kind, current.text = open[1], text.String()
			components, current = append(components, current), component{}
			text.Reset()
			fallthrough
		case name == "END":
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return nil, errors.New("it is cut short")
	}
	return components, nil
}

// Check refuses a file that is no calendar, or that could make a calendar
// program invite, fetch or run something.
func Check(file []byte) error {
	if _, err := split(file); err != nil {
		return err
	}
	if !utf8.Valid(file) {
		return errors.New("it is not UTF-8")
	}
	for _, line := range lines(file) {
		if strings.ContainsFunc(unfolder.Replace(line), func(r rune) bool { return r != '\t' && unicode.IsControl(r) }) {
			return errors.New("it holds a control character")
		}
		if name, _ := property(line); name == "METHOD" || name == "ATTENDEE" || name == "ATTACH" {
			return fmt.Errorf("it has the property %s", name)
		}
	}
	return nil
}

// A Merger joins calendar files into one.
type Merger struct {
	zones  map[string]string
	events []string
}

// Add takes a file's events and zones. Of two zones with one name it keeps the
// longer, which reaches further back.
func (m *Merger) Add(file []byte) error {
	components, err := split(file)
	if m.zones == nil {
		m.zones = map[string]string{}
	}
	for _, c := range components {
		if c.kind == "VEVENT" {
			m.events = append(m.events, c.text)
		} else if c.kind == "VTIMEZONE" && len(c.text) > len(m.zones[c.tzid]) {
			m.zones[c.tzid] = c.text
		}
	}
	return err
}

// Bytes returns the calendar so far.
func (m *Merger) Bytes() []byte {
	out := []byte("BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//emaildrop//emaildrop//EN\r\nX-WR-CALNAME:emaildrop\r\n")
	for _, tzid := range slices.Sorted(maps.Keys(m.zones)) {
		out = append(out, m.zones[tzid]...)
	}
	for _, event := range m.events {
		out = append(out, event...)
	}
	return append(out, "END:VCALENDAR\r\n"...)
}
