package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/emersion/go-imap/v2"

	"github.com/emaildrop/emaildrop/sdk"
)

// maxOwed is how many withheld mails are stepped over. More than that is the
// server's trouble and not the mails'.
const maxOwed = 20

// A batch is the mail of one poll, and the cursor that covers exactly that mail.
type batch struct {
	folder *folder
	limits limits
	cursor *cursor

	mails    [][]byte
	size     int64
	warnings []string
	// moved is set once there is something for emaildrop to store.
	moved bool
}

// poll returns the next batch of mail, or none if ctx is about to end.
func poll(ctx context.Context, f *folder, call *sdk.Call, s settings, limits limits) (*sdk.Result, error) {
	b := &batch{folder: f, limits: limits}
	err := b.begin(call, s)
	if err == nil {
		err = b.fill()
	}
	if err == nil {
		err = b.await(ctx)
	}
	switch {
	case err == nil:
	case b.moved: // keep what came; if the trouble lasts, the next call reports it
		sdk.Logger(ctx).Debug("the batch was cut short", "error", err)
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s was too slow for the tool's timeout; raise it if this goes on", s.Server)
	default:
		return nil, fmt.Errorf("reading %s on %s: %w", s.Folder, s.Server, err)
	}
	cursor, err := json.Marshal(b.cursor)
	return &sdk.Result{Mails: b.mails, Cursor: cursor, Warnings: b.warnings}, err
}

// begin takes up the call's cursor, or starts a first sync.
func (b *batch) begin(call *sdk.Call, s settings) error {
	from, validity := origin{s.Server, s.Username, s.Folder}, b.folder.status.UIDValidity
	var reason string
	if b.cursor, reason = resume(call.Cursor, from, validity); b.cursor != nil {
		return nil
	}
	newest, err := b.folder.newest()
	if err != nil {
		return err
	}
	b.cursor = &cursor{Version: cursorVersion, origin: from, Validity: validity}
	if s.FirstSyncDays > 0 {
		b.cursor.Backlog = &backlog{Through: newest, Since: call.Now.AddDate(0, 0, -s.FirstSyncDays)}
	} else {
		b.cursor.Last = newest
	}
	if reason != "" {
		b.warn("%s, so %s is synced anew, going back %d days", reason, s.Folder, s.FirstSyncDays)
	}
	// Were this cursor lost in a wait, mail that arrived meanwhile would count as backlog.
	b.moved = true
	return nil
}

// await looks for mail at each sign of it, until there is some or time is up.
func (b *batch) await(ctx context.Context) error {
	waiting, cancel := endEarly(ctx)
	defer cancel()
	for !b.moved && waiting.Err() == nil {
		err := b.folder.wait(waiting, b.limits)
		if err == nil && waiting.Err() == nil {
			err = b.fill()
		}
		// A mail that came too late for this call has the whole of the next.
		if err != nil && waiting.Err() == nil {
			return fmt.Errorf("while waiting for mail: %w", err)
		}
	}
	return nil
}

// fill fetches unread mail, one at a time, so that the cursor is right
// wherever the connection may break.
func (b *batch) fill() error {
	uids, err := b.cursor.unread(b.folder)
	if err != nil || len(uids) == 0 {
		return err
	}
	uids = uids[:min(len(uids), len(b.cursor.Owed)+b.limits.batchMails)]
	sizes, err := b.folder.sizes(uids)
	if err != nil {
		return err
	}
	for _, uid := range uids {
		room := b.limits.mailBytes
		if len(b.mails) > 0 {
			room = b.limits.batchBytes - b.size
		}
		raw, err := []byte(nil), errTooLarge
		if sizes[uid] <= room {
			raw, err = b.folder.read(uid, room)
		}
		switch {
		case errors.Is(err, errWithheld), err == nil && len(raw) == 0 && sizes[uid] > 0:
			if err := b.owe(uid); err != nil {
				return err
			}
			continue
		case errors.Is(err, errTooLarge) && len(b.mails) > 0:
			return nil // it leads the next batch
		case errors.Is(err, errTooLarge):
			b.warn("the mail with UID %d in %s is larger than %d MiB and was passed over", uid, b.cursor.Folder, b.limits.mailBytes>>20)
		case err != nil:
			return err
		case len(raw) > 0:
			b.mails, b.size = append(b.mails, raw), b.size+int64(len(raw))
		}
		b.cursor.settle(uid)
		b.moved = true
		if len(b.mails) == b.limits.batchMails {
			break
		}
	}
	return nil
}

// owe steps over a withheld mail without forgetting it: it may be damaged for
// good, and must then block no other, or only out of reach for a while.
func (b *batch) owe(uid imap.UID) error {
	if slices.Contains(b.cursor.Owed, uid) {
		return nil
	}
	if len(b.cursor.Owed) == maxOwed {
		return fmt.Errorf("the server lists more than %d mails that it does not hand over; if this lasts, move them to another folder", maxOwed)
	}
	b.cursor.Last, b.cursor.Owed, b.moved = uid, append(b.cursor.Owed, uid), true
	b.warn("the server did not hand over the mail with UID %d in %s; it is asked for again as long as it is there", uid, b.cursor.Folder)
	return nil
}

func (b *batch) warn(format string, args ...any) {
	b.warnings = append(b.warnings, fmt.Sprintf(format, args...))
}
