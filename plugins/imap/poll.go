package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/emersion/go-imap/v2"

	"github.com/emaildrop/emaildrop/sdk"
)

// maxOwed is how many withheld mails are stepped over. More than that is the
// server's trouble and not the mails'.
const maxOwed = 20

// A batch is the mail of one poll from one folder, and the cursor that covers exactly that mail.
type batch struct {
	folder *folder
	limits limits
	cursor *cursor
	now    time.Time

	mails    [][]byte
	size     int64
	missed   []sdk.Missed
	warnings []string
	// moved is set once there is something for emaildrop to store.
	moved bool
}

// begin takes up the saved cursor, or starts a first sync.
func (b *batch) begin(saved []byte, s settings) error {
	from, validity := origin{s.Server, s.Username, b.folder.name}, b.folder.status.UIDValidity
	var reason string
	if b.cursor, reason = resume(saved, from, validity); b.cursor != nil {
		return nil
	}
	newest, err := b.folder.newest()
	if err != nil {
		return err
	}
	b.cursor = &cursor{Version: cursorVersion, origin: from, Validity: validity}
	if s.FirstSyncDays > 0 {
		b.cursor.Backlog = &backlog{Through: newest, Since: b.now.AddDate(0, 0, -s.FirstSyncDays)}
	} else {
		b.cursor.Last = newest
	}
	if reason != "" {
		b.warn("%s, so %s is synced anew, going back %d days", reason, b.folder.name, s.FirstSyncDays)
	}
	// Were this cursor lost in a wait, mail that arrived meanwhile would count as backlog.
	b.moved = true
	return nil
}

// fill fetches unread mail. Mail whose download has broken before comes only
// when there is no other, which it could hold up.
func (b *batch) fill() error {
	gone, err := b.cursor.gone(b.folder)
	if err != nil {
		return err
	}
	for _, uid := range gone {
		b.settle(uid)
	}
	fresh, err := b.cursor.fresh(b.folder)
	if err != nil {
		return err
	}
	var withheld, broken []imap.UID
	for _, uid := range b.cursor.Owed {
		if setback, isBroken := b.cursor.Broken[uid]; !isBroken {
			withheld = append(withheld, uid)
		} else if setback.due(b.now) {
			broken = append(broken, uid)
		}
	}
	if err := b.fetch(append(withheld, fresh[:min(len(fresh), b.limits.batchMails)]...)); err != nil || len(b.mails) > 0 {
		return err
	}
	return b.fetch(broken)
}

// fetch reads mails one at a time, so that the cursor is right wherever the
// connection may break.
func (b *batch) fetch(uids []imap.UID) error {
	if len(uids) == 0 {
		return nil
	}
	sizes, err := b.folder.sizes(uids)
	if err != nil {
		return err
	}
	for _, uid := range uids {
		first, room := len(b.mails) == 0, b.limits.batchBytes-b.size
		if first {
			room = b.limits.mailBytes
		}
		report := sdk.Missed{ID: b.id(uid)}
		if _, broken := b.cursor.Broken[uid]; broken {
			report.From, report.Subject = b.folder.describe(uid) // while there is a connection
		}
		raw, err := []byte(nil), errTooLarge
		if sizes[uid] <= room {
			raw, err = b.folder.read(uid, room)
		}
		switch {
		case errors.Is(err, errWithheld), err == nil && len(raw) == 0 && sizes[uid] > 0:
			if err := b.withheld(uid); err != nil {
				return err
			}
		case errors.Is(err, errTooLarge) && !first:
			return nil // it leads the next batch
		case errors.Is(err, errTooLarge):
			b.settle(uid)
			report.From, report.Subject = b.folder.describe(uid)
			b.miss(report, uid, fmt.Sprintf("is larger than %d MiB and was passed over; forward it without its large attachments", b.limits.mailBytes>>20))
		case err != nil:
			// After other mails, time may just have run out: then it leads the next batch.
			if err = b.folder.conn.cause(err); first || errors.Is(err, errSilent) {
				return errors.Join(err, b.broke(report, uid, err))
			}
			return err
		default:
			b.settle(uid)
			if len(raw) > 0 {
				b.mails, b.size = append(b.mails, raw), b.size+int64(len(raw))
			}
		}
		if len(b.mails) == b.limits.batchMails {
			break
		}
	}
	return nil
}

// settle is done with a mail, and takes back what was reported of it.
func (b *batch) settle(uid imap.UID) {
	if slices.Contains(b.cursor.Owed, uid) {
		b.missed = append(b.missed, sdk.Missed{ID: b.id(uid)})
	}
	b.cursor.settle(uid)
	b.moved = true
}

const askedAgain = "it is asked for again as long as it is there"

func (b *batch) withheld(uid imap.UID) error {
	delete(b.cursor.Broken, uid)
	if slices.Contains(b.cursor.Owed, uid) {
		return nil
	}
	if err := b.owe(uid); err != nil {
		return err
	}
	report := sdk.Missed{ID: b.id(uid)}
	report.From, report.Subject = b.folder.describe(uid)
	b.miss(report, uid, "was not handed over by the server; "+askedAgain)
	return nil
}

func (b *batch) broke(report sdk.Missed, uid imap.UID, cause error) error {
	if err := b.owe(uid); err != nil {
		return err
	}
	b.cursor.setBack(uid, b.now)
	b.miss(report, uid, fmt.Sprintf("could not be downloaded (%v); %s", cause, askedAgain))
	return nil
}

// owe steps over a mail without forgetting it: it may be damaged for good, and
// must then block no other, or only out of reach for a while.
func (b *batch) owe(uid imap.UID) error {
	if slices.Contains(b.cursor.Owed, uid) {
		return nil
	}
	if len(b.cursor.Owed) == maxOwed {
		return fmt.Errorf("the server lists more than %d mails that it does not hand over; if this lasts, move them to another folder", maxOwed)
	}
	b.cursor.Last, b.cursor.Owed = uid, append(b.cursor.Owed, uid)
	return nil
}

func (b *batch) miss(report sdk.Missed, uid imap.UID, fate string) {
	report.Reason = fmt.Sprintf("the mail with UID %d in %s %s", uid, b.cursor.Folder, fate)
	b.missed, b.moved = append(b.missed, report), true
}

// id names a mail among all that the tool has ever seen.
func (b *batch) id(uid imap.UID) string { return fmt.Sprint(b.cursor.origin, b.cursor.Validity, uid) }

func (b *batch) warn(format string, args ...any) {
	b.warnings = append(b.warnings, fmt.Sprintf(format, args...))
}
