package reader

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/same"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/itinerary"
	"github.com/emaildrop/emaildrop/sdk"
)

// events combines all that was gathered. Invitations and bookings are the
// authority for what they cover, and prose adds the rest.
func (r *reading) events() []sdk.Event {
	for _, l := range r.letters {
		r.readItinerary(l)
	}
	stated := r.stated()
	if len(stated) > maxCompared {
		return stated
	}
	var told []sdk.Event
	for _, l := range r.letters {
		if !l.scheduled && !l.report {
			told = merge(told, r.told(l, passage{text: l.Text}, stated))
		}
		for _, document := range l.documents {
			for _, layer := range document.layers() {
				told = merge(told, r.told(l, layer, stated))
			}
		}
	}
	return append(stated, told...)
}

// readItinerary looks for bookings in the words of a letter that has no markup
// and no calendar. A ticket that is attached repeats the body, and may add to it.
func (r *reading) readItinerary(l *letter) {
	if len(l.bookings) > 0 || len(l.invitations) > 0 || l.scheduled || l.report {
		return
	}
	mail := l.Mail
	for _, p := range append([]passage{{text: l.Text}}, l.documents...) {
		if mail.Text = p.text; r.ctx.Err() != nil {
			return
		}
		for _, event := range itinerary.Read(mail, r.zone, r.dateOrder) {
			if !slices.ContainsFunc(l.bookings, func(known sdk.Event) bool { return known.Start.Wall.Equal(event.Start.Wall) }) {
				l.bookings = append(l.bookings, p.mark(event))
			}
		}
	}
}

// stated returns the invitations and bookings, each once.
func (r *reading) stated() []sdk.Event {
	var events []sdk.Event
	for _, l := range r.letters {
		// Calendar programs repeat an invitation as markup, and airlines a booking
		// as a calendar. The original is what later mails will refer to.
		original, copies := l.bookings, l.invitations
		if l.scheduled {
			original, copies = copies, original
		}
		known := original[:min(len(original), maxCompared)]
		copies = slices.DeleteFunc(copies, func(event sdk.Event) bool {
			return l.scheduled && len(original) == 0 || slices.ContainsFunc(known, func(other sdk.Event) bool { return isCopy(event, other) })
		})
		for _, event := range slices.Concat(original, copies) {
			event.Outdoor = event.Outdoor || lang.IsOutdoor(event.Title, event.Location, event.Description)
			events = append(events, l.stamped(event))
		}
	}
	return newest(events)
}

func (l *letter) stamped(event sdk.Event) sdk.Event {
	if event.Stamp.IsZero() {
		event.Stamp = l.Sent.UTC()
	}
	return event
}

// newest keeps the latest version of each event, in the place of the first.
func newest(events []sdk.Event) []sdk.Event {
	type identity struct {
		uid        string
		occurrence int64
	}
	var kept []sdk.Event
	places := make(map[identity]int)
	for _, event := range events {
		id := identity{event.UID, event.RecurrenceID.Instant().Unix()}
		if at, known := places[id]; !known {
			places[id], kept = len(kept), append(kept, event)
		} else if cmp.Or(cmp.Compare(event.Sequence, kept[at].Sequence), event.Stamp.Compare(kept[at].Stamp)) > 0 {
			kept[at] = event
		}
	}
	return kept
}

// told returns the events that one text of l has beyond those stated.
func (r *reading) told(l *letter, p passage, stated []sdk.Event) []sdk.Event {
	// A subject alone can be a whole mail, but not above an attachment that says more.
	isAll := l == r.letters[len(r.letters)-1] && len(l.documents) == 0 && len(stated) == 0
	if r.ctx.Err() != nil || p.text == "" && !isAll {
		return nil
	}
	mail := l.Mail
	mail.Text = p.text
	read := r.readProse(mail, prose.Reader{Zone: r.zone, DateOrder: r.dateOrder})
	events, warnings := read.Events, read.Warnings
	events = events[:min(len(events), 2*maxCompared)]
	alone := len(events) == 1
	for _, authority := range stated {
		// Unless the mail is a newsletter, all on the event's day is about it.
		ownsDay := alone || authority.Origin == sdk.FromBooking || same.Name(l.Subject, authority.Title)
		events = slices.DeleteFunc(events, func(event sdk.Event) bool { return covers(authority, event, ownsDay, r.zone) })
	}
	if len(l.bookings) > 0 && !isProgramme(events) {
		events, warnings = besideBooking(events)
	}
	if r.warn(warnings...); prose.Blank(read.Events, read.Changes) && slices.ContainsFunc(p.unsure, hasDigit) {
		r.warn(p.source + ", gave no event, but has numbers that were hard to read; look at it for dates")
	}
	for i, event := range events {
		events[i] = p.mark(l.stamped(event))
	}
	r.suggestions = append(r.suggestions, read.Suggestions[:min(len(read.Suggestions), maxSuggestions-len(r.suggestions))]...)
	// An invitation or a booking says for itself what has changed.
	if len(stated) == 0 {
		for _, change := range read.Changes[:min(len(read.Changes), maxChanges-len(r.changes))] {
			r.changes = append(r.changes, p.markChange(change))
		}
	}
	return events
}

// isProgramme tells a newsletter that marks up one of its events from a
// confirmation, whose other dates are the booking's small print.
func isProgramme(events []sdk.Event) bool {
	sure := 0
	for _, event := range events {
		if !event.AllDay && event.Review == "" {
			sure++
		}
	}
	return sure >= 2
}

// besideBooking doubts the other dates of a confirmation. One with a time of day
// and no fault goes to review, and the rest are named in a warning.
func besideBooking(events []sdk.Event) (kept []sdk.Event, warnings []string) {
	for _, event := range events {
		if event.Kind == sdk.KindDeadline {
			kept = append(kept, event)
			continue
		}
		if event.AllDay || event.Review != "" {
			warnings = append(warnings, fmt.Sprintf("beside its booking the mail names %s, which was taken for small print: %q",
				event.Start.Wall.Format("2 January 2006"), cut(event.Evidence, 200)))
			continue
		}
		event.Review = "The mail confirms a booking for another day, so this may be only its small print."
		kept = append(kept, event)
	}
	return kept, warnings
}

// merge adds the events of one more text. One that is known already only fills
// in what the first telling left out.
func merge(known, more []sdk.Event) []sdk.Event {
	before := min(len(known), maxCompared)
	for _, event := range more {
		at := slices.IndexFunc(known[:before], func(other sdk.Event) bool { return same.Event(event, other) })
		if at < 0 {
			known = append(known, event)
			continue
		}
		first := &known[at]
		if first.AllDay && !event.AllDay || first.Review != "" && event.Review == "" && first.AllDay == event.AllDay {
			event.Status, event.MovedFrom = first.Status, first.MovedFrom
			*first, event = event, *first
		}
		first.Location, first.URL = cmp.Or(first.Location, event.Location), cmp.Or(first.URL, event.URL)
		first.Outdoor = first.Outdoor || event.Outdoor
		if first.End.IsZero() && same.Start(*first, event) {
			first.End = event.End
		}
	}
	return known
}
