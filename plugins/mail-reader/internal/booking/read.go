package booking

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/ics"
	"github.com/emaildrop/emaildrop/sdk"
)

// A booking is one leg, stay or visit, for one guest.
type booking struct {
	sdk.Event
	// reserved is false for plain Event markup.
	reserved bool
	// kind, number, provider and leg are what stays when the time is changed.
	kind, number, provider, leg string
	// details are lines for the description.
	details []string
}

// read makes a booking of a reservation for subject, or of a plain event.
// bundle is the package that the reservation is part of, if any.
func read(it, subject, bundle *item, zone *time.Location) (booking, error) {
	b := booking{reserved: isReservation(it)}
	if !b.reserved {
		it, subject = nil, it
	}
	p := planOf(it, subject)
	b.kind, b.provider, b.leg = p.kind, p.provider, p.leg
	b.number = cmp.Or(it.text("reservationNumber", "reservationId"), bundle.text("reservationNumber", "reservationId"))
	b.Event = sdk.Event{
		Origin:      sdk.FromBooking,
		Title:       cmp.Or(p.title, join(" ", "Booking", b.number)),
		Location:    p.location,
		Description: plain(p.description, maxProse),
		URL:         cmp.Or(p.link, it.get("url").raw(), subject.get("url").raw()),
		Status:      status(cmp.Or(it.get("reservationStatus"), bundle.get("reservationStatus")), subject.get("eventStatus")),
	}
	b.details = slices.Concat(labelled("Reservation", b.number), p.details, guest(it))
	if stamp, err := momentOf(cmp.Or(it.get("modifiedTime"), bundle.get("modifiedTime")), time.UTC); err == nil && !stamp.IsZero() {
		b.Stamp = stamp.Instant().UTC()
	}
	if before, err := momentOf(subject.get("previousStartDate"), zone); err == nil {
		b.MovedFrom = before.Time
	}

	doubts, err := b.schedule(p, zone)
	if err != nil && (b.Status != sdk.Cancelled || b.number == "") {
		return b, err
	}
	if b.Status == sdk.Cancelled && b.number != "" && b.provider == "" && b.leg == "" {
		doubts = append(doubts, "the cancellation gives only the reservation number "+b.number+", so its event may have to be removed by hand")
	}
	if term(subject.text("eventStatus")) == "eventpostponed" {
		doubts = append(doubts, "the event is postponed, and this may be its old date")
	}
	b.Review = join("; ", append(doubts, p.doubt)...)
	b.Evidence = join(", ", join(" ", "Booking", b.number), b.Title, p.start.String())
	b.Event = ics.Tidy(b.Event)
	return b, nil
}

func status(reservation, event *item) sdk.Status {
	words := term(reservation.String()) + " " + term(event.String())
	switch {
	case strings.Contains(words, "cancel"):
		return sdk.Cancelled
	case strings.Contains(words, "pending"), strings.Contains(words, "hold"), strings.Contains(words, "postponed"):
		return sdk.Tentative
	}
	return sdk.Confirmed
}

func momentOf(value *item, zone *time.Location) (moment, error) {
	return parseMoment(value.String(), value.text("timezone"), zone)
}

// momentAt reads a time with no offset as that of a place in the zone local, if that is known.
func momentAt(value *item, local string, zone *time.Location) (moment, error) {
	m, err := momentOf(value, zone)
	if m.floating && local != "" {
		m.Zone, m.floating = sdk.Zone{Name: local}, false
	}
	return m, err
}

// schedule sets the booking's start and end.
func (b *booking) schedule(p plan, zone *time.Location) (doubts []string, err error) {
	start, err := momentAt(p.start, p.startZone, zone)
	if err != nil {
		return nil, err
	}
	if start.IsZero() {
		return nil, errors.New("it has no date")
	}
	end, err := momentAt(p.end, p.endZone, zone)
	if err != nil {
		doubts = append(doubts, "its end was left out: "+err.Error())
	}
	doubts = append(doubts, start.doubt)
	if p.kind == Flight && (start.floating || end.floating) {
		doubts = append(doubts, "the flight's times name no time zone, so yours was assumed")
	}

	const day = 24 * time.Hour
	endDay := end.written.Truncate(day)
	// Systems that have only times write whole days as 00:00 to 00:00 or 23:59.
	fromMidnight := start.written.Equal(start.written.Truncate(day)) && !end.IsZero()
	wholeDays := fromMidnight && (p.kind == Stay && end.written.Equal(endDay) || p.kind == visit && end.written.Sub(endDay) >= day-time.Minute)
	b.Start, b.End = start.Time, end.Time
	switch {
	case start.isDate() || wholeDays:
		b.AllDay, b.Start, b.End = true, sdk.Date(start.written.Date()), sdk.Date(start.written.AddDate(0, 0, 1).Date())
		if endDay.After(start.written) {
			b.End = sdk.Time{Wall: endDay.Add(day)}
		}
	case end.IsZero():
		length, err := time.ParseDuration(strings.ToLower(strings.TrimPrefix(p.length, "PT")))
		if err == nil && length > 0 {
			b.End = ics.In(start.Zone, start.Instant().Add(length))
		}
	case end.isDate() && endDay.After(start.written):
		b.End = sdk.Time{Wall: endDay.Add(day), Zone: start.Zone}
	case end.isDate(), end.Instant().Equal(start.Instant()):
		b.End = sdk.Time{}
	case end.Instant().Before(start.Instant()):
		b.End = sdk.Time{}
		doubts = append(doubts, "it ends before it starts, so its end was left out")
	}
	return doubts, nil
}

// guest says who the booking is for and where they sit.
func guest(reservation *item) []string {
	ticket := reservation.get("reservedTicket")
	seat := ticket.get("ticketedSeat")
	person := cmp.Or(reservation.get("underName"), ticket.get("underName"))
	where := slices.Concat(
		labelled("section", seat.text("seatSection")),
		labelled("row", seat.text("seatRow")),
		labelled("seat", cmp.Or(reservation.text("airplaneSeat"), seat.text("seatNumber"))))
	name := cmp.Or(person.String(), join(" ", person.text("givenName"), person.text("familyName")))
	return labelled("For", join(", ", append([]string{name}, where...)...))
}

// labelled returns a line for a value, or none if that is empty.
func labelled(label, value string) []string {
	if value == "" {
		return nil
	}
	return []string{label + " " + value}
}

// join leaves out the parts that are empty or repeated.
func join(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" && !slices.Contains(kept, part) {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}
