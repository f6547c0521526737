package notify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	pageURL = "http://page/t/"
	school  = "office@school.example"
)

// A rig is a notifier on a real store, whose tools only record their calls.
type rig struct {
	*Notifier
	t *testing.T
	// ahead is how far the clock has been put on.
	ahead time.Duration
	// failure is what each call returns.
	failure  error
	calls    []sdk.Call
	warnings []string
	mails    int
}

// on declares the tool "push" on a hook.
func on(hook, body string) string {
	if !strings.Contains(body, "argv") {
		body += "\nargv = [\"send\"]"
	}
	return fmt.Sprintf("tool \"push\" {\nplugin = \"none\"\nallow { argv = [text(40)] }\non %q {\n%s\n}\n}\n", hook, body)
}

func newRig(t *testing.T, blocks string) *rig {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("EMAILDROP_DATA_DIR", dir)
	db, err := store.Open(t.Context(), dir)
	check(t, err)
	log, err := audit.Open(dir)
	check(t, err)
	t.Cleanup(func() { check(t, errors.Join(db.Close(), log.Close())) })
	r := &rig{t: t}
	now := func() time.Time { return time.Date(2027, time.March, 1, 7, 0, 0, 0, r.Config.Zone) }
	r.Notifier = &Notifier{
		Tools: r, Store: db, Ledger: ledger.New(db, log, now), Now: now,
		Clock: func() time.Time { return time.Now().Add(r.ahead) },
		Warn:  func(warning string) { r.warnings = append(r.warnings, warning) },
	}
	r.restart(blocks)
	return r
}

func (r *rig) restart(blocks string) {
	r.t.Helper()
	settings, err := config.Parse(config.FileName, []byte("zone = \"Europe/Berlin\"\n"+blocks))
	check(r.t, err)
	r.Config, r.Ledger.Rules = settings, settings.Rules
	check(r.t, r.Open(r.t.Context(), pageURL))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) Call(_ context.Context, t *config.Tool, call sdk.Call, _ *tool.Budget) (*sdk.Result, error) {
	if _, err := t.Allow.Vet(call.Argv); err != nil {
		return nil, tool.ErrRefused
	}
	r.calls = append(r.calls, call)
	return &sdk.Result{}, r.failure
}

func march(day, hour int) sdk.Time {
	return sdk.Time{Wall: time.Date(2027, time.March, day, hour, 0, 0, 0, time.UTC), Zone: sdk.Zone{Name: "Europe/Berlin"}}
}

func invitation(title string, day int) sdk.Event {
	return sdk.Event{UID: title, Title: title, Start: march(day, 9), Status: sdk.Confirmed, Origin: sdk.FromInvitation}
}

// mail records a mail, whose events outrank all before. Only the school is trusted.
func (r *rig) mail(from string, events ...sdk.Event) {
	r.t.Helper()
	r.mails++
	for i := range events {
		events[i].Sequence = r.mails
	}
	mail, doubt := store.Mail{Trace: "t", Digest: fmt.Sprint(r.mails), Way: store.Polled, Sender: from, Received: time.Now(), Due: time.Now()}, ""
	if from != school {
		doubt = "a stranger"
	}
	check(r.t, r.Store.Update(r.t.Context(), func(tx store.Tx) error {
		if err := tx.Enqueue(&mail, nil); err != nil {
			return err
		}
		_, err := r.Ledger.Record(tx, mail, ledger.Reading{Events: events}, doubt)
		return err
	}))
}

// after puts the clock on, has the daemon's round, and returns the calls that it made.
func (r *rig) after(wait time.Duration) []sdk.Call {
	r.t.Helper()
	r.ahead, r.calls = r.ahead+wait, nil
	for _, hook := range r.hooks() {
		if err := r.round(r.t.Context(), hook, false); err != nil && !errors.Is(err, r.failure) {
			r.t.Fatal(err)
		}
	}
	return r.calls
}

// want compares each call's notices, in short.
func (r *rig) want(calls []sdk.Call, want ...string) {
	r.t.Helper()
	var got []string
	for _, call := range calls {
		var parts []string
		for _, n := range call.Notices {
			parts = append(parts, string(n.Kind)+" "+n.Event.Title+n.Part)
		}
		if call.Omitted > 0 {
			parts = append(parts, fmt.Sprint("+", call.Omitted))
		}
		got = append(got, strings.Join(parts, ", "))
	}
	if !slices.Equal(got, want) {
		r.t.Fatalf("got the calls %q, want %q", got, want)
	}
}
