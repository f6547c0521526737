package cases

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/emaildrop/emaildrop/sdk"
)

// longestTitle is the number of words past which a title is a sentence.
const longestTitle = 14

// Is reports whether e is the wanted event: by its start, its title, and whether it is cancelled.
func (w Want) Is(e sdk.Event) bool {
	return w.StartsAt(e.Start) && w.Cancelled() == (e.Status == sdk.Cancelled) && w.TitleFit(e.Title) > 0
}

// Cancelled reports whether the event is wanted as called off.
func (w Want) Cancelled() bool { return w.Status == string(sdk.Cancelled) }

// StartsAt reports whether t is one of the starts that would do.
func (w Want) StartsAt(t sdk.Time) bool {
	return Moment(w.Start, t) || slices.ContainsFunc(w.OrStart, func(start string) bool { return Moment(start, t) })
}

// Moment reports whether t is the plain date, or the instant, that a label gives.
func Moment(label string, t sdk.Time) bool {
	if t.Zone.Name == "" && t.Zone.Rules == nil {
		return !t.IsZero() && label == t.Wall.Format(time.DateOnly)
	}
	instant, err := time.Parse(time.RFC3339, label)
	return err == nil && instant.Equal(t.Instant())
}

// TitleFit is 0 for a title that will not do, because it shares less than half the words of the
// shorter with each wanted one. Else it is the share of all their words that the closest two have in common.
func (w Want) TitleFit(title string) (best float64) {
	if w.Title == nil {
		return 1
	}
	got := words(title)
	for _, wanted := range w.Title {
		want := words(wanted)
		if n := shared(want, got); len(got) <= longestTitle && 2*n >= min(len(want), len(got)) {
			best = max(best, 2*float64(n)/float64(max(len(want)+len(got), 1)))
		}
	}
	return best
}

// PlacedAt reports whether a location has all the wanted words.
func (w Want) PlacedAt(location string) bool {
	want := words(w.Location)
	return shared(want, words(location)) == len(want)
}

// RepeatsBy reports whether a rule has all the wanted parts.
func (w Want) RepeatsBy(rule string) bool {
	want := strings.FieldsFunc(w.RRule, func(r rune) bool { return r == ';' })
	return shared(want, strings.Split(rule, ";")) == len(want)
}

// wrongDetails names what is amiss in the event that was found for w.
func (w Want) wrongDetails(e sdk.Event) (wrong []string) {
	if w.End != "" && Moment(w.Start, e.Start) && !Moment(w.End, e.End) {
		wrong = append(wrong, "end")
	}
	if !w.PlacedAt(e.Location) {
		wrong = append(wrong, "location")
	}
	if !w.RepeatsBy(e.RRule) {
		wrong = append(wrong, "rule")
	}
	if w.Review && e.Review == "" {
		wrong = append(wrong, "review flag")
	}
	return wrong
}

// words returns those that count when titles or places are compared. The
// scorer shares no code with the reader here, so that it cannot share a fault.
func words(text string) (all []string) {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(text)))
	for word := range strings.FieldsFuncSeq(plain, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		switch word {
		case "a", "an", "and", "at", "for", "in", "of", "on", "s", "the", "to", "with":
		default:
			all = append(all, strings.TrimSuffix(word, "s"))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func shared(a, b []string) (n int) {
	for _, word := range a {
		if slices.Contains(b, word) {
			n++
		}
	}
	return n
}
