package ledger

import (
	"context"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// A choice is an item that the user is deciding.
type choice struct {
	series
	tx    store.Tx
	item  Item
	group []store.Version
	shown store.Version
}

// close takes the item out of review. A notice has no version to accept or to bring back.
func (c choice) close(state store.VersionState) error {
	if c.item.Action == NotFound {
		state = store.Moot
	}
	return c.setState(c.tx, c.group, state)
}

// Accept applies an item, with the user's corrections if there are any. It also
// takes back an item that was rejected.
func (l *Ledger) Accept(ctx context.Context, id int64, fix Edit) error {
	return l.decide(ctx, id, "accepted", func(c choice) error {
		if c.item.Action == NotFound && fix != (Edit{}) {
			return fmt.Errorf("%w: item %d has no event to correct", ErrInvalid, id)
		}
		if err := c.close(store.Accepted); err != nil || fix == (Edit{}) {
			return err
		}
		return l.edit(c.tx, c.series, c.item.Event, fix, c.nextChange()-1)
	})
}

// Reject turns an item down, for good.
func (l *Ledger) Reject(ctx context.Context, id int64) error {
	return l.decide(ctx, id, "rejected", func(c choice) error { return c.close(store.Rejected) })
}

// AcceptFor applies the change in an item to another event than the one that it proposes.
func (l *Ledger) AcceptFor(ctx context.Context, id, event int64) error {
	return l.decide(ctx, id, "accepted for another event", func(c choice) error {
		if c.shown.Inferred == nil {
			return fmt.Errorf("%w: item %d is no change that could mean another event", ErrInvalid, id)
		}
		if event == c.ID {
			return c.close(store.Accepted)
		}
		stored, err := c.tx.Series(event)
		if err != nil {
			return err
		}
		s, change := series{stored}, *c.shown.Inferred
		target, ok := l.locate(s, change)
		if !ok {
			return fmt.Errorf("%w: event %d has no date that item %d could change", ErrInvalid, event, id)
		}
		if change.Stamp.Before(target.Stamp) {
			change.Stamp = target.Stamp // the user's word is the newest
		}
		events, err := revised(s.current(), target, change, partsOf(s.accepted()), l.Now().Location())
		if err != nil {
			return fmt.Errorf("%w: %w", ErrInvalid, err)
		}
		if err := c.close(store.Rejected); err != nil {
			return err
		}
		return l.acceptIn(c.tx, s, c.shown, events...)
	})
}

// KeepBoth answers a move by leaving the event where it is, and adding another at the new time.
func (l *Ledger) KeepBoth(ctx context.Context, id int64) error {
	return l.decide(ctx, id, "kept both", func(c choice) error {
		if !c.item.KeepsBoth || c.shown.State != store.Waiting {
			return fmt.Errorf("%w: item %d is no move that waits, so there are no two events to keep", ErrInvalid, id)
		}
		if err := c.close(store.Rejected); err != nil || slices.Contains(c.shown.Codes, Replaced) {
			return err // what replaces it is an event already
		}
		second := c.shown.Inferred.Otherwise
		if second.Start.IsZero() || calendar.IsDate(second.Start) != c.shown.Event.AllDay {
			second = c.shown.Event
		}
		second.UID, second.Origin = fmt.Sprintf("second-%d-%s@emaildrop", c.shown.ID, c.shown.Trace), sdk.FromProse
		second.RecurrenceID, second.ThisAndFuture, second.MovedFrom, second.Sequence = sdk.Time{}, false, sdk.Time{}, 0
		stored, err := c.tx.NewSeries(second.UID)
		if err != nil {
			return err
		}
		return l.acceptIn(c.tx, series{stored}, c.shown, second)
	})
}

// acceptIn gives a series accepted versions, as one change, from the mail of another version.
func (l *Ledger) acceptIn(tx store.Tx, s series, from store.Version, events ...sdk.Event) error {
	before := s.current()
	from.State, from.Codes, from.Reason, from.Others = store.Accepted, nil, "", nil
	from.Epoch, from.Change = s.acceptedEpoch(), s.nextChange()
	for _, from.Event = range events {
		if err := tx.AddVersion(s.Series, from); err != nil {
			return err
		}
	}
	_, err := l.commit(tx, s, before, from.Trace, "accepted by the user")
	return err
}

func (l *Ledger) decide(ctx context.Context, id int64, decision string, apply func(choice) error) error {
	return l.store.Update(ctx, func(tx store.Tx) error {
		found, err := tx.SeriesOfVersion(id)
		if err != nil {
			return err
		}
		notFound := fmt.Errorf("item %d: %w; `emaildrop review` lists what waits", id, store.ErrNotFound)
		if len(found) == 0 {
			return notFound
		}
		q := queueOf(series{found[0]})
		c := choice{series: q.series, tx: tx, group: q.group(id)}
		if len(c.group) == 0 {
			return notFound
		}
		c.item, c.shown = q.item(c.group)
		trace := c.group[len(c.group)-1].Trace
		if err := apply(c); err != nil {
			return err
		}
		if err := l.Audit.Append(audit.Entry{Trace: trace, Kind: audit.KindReview, UID: q.UID, Action: decision}); err != nil {
			return err
		}
		_, err = l.commit(tx, q.series, q.before, trace, decision+" by the user")
		return err
	})
}
