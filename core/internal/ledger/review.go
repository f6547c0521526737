package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/match"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// An Item is one decision for the user: all that one sender has said about one
// event, or one occurrence of a series, since the last decision.
type Item struct {
	// ID is that of the newest version, so accepting never takes in a later mail unseen.
	ID int64
	// Action is what accepting would do: add, update, cancel or, as NotFound, nothing.
	Action Action
	Event  sdk.Event
	// Date is the occurrence to show for Event, which may be a whole series, and Was the one for Current.
	Date, Was sdk.Event
	// More counts the other occurrences that accepting would change.
	More int
	// Current is the event, or the occurrence, as the calendar has it, if it does.
	Current *sdk.Event
	Codes   []store.Code
	Reason  string
	// Others are the events that the mail may mean instead, for [Ledger.AcceptFor].
	Others []Other
	// KeepsBoth says that [Ledger.KeepBoth] is an answer.
	KeepsBoth bool

	Mail                   int64
	Sender, Subject, Trace string
}

// An Other is an event, or the occurrence of it, that an item may be about.
type Other struct {
	ID    int64
	Event sdk.Event
}

// Verb says what accepting the item would do: "add", "update", "cancel", or
// "check" if it only tells of a change that came to nothing.
func (i Item) Verb() string {
	switch i.Action {
	case Added:
		return "add"
	case Cancelled:
		return "cancel"
	case NotFound:
		return "check"
	}
	return "update"
}

// Waiting returns what waits for review, soonest first.
func (l *Ledger) Waiting(ctx context.Context) (items []Item, _ error) {
	read := l.store.Read(ctx)
	list, err := read.SeriesWaiting()
	if err != nil {
		return nil, err
	}
	for _, stored := range list {
		q := queueOf(series{stored})
		for _, group := range q.groups(isWaiting) {
			if !q.matters(group) {
				continue
			}
			item, err := l.offer(read, q, group)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return a.Date.Start.Instant().Compare(b.Date.Start.Instant()) })
	return items, nil
}

// Rejected returns what the user most recently turned down or undid.
func (l *Ledger) Rejected(ctx context.Context, limit int) (items []Item, err error) {
	list, err := l.store.Read(ctx).SeriesRejected(limit)
	for _, stored := range list {
		q := queueOf(series{stored})
		for _, v := range slices.Backward(q.Versions) {
			if v.State == store.Rejected {
				item, _ := q.item(q.group(v.ID))
				items = append(items, l.dated(item, q))
				break
			}
		}
	}
	return items, err
}

// Find returns the item that id names, or that has taken its place, with its
// state and its event's id. An item that is accepted or moot is zero.
func (l *Ledger) Find(ctx context.Context, id int64) (item Item, state store.VersionState, event int64, err error) {
	read := l.store.Read(ctx)
	found, err := read.SeriesOfVersion(id)
	if err != nil || len(found) == 0 {
		return item, "", 0, cmp.Or(err, noItem(id))
	}
	q := queueOf(series{found[0]})
	for _, group := range q.groups(isWaiting) {
		if slices.ContainsFunc(group, func(v store.Version) bool { return v.ID == id }) {
			item, err = l.offer(read, q, group)
			return item, store.Waiting, q.ID, err
		}
	}
	if state = q.Versions[q.index(id)].State; state == store.Rejected {
		item, _ = q.item(q.group(id))
		item = l.dated(item, q)
	}
	return item, state, q.ID, nil
}

func noItem(id int64) error {
	return fmt.Errorf("item %d: %w; `emaildrop review` lists what waits", id, store.ErrNotFound)
}

// offer returns the item for a group that waits.
func (l *Ledger) offer(tx store.Tx, q queue, group []store.Version) (_ Item, err error) {
	item, shown := q.item(group)
	item.Others, err = l.others(tx, shown)
	return l.dated(item, q), err
}

func (l *Ledger) dated(item Item, q queue) Item {
	if item.Date = l.meant(item.Event, q.before); item.Current != nil {
		item.Was = l.meant(*item.Current, q.before)
	}
	return item
}

func (l *Ledger) others(tx store.Tx, v store.Version) (others []Other, _ error) {
	for _, id := range v.Others {
		stored, err := tx.Series(id)
		if err != nil {
			return nil, err
		}
		if e, ok := l.locate(series{stored}, *v.Inferred); ok {
			others = append(others, Other{id, e})
		}
	}
	return others, nil
}

// locate returns the part of a series that a change would be about.
func (l *Ledger) locate(s series, c sdk.Change) (sdk.Event, bool) {
	current, written := s.current(), l.Now()
	if len(current) == 0 {
		return sdk.Event{}, false
	}
	if c.Stamp.Before(written) {
		written = c.Stamp.In(written.Location())
	}
	return match.Locate(c, current, written)
}

