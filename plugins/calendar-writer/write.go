package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/emaildrop/emaildrop/plugins/calendar-writer/internal/dav"
	"github.com/emaildrop/emaildrop/plugins/internal/ics"
	"github.com/emaildrop/emaildrop/sdk"
)

const receiptVersion = 1

// A receipt says what the server held after the last write.
type receipt struct {
	Version int `json:"version"`
	// Account is a hash of the settings that led to Href. When they change, the
	// event is new to the calendar that they now lead to.
	Account string `json:"account"`
	Href    string `json:"href"`
	ETag    string `json:"etag,omitempty"`
	// Sent and Stored are digests of the file before and after the server had it.
	Sent   string `json:"sent"`
	Stored string `json:"stored"`
	// Base is the file as it was rendered. Merged says that the server's has the user's edits too.
	Base   []byte `json:"base,omitempty"`
	Merged bool   `json:"merged,omitempty"`
}

// write makes the server hold file for a series, or nothing if file is nil,
// along with what the user has changed there.
func write(ctx context.Context, calendar *dav.Calendar, series sdk.Series, file []byte) (sdk.Written, error) {
	w := writer{calendar: calendar, series: series, base: baseOf(file)}
	if file != nil {
		w.file, w.digest = ics.Seal(file)
	}
	// With a credential the tool is told no user name, and only the calendar's address shows a new account.
	account := hash(calendar.Account.URL, cmp.Or(calendar.Account.Username, calendar.URL.Path), calendar.Account.Calendar)
	if json.Unmarshal(series.Receipt, &w.last) != nil || w.last.Version != receiptVersion || w.last.Account != account {
		// A UID can be a URL, or longer than a file's name may be.
		w.last = receipt{Version: receiptVersion, Account: account, Href: calendar.URL.JoinPath(hash(series.UID) + ".ics").String()}
	}
	written, err := w.attempt(ctx)
	if errors.Is(err, dav.ErrChanged) {
		// Between the look and the write. Look again, to see who did it.
		return w.attempt(ctx)
	}
	return written, err
}

type writer struct {
	calendar   *dav.Calendar
	series     sdk.Series
	file, base []byte
	digest     string
	last       receipt
}

func (w *writer) attempt(ctx context.Context) (sdk.Written, error) {
	held, err := w.calendar.Get(ctx, w.last.Href)
	switch {
	case err != nil:
		return sdk.Written{}, err
	case held == nil && w.file == nil:
		return sdk.Written{UID: w.series.UID}, nil
	case held == nil && w.last.Sent != "":
		return w.conflict(sdk.UserDeleted), nil
	case held == nil:
		return w.put(ctx, w.file, nil)
	}

	// The receipt is stale or missing if emaildrop stopped before it was stored.
	// Then the seal shows that the file is one of ours, whichever version.
	stored, sealed := ics.Inspect(held.Data)
	unchanged := stored == w.last.Stored || held.ETag != "" && held.ETag == w.last.ETag
	ours := sealed || unchanged && !w.last.Merged
	file := w.file
	switch {
	case stored == w.digest:
		return w.done(held, stored, false)
	case unchanged && w.file != nil && w.digest == w.last.Sent:
		return w.done(held, stored, w.last.Merged)
	case !ours:
		var conflict *sdk.Written
		if file, conflict = merge(w.series, w.last.Base, held.Data, w.file); conflict != nil {
			return *conflict, nil
		}
	}
	if file == nil {
		return sdk.Written{UID: w.series.UID}, w.calendar.Delete(ctx, held)
	}
	return w.put(ctx, file, held)
}

func (w *writer) put(ctx context.Context, file []byte, old *dav.Object) (sdk.Written, error) {
	held, err := w.calendar.Put(ctx, w.last.Href, file, old)
	if err != nil {
		return sdk.Written{}, err
	}
	stored, _ := ics.Inspect(held.Data)
	return w.done(held, stored, !bytes.Equal(file, w.file))
}

func (w *writer) done(held *dav.Object, stored string, merged bool) (sdk.Written, error) {
	next := w.last
	next.Href, next.ETag, next.Sent, next.Stored = held.Href, held.ETag, w.digest, stored
	next.Base, next.Merged = w.base, merged
	encoded, err := json.Marshal(next)
	return sdk.Written{UID: w.series.UID, Receipt: encoded}, err
}

// conflict hands the old receipt back, so that the next call finds the same.
func (w *writer) conflict(c sdk.Conflict) sdk.Written {
	return sdk.Written{UID: w.series.UID, Receipt: w.series.Receipt, Conflict: c}
}

func hash(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:16])
}
