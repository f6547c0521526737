package booking

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/emaildrop/emaildrop/plugins/internal/ics"
	"github.com/emaildrop/emaildrop/sdk"
)

// merge makes one booking of those that differ only in their guest, or in the
// kind of markup that they came from.
func merge(bookings []booking) (merged []booking) {
	for _, b := range bookings {
		i := slices.IndexFunc(merged, func(other booking) bool {
			return other.Title == b.Title && other.Start.Wall.Equal(b.Start.Wall) && other.Location == b.Location &&
				(other.number == b.number || !b.Start.IsZero())
		})
		switch {
		case i < 0:
			merged = append(merged, b)
		case b.Status == sdk.Cancelled && merged[i].Status != sdk.Cancelled: // the others still go
		case b.Status != sdk.Cancelled && merged[i].Status == sdk.Cancelled:
			merged[i] = b
		default:
			merged[i].details = append(merged[i].details, b.details...)
			if b.number != "" && (merged[i].number == "" || b.number < merged[i].number) {
				merged[i].number = b.number
			}
		}
	}
	return merged
}

// An Entry is a booking that was read from something other than markup.
type Entry struct {
	sdk.Event
	// These are what stays when the time is changed. Leg is "BOS to MCO" or the like.
	Kind, Number, Provider, Leg string
}

// Identify returns the events of entries, with the UIDs that markup would give them.
func Identify(entries []Entry) []sdk.Event {
	bookings := make([]booking, len(entries))
	for i, e := range entries {
		bookings[i] = booking{
			Event: e.Event, kind: e.Kind, number: e.Number, provider: e.Provider, leg: e.Leg,
			details: labelled("Reservation", e.Number),
		}
	}
	return identify(bookings)
}

// identify gives each booking a UID that a later mail about it will have too.
// The UID's first part depends on the reservation number alone.
func identify(bookings []booking) (events []sdk.Event) {
	// One reservation can hold the same leg on several days. They count in order of time.
	slices.SortStableFunc(bookings, func(a, b booking) int { return a.Start.Instant().Compare(b.Start.Instant()) })
	repeats := make(map[string]int)
	for _, b := range bookings {
		number := b.number
		if number == "" {
			// Only the day is left to tell it from the next of its kind.
			first := b.Start
			if !b.MovedFrom.IsZero() {
				first = b.MovedFrom
			}
			number = first.Wall.Format(time.DateOnly)
		}
		uid := digest(number) + "-" + digest(b.kind, b.provider, b.leg)
		if repeats[uid]++; repeats[uid] > 1 {
			uid += fmt.Sprint("-", repeats[uid])
		}
		b.UID, b.Reference = uid+"@booking.emaildrop", b.number
		b.Description = join("\n\n", join("\n", b.details...), b.Description)
		events = append(events, ics.Tidy(b.Event))
	}
	return events
}

// digest ignores case and punctuation, which differ between a sender's templates.
func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintln(hash, strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, part))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}
