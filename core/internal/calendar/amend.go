package calendar

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/words"
	"github.com/emaildrop/emaildrop/sdk"
)

// Amend returns the version that prose makes of a known event or occurrence, by
// telling of it again. What the mail does not repeat stays as it was.
func Amend(e, told sdk.Event, zone *time.Location) sdk.Event {
	if Repeats(e) && Repeats(told) && !sameDay(e.Start, told.Start) {
		// The same series, told from a later date on, or else a new plan for it.
		if planned, ok := occurrenceOn(e, told.Start); !ok || !planned.Start.Instant().Equal(told.Start.Instant()) || cadence(e.RRule) != cadence(told.RRule) {
			told.UID = e.UID
			return told
		}
		told.Start, told.End, told.RRule = e.Start, e.End, ""
	}
	e.Stamp, e.Evidence, e.Review, e.Confidence = told.Stamp, told.Evidence, told.Review, told.Confidence
	e.FoundIn = told.FoundIn
	if e.Status == sdk.Cancelled {
		e.Status = told.Status
	}
	e = retimed(e, told.Start, told.End, zone)
	e.Reference = cmp.Or(e.Reference, told.Reference)
	if len(e.People) == 0 {
		e.People = told.People
	}
	if Structured(e) && e.Location != "" {
		return e // an invitation words its own details better than a reminder does
	}
	e.Location, e.URL = relocated(e.Location, told.Location), cmp.Or(e.URL, told.URL)
	if told.RRule != "" && !Structured(e) {
		e.RRule, e.ExDates = told.RRule, told.ExDates
	}
	return e
}

// retimed returns e at a new start. A date alone keeps the time of day, and no end keeps the length.
func retimed(e sdk.Event, start, end sdk.Time, zone *time.Location) sdk.Event {
	if e.Kind == sdk.KindDeadline {
		start, end = sdk.Time{Wall: Day(start)}, sdk.Time{}
	}
	switch allDay := IsDate(start); {
	case allDay == e.AllDay && start.Instant().Equal(e.Start.Instant()):
	case allDay && !e.AllDay:
		if old := Local(e.Start, zone); !sameDay(old, start) {
			e.Start, e.End = old, Local(e.End, zone)
			e = movedTo(e, sdk.Time{Wall: Day(start).Add(old.Wall.Sub(Day(old))), Zone: old.Zone})
		}
	case allDay != e.AllDay:
		e.Start, e.End, e.AllDay = start, sdk.Time{}, allDay
	case e.End.IsZero() || start.Zone.Name == e.Start.Zone.Name:
		e = movedTo(e, start)
	default:
		e.Start, e.End = start, sdk.Time{Wall: start.Wall.Add(e.End.Instant().Sub(e.Start.Instant())), Zone: start.Zone}
	}
	// A reminder's "on Monday" must not cut a week's camp down to one day.
	oneDay := IsDate(start) && end.Wall.Sub(start.Wall) <= day
	if !end.IsZero() && IsDate(start) == e.AllDay && !oneDay && !end.Instant().Equal(e.End.Instant()) {
		e.End = end
	}
	return e
}

// relocated keeps a place that the new words only shorten or lengthen.
func relocated(place, told string) string {
	if was, is := words.Of(place), words.Of(told); len(is) == 0 || was.Within(is) || is.Within(was) {
		return place
	}
	return told
}

// cadence is a rule without its count.
func cadence(rule string) string {
	parts := slices.DeleteFunc(strings.Split(rule, ";"), func(part string) bool { return strings.HasPrefix(part, "COUNT=") })
	slices.Sort(parts)
	return strings.Join(parts, ";")
}
