package main

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/emersion/go-imap/v2"
)

const cursorVersion = 1

// A cursor says how far a folder has been read. emaildrop stores it together
// with the mails that it covers.
type cursor struct {
	Version int `json:"version"`
	origin
	// Validity changes when the server renumbers the folder (RFC 9051, 2.3.1.1).
	Validity uint32 `json:"uid_validity"`
	// Last is the highest UID that has been dealt with, but for those in Owed.
	Last imap.UID `json:"last_uid"`
	// Owed are the mails that the server has failed to hand over so far.
	Owed []imap.UID `json:"owed,omitempty"`
	// Backlog is set until the first sync is through.
	Backlog *backlog `json:"backlog,omitempty"`
}

// An origin is the folder in which a cursor's UIDs have meaning.
type origin struct {
	Server   string `json:"server"`
	Username string `json:"username"`
	Folder   string `json:"folder"`
}

// A backlog is what a folder held at its first sync. Only there does a mail's
// age matter: an old one that the user later files in the folder is wanted.
type backlog struct {
	Through imap.UID  `json:"through_uid"`
	Since   time.Time `json:"since"`
}

// resume returns the saved cursor if it is good for this folder. If not, it
// returns nil and the reason, which is empty when nothing was saved.
func resume(saved []byte, from origin, validity uint32) (_ *cursor, reason string) {
	var c cursor
	switch {
	case len(saved) == 0:
		return nil, ""
	case json.Unmarshal(saved, &c) != nil || c.Version != cursorVersion || len(c.Owed) > maxOwed || slices.Contains(c.Owed, 0):
		return nil, "the saved position is damaged or from another version"
	case c.origin != from:
		return nil, "the account or folder has changed"
	case c.Validity != validity:
		return nil, "the server has renumbered the folder"
	}
	return &c, ""
}

// settle records that nothing more is to be done for uid.
func (c *cursor) settle(uid imap.UID) {
	c.Last = max(c.Last, uid)
	c.Owed = slices.DeleteFunc(c.Owed, func(owed imap.UID) bool { return owed == uid })
}

// unread returns the UIDs still to be fetched from f, in order. It moves the
// cursor past what turns out to be too old, or gone.
func (c *cursor) unread(f *folder) ([]imap.UID, error) {
	if len(c.Owed) > 0 {
		present, err := f.search(imap.UIDSetNum(c.Owed...), time.Time{})
		if err != nil {
			return nil, err
		}
		c.Owed = present
	}
	if c.Backlog != nil {
		if c.Last < c.Backlog.Through {
			recent, err := f.search(imap.UIDSet{{Start: c.Last + 1, Stop: c.Backlog.Through}}, c.Backlog.Since)
			if err != nil || len(recent) > 0 {
				return slices.Concat(c.Owed, recent), err
			}
		}
		c.Last, c.Backlog = max(c.Last, c.Backlog.Through), nil
	}
	fresh, err := f.search(imap.UIDSet{{Start: c.Last + 1}}, time.Time{})
	return slices.Concat(c.Owed, fresh), err
}