// A queue is a series with what waits for it.
type queue struct {
	series
	standing
	before []sdk.Event
}

func queueOf(s series) queue { return queue{s, s.standing(), s.current()} }

func isWaiting(v store.Version) bool { return v.State == store.Waiting }

// groups parts some versions into items, each ranked as if accepted. A changed
// occurrence is an item of its own, unless it came with its series or that is not on the calendar.
func (q queue) groups(keep func(store.Version) bool) (groups [][]store.Version) {
	type key struct {
		sender     string
		occurrence int64
	}
	versions := slices.DeleteFunc(slices.Clone(q.Versions), func(v store.Version) bool { return !keep(v) })
	withSeries := map[int64]bool{} // by mail
	for _, v := range versions {
		withSeries[v.Mail] = withSeries[v.Mail] || v.Event.RecurrenceID.IsZero()
	}
	index := map[key]int{}
	for _, v := range versions {
		k := key{v.Sender, calendar.OccurrenceKey(v.Event)}
		if withSeries[v.Mail] || len(q.before) == 0 {
			k.occurrence = calendar.WholeSeries
		}
		if _, ok := index[k]; !ok {
			index[k], groups = len(groups), append(groups, nil)
		}
		v.Epoch = q.epoch
		groups[index[k]] = append(groups[index[k]], v)
	}
	return groups
}

// group returns the waiting, or rejected, versions that an item's id stands for.
func (q queue) group(id int64) (group []store.Version) {
	last := q.Versions[q.index(id)]
	if last.State == store.Rejected {
		return slices.Concat(q.groups(func(v store.Version) bool {
			return v.State == last.State && v.Change == last.Change && v.Sender == last.Sender && v.ID <= id
		})...)
	}
	for _, group := range q.groups(func(v store.Version) bool { return isWaiting(v) && v.ID <= id }) {
		if group[len(group)-1].ID == id {
			return group
		}
	}
	return nil
}

// matters looks at each version alone, so that a forged cancellation cannot
// make the invitation before it vanish from review.
func (q queue) matters(group []store.Version) bool {
	return slices.ContainsFunc(group, func(v store.Version) bool { return isNotice(v) || q.wouldChange(v.Version) })
}

// retireStale takes out of review what the calendar has caught up with. While
// the event is not there, a cancellation that came early waits for it.
func (s series) retireStale(tx store.Tx) error {
	if !slices.ContainsFunc(s.Versions, isWaiting) || len(s.accepted()) == 0 {
		return nil
	}
	q := queueOf(s)
	return s.setState(tx, slices.Concat(slices.DeleteFunc(q.groups(isWaiting), q.matters)...), store.Moot)
}

// item returns the item for a group, and the version that it shows.
func (q queue) item(group []store.Version) (Item, store.Version) {
	var versions []calendar.Version
	for _, v := range group {
		versions = append(versions, v.Version)
	}
	winners := calendar.Winners(versions)
	changes := slices.DeleteFunc(slices.Clone(winners), func(v calendar.Version) bool { return !q.wouldChange(v) })
	if len(changes) == 0 {
		changes = winners
	}
	shown := group[slices.IndexFunc(group, func(v store.Version) bool { return calendar.Same(v.Event, changes[0].Event) })]

	item := Item{
		ID: group[len(group)-1].ID, Action: Updated, More: len(changes) - 1, Codes: shown.Codes, Reason: shown.Reason,
		Event: described(described(shown.Event, q.before), []sdk.Event{group[0].Event}),
		Mail:  shown.Mail, Sender: shown.Sender, Subject: shown.Subject, Trace: shown.Trace,
	}
	if len(shown.Corrected) > 0 {
		item.Event = shown.Corrected[0]
	}
	switch {
	case isNotice(shown):
		item.Action = NotFound
	case shown.Event.Status == sdk.Cancelled, len(q.before) == 0 && len(calendar.Fold(append(q.accepted(), versions...))) == 0:
		item.Action = Cancelled
	case len(q.before) == 0:
		item.Action = Added
	}
	if len(q.before) > 0 {
		item.Current = &q.before[0]
		if o, ok := calendar.Occurrence(q.before, shown.Event.RecurrenceID); ok {
			item.Current = &o
		}
		moves := shown.Inferred != nil && item.Action == Updated && !item.Current.Start.Instant().Equal(shown.Event.Start.Instant())
		item.KeepsBoth = moves || slices.Contains(shown.Codes, Replaced)
	}
	return item, shown
}
