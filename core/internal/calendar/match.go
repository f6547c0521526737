package calendar

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/emaildrop/emaildrop/sdk"
)

// Likeness is how surely two mentions are of one event.
type Likeness int

// From the least sure to the surest.
const (
	Unlike   Likeness = iota
	SameDay           // one sender, the same title and date, another time
	SameTime          // a like title at the same start
)

// Compare judges whether mention, which has no UID to go by, is about known.
func Compare(mention, known sdk.Event, sameSender bool) Likeness {
	ours, theirs := titleWords(mention.Title), titleWords(known.Title)
	alike := subset(ours, theirs) || subset(theirs, ours)
	equal := slices.Equal(ours, theirs)
	// A mail that calls something off may say no more than "Saturday's game".
	refers := mention.Status == sdk.Cancelled || !mention.MovedFrom.IsZero()
	related := sameSender && refers && slices.ContainsFunc(ours, func(w string) bool { return slices.Contains(theirs, w) })

	best := Unlike
	for _, at := range []sdk.Time{mention.Start, mention.MovedFrom} {
		for _, start := range startsNear(known, at) {
			exact := IsDate(at) == IsDate(start) && at.Instant().Equal(start.Instant())
			switch {
			case exact && (alike || related):
				return SameTime
			case (alike || related) && (IsDate(at) || IsDate(start)), equal && sameSender:
				best = SameDay
			}
		}
	}
	return best
}

// startsNear returns the starts, present or former, that e has on at's day.
func startsNear(e sdk.Event, at sdk.Time) (starts []sdk.Time) {
	if at.IsZero() || e.Start.IsZero() {
		return nil
	}
	if o, ok := occurrenceOn(e, at); ok {
		starts = append(starts, o.Start)
	}
	if !e.MovedFrom.IsZero() && sameDay(e.MovedFrom, at) {
		starts = append(starts, e.MovedFrom)
	}
	return starts
}

// Amend returns the version that prose makes of a series that is known
// already. What the mail does not repeat stays as it was.
func Amend(series []Version, mention sdk.Event) sdk.Event {
	e, ok := referent(series, mention)
	if !ok {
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
		e = movedTo(e, sdk.Time{Wall: Day(mention.Start).Add(e.Start.Wall.Sub(Day(e.Start))), Zone: e.Start.Zone})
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

// titleWords returns the telling words of a title, sorted, without case,
// accents or plural endings.
func titleWords(title string) (words []string) {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(title))
	for word := range strings.FieldsFuncSeq(bare, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		switch word {
		case "s", "an", "the", "and", "at", "for", "in", "of", "on", "to", "with", "our", "your", "reminder",
			"der", "die", "das", "und", "le", "la", "les", "de", "du", "et", "el", "los", "las":
		default:
			words = append(words, strings.TrimSuffix(word, "s"))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func subset(part, whole []string) bool {
	return len(part) > 0 && !slices.ContainsFunc(part, func(word string) bool { return !slices.Contains(whole, word) })
}
