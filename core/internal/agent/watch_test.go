package agent

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

// run runs one of the agent's loops for the rest of the test.
func (r *rig) run(loop func(context.Context)) {
	var running sync.WaitGroup
	running.Go(func() { loop(r.t.Context()) })
	r.t.Cleanup(running.Wait)
}

func TestMailPutOffByAWrongClockIsNotStuck(t *testing.T) {
	r := newRig(t)
	mail := r.arrive(store.Handed)
	mail.Due = time.Now().AddDate(10, 0, 0)
	check(t, r.save(t.Context(), mail))
	read := make(chan struct{})
	r.Changed = func() { close(read) }
	r.run(func(ctx context.Context) { r.Work(ctx, ctx) })
	select {
	case <-read:
	case <-time.After(time.Minute):
		t.Error("the mail is still waiting")
	}
}

func TestBadMailIsToldFromABrokenReader(t *testing.T) {
	for _, broken := range []bool{false, true} {
		r := newRig(t)
		r.before = func(call sdk.Call) error {
			if broken || string(call.Raw) != trialMail {
				return tool.ErrFailed
			}
			return nil
		}
		verdicts := make(chan error, 10)
		r.run(func(ctx context.Context) { r.WatchReaders(ctx, false, func(_ string, err error) { verdicts <- err }) })
		r.process(r.arrive(store.Handed))
		if err := <-verdicts; (err != nil) != broken {
			t.Errorf("broken: %v; the verdict: %v", broken, err)
		}
	}
}

// pollTool answers each call with the next of its results; a nil one is a failure.
type pollTool struct {
	results []*sdk.Result
	noWait  []bool
}

func (p *pollTool) Call(_ context.Context, _ *config.Tool, call sdk.Call, _ *tool.Budget) (*sdk.Result, error) {
	p.noWait = append(p.noWait, call.NoWait)
	if result := p.results[min(len(p.noWait), len(p.results))-1]; result != nil {
		return result, nil
	}
	return nil, tool.ErrTimeout
}

// anyHook stands in for a poll hook, of which the default configuration has none.
func (r *rig) anyHook() *config.Hook { return r.Config.On(sdk.HookMail)[0] }

func TestPollWaitsOnlyAfterASuccess(t *testing.T) {
	r, mail := newRig(t), &sdk.Result{Mails: [][]byte{[]byte("Subject: news\r\n\r\n")}}
	mailbox := &pollTool{results: []*sdk.Result{mail, nil, mail, mail}}
	r.Tools = mailbox
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var failed []bool
	r.Poll(ctx, r.anyHook(), func(err error) {
		if failed = append(failed, err != nil); len(failed) == 4 {
			stop()
		}
	})
	for i := range failed {
		if want := i == 0 || failed[i-1]; mailbox.noWait[i] != want || failed[i] != (i == 1) {
			t.Fatalf("failed: %v; asked not to wait: %v", failed, mailbox.noWait)
		}
	}
}

func TestMissedMailIsAProblemUntilItIsTakenBack(t *testing.T) {
	r := newRig(t)
	poll := func(report sdk.Missed) []store.Mail {
		r.Tools = &pollTool{results: []*sdk.Result{{Missed: []sdk.Missed{report}}}}
		_, err := r.pollOnce(t.Context(), r.anyHook(), false)
		check(t, err)
		troubled, err := r.Store.Read(t.Context()).TroubledMails(10)
		check(t, err)
		return troubled
	}
	poll(sdk.Missed{ID: "7", Subject: "Photos", Reason: "it stalls"})
	troubled := poll(sdk.Missed{ID: "7", Reason: "it stalls again"})
	if len(troubled) != 1 || troubled[0].Subject != "Photos" || troubled[0].Error != "it stalls again" || troubled[0].State != store.Failed {
		t.Fatalf("problems: %+v", troubled)
	}
	if _, err := r.Retry(t.Context(), troubled[0].ID, false); !errors.Is(err, store.ErrNotFound) || !strings.Contains(err.Error(), "never fetched") {
		t.Errorf("retry: %v", err)
	}
	if troubled := poll(sdk.Missed{ID: "7"}); len(troubled) != 0 {
		t.Errorf("still a problem: %+v", troubled)
	}
}
