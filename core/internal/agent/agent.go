// Package agent takes a mail from where it arrives to the ledger.
package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/pace"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/core/internal/trust"
	"github.com/emaildrop/emaildrop/sdk"
)

// Tools calls a tool in a chamber, as [tool.Runner] does.
type Tools interface {
	Call(context.Context, *config.Tool, sdk.Call, *tool.Budget) (*sdk.Result, error)
}

// An Agent is safe for concurrent use, also beside other processes on its store.
type Agent struct {
	Reader
	Store  *store.Store
	Ledger *ledger.Ledger
	Log    hclog.Logger

	// Changed is called when the ledger has something to deliver.
	Changed func()

	queued pace.Signal
	// unread is raised when the mail tools fail on a mail.
	unread pace.Signal
}

// New returns an agent that keeps its work in db, which is also ledger's store.
func New(reader Reader, db *store.Store, ledger *ledger.Ledger, log hclog.Logger) *Agent {
	return &Agent{Reader: reader, Store: db, Ledger: ledger, Log: log, Changed: func() {}, queued: pace.NewSignal(), unread: pace.NewSignal()}
}

// A Report is what came of one mail.
type Report struct {
	Outcomes []ledger.Outcome
	Warnings []string
}

// Process is the way of one accepted mail, as far as the ledger; package delivery
// then takes what changed to the calendars. If turn is not nil it is called
// before anything is recorded, so that mails read at once can count in order.
func (a *Agent) Process(ctx context.Context, mail store.Mail, turn func()) (Report, error) {
	raw, err := a.Store.Read(ctx).Raw(mail.ID)
	if err != nil {
		return Report{}, err
	}

	// Who sent it is judged here on the host, before a chamber has a say.
	header := trust.ReadHeader(raw)
	senders, err := a.Senders(ctx)
	if err != nil {
		return Report{}, err
	}
	doubt := ""
	if mail.Way != store.Handed {
		// To read its own digest would give new items, a notice of them, and so on.
		if header.Own || senders.Ignored.Match(header.From) {
			mail.State = store.Ignored
			return Report{}, a.save(ctx, mail)
		}
		doubt = senders.Doubt(header, mail.Way != store.Unvetted)
	}

	// The mail tools, the part tools, then the text tools.
	reading, err := a.Read(ctx, mail.Trace, raw, Consent{Trusted: doubt == "", Link: mail.Consent})
	if turn != nil {
		turn()
	}
	if err != nil {
		if a.unread.Raise(); mail.Attempts == 0 && mail.Subject == "" {
			mail.Subject = a.subjectOf(ctx, mail.Trace, raw)
		}
		return Report{}, errors.Join(err, a.fail(ctx, mail, err))
	}

	// New, update, cancellation or duplicate? Sure, or held for review?
	outcomes, err := a.record(ctx, mail, reading, doubt)
	if err != nil {
		return Report{}, errors.Join(err, a.fail(ctx, mail, err))
	}
	a.Changed()
	return Report{outcomes, reading.Warnings}, nil
}

// subjectOf names a mail that could not be read, if the mail tools can read its header alone.
// The host only finds the empty line: to decode a subject is a chamber's work.
func (a *Agent) subjectOf(ctx context.Context, trace string, raw []byte) string {
	const maxHeader = 256 << 10
	size := 0
	for line := range bytes.Lines(raw[:min(len(raw), maxHeader)]) {
		if size += len(line); len(bytes.TrimRight(line, "\r\n")) == 0 && size < len(raw) {
			reading, _ := a.Parse(ctx, sdk.Call{Trace: trace, Raw: raw[:size]}, &tool.Budget{}) // the mail has its error already
			return reading.Mail.Subject
		}
	}
	return ""
}

func (a *Agent) record(ctx context.Context, mail store.Mail, reading Reading, doubt string) (outcomes []ledger.Outcome, err error) {
	mail.State, mail.Error, mail.Subject, mail.Warnings = store.Done, "", reading.Mail.Subject, reading.Warnings
	if mail.Link = reading.Link; mail.Way == store.Handed {
		mail.Sender = cmp.Or(mail.Sender, reading.claimedSender())
	}
	err = a.Store.Update(ctx, func(tx store.Tx) (err error) {
		if outcomes, err = a.Ledger.Record(tx, mail, reading.Reading, doubt); err != nil {
			return err
		}
		return errors.Join(saveMail(tx, mail), tx.SaveText(mail.ID, reading.Mail.Text), tx.SaveSuggestions(mail.ID, reading.Suggestions))
	})
	return outcomes, err
}

// claimedSender stands in for a From field, which a bare .ics or an Outlook file lacks.
func (r Reading) claimedSender() string {
	sender := r.Mail.From
	if len(r.Events) > 0 {
		sender = cmp.Or(sender, r.Events[0].Organizer)
	}
	return strings.ToLower(sender)
}

// Senders returns the senders block together with what the user has said on the page.
func (a *Agent) Senders(ctx context.Context) (trust.Policy, error) {
	policy, read := a.Config.Senders, a.Store.Read(ctx)
	trusted, err := read.Senders(store.TrustedSender)
	if err != nil {
		return policy, err
	}
	ignored, err := read.Senders(store.IgnoredSender)
	policy.Trusted, policy.Ignored = append(trusted, policy.Trusted...), append(ignored, policy.Ignored...)
	return policy, err
}

const maxAttempts = 8

// fail has a mail tried again later, or sets it aside.
func (a *Agent) fail(ctx context.Context, mail store.Mail, cause error) error {
	if ctx.Err() != nil || store.IsDiskFull(cause) {
		return nil // the mail is not to blame
	}
	mail.Attempts++
	mail.Error, mail.Due = cause.Error(), time.Now().Add(pace.Backoff(mail.Attempts))
	if errors.Is(cause, tool.ErrFailed) || mail.Attempts >= maxAttempts {
		mail.State = store.Failed
	}
	return a.save(ctx, mail)
}

func (a *Agent) save(ctx context.Context, mail store.Mail) error {
	return a.Store.Update(ctx, func(tx store.Tx) error { return saveMail(tx, mail) })
}

// saveMail leaves a mail queued if it has come again meanwhile, a more trusted way,
// or if the user has asked for its link.
func saveMail(tx store.Tx, mail store.Mail) error {
	if stored, err := tx.Mail(mail.ID); err != nil || stored.Way != mail.Way || stored.Consent != mail.Consent {
		return err
	}
	if err := tx.SaveMail(mail); err != nil || mail.State != store.Failed {
		return err
	}
	return tx.Post(mail.Failure())
}
