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
	// Broken are those of Owed whose download took the connection with it.
	Broken map[imap.UID]setback `json:"broken,omitempty"`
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

// A setback says how often a download has broken, and when it is tried again.
type setback struct {
	Tries int       `json:"tries"`
	Next  time.Time `json:"next"`
}

const maxSetback = time.Hour

// due also holds if Next lies further ahead than it can by a clock that is right.
func (s setback) due(now time.Time) bool { return !s.Next.After(now) || s.Next.Sub(now) > maxSetback }

// setBack records a broken download. The first may be chance, and costs no wait.
func (c *cursor) setBack(uid imap.UID, now time.Time) {
	if c.Broken == nil {
		c.Broken = map[imap.UID]setback{}
	}
	tries := min(max(c.Broken[uid].Tries, 0), 10)
	c.Broken[uid] = setback{tries + 1, now.Add(min((1<<tries-1)*time.Minute, maxSetback))}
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
	delete(c.Broken, uid)
}

// gone returns the owed mails that are no longer in f.
func (c *cursor) gone(f *folder) ([]imap.UID, error) {
	if len(c.Owed) == 0 {
		return nil, nil
	}
	present, err := f.search(imap.UIDSetNum(c.Owed...), time.Time{})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(c.Owed), func(uid imap.UID) bool { return slices.Contains(present, uid) }), nil
}

// fresh returns the UIDs in f that have not been tried yet, in order. It moves
// the cursor past what turns out to be too old.
func (c *cursor) fresh(f *folder) ([]imap.UID, error) {
	if c.Backlog != nil {
		if c.Last < c.Backlog.Through {
			recent, err := f.search(imap.UIDSet{{Start: c.Last + 1, Stop: c.Backlog.Through}}, c.Backlog.Since)
			if err != nil || len(recent) > 0 {
				return recent, err
			}
		}
		c.Last, c.Backlog = max(c.Last, c.Backlog.Through), nil
	}
	return f.search(imap.UIDSet{{Start: c.Last + 1}}, time.Time{})
}
