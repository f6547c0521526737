package store

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// A Way is how a mail arrived, which decides how far it is trusted.
type Way string

// The ways in.
const (
	Handed   Way = "handed"   // by the user: `process`, the drop folder, the page
	Polled   Way = "polled"   // from the user's mailbox
	Relayed  Way = "relayed"  // over SMTP, from the user's own mail server
	Unvetted Way = "unvetted" // over SMTP, from anyone
)

// A MailState is how far a mail has come.
type MailState string

// The states of a mail.
const (
	Queued  MailState = "queued"
	Done    MailState = "done"
	Failed  MailState = "failed" // set aside until the user retries it
	Ignored MailState = "ignored"
)

// A Mail is a message without its content.
type Mail struct {
	ID       int64     `json:"id"`
	Trace    string    `json:"trace"`
	Digest   string    `json:"digest"`
	Way      Way       `json:"way"`
	Source   string    `json:"source"`
	Received time.Time `json:"received"`
	State    MailState `json:"state"`
	Attempts int       `json:"attempts"`
	Due      time.Time `json:"-"` // when a queued mail is next tried
	Error    string    `json:"error"`
	Sender   string    `json:"sender"`
	Subject  string    `json:"subject"`
	Warnings []string  `json:"warnings"`
	Traced   time.Time `json:"-"` // when it first came, if that is known
	// Link is the address in it that a tool is there to fetch, and has not.
	// Consent is the one that the user has asked for.
	Link    string `json:"link,omitempty"`
	Consent string `json:"-"`
}

const selectMail = `SELECT id, trace, digest, way, source, received, state, attempts, due, error, sender, subject, warnings, traced, link, consent FROM mails `

func mailColumns(m *Mail) []any {
	return []any{
		&m.ID, &m.Trace, &m.Digest, &m.Way, &m.Source, timeColumn{&m.Received}, &m.State, &m.Attempts,
		timeColumn{&m.Due}, &m.Error, &m.Sender, &m.Subject, asJSON(&m.Warnings), timeColumn{&m.Traced}, &m.Link, &m.Consent,
	}
}

// Enqueue stores a mail to be read, and fills in its ID. A mail with the same
// digest is queued again, under its old ID.
func (t Tx) Enqueue(m *Mail, raw []byte) (err error) {
	m.State = Queued
	m.ID, err = one(t, single[int64], `
		INSERT INTO mails (trace, digest, way, source, received, state, due, sender, traced) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?5)
		ON CONFLICT (digest) DO UPDATE SET trace = excluded.trace, way = excluded.way, source = excluded.source,
			received = excluded.received, state = excluded.state, due = excluded.due, attempts = 0, error = '', dismissed = 0
		RETURNING id`, m.Trace, m.Digest, m.Way, m.Source, millis(m.Received), m.State, millis(m.Due), m.Sender)
	if err != nil {
		return err
	}
	return t.exec(`INSERT OR IGNORE INTO mail_bytes VALUES (?, coalesce(?, x''))`, m.ID, raw)
}

// SaveMail stores what has become of a mail.
func (t Tx) SaveMail(m Mail) error {
	if m.Warnings == nil {
		m.Warnings = []string{}
	}
	return t.exec(`UPDATE mails SET state = ?, attempts = ?, due = ?, error = ?, sender = ?, subject = ?, warnings = ?,
		link = ?, consent = ?, dismissed = 0 WHERE id = ?`,
		m.State, m.Attempts, millis(m.Due), m.Error, m.Sender, m.Subject, asJSON(&m.Warnings), m.Link, m.Consent, m.ID)
}

// Mail returns the mail with that id.
func (t Tx) Mail(id int64) (Mail, error) {
	m, err := one(t, mailColumns, selectMail+`WHERE id = ?`, id)
	if err != nil {
		return m, fmt.Errorf("mail %d: %w", id, err)
	}
	return m, nil
}

// MailWithDigest returns the mail with those very bytes.
func (t Tx) MailWithDigest(digest string) (Mail, error) {
	return one(t, mailColumns, selectMail+`WHERE digest = ?`, digest)
}

// Queue returns the queued mails that are due first.
func (t Tx) Queue(limit int) ([]Mail, error) {
	return all(t, mailColumns, selectMail+`WHERE state = ? ORDER BY due, id LIMIT ?`, Queued, limit)
}

// RecentMails returns the newest mails.
func (t Tx) RecentMails(limit int) ([]Mail, error) {
	return all(t, mailColumns, selectMail+`ORDER BY id DESC LIMIT ?`, limit)
}

// TroubledMails returns the newest mails that failed or were read only in part, unless they were dismissed.
func (t Tx) TroubledMails(limit int) ([]Mail, error) {
	return all(t, mailColumns, selectMail+`WHERE (error != '' OR warnings != '[]') AND NOT dismissed ORDER BY error = '', id DESC LIMIT ?`, limit)
}

