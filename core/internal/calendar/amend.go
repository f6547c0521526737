package calendar

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// Amend returns the version that prose makes of a series that is known
// already. What the mail does not repeat stays as it was.
func Amend(series []Version, mention sdk.Event, zone *time.Location) sdk.Event {
	e, ok := referent(series, mention)
	if !ok {
		return mention
	}
	if Repeats(mention) && !Repeats(e) && e.Status == sdk.Cancelled {
		mention.Sequence = e.Sequence + 1 // what was called off is one occurrence of it
		return mention
	}
	e.Stamp, e.Evidence, e.Review, e.MovedFrom = mention.Stamp, mention.Evidence, mention.Review, mention.MovedFrom
	if mention.Status == sdk.Cancelled || e.Status == sdk.Cancelled {
		e.Status = mention.Status
	}
	switch {
	case mention.Status == sdk.Cancelled:
		return e
	case mention.Start.Instant().Equal(e.Start.Instant()) && mention.AllDay == e.AllDay:
	case mention.AllDay && !e.AllDay: // a date alone keeps the time of day
		if start := local(e.Start, zone); !sameDay(start, mention.Start) {
			e.Start, e.End = start, local(e.End, zone)
			e = movedTo(e, sdk.Time{Wall: Day(mention.Start).Add(start.Wall.Sub(Day(start))), Zone: start.Zone})
		}
	case mention.AllDay == e.AllDay && mention.Start.Zone.Name == e.Start.Zone.Name:
		e = movedTo(e, mention.Start)
	default:
		e.Start, e.End, e.AllDay = mention.Start, sdk.Time{}, mention.AllDay
	}
	// A reminder's "on Monday" must not cut a week's camp down to one day.
	oneDay := mention.AllDay && mention.End.Wall.Sub(mention.Start.Wall) <= day
	if !mention.End.IsZero() && mention.AllDay == e.AllDay && !oneDay && !mention.End.Instant().Equal(e.End.Instant()) {
		e.End = mention.End
	}
	if Structured(e) && e.Location != "" && mention.MovedFrom.IsZero() {
		return e // an invitation words its own details better than a reminder does
	}
	if ours, theirs := titleWords(mention.Location), titleWords(e.Location); len(ours) > 0 && !subset(ours, theirs) && !subset(theirs, ours) {
		e.Location = mention.Location
	}
	e.URL = cmp.Or(e.URL, mention.URL)
	if mention.RRule != "" && !Structured(e) {
		e.RRule, e.ExDates = mention.RRule, mention.ExDates
	}
	return e
}

// referent returns the event, or the occurrence of a series, that mention is about.
func referent(series []Version, mention sdk.Event) (sdk.Event, bool) {
	winners := Winners(series)
	if len(winners) == 0 || winners[0].Event.Start.IsZero() {
		return sdk.Event{}, false
	}
	whole := winners[0].Event
	if !Repeats(whole) {
		return whole, true
	}
	if mention.RRule != "" {
		return whole, sameDay(mention.Start, whole.Start)
	}
	for _, at := range []sdk.Time{mention.MovedFrom, mention.Start} {
		for _, change := range winners[1:] {
			if !at.IsZero() && (sameDay(change.Event.Start, at) || sameDay(change.Event.RecurrenceID, at)) {
				return change.Event, true
			}
		}
		if o, ok := occurrenceOn(whole, at); ok && !at.IsZero() {
			return o, true
		}
	}
	return whole, true
}

// Restates reports whether e, which [Amend] made, says nothing that the series
// does not say already, as a reminder of one of its occurrences does.
func Restates(series []sdk.Event, e sdk.Event) bool {
	if len(series) == 0 || !Repeats(series[0]) || e.Status == sdk.Cancelled {
		return false
	}
	planned, ok := occurrenceOn(series[0], e.Start)
	if e.RRule != "" { // the same series, told from a later date on
		return ok && planned.Start.Instant().Equal(e.Start.Instant()) && !sameDay(e.Start, series[0].Start) && cadence(e.RRule) == cadence(series[0].RRule)
	}
	changed := slices.ContainsFunc(series, func(other sdk.Event) bool { return occurrenceKey(other) == occurrenceKey(e) })
	return ok && !changed && Same(planned, e)
}

// cadence is a rule without its count.
func cadence(rule string) string {
	parts := slices.DeleteFunc(strings.Split(rule, ";"), func(part string) bool { return strings.HasPrefix(part, "COUNT=") })
	slices.Sort(parts)
	return strings.Join(parts, ";")
}
