package delivery

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

// The tools that a rig can have. None of them is ever started.
const (
	localWriter = `tool "local" {
		plugin = "none"
		allow { argv = ["write"] }
		on "write" { argv = ["write"] }
	}
	`
	remoteWriter = `tool "remote" {
		plugin = "none"
		egress = ["dav.example:443"]
		allow { argv = ["write"] }
		on "write" { argv = ["write"] }
	}
	`
	noteTool = `tool "notes" {
		plugin  = "none"
		timeout = "1s"
		allow { argv = ["note"] }
		on "event" { argv = ["note"] }
	}
	`
)

type toolFunc func(context.Context, sdk.Call) (*sdk.Result, error)

// A rig is a courier on a real store, whose tools are functions.
type rig struct {
	*Courier
	t *testing.T

	mu       sync.Mutex
	tools    map[string]toolFunc
	calls    map[string][]sdk.Call
	warnings []string
	mails    int
}

func newRig(t *testing.T, blocks ...string) *rig {
	t.Helper()
	dir := t.TempDir()
	path, text := filepath.Join(dir, config.FileName), localWriter
	for _, block := range blocks {
		text += block
	}
	check(t, os.WriteFile(path, []byte(text), 0o600))
	settings, err := config.Load(path, nil)
	check(t, err)
	settings.DataDir = filepath.Join(dir, "data")
	db, err := store.Open(t.Context(), settings.DataDir)
	check(t, err)
	log, err := audit.Open(settings.DataDir)
	check(t, err)
	t.Cleanup(func() { check(t, errors.Join(db.Close(), log.Close())) })

	now := func() time.Time { return time.Date(2027, time.March, 1, 9, 0, 0, 0, time.UTC) }
	r := &rig{t: t, tools: map[string]toolFunc{"local": render, "remote": upload}, calls: map[string][]sdk.Call{}}
	r.Courier = &Courier{
		Config: settings, Tools: r, Store: db, Ledger: ledger.New(db, log, now), Audit: log, Now: now,
		Warn: func(warning string) { r.warnings = append(r.warnings, warning) },
	}
	check(t, r.Survey(t.Context()))
	return r
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) Call(ctx context.Context, t *config.Tool, call sdk.Call, _ *tool.Budget) (*sdk.Result, error) {
	r.mu.Lock()
	r.calls[t.Name] = append(r.calls[t.Name], call)
	run := r.tools[t.Name]
	r.mu.Unlock()
	return run(ctx, call)
}

func (r *rig) called(name string) []sdk.Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.calls[name]
}

func render(_ context.Context, call sdk.Call) (*sdk.Result, error) {
	result := &sdk.Result{}
	for _, series := range call.Series {
		file := "BEGIN:VCALENDAR\r\n"
		for _, event := range series.Events {
			file += fmt.Sprintf("SUMMARY:%s %d %s\r\n", event.Title, event.Sequence, event.Notes)
		}
		result.Written = append(result.Written, sdk.Written{UID: series.UID, File: []byte(file + "END:VCALENDAR\r\n")})
	}
	return result, nil
}

func upload(_ context.Context, call sdk.Call) (*sdk.Result, error) {
	result := &sdk.Result{}
	for _, series := range call.Series {
		result.Written = append(result.Written, sdk.Written{UID: series.UID, Receipt: []byte("etag")})
	}
	return result, nil
}

func hang(ctx context.Context, _ sdk.Call) (*sdk.Result, error) {
	<-ctx.Done()
	return nil, context.Cause(ctx)
}

// mail records a mail that adds or updates the events with these UIDs, and returns its trace.
func (r *rig) mail(uids ...string) string {
	r.t.Helper()
	r.mails++
	var events []sdk.Event
	for _, uid := range uids {
		events = append(events, sdk.Event{
			UID: uid, Sequence: r.mails, Title: uid, Location: fmt.Sprint("Room ", r.mails),
			Start: sdk.Date(2027, time.March, 9), AllDay: true, Status: sdk.Confirmed, Origin: sdk.FromInvitation,
		})
	}
	mail := store.Mail{Trace: tool.NewTrace(), Digest: fmt.Sprint(r.mails), Way: store.Handed, Received: time.Now(), Due: time.Now()}
	r.update(func(tx store.Tx) error {
		if err := tx.Enqueue(&mail, nil); err != nil {
			return err
		}
		_, err := r.Ledger.Record(tx, mail, ledger.Reading{Events: events}, "")
		return err
	})
	return mail.Trace
}

func numbered(count int) (uids []string) {
	for i := range count {
		uids = append(uids, fmt.Sprint("event-", i))
	}
	return uids
}

func (r *rig) update(change func(store.Tx) error) {
	r.t.Helper()
	check(r.t, r.Store.Update(r.t.Context(), change))
}

func (r *rig) deliver() {
	r.t.Helper()
	check(r.t, r.Deliver(r.t.Context()))
}

// endBackoff makes what has failed due at once.
func (r *rig) endBackoff(name string) {
	r.t.Helper()
	r.update(func(tx store.Tx) error { return tx.HastenWrites(name, time.Now()) })
}

func (r *rig) backlog(name string) store.Backlog {
	r.t.Helper()
	backlog, err := r.Store.Read(r.t.Context()).Backlog(name)
	check(r.t, err)
	return backlog
}

// file returns "" for a file that is not there.
func (r *rig) file(uid string) string {
	content, _ := os.ReadFile(r.folder().Path(uid))
	return string(content)
}

func (r *rig) remove(uids ...string) {
	r.t.Helper()
	for _, uid := range uids {
		check(r.t, os.Remove(r.folder().Path(uid)))
	}
}

func (r *rig) await(what string, done func() bool) {
	r.t.Helper()
	for began := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			r.t.Fatalf("gave up waiting for %s", what)
		}
	}
}
