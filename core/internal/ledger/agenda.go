package ledger

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/words"
	"github.com/emaildrop/emaildrop/sdk"
)

// An Occurrence is one date of the event with that ID.
type Occurrence struct {
	ID    int64
	Event sdk.Event
	// Repeat and Problems are the whole event's. Clashes are the titles of what
	// overlaps this date. [Ledger.Between] fills them in.
	Repeat            string
	Problems, Clashes []string
}

// maxClashes bounds what one occurrence names, and with it the search for them.
const maxClashes = 3

// Between returns what takes place on the days first to last, by date.
func (l *Ledger) Between(ctx context.Context, first, last time.Time) (found []Occurrence, _ error) {
	if err := l.measureAll(ctx); err != nil {
		return nil, err
	}
	zone := l.Now().Location()
	entries, err := l.entries(ctx, func(tx store.Tx) ([]*store.Series, error) { return tx.SeriesBetween(first, last) })
	for _, entry := range entries {
		repeat := calendar.RepeatWords(entry.Events, zone)
		for _, e := range calendar.Between(entry.Events, first, last, zone) {
			if e.Status != sdk.Cancelled {
				found = append(found, Occurrence{ID: entry.ID, Event: e, Repeat: repeat, Problems: entry.Problems})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Occurrence) int {
		return cmp.Or(calendar.OnClock(a.Event.Start, zone).Wall.Compare(calendar.OnClock(b.Event.Start, zone).Wall), cmp.Compare(a.ID, b.ID))
	})
	markClashes(found)
	return found, err
}

func markClashes(byStart []Occurrence) {
	var open []*Occurrence // the latest of those that are not over
	for i := range byStart {
		o := &byStart[i]
		if !calendar.Overlap(o.Event, o.Event) {
			continue
		}
		open = slices.DeleteFunc(open, func(other *Occurrence) bool { return !calendar.Overlap(other.Event, o.Event) })
		for _, other := range open {
			if len(o.Clashes) < maxClashes {
				o.Clashes = append(o.Clashes, other.Event.Title)
			}
			if len(other.Clashes) < maxClashes {
				other.Clashes = append(other.Clashes, o.Event.Title)
			}
		}
		open = append(open[max(len(open)-10*maxClashes, 0):], o)
	}
}

// Search returns the events whose title, place, sender or subject has every
// word of a query: first the coming, and then the past from the latest back.
func (l *Ledger) Search(ctx context.Context, query string, skip, limit int) ([]Entry, error) {
	if err := l.measureAll(ctx); err != nil {
		return nil, err
	}
	var terms []string
	for word := range strings.FieldsSeq(query) {
		terms = append(terms, words.Squash(word))
	}
	return l.entries(ctx, func(tx store.Tx) ([]*store.Series, error) { return tx.SeriesWithWords(terms, l.Now(), skip, limit) })
}

// measureAll catches up on a store from an earlier release, before any mail has.
func (l *Ledger) measureAll(ctx context.Context) error {
	if list, err := l.store.Read(ctx).SeriesUnmeasured(1); err != nil || len(list) == 0 {
		return err
	}
	return l.store.Update(ctx, measureOld)
}

// Entry returns the event with that id.
func (l *Ledger) Entry(ctx context.Context, id int64) (Entry, error) {
	entries, err := l.entries(ctx, func(tx store.Tx) ([]*store.Series, error) {
		s, err := tx.Series(id)
		return []*store.Series{s}, err
	})
	if err != nil {
		return Entry{}, err
	}
	return entries[0], nil
}

// A Given is an event that a mail spoke of.
type Given struct {
	// ID is the event's, and Item its newest version from the mail, which is in that State.
	ID, Item int64
	State    store.VersionState
	Event    sdk.Event
	// Live says that the event is on the calendar.
	Live bool
}

// Fate says what became of it.
func (g Given) Fate() string {
	switch {
	case g.State == store.Waiting:
		return "waits for you"
	case g.State == store.Rejected:
		return "rejected"
	case g.State == store.Accepted && g.Event.Status == sdk.Cancelled:
		return "cancelled"
	case g.Live:
		return "on the calendar"
	}
	return "not on the calendar"
}

// OfMail returns some of the events that a mail spoke of.
func (l *Ledger) OfMail(ctx context.Context, mail int64, skip, limit int) (given []Given, _ error) {
	read := l.store.Read(ctx)
	ids, err := read.IDsOfMail(mail)
	if err != nil {
		return nil, err
	}
	slices.Sort(ids)
	for _, id := range ids[min(skip, len(ids)):min(skip+limit, len(ids))] {
		stored, err := read.Series(id)
		if err != nil {
			return nil, err
		}
		given = append(given, l.given(series{stored}, mail))
	}
	return given, nil
}

func (l *Ledger) given(s series, mail int64) Given {
	var said store.Version
	// What waits counts most, and a series more than one of its dates.
	weight := func(v store.Version) int {
		state := 2 * slices.Index([]store.VersionState{store.Moot, store.Rejected, store.Accepted, store.Waiting}, v.State)
		if v.Event.RecurrenceID.IsZero() {
			return state + 1
		}
		return state
	}
	for _, v := range s.Versions {
		if v.Mail == mail && (said.ID == 0 || weight(v) >= weight(said)) {
			said = v
		}
	}
	current := s.current()
	g := Given{ID: s.ID, Item: said.ID, State: said.State, Live: len(current) > 0}
	whole := said.Event.RecurrenceID.IsZero() && said.Event.Status != sdk.Cancelled
	if g.Live && whole && said.State != store.Waiting && said.State != store.Rejected {
		g.Event = calendar.Nearest(current, l.Now())
	} else {
		g.Event = l.meant(described(said.Event, []sdk.Event{s.lastShown()}), current)
	}
	return g
}

// A Suggestion is a date that was left out of a mail. Its Number stays when others are added.
type Suggestion struct {
	Number int
	Draft
}

// Suggestions returns the dates that were left out of a mail, less those that the user has added.
func (l *Ledger) Suggestions(ctx context.Context, mail int64) (suggestions []Suggestion, _ error) {
	read := l.store.Read(ctx)
	events, err := read.Suggestions(mail)
	for i, e := range events {
		sum := sha256.Sum256(fmt.Append(nil, mail, e.Start.Instant().Unix(), e.Title))
		e.Title = cmp.Or(strings.TrimSpace(e.Title), "Event")
		draft := Draft{Key: fmt.Sprintf("suggested-%x", sum[:12]), Mail: mail, Event: e}
		ids, err := read.IDsWithUID(draft.Key + uidSuffix)
		if err != nil {
			return nil, err
		}
		if len(ids) > 0 {
			if stored, err := read.Series(ids[0]); err != nil {
				return nil, err
			} else if len(series{stored}.current()) > 0 {
				continue
			}
		}
		suggestions = append(suggestions, Suggestion{i + 1, draft})
	}
	return suggestions, err
}
