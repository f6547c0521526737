// Package calendar knows what makes events the same, newer or over. It is pure:
// no store, no clock, no tools.
package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	maxUID       = 1000
	maxURL       = 4000
	maxDates     = 2000
	maxZoneRules = 200
	// maxRulesInAll keeps an event well within what the sdk will decode again.
	maxRulesInAll = 8000
	maxOffset     = 24 * 60 * 60
	maxPeople     = 20
	maxName       = 200
	maxShiftDays  = 3660
)

// Admit checks an event that came out of a chamber or a form, and returns it
// with its defaults filled in and its text clipped.
func Admit(e sdk.Event) (sdk.Event, error) {
	e.Status, e.Origin = cmp.Or(e.Status, sdk.Confirmed), cmp.Or(e.Origin, sdk.FromProse)
	e.Notes, e.Sender, e.Subject, e.Label = nil, "", "", ""
	e.Title, e.Location = plain.Clip(e.Title, 1000), plain.Clip(e.Location, 2000)
	e.Description, e.Evidence = plain.Clip(e.Description, 64<<10), plain.Clip(e.Evidence, 4000)
	e.Review, e.Organizer = plain.Clip(e.Review, 1000), plain.Clip(e.Organizer, 320)
	e.FoundIn = plain.Clip(e.FoundIn, 600)
	if link, err := url.Parse(e.URL); err != nil || len(e.URL) > maxURL || link.Scheme != "http" && link.Scheme != "https" {
		e.URL = ""
	}
	e.Reference, e.People = plain.Clip(e.Reference, maxName), clipPeople(e.People)
	if e.Kind = cmp.Or(e.Kind, sdk.KindEvent); e.Kind == sdk.KindDeadline && !e.AllDay && !e.Start.IsZero() {
		e.Start, e.End, e.AllDay = sdk.Time{Wall: Day(e.Start)}, sdk.Time{}, true
	}

	switch {
	case e.Kind != sdk.KindEvent && e.Kind != sdk.KindDeadline:
		return e, errors.New("its kind is unknown")
	case !isShare(e.Confidence):
		return e, errConfidence
	case e.UID == "" || len(e.UID) > maxUID:
		return e, fmt.Errorf("its UID must have 1 to %d bytes", maxUID)
	case !slices.Contains([]sdk.Status{sdk.Confirmed, sdk.Tentative, sdk.Cancelled}, e.Status):
		return e, errors.New("its status is unknown")
	case !isOrigin(e.Origin):
		return e, errors.New("its origin is unknown")
	case len(e.RDates) > maxDates || len(e.ExDates) > maxDates:
		return e, fmt.Errorf("it lists more than %d dates", maxDates)
	case len(e.RRule) > 2000 || strings.Trim(e.RRule, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789=;,+-") != "":
		return e, errors.New("its recurrence rule is malformed")
	case e.Start.IsZero() && e.Status != sdk.Cancelled:
		return e, errors.New("it has no start")
	case !e.AllDay && (IsDate(e.Start) || IsDate(e.End)):
		return e, errors.New("it has a time of day but no zone")
	}
	rules := 0
	for _, t := range slices.Concat([]sdk.Time{e.Start, e.End, e.RecurrenceID, e.MovedFrom}, e.RDates, e.ExDates) {
		if err := checkTime(t); err != nil {
			return e, err
		}
		if rules += len(t.Zone.Rules); rules > maxRulesInAll {
			return e, fmt.Errorf("its dates have more than %d zone rules between them", maxRulesInAll)
		}
	}
	if !e.End.IsZero() && e.End.Instant().Before(e.Start.Instant()) {
		return e, errors.New("it ends before it starts")
	}
	return e, nil
}

// AdmitChange is [Admit] for a change.
func AdmitChange(c sdk.Change) (_ sdk.Change, err error) {
	t, n := &c.Target, &c.New
	c.Origin, c.Evidence, c.Review = cmp.Or(c.Origin, sdk.FromProse), plain.Clip(c.Evidence, 4000), plain.Clip(c.Review, 1000)
	t.Words, t.Place, n.Location = plain.Clip(t.Words, 1000), plain.Clip(t.Place, 2000), plain.Clip(n.Location, 2000)
	t.Reference, t.People = plain.Clip(t.Reference, maxName), clipPeople(t.People)

	shifts := n.ShiftDays != 0 || n.Shift != 0
	switch {
	case !slices.Contains([]sdk.Intent{sdk.Move, sdk.Cancel, sdk.Skip, sdk.EndSeries, sdk.Reinstate, sdk.Remind}, c.Intent):
		return c, errors.New("its intent is unknown")
	case !isOrigin(c.Origin):
		return c, errors.New("its origin is unknown")
	case !isShare(c.Confidence):
		return c, errConfidence
	case !n.Start.IsZero() && !n.Clock.IsZero(), shifts && (!n.Start.IsZero() || !n.Clock.IsZero()):
		return c, errors.New("it gives more than one of a new start, a new time of day and a shift")
	case max(n.ShiftDays, -n.ShiftDays) > maxShiftDays || n.Shift.Abs() > maxShiftDays*day:
		return c, fmt.Errorf("it shifts an event by more than %d days", maxShiftDays)
	case !n.End.IsZero() && (n.Start.IsZero() || IsDate(n.Start) != IsDate(n.End) || n.End.Instant().Before(n.Start.Instant())):
		return c, errors.New("its new end does not follow a new start")
	case !t.Through.IsZero() && (t.Start.IsZero() || Day(t.Through).Before(Day(t.Start))):
		return c, errors.New("its last day does not follow a first day")
	}
	if err := cmp.Or(checkTime(t.Start), checkTime(t.Through), checkTime(n.Start), checkTime(n.End), checkClock(t.Clock), checkClock(n.Clock)); err != nil {
		return c, err
	}
	if c.Otherwise.Start.IsZero() {
		c.Otherwise = sdk.Event{}
	} else if c.Otherwise, err = Admit(c.Otherwise); err != nil {
		return c, fmt.Errorf("the event to add in its place: %w", err)
	}
	return c, nil
}

// AdmitAmendment clips an amendment's text as [Admit] does an event's.
func AdmitAmendment(a sdk.Amendment) sdk.Amendment {
	clip := func(text string, limit int) string { return plain.Clip(strings.TrimSpace(text), limit) }
	return sdk.Amendment{UID: a.UID, Title: clip(a.Title, 1000), Location: clip(a.Location, 2000), Hold: clip(a.Hold, 1000)}
}

var errConfidence = errors.New("its confidence is not between 0 and 1")

// isShare is false for NaN too.
func isShare(x float64) bool { return x >= 0 && x <= 1 }

func isOrigin(origin sdk.Origin) bool {
	return slices.Contains([]sdk.Origin{sdk.FromInvitation, sdk.FromBooking, sdk.FromProse, sdk.FromModel}, origin)
}

func clipPeople(people []string) (clipped []string) {
	for _, name := range people[:min(len(people), maxPeople)] {
		clipped = append(clipped, plain.Clip(name, maxName))
	}
	return clipped
}

func checkClock(c sdk.Clock) error {
	switch {
	case c.IsZero():
		return nil
	case c.Hour < 0 || c.Hour > 23 || c.Minute < 0 || c.Minute > 59 || len(c.Zone) > 256:
		return errors.New("its time of day is malformed")
	}
	return sdk.Zone{Name: c.Zone}.Check()
}

// IsDate reports whether t is a plain date.
func IsDate(t sdk.Time) bool { return !t.IsZero() && t.Zone.Name == "" && len(t.Zone.Rules) == 0 }

func checkTime(t sdk.Time) error {
	outOfRange := func(r sdk.ZoneRule) bool {
		return max(r.From, r.To, -r.From, -r.To) >= maxOffset || r.Month < 0 || r.Month > 12 ||
			max(r.Week, -r.Week) > 5 || r.Weekday < 0 || r.Weekday > 6
	}
	switch {
	case t.IsZero():
		return nil
	case t.Wall.Year() < 1 || t.Wall.Year() > 9999:
		return errors.New("a date is not between the years 1 and 9999")
	case len(t.Zone.Name) > 256 || len(t.Zone.Rules) > maxZoneRules || slices.ContainsFunc(t.Zone.Rules, outOfRange):
		return errors.New("its time zone is malformed")
	case IsDate(t):
		return nil
	}
	return t.Zone.Check()
}
