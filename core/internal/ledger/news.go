package ledger

import (
	"cmp"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// postChange puts a change of the calendar in the outbox, in the transaction that makes it.
func (l *Ledger) postChange(tx store.Tx, s series, before []sdk.Event, byUser bool) error {
	if heard, err := tx.HasAudience(); err != nil || !heard {
		return err
	}
	notice, entry := newsOf(before, s.current()), l.Labelled(s.Series)
	e := &notice.Event
	e.UID, e.Label, e.Sender, e.Subject = s.UID, entry.Event.Label, entry.Event.Sender, entry.Event.Subject
	for _, v := range slices.Backward(s.Versions) {
		if v.State == store.Accepted && !v.ByUser {
			e.Sender, e.Subject = v.Sender, v.Subject
			break
		}
	}
	notice.Event, notice.Was, notice.ByUser = calendar.Brief(notice.Event), calendar.Brief(notice.Was), byUser
	return tx.Post(store.Post{Notice: notice, Subject: s.ID})
}

// newsOf tells of the first part of a series that has changed.
func newsOf(before, after []sdk.Event) sdk.Notice {
	switch {
	case len(before) == 0:
		return sdk.Notice{Kind: sdk.NoticeAdded, Event: after[0]}
	case len(after) == 0:
		return sdk.Notice{Kind: sdk.NoticeCancelled, Event: before[0], Was: before[0]}
	}
	was := map[int64]sdk.Event{}
	for _, e := range before {
		was[calendar.OccurrenceKey(e)] = e
	}
	changed := slices.IndexFunc(after, func(e sdk.Event) bool { return !calendar.Same(e, was[calendar.OccurrenceKey(e)]) })
	notice := sdk.Notice{Kind: sdk.NoticeChanged, Event: after[max(changed, 0)], Was: before[0]}
	if o, ok := calendar.Occurrence(before, notice.Event.RecurrenceID); ok && !notice.Event.RecurrenceID.IsZero() {
		notice.Was = o
	}
	if notice.Event.Status == sdk.Cancelled {
		notice.Kind, notice.Event = sdk.NoticeCancelled, described(notice.Event, before)
		notice.Event.Title = cmp.Or(notice.Was.Title, notice.Event.Title)
	}
	return notice
}

// postWaiting says only which version waits. What it is an item of is looked up
// when the notice is sent, as it may have been decided or overtaken by then.
func postWaiting(tx store.Tx, v store.Version) error {
	return tx.Post(store.Post{Notice: sdk.Notice{Kind: sdk.NoticeWaiting}, Doubted: v.Doubted, Subject: v.ID})
}
