package outlook

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/ics"
	"github.com/emaildrop/emaildrop/sdk"
)

// IsMeeting reports whether the item is an appointment, or a request,
// cancellation or answer. Its body then only describes that.
func (i *Item) IsMeeting() bool {
	return i.hasClass("ipm.appointment", "ipm.schedule.meeting.", "ipm.microsoft schedule.mtg")
}

// Events returns a meeting and its changed occurrences, and nothing for an
// answer. A meeting that names no zone is shown in home. The title is subject
// if the item has none, as winmail.dat may leave that to the mail around it.
func (i *Item) Events(subject string, home *time.Location) ([]sdk.Event, error) {
	if i.hasClass("ipm.schedule.meeting.resp", "ipm.schedule.meeting.notification", "ipm.microsoft schedule.mtgresp") {
		return nil, nil
	}
	p := i.properties
	start, end := cmp.Or(p.time(lidStart), p.time(tagStart)), cmp.Or(p.time(lidEnd), p.time(tagEnd))
	if start.IsZero() {
		return nil, errors.New("the Outlook meeting has no start time")
	}
	event := i.describe(subject)
	zone, stated := i.zone(lidStartZone, lidSeriesZone, lidZoneRule)
	if !stated {
		zone = sdk.Zone{Name: home.String()}
	}
	event.Start = place(ics.In(zone, start), event.AllDay)
	if end.After(start) {
		endZone, _ := i.zone(lidEndZone)
		if endZone.Name == "" {
			endZone = zone
		}
		event.End = place(ics.In(endZone, end), event.AllDay)
	}
	if event.AllDay && !event.End.Wall.After(event.Start.Wall) {
		event.End = sdk.Time{Wall: event.Start.Wall.AddDate(0, 0, 1)}
	}

	uid, day := readGlobalID(p[lidGlobalID].data)
	event.UID = cmp.Or(uid, fmt.Sprintf("%.16x@outlook.invalid", sha256.Sum256([]byte(event.Title+start.String()))))
	switch {
	case !day.IsZero():
		event.RecurrenceID = i.replaced(event, day)
	case len(p[lidRecurrence].data) > 0:
		if seriesZone, ok := i.zone(lidSeriesZone, lidZoneRule); ok {
			zone, stated = seriesZone, true
		}
		return i.series(event, zone, stated), nil
	}
	return []sdk.Event{event}, nil
}

// describe returns all of the event but its identity and times.
func (i *Item) describe(subject string) sdk.Event {
	p := i.properties
	event := sdk.Event{
		Origin:   sdk.FromInvitation,
		Sequence: p.number(lidSequence) & 0x7fffffff,
		Stamp:    p.time(lidChanged),
		Title:    cmp.Or(i.Subject(), subject, i.text(tagTopic), "Meeting"),
		Location: cmp.Or(i.text(lidLocation), i.text(lidWhere)),
		AllDay:   p.flag(lidAllDay),
		Status:   sdk.Confirmed,
	}
	// A message's subject may begin with "Canceled: " or "FW: ", in any language.
	if bare := cmp.Or(i.text(tagBareSubject), i.text(tagTopic)); bare != "" && !i.hasClass("ipm.appointment") && strings.HasSuffix(event.Title, ": "+bare) {
		event.Title = bare
	}
	_, event.Organizer = i.Sender()
	const isCancelled = 4
	if p.number(lidState)&isCancelled != 0 || i.hasClass("ipm.schedule.meeting.canceled", "ipm.microsoft schedule.mtgcncl") {
		event.Status = sdk.Cancelled
	}
	return event
}

// replaced returns the start that a changed occurrence was to have on that day.
func (i *Item) replaced(event sdk.Event, day time.Time) sdk.Time {
	zone := event.Start.Zone
	if original := i.properties.time(lidReplaces); !original.IsZero() && !event.AllDay {
		return ics.In(zone, original)
	}
	hour, minute, _ := event.Start.Wall.Clock()
	if clock := i.properties.number(lidSeriesClock); clock != 0 && !event.AllDay {
		hour, minute = clock>>12&31, clock>>6&63
	}
	return sdk.Time{Wall: day.Add(time.Duration(hour*60+minute) * time.Minute), Zone: zone}
}

// place makes a plain date of an all-day event's time. That is midnight where
// the organiser is, so the nearest midnight serves when their zone is unknown.
func place(t sdk.Time, allDay bool) sdk.Time {
	if allDay {
		return sdk.Date(t.Wall.Add(12 * time.Hour).Date())
	}
	return t
}

// readGlobalID returns the UID that the meeting has as iCalendar (MS-OXCICAL,
// 2.1.3.1.1.20.26), and the day of the occurrence if it names one.
func readGlobalID(data []byte) (uid string, day time.Time) {
	const date, payload = 16, 40
	if len(data) < payload || len(data) > 1024 {
		return "", time.Time{}
	}
	if year := int(data[date])<<8 | int(data[date+1]); year > 1601 && year < 4500 {
		day = time.Date(year, time.Month(data[date+2]), int(data[date+3]), 0, 0, 0, 0, time.UTC)
	}
	if foreign, ok := bytes.CutPrefix(data[payload:], []byte("vCal-Uid\x01\x00\x00\x00")); ok {
		return strings.ToValidUTF8(strings.TrimRight(string(foreign), "\x00"), ""), day
	}
	return fmt.Sprintf("%X", slices.Concat(data[:date], make([]byte, 4), data[date+4:])), day
}
