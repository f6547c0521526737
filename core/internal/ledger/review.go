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

// An Item is one decision for the user: all that one sender has said about one
// event since the last decision.
type Item struct {
	// ID is that of the newest version, so accepting never takes in a later mail unseen.
	ID int64
	// Action is what accepting would do: add, update or cancel.
	Action Action
	Event  sdk.Event
	// More counts the other occurrences that accepting would change.
	More int
	// Current is the event as the calendar has it, if it does.
	Current *sdk.Event
	Reason  string

	Mail                   int64
	Sender, Subject, Trace string
}

// Waiting returns what waits for review, soonest first.
func (l *Ledger) Waiting(ctx context.Context) (items []Item, err error) {
	list, err := l.store.Read(ctx).SeriesWaiting()
	for _, stored := range list {
		s := series{stored}
		for _, group := range s.groups() {
			if s.matters(group) {
				items = append(items, s.item(group))
			}
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return a.Event.Start.Instant().Compare(b.Event.Start.Instant()) })
	return items, err
}

// groups returns the waiting versions by sender, each ranked as if accepted.
func (s series) groups() (groups [][]store.Version) {
	for _, v := range s.Versions {
		if v.State != store.Waiting {
			continue
		}
		i := slices.IndexFunc(groups, func(group []store.Version) bool { return group[0].Sender == v.Sender })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		v.Epoch = s.acceptedEpoch()
		groups[i] = append(groups[i], v)
	}
	return groups
}

// acceptedEpoch lets what the user accepts outrank what they edited earlier.
func (s series) acceptedEpoch() int {
	if _, edited := s.userVersion(); edited {
		return topEpoch(s.accepted()) + 1
	}
	return topEpoch(s.accepted())
}

func (s series) wouldChange(v calendar.Version) bool {
	v.Epoch = s.acceptedEpoch()
	return calendar.Changes(s.accepted(), v)
}

// matters looks at each version alone, so that a forged cancellation cannot
// make the invitation before it vanish from review.
func (s series) matters(group []store.Version) bool {
	return slices.ContainsFunc(group, func(v store.Version) bool { return s.wouldChange(v.Version) })
}

// retireStale takes out of review what the calendar has caught up with. While
// the event is not there, a cancellation that came early waits for it.
func (s series) retireStale(tx store.Tx) error {
	for _, group := range s.groups() {
		if len(s.accepted()) > 0 && !s.matters(group) {
			if err := s.setState(tx, group, store.Moot); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s series) item(group []store.Version) Item {
	var versions []calendar.Version
	for _, v := range group {
		versions = append(versions, v.Version)
	}
	before, after := s.current(), calendar.Fold(append(s.accepted(), versions...))
	winners := calendar.Winners(versions)
	changes := slices.DeleteFunc(slices.Clone(winners), func(v calendar.Version) bool { return !s.wouldChange(v) })
	if len(changes) == 0 {
		changes = winners
	}
	shown := group[slices.IndexFunc(group, func(v store.Version) bool { return calendar.Same(v.Event, changes[0].Event) })]

	item := Item{
		ID: group[len(group)-1].ID, Action: Updated, More: len(changes) - 1, Reason: shown.Reason,
		Event: described(described(shown.Event, before), []sdk.Event{group[0].Event}),
		Mail:  shown.Mail, Sender: shown.Sender, Subject: shown.Subject, Trace: shown.Trace,
	}
	switch {
	case len(after) == 0 || shown.Event.Status == sdk.Cancelled:
		item.Action = Cancelled
	case len(before) == 0:
		item.Action = Added
	}
	if len(before) > 0 {
		item.Current = &before[0]
	}
	return item
}

// Accept applies an item, with the user's corrections if there are any. It also
// takes back an item that was rejected.
func (l *Ledger) Accept(ctx context.Context, id int64, fix Edit) error {
	return l.decide(ctx, id, "accepted", func(tx store.Tx, s series, group []store.Version) error {
		shown := s.item(group).Event
		if err := s.setState(tx, group, store.Accepted); err != nil {
			return err
		}
		return l.edit(tx, s, shown, fix, s.nextChange()-1)
	})
}

// Reject turns an item down, for good.
func (l *Ledger) Reject(ctx context.Context, id int64) error {
	return l.decide(ctx, id, "rejected", func(tx store.Tx, s series, group []store.Version) error {
		return s.setState(tx, group, store.Rejected)
	})
}

func (l *Ledger) decide(ctx context.Context, id int64, decision string, apply func(store.Tx, series, []store.Version) error) error {
	return l.store.Update(ctx, func(tx store.Tx) error {
		found, err := tx.SeriesOfVersion(id)
		if err != nil {
			return err
		}
		if len(found) == 0 || len(series{found[0]}.group(id)) == 0 {
			return fmt.Errorf("item %d: %w; `emaildrop review` lists what waits", id, store.ErrNotFound)
		}
		s := series{found[0]}
		group, before := s.group(id), s.current()
		trace := group[len(group)-1].Trace
		if err := apply(tx, s, group); err != nil {
			return err
		}
		if err := l.Audit.Append(audit.Entry{Trace: trace, Kind: audit.KindReview, UID: s.UID, Action: decision}); err != nil {
			return err
		}
		_, err = l.commit(tx, s, before, trace, decision+" by the user")
		return err
	})
}

// group returns the waiting, or rejected, versions that an item's id stands for.
func (s series) group(id int64) (group []store.Version) {
	last := s.Versions[slices.IndexFunc(s.Versions, func(v store.Version) bool { return v.ID == id })]
	for _, v := range s.Versions {
		together := last.State == store.Waiting || last.State == store.Rejected && v.Change == last.Change
		if together && v.State == last.State && v.Sender == last.Sender && v.ID <= id {
			v.Epoch = s.acceptedEpoch()
			group = append(group, v)
		}
	}
	return group
}

// Rejected returns what the user most recently turned down or undid.
func (l *Ledger) Rejected(ctx context.Context, limit int) (items []Item, err error) {
	list, err := l.store.Read(ctx).SeriesRejected(limit)
	for _, stored := range list {
		s := series{stored}
		for _, v := range slices.Backward(s.Versions) {
			if v.State == store.Rejected {
				items = append(items, s.item(s.group(v.ID)))
				break
			}
		}
	}
	return items, err
}

// Verb says what accepting the item would do: "add", "update" or "cancel".
func (i Item) Verb() string {
	switch i.Action {
	case Added:
		return "add"
	case Cancelled:
		return "cancel"
	}
	return "update"
}
