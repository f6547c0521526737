package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/match"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// A Reading is what the tools found in one mail.
type Reading struct {
	Mail    sdk.Mail
	Events  []sdk.Event
	Changes []sdk.Change
	// Holds are what text tools' amendments make wait.
	Holds []Hold
}

// An Outcome is what became of one event or change of a mail.
type Outcome struct {
	Event  sdk.Event
	Action Action
	// Reason says why the event is held or changed nothing.
	Reason string
}

// A recorder records one mail.
type recorder struct {
	*Ledger
	tx    store.Tx
	mail  store.Mail
	doubt string
	holds []Hold
	// written is when the mail was, in the user's zone, and at the latest now.
	written time.Time
	matcher *match.Matcher

	shelf
	// claims has the occurrences that a mention has taken. A mail speaks of each
	// once, so that its 3:00 and its 3:30 never land on each other.
	claims  map[claim]claimant
	results []result
}

// A result is an outcome, whose Action stays open for an accepted version until its series is committed.
type result struct {
	Outcome
	series *opened
	order  int
	// silent leaves the outcome to another result.
	silent bool
}

// A mention is one thing that the mail says, and its place among them.
type mention struct {
	sdk.Change
	order int
}

// Record applies what a mail says. doubt, if not empty, is why its sender may
// not change the calendar unasked.
func (l *Ledger) Record(tx store.Tx, mail store.Mail, reading Reading, doubt string) ([]Outcome, error) {
	r, err := l.newRecorder(tx, mail, reading.Mail, doubt)
	if err != nil {
		return nil, err
	}
	r.holds = reading.Holds
	events, err := spellOutCancellations(tx, mail, reading.Events)
	if err != nil {
		return nil, err
	}
	var announcements, changes []mention
	for i, c := range match.Mentions(events, reading.Changes, r.written.Location()) {
		if c.Stamp.IsZero() {
			c.Stamp = cmp.Or(reading.Mail.Sent, r.written)
		}
		if match.Announces(c) {
			announcements = append(announcements, mention{c, i})
		} else {
			changes = append(changes, mention{c, i})
		}
	}

	// Changes go first, as an event of the same mail may only repeat one.
	rest, err := r.change(changes, announcements)
	if err != nil {
		return nil, err
	}
	if err := r.announce(announcements, &rest); err != nil {
		return nil, err
	}
	for _, m := range rest.unplaced {
		if err := r.unmatched(m); err != nil {
			return nil, err
		}
	}
	if err := r.askIfBackOn(changes, reading.Mail.Sent); err != nil {
		return nil, err
	}
	return r.commitAll()
}

func (l *Ledger) newRecorder(tx store.Tx, mail store.Mail, read sdk.Mail, doubt string) (*recorder, error) {
	r := &recorder{Ledger: l, tx: tx, mail: mail, doubt: doubt, written: l.Now(), shelf: newShelf(), claims: map[claim]claimant{}}
	if !read.Sent.IsZero() && read.Sent.Before(r.written) {
		r.written = read.Sent.In(r.written.Location())
	}
	ids := strings.FieldsFunc(read.MessageID+" "+read.InReplyTo+" "+read.References, func(r rune) bool { return strings.ContainsRune("<> ", r) })
	thread, err := tx.JoinThread(mail.ID, ids)
	if err != nil {
		return nil, err
	}
	r.matcher = match.New(match.Mail{ID: mail.ID, Sender: mail.Sender, Subject: mail.Subject, Text: read.Text, Thread: thread}, r.written)
	return r, measureOld(tx)
}

// measureOld gives a last day to the series that were stored before there was one.
func measureOld(tx store.Tx) error {
	for {
		list, err := tx.SeriesUnmeasured(200)
		if err != nil || len(list) == 0 {
			return err
		}
		for _, s := range list {
			if err := (series{s}).measure(tx); err != nil {
				return err
			}
		}
	}
}

