package reader

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/emaildrop/emaildrop/sdk"
)

// isCopy reports whether an invitation and a booking of one mail are the same event.
func isCopy(a, b sdk.Event) bool {
	return !a.AllDay && sameStart(a, b) || sameDay(a.Start, b.Start) && (a.AllDay != b.AllDay || sameTitle(a.Title, b.Title))
}

// covers reports whether an event told in prose only speaks of an invitation or a booking.
func covers(authority, told sdk.Event, ownsDay bool, home *time.Location) bool {
	start := authority.Start
	if !authority.AllDay && !told.AllDay && (start.Wall.Equal(told.Start.Wall) || sameStart(authority, told)) {
		return true
	}
	first, last := dayOf(start), dayOf(start)
	if !authority.End.IsZero() {
		last = max(first, dayOf(authority.End))
	}
	if authority.AllDay {
		last = max(first, last-1)
	}
	day := dayOf(told.Start)
	during := day >= first && day <= last || !authority.AllDay && sameDay(sdk.At(start.Instant().In(home)), told.Start)
	if during && ownsDay {
		return true // boarding, doors, check-out
	}
	repeats := authority.RRule != "" || len(authority.RDates) > 0
	return (during || repeats && day >= first) && sameTitle(authority.Title, told.Title)
}

// isRetold reports whether two texts of one mail tell of the same event. The
// body may word the title quite unlike the flyer, so a time counts for more.
func isRetold(a, b sdk.Event) bool {
	if !a.MovedFrom.IsZero() && sameDay(a.MovedFrom, b.Start) || !b.MovedFrom.IsZero() && sameDay(b.MovedFrom, a.Start) {
		return sameTitle(a.Title, b.Title)
	}
	if !sameDay(a.Start, b.Start) {
		return false
	}
	if a.AllDay || b.AllDay {
		return sameTitle(a.Title, b.Title)
	}
	elsewhere := a.Location != "" && b.Location != "" && !sameTitle(a.Location, b.Location)
	return sameStart(a, b) && (!elsewhere || sameTitle(a.Title, b.Title))
}

func sameStart(a, b sdk.Event) bool {
	// Comparing the walls first spares most pairs the work of placing them in time.
	return a.AllDay == b.AllDay && a.Start.Wall.Sub(b.Start.Wall).Abs() <= 26*time.Hour && a.Start.Instant().Equal(b.Start.Instant())
}

func sameDay(a, b sdk.Time) bool { return dayOf(a) == dayOf(b) }

func dayOf(t sdk.Time) int64 { return t.Wall.Unix() / (24 * 60 * 60) }

// sameTitle reports whether the shorter title has more than half its words in the longer.
func sameTitle(a, b string) bool {
	short, long := keywords(a), keywords(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	shared := 0
	for _, word := range short {
		if slices.Contains(long, word) {
			shared++
		}
	}
	return 2*shared > len(short)
}

func keywords(title string) []string {
	words := strings.FieldsFunc(strings.ToLower(cut(title, maxLine)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.DeleteFunc(words, func(word string) bool {
		switch word {
		case "the", "a", "an", "and", "at", "for", "in", "of", "on", "our", "to", "with", "your", "s",
			"der", "die", "das", "und", "im", "le", "la", "les", "de", "du", "des", "et", "el", "los", "del", "y":
			return true
		}
		return false
	})
}
