package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

// A rig is an agent on a real store, whose tools are a function.
type rig struct {
	*Agent
	t *testing.T
	// uids name the events that every mail holds.
	uids []string
	// before runs ahead of each call, and may fail it.
	before func(sdk.Call) error
}

func newRig(t *testing.T) *rig {
	t.Helper()
	t.Setenv("EMAILDROP_DATA_DIR", t.TempDir())
	builtIn, err := os.ReadFile("../../../emaildrop.hcl")
	check(t, err)
	settings, err := config.Load("", builtIn)
	check(t, err)
	db, err := store.Open(t.Context(), settings.DataDir)
	check(t, err)
	log, err := audit.Open(settings.DataDir)
	check(t, err)
	t.Cleanup(func() { check(t, errors.Join(db.Close(), log.Close())) })
	r := &rig{t: t, uids: []string{"swim"}, before: func(sdk.Call) error { return nil }}
	now := func() time.Time { return time.Date(2027, time.March, 1, 9, 0, 0, 0, time.UTC) }
	r.Agent = New(Reader{settings, r, now}, db, ledger.New(db, log, now), hclog.NewNullLogger())
	return r
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) Call(_ context.Context, _ *config.Tool, call sdk.Call, _ *tool.Budget) (*sdk.Result, error) {
	result := &sdk.Result{}
	for _, uid := range r.uids {
		result.Events = append(result.Events, sdk.Event{
			UID: uid, Title: uid, Start: sdk.Date(2027, time.March, 9), AllDay: true, Status: sdk.Confirmed, Origin: sdk.FromInvitation,
		})
	}
	return result, r.before(call)
}

func (r *rig) arrive(way store.Way) store.Mail {
	r.t.Helper()
	mail, err := r.Accept(r.t.Context(), Arrival{Raw: []byte("From: kim@example.org\r\n\r\n"), Way: way})
	check(r.t, err)
	return mail
}

// process tries a mail once, and returns it as it is stored afterwards.
func (r *rig) process(mail store.Mail) store.Mail {
	r.t.Helper()
	_, _ = r.Process(r.t.Context(), mail, nil) // the store tells
	mail, err := r.Store.Read(r.t.Context()).Mail(mail.ID)
	check(r.t, err)
	return mail
}

func TestWhenAMailIsSetAside(t *testing.T) {
	const never = 3 * maxAttempts
	for name, c := range map[string]struct {
		fault func(*rig) error
		tries int
	}{
		"the tool's verdict":    {func(*rig) error { return tool.ErrFailed }, 1},
		"a broken chamber":      {func(*rig) error { return tool.ErrChamber }, maxAttempts},
		"it cannot be recorded": {func(r *rig) error { return r.Ledger.Audit.Close() }, maxAttempts},
		"a full disk":           {func(*rig) error { return fmt.Errorf("writing: %w", syscall.ENOSPC) }, never},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			mail, tries := r.arrive(store.Handed), 0
			r.before = func(sdk.Call) error { return c.fault(r) }
			for ; mail.State == store.Queued && tries < never; tries++ {
				mail = r.process(mail)
			}
			if tries != c.tries || tries != never && (mail.State != store.Failed || mail.Error == "") {
				t.Errorf("after %d tries: %+v", tries, mail)
			}
		})
	}
}

func TestRetryReadsAMailThatWasSetAside(t *testing.T) {
	r := newRig(t)
	fault := tool.ErrFailed
	r.before = func(sdk.Call) error { return fault }
	failed := r.process(r.arrive(store.Handed))
	fault = nil
	mail, err := r.Retry(t.Context(), failed.ID, false)
	check(t, err)
	if mail = r.process(mail); failed.State != store.Failed || mail.State != store.Done || mail.Error != "" {
		t.Errorf("first %+v, then %+v", failed, mail)
	}
}

func TestCopyCountsOnlyIfItComesAMoreTrustedWay(t *testing.T) {
	for _, c := range []struct {
		first, second store.Way
		want          store.MailState
	}{
		{store.Unvetted, store.Unvetted, store.Done},
		{store.Handed, store.Unvetted, store.Done},
		{store.Polled, store.Relayed, store.Done},
		{store.Unvetted, store.Polled, store.Queued},
		{store.Polled, store.Handed, store.Queued},
	} {
		r := newRig(t)
		first := r.arrive(c.first)
		r.before = func(sdk.Call) error { // while the first is being read
			r.arrive(c.second)
			return nil
		}
		if got := r.process(first); got.State != c.want {
			t.Errorf("%s, then %s: %s", c.first, c.second, got.State)
		}
	}
}
