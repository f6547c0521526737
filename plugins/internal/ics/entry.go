package ics

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"github.com/emaildrop/emaildrop/sdk"
)

const maxDoubts = 4

// An entry is a VEVENT on its way to an event.
type entry struct {
	*ical.Component
	method   string
	zones    *zoneTable
	expander *expander

	event sdk.Event
	// periods are added dates that have a length of their own.
	periods [][2]sdk.Time
	doubts  []string
}

func (e *entry) read() error {
	e.event = sdk.Event{
		Origin:      sdk.FromInvitation,
		Sequence:    min(max(number(text(e.Component, ical.PropSequence)), 0), math.MaxInt32),
		Stamp:       e.stamp(),
		Organizer:   e.organizer(),
		Status:      e.status(),
		Title:       text(e.Component, ical.PropSummary),
		Location:    text(e.Component, ical.PropLocation),
		Description: text(e.Component, ical.PropDescription),
		URL:         link(e.Component),
	}
	if err := e.readTimes(); err != nil {
		return err
	}
	if e.event.AllDay && keyword(e.Component, propKind) == "DEADLINE" {
		e.event.Kind = sdk.KindDeadline
	}
	if e.Props.Get(propCutOff) != nil {
		e.doubt("the file ends in the middle of this event")
	}
	e.event = Tidy(e.event)
	e.event.UID = e.uid()
	e.event.Evidence = evidence(e.event)
	e.event.Review = clip(strings.Join(e.doubts, "; "), maxRemark)
	return nil
}

func (e *entry) readTimes() error {
	event := &e.event
	start, startErr := e.time(ical.PropDateTimeStart)
	event.Start = start
	id, err := e.time(ical.PropRecurrenceID)
	if err != nil {
		// Taken for the series itself, it would replace or cancel all of it.
		return fmt.Errorf("it changes one occurrence of a series, but %w", err)
	}
	if !id.IsZero() {
		event.RecurrenceID = id
		event.ThisAndFuture = strings.EqualFold(e.Props.Get(ical.PropRecurrenceID).Params.Get(ical.ParamRange), "THISANDFUTURE")
	}
	switch {
	case !start.IsZero():
	case event.Status == sdk.Cancelled && text(e.Component, ical.PropUID) != "":
		event.Start, event.AllDay = id, !id.IsZero() && isDate(id)
		return nil
	case startErr != nil:
		return fmt.Errorf("its start cannot be read: %w", startErr)
	case id.IsZero():
		return errors.New("it has no start")
	default:
		event.Start = id
	}
	if len(e.Props[ical.PropDateTimeStart]) > 1 && e.Props[ical.PropDateTimeStart][1].Value != e.Props.Get(ical.PropDateTimeStart).Value {
		e.doubt("it has more than one start, and the first was taken")
	}
	e.readEnd()
	e.applyAllDayFlag()
	event.AllDay = isDate(event.Start)
	switch {
	case !id.IsZero():
	case e.method == "ADD":
		// As a series of its own it would replace the one that it adds to.
		event.RecurrenceID = event.Start
	default:
		e.readRecurrence()
	}
	return nil
}

func (e *entry) readEnd() {
	start := e.event.Start
	end, err := e.time(ical.PropDateTimeEnd)
	if value := text(e.Component, ical.PropDuration); end.IsZero() && value != "" {
		var d duration
		if d, err = parseDuration(value); err == nil {
			end = after(start, d)
		}
	}
	switch {
	case err != nil:
		e.doubt("its end was left out: " + err.Error())
		return
	case end.IsZero():
		return
	case isDate(start) && !isDate(end):
		end = after(dateOf(end), duration{exact: timeOfDay(end.Wall)})
	case isDate(end):
		end.Zone = start.Zone
	}
	switch order := end.Instant().Compare(start.Instant()); {
	case order < 0 || !inRange(end.Wall):
		e.doubt("it ends before it starts, or never, so its end was left out")
	case order > 0:
		e.event.End = end
	}
}

// applyAllDayFlag turns Outlook's midnight-to-midnight events into days.
func (e *entry) applyAllDayFlag() {
	flagged := keyword(e.Component, "X-MICROSOFT-CDO-ALLDAYEVENT") == "TRUE" ||
		keyword(e.Component, "X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT") == "TRUE" ||
		keyword(e.Component, "X-FUNAMBOL-ALLDAY") == "1"
	start, end := e.event.Start, e.event.End
	if !flagged || isDate(start) || timeOfDay(start.Wall) != 0 {
		return
	}
	e.event.Start = dateOf(start)
	if !end.IsZero() {
		end = like(start, end)
		e.event.End = after(dateOf(end), duration{exact: timeOfDay(end.Wall)})
	}
}

