package ledger

import (
	"cmp"
	"context"
	"errors"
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

// Accept is [Step.Accept] as a step of its own.
func (l *Ledger) Accept(ctx context.Context, id int64, fix Edit) error {
	return l.do(ctx, func(st *Step) error { return st.Accept(id, fix) })
}

// Reject is [Step.Reject] as a step of its own.
func (l *Ledger) Reject(ctx context.Context, id int64) error {
	return l.do(ctx, func(st *Step) error { return st.Reject(id) })
}

// AcceptFor is [Step.AcceptFor] as a step of its own.
func (l *Ledger) AcceptFor(ctx context.Context, id, event int64) error {
	return l.do(ctx, func(st *Step) error { return st.AcceptFor(id, event) })
}

// KeepBoth is [Step.KeepBoth] as a step of its own.
func (l *Ledger) KeepBoth(ctx context.Context, id int64) error {
	return l.do(ctx, func(st *Step) error { return st.KeepBoth(id) })
}

// Accept applies an item, with the user's corrections if there are any. It also
// takes back an item that was rejected.
func (st *Step) Accept(id int64, fix Edit) error {
	return st.decide(id, "accepted", func(c choice) error {
		if c.item.Action == NotFound && fix != (Edit{}) {
			return fmt.Errorf("%w: item %d has no event to correct", ErrInvalid, id)
		}
		if st.say("Accepted", c.item.Event); c.item.Action == NotFound {
			st.Summary = "Dismissed the notice"
		}
		uncorrected := fix == (Edit{}) && len(c.shown.Corrected) == 0
		if err := c.close(store.Accepted); err != nil || uncorrected || c.item.Action == Cancelled {
			return err
		}
		return st.correct(c, fix)
	})
}

// correct lays the user's corrections over an item that they have just accepted.
func (st *Step) correct(c choice, fix Edit) (err error) {
	now, current := st.ledger.Now(), c.current()
	corrected := slices.Clone(c.shown.Corrected)
	var wanted []sdk.Event
	switch {
	case c.item.Event.RecurrenceID.IsZero():
		if len(corrected) == 0 {
			corrected = append([]sdk.Event{c.item.Event}, slices.DeleteFunc(current, func(e sdk.Event) bool { return e.RecurrenceID.IsZero() })...)
		}
		corrected, err = fix.applyToAll(corrected, corrected[0], now)
		wanted = corrected
	case fix.changesRepeat():
		err = FieldError{RepeatField, "the item is about one date, which cannot repeat by itself"}
	default:
		corrected = make([]sdk.Event, 1)
		corrected[0], err = fix.apply(c.item.Event, now)
		wanted = calendar.With(current, corrected[0])
	}
	if err != nil || len(wanted) == 0 {
		return err
	}
	st.sayWhen("Accepted", calendar.Nearest(corrected, now))
	shown := &c.Versions[c.index(c.shown.ID)]
	shown.Corrected = corrected
	return errors.Join(c.tx.SaveVersion(*shown), st.rewrite(c.series, wanted, store.Version{Change: shown.Change}))
}

// Reject turns an item down, for good.
func (st *Step) Reject(id int64) error {
	return st.decide(id, "rejected", func(c choice) error {
		st.say("Rejected", c.item.Event)
		return c.close(store.Rejected)
	})
}

// AcceptFor applies the change in an item to another event than the one that it proposes.
func (st *Step) AcceptFor(id, event int64) error {
	l := st.ledger
	return st.decide(id, "accepted for another event", func(c choice) error {
		st.say("Changed", c.item.Event)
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
		s, change := st.watch(stored), *c.shown.Inferred
		target, ok := l.locate(s, change)
		if !ok {
			return fmt.Errorf("%w: event %d has no date that item %d could change", ErrInvalid, event, id)
		}
		if st.say("Changed", target); change.Stamp.Before(target.Stamp) {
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
func (st *Step) KeepBoth(id int64) error {
	return st.decide(id, "kept both", func(c choice) error {
		st.say("Kept both dates of", c.item.Event)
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
		second.UID, second.Origin = NewKey()+uidSuffix, sdk.FromProse
		second.RecurrenceID, second.ThisAndFuture, second.MovedFrom, second.Sequence = sdk.Time{}, false, sdk.Time{}, 0
		stored, err := c.tx.NewSeries(second.UID)
		if err != nil {
			return err
		}
		return st.ledger.acceptIn(c.tx, st.watch(stored), c.shown, second)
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

func (st *Step) decide(id int64, decision string, apply func(choice) error) error {
	found, err := st.tx.SeriesOfVersion(id)
	if err != nil || len(found) == 0 {
		return cmp.Or(err, noItem(id))
	}
	q := queueOf(st.watch(found[0]))
	c := choice{series: q.series, tx: st.tx, group: q.group(id)}
	if len(c.group) == 0 {
		return noItem(id)
	}
	c.item, c.shown = q.item(c.group)
	trace := c.group[len(c.group)-1].Trace
	if err := apply(c); err != nil {
		return err
	}
	if err := st.ledger.Audit.Append(audit.Entry{Trace: trace, Kind: audit.KindReview, UID: q.UID, Action: decision}); err != nil {
		return err
	}
	_, err = st.ledger.commit(st.tx, q.series, q.before, trace, decision+" by the user")
	return err
}
