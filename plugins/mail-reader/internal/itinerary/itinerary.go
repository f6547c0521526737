// Package itinerary reads the journeys and stays in a booking that has no markup.
//
// Senders lay a booking out in countless ways, but all state the same few kinds
// of fact. So the text is cut into cells, the cells into times, days, places,
// services and labels, and each pair of times then takes the facts that lie
// nearest to it. No rule is for one sender.
package itinerary

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/ics"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/booking"
	"github.com/emaildrop/emaildrop/sdk"
)

// A text past these limits is no booking but a timetable, and is left to the reader of prose.
const (
	maxText    = 256 << 10
	maxTimes   = 400
	maxEntries = 40
)

// The confidence of an event with no doubt, and of one with a reason for review.
// They are judged, not calibrated: there is too little real mail of this kind.
const (
	confident = 0.95
	doubtful  = 0.6
)

// Read returns an event for each leg and stay that mail confirms, and none
// unless it is plainly a booking. mail.Sent must not be zero.
func Read(mail sdk.Mail, home *time.Location, order sdk.DateOrder) []sdk.Event {
	if len(mail.Text) > maxText {
		return nil
	}
	r := &reading{page: newPage(mail.Subject, mail.Text), mail: mail, atlas: atlas{ics.UserZone(home), mail.Sent}}
	if !r.isBooking() {
		return nil
	}
	r.language = lang.Detect(r.tokens).Language()
	facts := r.facts(mail.Sent, order == sdk.DayFirst)
	if len(ofKind(facts, isClock))+len(ofKind(facts, isDay)) > maxTimes {
		return nil
	}
	entries, taken := r.stays(facts)
	entries = distinct(append(entries, r.journeys(facts, taken)...))
	entries = slices.DeleteFunc(entries, r.isOver)
	if len(entries) > maxEntries {
		return nil
	}
	doubtOverlaps(entries)
	for i := range entries {
		r.complete(&entries[i], len(entries))
	}
	return booking.Identify(entries)
}

// A reading is what is known of one mail as a whole.
type reading struct {
	*page
	mail     sdk.Mail
	atlas    atlas
	language *lang.Language
}

// subject returns every sense in the mail's subject.
func (r *reading) subject() sense { return r.sensesIn(span{0, r.body}) }

// isBooking wants a reference, or else a word of travel with words that only a booking has.
func (r *reading) isBooking() bool {
	travels := r.all.has(modes|lodging|hiring) || r.all.has(departs) && r.all.has(arrives)
	confirms := r.subject().has(bookable) || r.all.has(booked)
	return r.number != "" || travels && confirms && !r.subject().has(advert)
}

func (r *reading) isOver(e booking.Entry) bool {
	last := e.Start
	if !e.End.IsZero() {
		last = e.End
	}
	return last.Instant().Add(day / 2).Before(r.mail.Sent)
}

// distinct drops what the mail repeats, in a summary or for each traveller. It
// doubts two times for one leg on one day, as only one can hold.
func distinct(entries []booking.Entry) (kept []booking.Entry) {
	for _, e := range entries {
		at := slices.IndexFunc(kept, func(other booking.Entry) bool {
			sameDay := other.Start.Wall.Truncate(day).Equal(e.Start.Wall.Truncate(day))
			return other.Start.Wall.Equal(e.Start.Wall) || sameDay && other.Kind == e.Kind && other.Leg == e.Leg
		})
		switch {
		case at < 0:
			kept = append(kept, e)
		case e.Leg != "" && !kept[at].Start.Wall.Equal(e.Start.Wall):
			e.Review = "The mail gives more than one time for this leg."
			kept[at].Review = e.Review
			kept = append(kept, e)
		case fullness(e) > fullness(kept[at]):
			kept[at] = e
		}
	}
	return kept
}

// doubtOverlaps doubts legs that nobody could both take: they are a choice, or one is misread.
func doubtOverlaps(entries []booking.Entry) {
	for i, a := range entries {
		for j, b := range entries {
			leavesDuring := b.Start.Instant().After(a.Start.Instant()) && b.Start.Instant().Before(a.End.Instant())
			if a.Leg != "" && b.Leg != "" && leavesDuring {
				const doubt = "The mail has another leg at the same time."
				entries[i].Review, entries[j].Review = cmp.Or(entries[i].Review, doubt), cmp.Or(entries[j].Review, doubt)
			}
		}
	}
}

// fullness counts what one telling of an entry has and another may lack.
func fullness(e booking.Entry) int {
	return count(!e.AllDay, !e.End.IsZero(), e.Review == "", e.Provider != "", strings.ContainsAny(e.Title, "0123456789"))
}

// complete adds what holds for the whole mail, which has so many entries.
func (r *reading) complete(e *booking.Entry, entries int) {
	e.Origin, e.Number, e.Status = sdk.FromBooking, r.number, sdk.Confirmed
	if r.isCancellation() {
		if e.Status = sdk.Cancelled; entries > 1 && !r.subject().has(cancelled) {
			e.Review = joined(" ", e.Review, "The mail cancels something, but perhaps not this.")
		}
	} else if slices.ContainsFunc(r.tokens[:r.body], speaksOfCancelling) {
		e.Review = joined(" ", e.Review, "The subject speaks of cancelling, so this may no longer hold.")
	}
	if isReply := slices.Contains([]string{"re", "aw"}, r.tokens[0].Word) && r.tokens.At(1).OneOf(":"); isReply {
		e.Review = joined(" ", e.Review, "The booking is in a reply, which may only quote it.")
	}
	if e.Confidence = confident; e.Review != "" {
		e.Confidence = doubtful
	}
}

// isCancellation looks only at the opening, and not at "if your flight is cancelled".
func (r *reading) isCancellation() bool {
	const opening, clause = 120, 10
	at := slices.IndexFunc(r.senses[:min(len(r.senses), opening)], func(s sense) bool { return s.has(cancelled) })
	return at >= 0 && !slices.ContainsFunc(r.tokens.Between(at-clause, at), func(t lang.Token) bool {
		return slices.Contains([]string{"if", "unless", "when", "not", "falls", "wenn", "si"}, t.Word)
	})
}

func speaksOfCancelling(t lang.Token) bool {
	return slices.ContainsFunc([]string{"cancel", "storn", "annul", "anula", "refund"}, func(stem string) bool { return strings.HasPrefix(t.Word, stem) })
}