// time reads a property that holds one time. A missing or empty one is zero.
func (e *entry) time(name string) (sdk.Time, error) {
	prop := e.Props.Get(name)
	if prop == nil || strings.TrimSpace(prop.Value) == "" {
		return sdk.Time{}, nil
	}
	return e.place(prop, prop.Value)
}

// place reads one of a property's times and finds its zone.
func (e *entry) place(prop *ical.Prop, value string) (sdk.Time, error) {
	r, err := parseReading(value)
	if err != nil {
		return sdk.Time{}, err
	}
	if r.repaired {
		e.doubt(fmt.Sprintf("the date %s lacks a digit and was read as %s", quote(value), r.wall.Format("2 January 2006")))
	}
	t, start := sdk.Time{Wall: r.wall}, e.event.Start
	_, hasZone := prop.Params[ical.ParamTimezoneID]
	switch {
	case r.isDate, timeOfDay(r.wall) == 0 && strings.EqualFold(prop.Params.Get(ical.ParamValue), "DATE"):
	case r.hasOffset:
		t.Zone = FixedZone(r.offset)
	case hasZone:
		year := r.wall.Year()
		if !start.IsZero() {
			year = start.Wall.Year()
		}
		m := e.zones.lookUp(prop.Params.Get(ical.ParamTimezoneID), year)
		t.Zone = m.zone
		e.doubt(m.doubt)
	case isDate(start):
		t.Zone = e.zones.floating
	default:
		t.Zone = start.Zone
	}
	return t, nil
}

func (e *entry) doubt(reason string) {
	if reason != "" && len(e.doubts) < maxDoubts && !slices.Contains(e.doubts, reason) {
		e.doubts = append(e.doubts, reason)
	}
}

func (e *entry) status() sdk.Status {
	switch status := keyword(e.Component, ical.PropStatus); {
	case e.method == "CANCEL", status == "CANCELLED", status == "CANCELED":
		return sdk.Cancelled
	case status == "TENTATIVE":
		return sdk.Tentative
	}
	return sdk.Confirmed
}

func (e *entry) stamp() time.Time {
	for _, name := range [...]string{ical.PropDateTimeStamp, ical.PropLastModified} {
		if r, err := parseReading(text(e.Component, name)); err == nil && r.wall.Unix() > 0 {
			return r.wall.Add(-time.Duration(r.offset) * time.Second)
		}
	}
	return time.Time{}
}

func (e *entry) organizer() string {
	prop := e.Props.Get(ical.PropOrganizer)
	if prop == nil {
		return ""
	}
	// Apple puts an account's path in the value, and the address in a parameter.
	for _, value := range [...]string{prop.Value, prop.Params.Get(ical.ParamEmail)} {
		address := strings.Trim(strings.ToLower(oneLine(value[strings.LastIndexByte(value, ':')+1:])), `<>"`)
		if strings.Count(address, "@") == 1 && len(address) <= 254 && !strings.ContainsAny(address, ` <>"`) {
			return address
		}
	}
	return ""
}

func (e *entry) uid() string {
	uid := oneLine(text(e.Component, ical.PropUID))
	switch {
	case uid == "":
		return derivedUID(e.event.Organizer, e.event)
	case len(uid) > maxUID:
		return derivedUID(uid, sdk.Event{})
	}
	return uid
}

// derivedUID is the same whenever the same event is sent again.
func derivedUID(basis string, e sdk.Event) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d", basis, e.Title, e.Location, e.Start.Instant().Unix()))
	return fmt.Sprintf("%x@emaildrop", sum[:16])
}

func evidence(e sdk.Event) string {
	what := "Calendar entry " + cmp.Or(clip(e.Title, 200), "with no title")
	switch {
	case e.Start.IsZero():
		return what
	case e.AllDay:
		return what + e.Start.Wall.Format(", Mon 2 Jan 2006")
	}
	return what + e.Start.Wall.Format(", Mon 2 Jan 2006 15:04 ") + e.Start.Zone.Name
}
