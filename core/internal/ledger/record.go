package ledger

import (
	"slices"
	"strings"
	"sync"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// An Outcome is what became of one event of a mail.
type Outcome struct {
	Event  sdk.Event
	Action Action
	// Reason says why the event is held or changed nothing.
	Reason string
}

// Record applies a mail's events. doubt, if not empty, is why its sender may
// not change the calendar unasked.
func (l *Ledger) Record(tx store.Tx, mail store.Mail, events []sdk.Event, doubt string) ([]Outcome, error) {
	events, err := spellOutCancellations(tx, mail, events)
	if err != nil {
		return nil, err
	}
	zone := l.Now().Location()
	for i := range events {
		if events[i], err = skipCalledOff(tx, mail.Sender, events[i], zone); err != nil {
			return nil, err
		}
	}
	ids, err := (&placer{tx: tx, sender: mail.Sender, doubted: doubt != "", zone: zone}).place(events)
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(events))
	open := map[int64]*opened{}
	for i, event := range events {
		s := open[ids[i]]
		if s == nil {
			stored, err := tx.Series(ids[i])
			if err != nil {
				return nil, err
			}
			s = openSeries(series{stored})
			open[ids[i]] = s
		}
		if outcomes[i], err = l.record(tx, s, mail, event, doubt); err != nil {
			return nil, err
		}
	}
	for i, id := range ids {
		s := open[id]
		if s.action == "" {
			if s.action, err = l.commit(tx, s.series, s.before, mail.Trace, ""); err != nil {
				return nil, err
			}
		}
		if outcomes[i].Action == "" {
			outcomes[i].Action = s.action
		}
	}
	return outcomes, nil
}

// opened is a series that a mail is changing, with how it stood before.
type opened struct {
	series
	before []sdk.Event
	// announced says that mail had put it on the calendar, whatever the user did then.
	announced bool
	owned     bool
	edit      *calendar.Version // the user's, if it stands
	change    int
	action    Action // once committed
}

func openSeries(s series) *opened {
	mailed := s.mailed()
	o := &opened{series: s, before: s.current(), announced: len(calendar.Fold(mailed)) > 0, owned: len(mailed) > 0, change: s.nextChange()}
	if edit, edited := s.userVersion(); edited {
		o.edit = &edit
	}
	return o
}

// record stores one version. It leaves the Action of an accepted one open.
func (l *Ledger) record(tx store.Tx, s *opened, mail store.Mail, event sdk.Event, doubt string) (Outcome, error) {
	restates := false
	if !calendar.Structured(event) {
		known := s.mailed()
		// Only what waits may build on what waits, which could be a forgery.
		if len(known) == 0 && (doubt != "" || event.Review != "") {
			known = s.versions(func(v store.Version) bool { return v.State == store.Waiting && v.Sender == mail.Sender })
		}
		event = calendar.Amend(known, event, l.Now().Location())
		restates = calendar.Restates(calendar.Fold(known), event)
	}
	v := store.Version{
		Version: calendar.Version{Event: event, Epoch: topEpoch(calendar.Rivals(s.mailed(), event))},
		Change:  s.change, Mail: mail.ID, Sender: mail.Sender, Subject: mail.Subject, Trace: mail.Trace,
	}
	if v.State, v.Reason = l.judge(s, mail, v, doubt); restates {
		v.State, v.Reason = store.Moot, "its series has it already"
	}
	outcome := Outcome{Event: described(event, s.before), Reason: v.Reason}
	switch {
	case v.State == store.Moot, v.State == store.Waiting && !s.wouldChange(v.Version):
		outcome.Action = Unchanged
	case v.State == store.Waiting:
		outcome.Action = Held
		if err := l.Audit.Append(audit.Entry{Trace: mail.Trace, Kind: audit.KindReview, UID: s.UID, Action: "held"}); err != nil {
			return outcome, err
		}
	}
	if slices.ContainsFunc(s.Versions, func(known store.Version) bool {
		return known.Mail == v.Mail && known.State == v.State && known.Event.Sequence == event.Sequence && calendar.Same(known.Event, event)
	}) {
		return outcome, nil // the mail is being read a second time
	}
	return outcome, tx.AddVersion(s.Series, v)
}

// judge decides whether a new version applies, waits or has nothing to add.
func (l *Ledger) judge(s *opened, mail store.Mail, v store.Version, doubt string) (store.VersionState, string) {
	reasons := slices.DeleteFunc([]string{v.Event.Review, doubt}, func(reason string) bool { return reason == "" })
	if mail.Way != store.Handed && s.owned && s.Owner != mail.Sender {
		reasons = append(reasons, "the event came from someone else")
	}
	if rejection, ok := s.rejectionOf(v); ok {
		if len(reasons) > 0 || rejection.Sender == v.Sender && (rejection.Mail == v.Mail || !s.announced) {
			return store.Moot, "you rejected it"
		}
		reasons = append(reasons, "you rejected it before")
	}
	if mail.Way == store.Polled && !s.announced && l.isOver(v.Event) && (v.Event.RecurrenceID.IsZero() || len(s.mailed()) == 0) {
		return store.Moot, "it is over"
	}

	news := sync.OnceValue(func() bool { return calendar.Changes(s.mailed(), v.Version) })
	switch {
	case s.edit != nil && s.edit.Event.Status == sdk.Cancelled:
		// Prose at another time may be a new booking of the same thing.
		if calendar.Structured(v.Event) || !news() || v.Event.Start.Instant().Equal(s.edit.Event.Start.Instant()) {
			return store.Moot, "you deleted it"
		}
		reasons = append(reasons, "you deleted an event like it")
	case s.edit != nil && news():
		reasons = append(reasons, "you have edited the event")
	}
	switch {
	case len(reasons) == 0:
		// Even with no news: it may outrank an older version that is yet to come.
		return store.Accepted, ""
	case s.announced && !news():
		return store.Moot, ""
	}
	return store.Waiting, strings.Join(reasons, "; ")
}

// rejectionOf finds the user's no to this very change, or to the whole event.
func (s *opened) rejectionOf(v store.Version) (store.Version, bool) {
	absent := len(s.before) == 0
	for _, old := range slices.Backward(s.Versions) {
		whole := absent && old.Event.Status != sdk.Cancelled && v.Event.Status != sdk.Cancelled
		if old.State == store.Rejected && (whole || old.Sender == v.Sender && calendar.Same(old.Event, v.Event)) {
			return old, true
		}
	}
	return store.Version{}, false
}

func (l *Ledger) isOver(event sdk.Event) bool {
	_, coming := calendar.Next([]sdk.Event{event}, l.Now())
	return !coming && event.Status != sdk.Cancelled
}

// described lends a bare cancellation the title and time of what it cancels.
func described(event sdk.Event, series []sdk.Event) sdk.Event {
	if event.Status == sdk.Cancelled && len(series) > 0 {
		if event.Title == "" {
			event.Title = series[0].Title
		}
		if event.Start.IsZero() {
			event.Start, event.End, event.AllDay = series[0].Start, series[0].End, series[0].AllDay
		}
	}
	return event
}
