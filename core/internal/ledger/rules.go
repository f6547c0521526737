package ledger

import (
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// A Hold is a reason, from outside the ledger, for the events with one UID to wait.
type Hold struct {
	UID    string
	Code   store.Code
	Reason string
}

// rule returns what the user's rules say of an event of the mail.
func (r *recorder) rule(e sdk.Event) (config.RuleAction, string) {
	if len(r.Rules) == 0 {
		return "", ""
	}
	e.Sender, e.Subject = r.mail.Sender, r.mail.Subject
	return r.Rules.Action(config.FactsOf(e, r.Now()))
}

// Labelled is [Describe] with the label that today's rules give. Any mail that
// the series stands on can earn it, so a reply under another subject does not lose it.
func (l *Ledger) Labelled(stored *store.Series) Entry {
	entry := Describe(stored)
	if len(l.Rules) == 0 {
		return entry
	}
	next, coming := calendar.Next(entry.Events, l.Now())
	if !coming {
		next = entry.Event
	}
	facts := []config.Facts{config.FactsOf(next, l.Now())}
	for _, v := range stored.Versions {
		other := config.Facts{Mail: config.Mail{From: v.Sender, Subject: v.Subject}, Event: facts[0].Event}
		if v.State == store.Accepted && !v.ByUser && !slices.Contains(facts, other) {
			facts = append(facts, other)
		}
	}
	entry.Event.Label = l.Rules.Label(facts...)
	for i := range entry.Events {
		entry.Events[i].Label = entry.Event.Label
	}
	return entry
}
