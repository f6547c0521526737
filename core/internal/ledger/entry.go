package ledger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// An Entry is a series as calendars and the user are shown it.
type Entry struct {
	ID int64
	// Revision counts its changes, and Undoable says that one of them can be taken back.
	Revision int
	Undoable bool
	// Events is what belongs on the calendar, with notes, sender and subject.
	// It is empty for an event that was cancelled or deleted.
	Events []sdk.Event
	// Event is the first of Events or, if there is none, what was last there.
	Event sdk.Event
	// Mail and Trace are those of the mail that last changed it.
	Mail  int64
	Trace string

	// Next is the coming occurrence. If there is none, Coming is false and Next is the last.
	// The ledger's lists fill them in, and Problems.
	Next     sdk.Event
	Coming   bool
	Problems []string
}

// Describe returns the entry for a series.
func Describe(stored *store.Series) Entry {
	s := series{stored}
	entry := Entry{ID: s.ID, Revision: s.Revision, Undoable: len(s.accepted()) > 0, Events: s.current()}
	var source store.Version
	for _, v := range s.Versions {
		if v.State == store.Accepted && !v.ByUser && (source.ID == 0 || len(entry.Events) == 0 || calendar.Same(v.Event, entry.Events[0])) {
			source = v
		}
	}
	entry.Mail, entry.Trace = source.Mail, source.Trace

	var notes []string
	for _, tool := range slices.Sorted(maps.Keys(s.Notes)) {
		notes = append(notes, s.Notes[tool]...)
	}
	for i := range entry.Events {
		e := &entry.Events[i]
		e.UID, e.Review, e.Notes, e.Sender, e.Subject = s.UID, "", notes, source.Sender, source.Subject
	}
	if len(entry.Events) > 0 {
		entry.Event = entry.Events[0]
	} else {
		entry.Event = s.lastShown()
		entry.Event.UID, entry.Event.Status, entry.Event.Review = s.UID, sdk.Cancelled, ""
	}
	return entry
}

// Entries returns what is, or has been, on the calendar, by date.
func (l *Ledger) Entries(ctx context.Context) ([]Entry, error) {
	entries, err := l.entries(ctx, store.Tx.SeriesAccepted)
	return byDate(entries), err
}

// Coming returns what is on the calendar and not over, by date. Past events add nothing to its cost.
func (l *Ledger) Coming(ctx context.Context) ([]Entry, error) {
	entries, err := l.entries(ctx, func(tx store.Tx) ([]*store.Series, error) { return tx.SeriesComing(l.Now()) })
	return byDate(slices.DeleteFunc(entries, func(e Entry) bool { return !e.Coming })), err
}

// Removed returns the latest of the events that were cancelled or deleted, from the last back.
func (l *Ledger) Removed(ctx context.Context, limit int) ([]Entry, error) {
	return l.entries(ctx, func(tx store.Tx) ([]*store.Series, error) { return tx.SeriesRemoved(limit) })
}

func (l *Ledger) entries(ctx context.Context, query func(store.Tx) ([]*store.Series, error)) ([]Entry, error) {
	read := l.store.Read(ctx)
	list, err := query(read)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(list))
	for i, s := range list {
		entry := l.Labelled(s)
		if entry.Next, entry.Coming = calendar.Next(entry.Events, l.Now()); !entry.Coming {
			entry.Next = l.meant(entry.Event, entry.Events)
		}
		writes, err := read.WritesOf(s.ID)
		if err != nil {
			return nil, err
		}
		for _, w := range writes {
			switch {
			case !slices.Contains(l.Writers, w.Tool):
			case w.Refused():
				entry.Problems = append(entry.Problems, w.Error)
			case w.Error != "":
				entry.Problems = append(entry.Problems, "not written yet: "+w.Error)
			case w.Conflict == sdk.UserEdited:
				entry.Problems = append(entry.Problems, fmt.Sprintf("you edited it in your calendar, so %s left it as you made it", w.Tool))
			}
		}
		entries[i] = entry
	}
	return entries, nil
}

func byDate(entries []Entry) []Entry {
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Next.Start.Instant().Compare(b.Next.Start.Instant()) })
	return entries
}

// meant returns the date by which a person knows a version of the series
// current: of a series the nearest, and of a cancelled date the one that falls away.
func (l *Ledger) meant(e sdk.Event, current []sdk.Event) sdk.Event {
	if e.RecurrenceID.IsZero() && !calendar.Repeats(e) && e.Status != sdk.Cancelled {
		return e
	}
	meant := e
	switch o, known := calendar.Occurrence(current, e.RecurrenceID); {
	case e.Status == sdk.Cancelled && known && !o.Start.IsZero():
		meant = o
	case len(current) > 0 && e.RecurrenceID.IsZero() && (e.Status == sdk.Cancelled || calendar.Same(e, current[0])):
		meant = calendar.Nearest(current, l.Now())
	case calendar.Repeats(e):
		meant.Status = sdk.Confirmed
		meant = calendar.Nearest([]sdk.Event{meant}, l.Now())
	}
	meant.Status, meant.Title = e.Status, cmp.Or(meant.Title, e.Title)
	return meant
}
