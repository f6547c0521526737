package ics

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/emersion/go-ical"
)

// A Clash is a part of an event that the user and emaildrop have both changed.
type Clash struct{ Part string }

func (c *Clash) Error() string { return "both have changed the " + c.Part }

// An Edit is a file that the user may have changed since emaildrop wrote it.
type Edit struct {
	// Base is what [Render] last gave, and Held what is on the calendar now.
	Base, Held []byte
	// Overrule settles each clash against the user's copy.
	Overrule bool
}

// Merge returns Held with all that has changed from Base to next. If next is nil
// the event is to go, and so is nil returned. The error is a [*Clash], or else
// says why Held can only be left alone.
func (e Edit) Merge(next []byte) ([]byte, error) {
	base, baseErr := readCopy(e.Base)
	held, heldErr := readCopy(e.Held)
	if err := errors.Join(baseErr, heldErr, held.checkHarmless()); err != nil {
		return nil, err
	}
	wanted := &calendarCopy{}
	if next != nil {
		var err error
		if wanted, err = readCopy(next); err != nil {
			return nil, err
		}
	}
	m := merger{overrule: e.Overrule}
	// Which date a changed occurrence stands for depends on its series' times.
	retimed := base.series().differsIn(timePart, wanted.series())
	var events []*ical.Component
	for _, key := range keysOf(base, held, wanted) {
		if event := m.occurrence(base.events[key], held.events[key], wanted.events[key], retimed); event != nil {
			events = append(events, event)
		}
	}
	switch {
	case m.clash != nil:
		return nil, m.clash
	case next == nil:
		return nil, nil
	case len(events) == 0:
		return nil, errors.New("no event is left in it")
	}
	return encode(held, wanted, events)
}

// A merger remembers the first clash.
type merger struct {
	overrule bool
	clash    *Clash
}

func (m *merger) disagree(part string) {
	if !m.overrule && m.clash == nil {
		m.clash = &Clash{part}
	}
}

// occurrence merges one VEVENT, of which any version may be missing.
func (m *merger) occurrence(base, held, next *version, retimed bool) *ical.Component {
	switch {
	case base == nil && next == nil: // the user has changed one date
		if retimed {
			m.disagree(timePart.name)
			return nil
		}
		return held.Component
	case next == nil:
		if part, edited := base.firstDifference(held); edited && held != nil {
			m.disagree(part)
		}
		return nil
	case held == nil && base != nil: // the user has taken it out
		part, changed := base.firstDifference(next)
		if !changed {
			return nil
		}
		m.disagree(part)
		return next.Component
	case held == nil:
		return next.Component
	case base == nil: // both have changed the same date
		if part, differ := held.firstDifference(next); differ {
			m.disagree(part)
		}
		return next.Component
	}
	return m.event(base, held, next)
}

// event starts from the user's copy, so that what emaildrop has no word for stays.
func (m *merger) event(base, held, next *version) *ical.Component {
	merged := &ical.Component{Name: ical.CompEvent, Props: maps.Clone(held.Props), Children: held.Children}
	take := func(names ...string) {
		for _, name := range names {
			if delete(merged.Props, name); len(next.Props[name]) > 0 {
				merged.Props[name] = next.Props[name]
			}
		}
	}
	for _, p := range parts {
		if !base.differsIn(p, next) {
			continue
		}
		if base.differsIn(p, held) && held.differsIn(p, next) {
			m.disagree(p.name)
		}
		take(p.properties...)
	}
	note, agreed := mergeLines(text(base.Component, ical.PropDescription), text(held.Component, ical.PropDescription), text(next.Component, ical.PropDescription))
	if !agreed {
		m.disagree("notes")
	}
	delete(merged.Props, ical.PropDescription)
	setText(merged, ical.PropDescription, note)
	if slices.Equal(alarms(base.Component), alarms(held.Component)) && !slices.Equal(alarms(base.Component), alarms(next.Component)) {
		merged.Children = next.Children
	}
	// The file is no longer all emaildrop's, and no program may take it for an older version.
	delete(merged.Props, propSeal)
	take(ical.PropDateTimeStamp, propKind)
	if next.Sequence > held.Sequence {
		merged.Props.Set(&ical.Prop{Name: ical.PropSequence, Value: strconv.Itoa(next.Sequence)})
	}
	return merged
}

func encode(held, next *calendarCopy, events []*ical.Component) ([]byte, error) {
	calendar := ical.NewCalendar()
	set(calendar.Component, ical.PropProductID, productID)
	set(calendar.Component, ical.PropVersion, "2.0")
	zones := maps.Clone(held.zones)
	maps.Copy(zones, next.zones)
	for _, name := range slices.Sorted(maps.Keys(zones)) {
		calendar.Children = append(calendar.Children, zones[name])
	}
	calendar.Children = append(calendar.Children, events...)
	var unfolded bytes.Buffer
	if err := ical.NewEncoder(&unfolded).Encode(calendar); err != nil {
		return nil, fmt.Errorf("it cannot be written again: %w", err)
	}
	return fold(unfolded.Bytes()), nil
}
