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
)

// Admit checks an event that came out of a chamber or a form, and returns it
// with its defaults filled in and its text clipped.
func Admit(e sdk.Event) (sdk.Event, error) {
	e.Status, e.Origin = cmp.Or(e.Status, sdk.Confirmed), cmp.Or(e.Origin, sdk.FromProse)
	e.Notes, e.Sender, e.Subject = nil, "", ""
	e.Title, e.Location = plain.Clip(e.Title, 1000), plain.Clip(e.Location, 2000)
	e.Description, e.Evidence = plain.Clip(e.Description, 64<<10), plain.Clip(e.Evidence, 4000)
	e.Review, e.Organizer = plain.Clip(e.Review, 1000), plain.Clip(e.Organizer, 320)
	if link, err := url.Parse(e.URL); err != nil || len(e.URL) > maxURL || link.Scheme != "http" && link.Scheme != "https" {
		e.URL = ""
	}

	switch {
	case e.UID == "" || len(e.UID) > maxUID:
		return e, fmt.Errorf("its UID must have 1 to %d bytes", maxUID)
	case !slices.Contains([]sdk.Status{sdk.Confirmed, sdk.Tentative, sdk.Cancelled}, e.Status):
		return e, errors.New("its status is unknown")
	case !slices.Contains([]sdk.Origin{sdk.FromInvitation, sdk.FromBooking, sdk.FromProse, sdk.FromModel}, e.Origin):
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
