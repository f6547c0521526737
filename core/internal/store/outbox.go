package store

import (
	"database/sql/driver"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/sdk"
)

// A Listener is a tool on the notify or the digest hook.
type Listener struct {
	Tool string
	Hook sdk.Hook
	// Served is when a digest was last sent, or else when the tool became known.
	Served time.Time
	// Rested is when strangers' notices have their whole allowance again.
	Rested time.Time
	// Due is when the tool is tried again after Error.
	Attempts int
	Due      time.Time
	Error    string
}

const selectListener = `SELECT tool, hook, served, rested, attempts, due, error FROM listeners `

func listenerColumns(l *Listener) []any {
	return []any{&l.Tool, &l.Hook, timeColumn{&l.Served}, timeColumn{&l.Rested}, &l.Attempts, timeColumn{&l.Due}, &l.Error}
}

// Listeners returns all that are known.
func (t Tx) Listeners() ([]Listener, error) { return all(t, listenerColumns, selectListener) }

// Listener returns one of them.
func (t Tx) Listener(tool string, hook sdk.Hook) (Listener, error) {
	return one(t, listenerColumns, selectListener+`WHERE tool = ? AND hook = ?`, tool, hook)
}

// AddListener makes a tool known, if it is not. It hears only of what happens from then on.
func (t Tx) AddListener(tool string, hook sdk.Hook, now time.Time) error {
	return t.exec(`INSERT OR IGNORE INTO listeners (tool, hook, served) VALUES (?, ?, ?)`, tool, hook, millis(now))
}

// SaveListener stores how a listener stands.
func (t Tx) SaveListener(l Listener) error {
	return t.exec(`UPDATE listeners SET served = ?, rested = ?, attempts = ?, due = ?, error = ? WHERE tool = ? AND hook = ?`,
		millis(l.Served), millis(l.Rested), l.Attempts, millis(l.Due), l.Error, l.Tool, l.Hook)
}

// ForgetListener also forgets the notices that it was yet to get.
func (t Tx) ForgetListener(l Listener) error {
	if err := t.exec(`DELETE FROM listeners WHERE tool = ? AND hook = ?`, l.Tool, l.Hook); err != nil || l.Hook != sdk.HookNotify {
		return err
	}
	return t.exec(`DELETE FROM outbox WHERE tool = ?`, l.Tool)
}

// A Post is a notice in the outbox.
type Post struct {
	sdk.Notice
	// Doubted says that a mail whose sender did not pass caused it.
	Doubted bool
	// Subject is the id of the waiting version, the series or the failed mail that it is about.
	Subject int64
}

// HasAudience reports whether [Tx.Post] would store anything.
func (t Tx) HasAudience() (bool, error) {
	return one(t, single[bool], `SELECT EXISTS (SELECT 1 FROM listeners WHERE hook = 'notify')`)
}

// Post stores a notice for each notify tool, but for one that it is about.
func (t Tx) Post(p Post) error {
	self := p.Part
	if p.Subject != 0 {
		self = ""
	}
	return t.exec(`INSERT INTO outbox (tool, time, doubted, subject, notice) SELECT tool, ?, ?, ?, ? FROM listeners WHERE hook = 'notify' AND tool != ?`,
		millis(time.Now()), p.Doubted, p.Subject, noticeColumn{&p.Notice}, self)
}

// Posts returns the oldest notices of one class that a tool is yet to get.
func (t Tx) Posts(tool string, doubted bool, limit int) ([]Post, error) {
	return all(t, func(p *Post) []any {
		return []any{noticeColumn{&p.Notice}, &p.ID, timeColumn{&p.Time}, &p.Doubted, &p.Subject}
	}, `SELECT notice, id, time, doubted, subject FROM outbox WHERE tool = ? AND doubted = ? ORDER BY id LIMIT ?`, tool, doubted, limit)
}

// PostedBetween returns the times of the first and the last of those notices, or zero times if there is none.
func (t Tx) PostedBetween(tool string, doubted bool) (first, last time.Time, _ error) {
	span, err := one(t, func(s *[2]time.Time) []any { return []any{timeColumn{&s[0]}, timeColumn{&s[1]}} },
		`SELECT min(time), max(time) FROM outbox WHERE tool = ? AND doubted = ?`, tool, doubted)
	return span[0], span[1], err
}

// ForgetPosts takes notices out of the outbox.
func (t Tx) ForgetPosts(ids []int64) error {
	return t.exec(`DELETE FROM outbox WHERE id IN (SELECT value FROM json_each(?))`, asJSON(&ids))
}

// PrunePosts forgets the notices from before a time.
func (t Tx) PrunePosts(before time.Time) error {
	return t.exec(`DELETE FROM outbox WHERE time < ?`, millis(before))
}

// A noticeColumn is a Call with one notice.
type noticeColumn struct{ *sdk.Notice }

func (c noticeColumn) Scan(value any) error {
	data, _ := value.([]byte)
	var call sdk.Call
	err := call.UnmarshalBinary(data)
	if len(call.Notices) > 0 {
		*c.Notice = call.Notices[0]
	}
	return err
}

func (c noticeColumn) Value() (driver.Value, error) {
	return (&sdk.Call{Notices: []sdk.Notice{*c.Notice}}).MarshalBinary()
}

// PageURL returns where serve last offered the page, or "".
func (t Tx) PageURL() (string, error) { return one(t, single[string], `SELECT url FROM page`) }

// SavePageURL stores where the page is offered.
func (t Tx) SavePageURL(url string) error { return t.exec(`UPDATE page SET url = ?`, url) }

// Failure returns the notice that the mail was set aside.
func (m Mail) Failure() Post {
	return Post{
		Notice:  sdk.Notice{Kind: sdk.NoticeFailing, Part: "mail", Reason: plain.Clip(m.Error, 1000), Event: sdk.Event{Sender: m.Sender, Subject: m.Name()}},
		Doubted: m.Way != Handed, Subject: m.ID,
	}
}