// SetDismissed stores whether the user has seen enough of a mail's trouble. Reading it again takes that back.
func (t Tx) SetDismissed(id int64, dismissed bool) error {
	return t.exec(`UPDATE mails SET dismissed = ? WHERE id = ?`, dismissed, id)
}

// FindMails returns the newest mails with some text in their sender, subject or source.
func (t Tx) FindMails(text string, skip, limit int) ([]Mail, error) {
	return all(t, mailColumns, selectMail+`WHERE instr(lower(sender || ' ' || subject || ' ' || source), lower(?)) > 0 ORDER BY id DESC LIMIT ? OFFSET ?`, text, limit, skip)
}

// CountMails counts the mails in a state.
func (t Tx) CountMails(state MailState) (int, error) {
	return one(t, single[int], `SELECT count(*) FROM mails WHERE state = ?`, state)
}

// CountUntried counts the queued mails that have not failed yet.
func (t Tx) CountUntried() (int, error) {
	return one(t, single[int], `SELECT count(*) FROM mails WHERE state = ? AND attempts = 0`, Queued)
}

// Raw returns a mail's bytes, unless they have been pruned.
func (t Tx) Raw(mail int64) ([]byte, error) {
	return one(t, single[[]byte], `SELECT raw FROM mail_bytes WHERE mail = ?`, mail)
}

// Text returns a mail's visible text, or "" if it has been pruned.
func (t Tx) Text(mail int64) (string, error) {
	return orZero(one(t, single[string], `SELECT text FROM mail_texts WHERE mail = ?`, mail))
}

// SaveText stores a mail's visible text.
func (t Tx) SaveText(mail int64, text string) error {
	return t.exec(`INSERT OR REPLACE INTO mail_texts (mail, text) VALUES (?, ?)`, mail, text)
}

// SaveSuggestions stores the dates that were left out of a mail. They are kept as long as its text.
func (t Tx) SaveSuggestions(mail int64, events []sdk.Event) error {
	if len(events) == 0 {
		return nil
	}
	return t.exec(`UPDATE mail_texts SET suggestions = ? WHERE mail = ?`, eventsColumn{&events}, mail)
}

// Suggestions returns what [Tx.SaveSuggestions] stored.
func (t Tx) Suggestions(mail int64) ([]sdk.Event, error) {
	return orZero(one(t, func(events *[]sdk.Event) []any { return []any{eventsColumn{events}} }, `SELECT suggestions FROM mail_texts WHERE mail = ?`, mail))
}

// Prune forgets the content of mails that were received before a time and need
// nothing more. Their digests stay, so that they are still known if they come again.
func (t Tx) Prune(before time.Time) error {
	const finished = ` WHERE EXISTS (SELECT 1 FROM mails WHERE id = mail AND state IN ('done', 'ignored') AND received < ?
		AND NOT EXISTS (SELECT 1 FROM versions v WHERE v.mail = mails.id AND v.state = 'waiting'))`
	return errors.Join(t.exec(`DELETE FROM mail_bytes`+finished, millis(before)), t.exec(`DELETE FROM mail_texts`+finished, millis(before)))
}

// Cursor returns what a poll tool last returned.
func (t Tx) Cursor(tool string) ([]byte, error) {
	return orZero(one(t, single[[]byte], `SELECT cursor FROM cursors WHERE tool = ?`, tool))
}

// SaveCursor stores a poll tool's cursor.
func (t Tx) SaveCursor(tool string, cursor []byte) error {
	return t.exec(`INSERT OR REPLACE INTO cursors VALUES (?, ?)`, tool, cursor)
}

func orZero[T any](value T, err error) (T, error) {
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return value, err
}

// Name is how a person knows the mail: by its subject, or else by where it came from.
func (m Mail) Name() string { return cmp.Or(m.Subject, m.Source) }

// SaveMissed stores, or replaces by its digest, a failed mail whose content never came.
func (t Tx) SaveMissed(m Mail) error {
	return t.exec(`
		INSERT INTO mails (trace, digest, way, source, received, state, due, error, sender, subject) VALUES (?, ?, ?, ?, ?, ?, 0, ?, ?, ?)
		ON CONFLICT (digest) DO UPDATE SET error = excluded.error,
			sender = iif(excluded.sender = '', sender, excluded.sender), subject = iif(excluded.subject = '', subject, excluded.subject)`,
		m.Trace, m.Digest, m.Way, m.Source, millis(m.Received), Failed, m.Error, m.Sender, m.Subject)
}

// ForgetMissed removes what [Tx.SaveMissed] stored.
func (t Tx) ForgetMissed(digest string) error {
	return t.exec(`DELETE FROM mails WHERE digest = ?`, digest)
}
