// Package ledger keeps each event right as mail about it arrives and as the
// user decides. It only ever adds versions or changes their state; what is on
// the calendar is the fold of the accepted ones, so every change can be undone.
package ledger

import (
	"time"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// A Ledger applies changes to a store, and audits them before they commit.
type Ledger struct {
	Audit *audit.Log
	// Now gives the time in the user's zone.
	Now func() time.Time
	// Writers are the write tools in use. The store also remembers earlier ones.
	Writers []string
	Rules   config.Rules

	store *store.Store
}

// New returns the ledger of a store.
func New(db *store.Store, log *audit.Log, now func() time.Time) *Ledger {
	return &Ledger{Audit: log, Now: now, store: db}
}

// An Action is what a version did.
type Action string

// The actions.
const (
	Added     Action = "added"
	Updated   Action = "updated"
	Cancelled Action = "cancelled"
	Held      Action = "review"
	Unchanged Action = "unchanged"
	NotFound  Action = "unmatched" // a change that fits no event
	Dropped   Action = "dropped"   // by a rule
)

// commit finishes a change to a series whose events were before. cause is
// empty for a mail, and otherwise says what the user did.
func (l *Ledger) commit(tx store.Tx, s series, before []sdk.Event, trace, cause string) (Action, error) {
	if err := s.retireStale(tx); err != nil {
		return "", err
	}
	if err := s.measure(tx); err != nil {
		return "", err
	}
	s.Owner = ""
	if first := s.firstAccepted(); first != nil {
		s.Owner = first.Sender
	}
	after, action := s.current(), Updated
	switch {
	case calendar.SameSeries(before, after):
		return Unchanged, tx.SaveSeries(s.Series)
	case len(before) == 0:
		action = Added
	case len(after) == 0:
		action = Cancelled
	}
	if action != Updated || !before[0].Start.Wall.Equal(after[0].Start.Wall) {
		s.Notes = nil // they were about another time
	}
	s.NotesDue = time.UnixMilli(0)
	if err := tx.SaveSeries(s.Series); err != nil {
		return "", err
	}
	if err := tx.Touch(s.Series, len(after) > 0); err != nil {
		return "", err
	}
	if err := l.postChange(tx, s, before, cause != ""); err != nil {
		return "", err
	}
	return action, l.Audit.Append(audit.Entry{Trace: trace, Kind: audit.KindCalendar, UID: s.UID, Action: string(action), Reason: cause})
}
