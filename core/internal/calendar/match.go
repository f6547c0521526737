package calendar

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/emaildrop/emaildrop/sdk"
)

// A Likeness is how far two mentions agree. The zero Likeness is no match.
type Likeness struct {
	Time  TimeLikeness
	Title TitleLikeness
}

// TimeLikeness goes from the least sure to the surest.
type TimeLikeness int

// How two starts agree.
const (
	SameDay TimeLikeness = iota + 1
	SameTime
)

// TitleLikeness goes from the least sure to the surest.
type TitleLikeness int

// How two titles agree.
const (
	SharedWord  TitleLikeness = iota + 1
	PartOfTitle               // one has all the words of the other
	SameTitle
)

// Refers reports whether e calls off or moves something that was announced before.
func Refers(e sdk.Event) bool { return e.Status == sdk.Cancelled || !e.MovedFrom.IsZero() }

// Compare judges whether mention, which has no UID to go by, is about known.
// zone is the user's, in which prose counts its days.
func Compare(mention, known sdk.Event, sameSender bool, zone *time.Location) (best Likeness) {
	if kindOf(mention) != kindOf(known) {
		return best
	}
	var title TitleLikeness
	switch ours, theirs := titleWords(mention.Title), titleWords(known.Title); {
	case len(ours) > 0 && slices.Equal(ours, theirs):
		title = SameTitle
	case subset(ours, theirs) || subset(theirs, ours):
		title = PartOfTitle
	// A mail that calls something off may say no more than "Saturday's game".
	case sameSender && Refers(mention) && slices.ContainsFunc(ours, func(w string) bool { return slices.Contains(theirs, w) }):
		title = SharedWord
	default:
		return best
	}
	for _, at := range []sdk.Time{mention.Start, mention.MovedFrom} {
		for _, start := range startsNear(known, at, zone) {
			switch {
			case IsDate(at) == IsDate(start) && at.Instant().Equal(start.Instant()):
				return Likeness{SameTime, title}
			case IsDate(at) || IsDate(start), title == SameTitle && sameSender:
				best = Likeness{SameDay, title}
			}
		}
	}
	return best
}

// startsNear returns the starts, present or former, that e has on at's day.
func startsNear(e sdk.Event, at sdk.Time, zone *time.Location) (starts []sdk.Time) {
	if at.IsZero() || e.Start.IsZero() {
		return nil
	}
	if !Repeats(e) {
		e.Start = local(e.Start, zone)
	}
	if o, ok := occurrenceOn(e, at); ok {
		starts = append(starts, o.Start)
	}
	if !e.MovedFrom.IsZero() && sameDay(e.MovedFrom, at) {
		starts = append(starts, e.MovedFrom)
	}
	return starts
}

// local puts a time in UTC, which is nobody's day, on the user's clock.
func local(t sdk.Time, zone *time.Location) sdk.Time {
	if t.Zone.Name != "UTC" {
		return t
	}
	return sdk.At(t.Instant().In(zone))
}

// Without returns a series less its occurrence on t's day.
func Without(series sdk.Event, t sdk.Time) sdk.Event {
	if o, ok := occurrenceOn(series, t); ok {
		series.ExDates = append(slices.Clone(series.ExDates), o.Start)
	}
	return series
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
