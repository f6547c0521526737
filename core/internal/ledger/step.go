package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/trust"
	"github.com/emaildrop/emaildrop/sdk"
)

// ErrStale is wrapped by the error for an action on something that has changed since the user saw it.
var ErrStale = errors.New("it has changed in the meantime")

// A Step is one action of the user's, on any number of events and senders. It is
// done whole or not at all, and [Ledger.Revert] takes it back as one.
type Step struct {
	// Summary says what was done. Each method sets it.
	Summary string

	ledger *Ledger
	tx     store.Tx
	// before has the versions of each series as the step found them.
	before map[int64][]store.Version
	marks  store.Marks
}

// Do makes a step, and returns its id.
func (l *Ledger) Do(ctx context.Context, act func(*Step) error) (id int64, err error) {
	err = l.store.Update(ctx, func(tx store.Tx) (err error) {
		st := &Step{ledger: l, tx: tx, before: map[int64][]store.Version{}}
		if err := act(st); err != nil {
			return err
		}
		for id, before := range st.before {
			after, err := tx.Series(id)
			if err != nil {
				return err
			}
			if mark := markOf(series{after}, before); len(mark.Versions) > 0 {
				st.marks.Series = append(st.marks.Series, mark)
			}
		}
		id, err = tx.AddStep(st.Summary, st.marks)
		return err
	})
	return id, err
}

func (l *Ledger) do(ctx context.Context, act func(*Step) error) error {
	_, err := l.Do(ctx, act)
	return err
}

func markOf(s series, before []store.Version) store.SeriesMark {
	mark := store.SeriesMark{ID: s.ID, Change: s.lastChange()}
	for i, v := range s.Versions {
		was := store.Version{State: store.Moot, Change: v.Change, Version: v.Version}
		if i < len(before) {
			was = before[i]
		}
		if was.State != v.State {
			mark.Versions = append(mark.Versions, store.VersionMark{ID: v.ID, Left: v.State, State: was.State, Change: was.Change, Epoch: was.Epoch})
		}
	}
	return mark
}

// watch notes how a series stands, before the step changes it.
func (st *Step) watch(stored *store.Series) series {
	if _, ok := st.before[stored.ID]; !ok {
		st.before[stored.ID] = slices.Clone(stored.Versions)
	}
	return series{stored}
}

// change applies something to a series, and commits that.
func (st *Step) change(id int64, cause string, apply func(series) error) error {
	stored, err := st.tx.Series(id)
	if err != nil {
		return err
	}
	s := st.watch(stored)
	before, trace := s.current(), Describe(stored).Trace
	if err := apply(s); err != nil {
		return err
	}
	_, err = st.ledger.commit(st.tx, s, before, cmp.Or(trace, Describe(stored).Trace), cause)
	return err
}

func (st *Step) say(verb string, e sdk.Event) {
	st.Summary = fmt.Sprintf("%s “%s”", verb, plain.Clip(cmp.Or(e.Title, "(no title)"), 80))
}

// sayWhen also names the date, so that a wrong one is seen at once.
func (st *Step) sayWhen(verb string, e sdk.Event) {
	now := st.ledger.Now()
	st.say(verb, e)
	if st.Summary += ": " + calendar.When(e, now.Location()); calendar.IsOver(e, now) {
		st.Summary += ", which is in the past"
	}
}

func (st *Step) setStanding(pattern trust.Pattern, standing store.Standing) error {
	was, err := st.tx.StandingOf(pattern)
	if err != nil {
		return err
	}
	st.marks.Senders = append(st.marks.Senders, store.SenderMark{Pattern: pattern, Standing: was})
	return st.tx.SetStanding(pattern, standing)
}

// Dismiss takes a mail off the list of those that went wrong.
func (st *Step) Dismiss(id int64) error {
	mail, err := st.tx.Mail(id)
	if err != nil {
		return err
	}
	st.say("Dismissed", sdk.Event{Title: mail.Name()})
	st.marks.Dismissed = append(st.marks.Dismissed, id)
	return st.tx.SetDismissed(id, true)
}

// Revert takes a step back, unless one of its events has changed since. Asked again, it does nothing.
func (l *Ledger) Revert(ctx context.Context, id int64) error {
	return l.store.Update(ctx, func(tx store.Tx) error {
		done, err := tx.Step(id)
		if err != nil || done.Undone {
			return err
		}
		for _, mark := range done.Series {
			if stored, err := tx.Series(mark.ID); err != nil {
				return err
			} else if !(series{stored}).isAsLeft(mark) {
				return fmt.Errorf("%q cannot be taken back from here: %w", series{stored}.lastShown().Title, ErrStale)
			}
		}
		st := &Step{ledger: l, tx: tx, before: map[int64][]store.Version{}}
		for _, mark := range done.Series {
			err = errors.Join(err, st.change(mark.ID, "undone by the user", func(s series) error { return s.restore(tx, mark) }))
		}
		for _, mark := range slices.Backward(done.Senders) {
			err = errors.Join(err, tx.SetStanding(mark.Pattern, mark.Standing))
		}
		for _, mail := range done.Dismissed {
			err = errors.Join(err, tx.SetDismissed(mail, false))
		}
		return errors.Join(err, tx.SetUndone(id))
	})
}

func (s series) isAsLeft(mark store.SeriesMark) bool {
	moved := func(v store.VersionMark) bool { return s.Versions[s.index(v.ID)].State != v.Left }
	return s.lastChange() == mark.Change && !slices.ContainsFunc(mark.Versions, moved)
}

func (s series) restore(tx store.Tx, mark store.SeriesMark) error {
	for _, was := range mark.Versions {
		v := &s.Versions[s.index(was.ID)]
		v.State, v.Change, v.Epoch = was.State, was.Change, was.Epoch
		if err := tx.SaveVersion(*v); err != nil {
			return err
		}
	}
	return nil
}