// propose stores a version, in the state that the policy gives it.
func (r *recorder) propose(s *opened, p proposal, order int) (store.VersionState, error) {
	v := r.version(s, p.event)
	d := r.decide(s, p, v.Version)
	if p.inferred() {
		if v.Inferred, v.Others = &p.mention, p.others; d.state == store.Waiting {
			d.reasons = slices.Insert(d.reasons, 0, r.question(s, p))
		}
	}
	v.State, v.Codes, v.Reason = d.state, d.codes, d.reason()

	outcome := Outcome{Event: described(p.event, s.before), Reason: v.Reason}
	switch {
	case slices.Contains(d.codes, RuleDrop):
		outcome.Action = Dropped
	case v.State == store.Moot, v.State == store.Waiting && !s.wouldChange(v.Version):
		outcome.Action = Unchanged
	case v.State == store.Waiting:
		outcome.Action = Held
		if err := r.Audit.Append(audit.Entry{Trace: r.mail.Trace, Kind: audit.KindReview, UID: s.UID, Action: "held"}); err != nil {
			return "", err
		}
	case p.inferred() && s.announced && !s.mailed.changedBy(v.Version):
		outcome.Action, outcome.Reason = Unchanged, "a later mail has the last word"
	case p.inferred() && s.announced && p.event.Status == sdk.Cancelled:
		outcome.Action = Cancelled // also if only one occurrence is
	}
	r.results = append(r.results, result{Outcome: outcome, series: s, order: order})
	return v.State, s.add(r.tx, v)
}

func (r *recorder) version(s *opened, e sdk.Event) store.Version {
	return store.Version{
		Version: calendar.Version{Event: e, Epoch: topEpoch(s.mailed.rivals(e))},
		Change:  s.change, Mail: r.mail.ID, Sender: r.mail.Sender, Subject: r.mail.Subject, Trace: r.mail.Trace, Doubted: r.doubt != "",
	}
}

// question says what accepting an inferred version would do.
func (r *recorder) question(s *opened, p proposal) string {
	zone, e := r.written.Location(), p.event
	title, at := described(e, s.before).Title, calendar.Moment(e.Start, zone)
	onward := ""
	if e.ThisAndFuture || calendar.Repeats(e) {
		onward = ", and all later dates"
	}
	switch {
	case p.guess == Replaced:
		return fmt.Sprintf("This may move %q from %s to %s", title, at, calendar.Moment(p.mention.New.Start, zone))
	case e.Status == sdk.Cancelled:
		return fmt.Sprintf("This may cancel %q on %s%s", title, at, onward)
	case p.mention.Intent == sdk.Reinstate:
		return fmt.Sprintf("This may put %q back on %s%s", title, at, onward)
	case !e.MovedFrom.IsZero():
		return fmt.Sprintf("This may move %q from %s to %s%s", title, calendar.Moment(e.MovedFrom, zone), at, onward)
	}
	return fmt.Sprintf("This may change %q on %s%s", title, at, onward)
}

// report notes an outcome that stores nothing.
func (r *recorder) report(m mention, event sdk.Event, action Action, reason string) {
	r.results = append(r.results, result{Outcome: Outcome{event, action, reason}, order: m.order})
}

func (r *recorder) commitAll() (outcomes []Outcome, err error) {
	slices.SortStableFunc(r.results, func(a, b result) int { return cmp.Compare(a.order, b.order) })
	for _, result := range r.results {
		if s := result.series; s != nil && s.action == "" {
			if s.action, err = r.commit(r.tx, s.series, s.before, r.mail.Trace, ""); err != nil {
				return nil, err
			}
		}
		if result.Action == "" {
			result.Action = result.series.action
		}
		if !result.silent {
			outcomes = append(outcomes, result.Outcome)
		}
	}
	return outcomes, nil
}

// described lends a bare cancellation the title and time of what it cancels.
func described(event sdk.Event, series []sdk.Event) sdk.Event {
	if event.Status != sdk.Cancelled || len(series) == 0 || event.Title != "" && !event.Start.IsZero() {
		return event
	}
	was := series[0]
	if o, ok := calendar.Occurrence(series, event.RecurrenceID); ok {
		was = o
	} else if !event.RecurrenceID.IsZero() {
		was.Start, was.End, was.AllDay = event.RecurrenceID, sdk.Time{}, calendar.IsDate(event.RecurrenceID)
	}
	event.Title = cmp.Or(event.Title, was.Title)
	if event.Start.IsZero() {
		event.Start, event.End, event.AllDay = was.Start, was.End, was.AllDay
	}
	return event
}
