package delivery

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/pace"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

func TestFailedWriteStaysDueAndLeavesNoFile(t *testing.T) {
	r := newRig(t)
	r.mail("swim")
	r.tools["local"] = func(context.Context, sdk.Call) (*sdk.Result, error) { return nil, tool.ErrChamber }
	if err := r.Deliver(t.Context()); !errors.Is(err, tool.ErrChamber) {
		t.Fatalf("Deliver: %v", err)
	}
	if backlog := r.backlog("local"); r.file("swim") != "" || backlog != (store.Backlog{Count: 1, Error: tool.ErrChamber.Error()}) {
		t.Errorf("the file: %q; behind: %+v", r.file("swim"), backlog)
	}
}

func TestSeriesThatCrashesTheWriterHoldsBackNoOther(t *testing.T) {
	r, uids := newRig(t), []string{"a", "b", "poison", "c", "d"}
	r.mail(uids...)
	r.tools["local"] = func(ctx context.Context, call sdk.Call) (*sdk.Result, error) {
		if slices.ContainsFunc(call.Series, func(s sdk.Series) bool { return s.UID == "poison" }) {
			return nil, tool.ErrChamber
		}
		return render(ctx, call)
	}
	for range 2 {
		_ = r.Deliver(t.Context()) // the folder tells
	}
	for _, uid := range uids {
		if (r.file(uid) == "") != (uid == "poison") {
			t.Errorf("%s: %q", uid, r.file(uid))
		}
	}
}

func TestWhatASlowWriterGetsDoneIsKept(t *testing.T) {
	r := newRig(t, remoteWriter)
	r.mail(numbered(50)...)
	r.tools["remote"] = func(ctx context.Context, call sdk.Call) (*sdk.Result, error) {
		call.Series = call.Series[:min(len(call.Series), 13)]
		return upload(ctx, call)
	}
	if r.deliver(); r.backlog("remote").Count != 0 || len(r.called("remote")) != 4 {
		t.Errorf("after %d calls: %+v", len(r.called("remote")), r.backlog("remote"))
	}
}

func TestBatchThatTimesOutIsNotRepeated(t *testing.T) {
	r := newRig(t, remoteWriter)
	r.mail(numbered(50)...)
	r.tools["remote"] = func(ctx context.Context, call sdk.Call) (*sdk.Result, error) {
		if len(call.Series) > 13 {
			return nil, tool.ErrTimeout
		}
		return upload(ctx, call)
	}
	for round := 0; r.backlog("remote").Count > 0; round++ {
		if round == 5 {
			t.Fatalf("still behind: %+v", r.backlog("remote"))
		}
		_ = r.Deliver(t.Context()) // the backlog tells
		r.endBackoff("remote")
	}
}

func TestBatchesAreSizedToTheTimeout(t *testing.T) {
	for _, c := range []struct {
		limit int
		each  time.Duration
		want  int
	}{{50, 0, 50}, {1, time.Millisecond, 2}, {16, 4 * time.Second, 7}, {1, time.Hour, 1}} {
		if got := nextLimit(c.limit, c.limit, time.Duration(c.limit)*c.each, time.Minute); got != c.want {
			t.Errorf("after %d at %v each: %d, want %d", c.limit, c.each, got, c.want)
		}
	}
}

func TestRefusedEventIsItsOwnProblemUntilItChanges(t *testing.T) {
	r := newRig(t, remoteWriter)
	r.Ledger.Writers = []string{"remote"}
	r.mail("odd", "plain")
	r.tools["remote"] = func(ctx context.Context, call sdk.Call) (*sdk.Result, error) {
		result, err := upload(ctx, call)
		result.Written[0].Refusal = "too odd"
		return result, err
	}
	problems := func() (all []string) {
		entries, err := r.Ledger.Entries(t.Context())
		check(t, err)
		for _, entry := range entries {
			for _, problem := range entry.Problems {
				all = append(all, entry.Event.UID+": "+problem)
			}
		}
		return all
	}
	r.deliver()
	r.deliver()
	if got := problems(); !slices.Equal(got, []string{`odd: tool "remote" refused it: too odd`}) || r.backlog("remote").Count != 0 || len(r.called("remote")) != 1 {
		t.Errorf("problems: %q; behind: %+v; %d calls", got, r.backlog("remote"), len(r.called("remote")))
	}
	r.tools["remote"] = upload
	r.mail("odd")
	if r.deliver(); len(problems()) > 0 {
		t.Errorf("after a change: %q", problems())
	}
}

func TestWritePutOffByAWrongClockIsNotStuck(t *testing.T) {
	r := newRig(t)
	r.mail("swim")
	r.update(func(tx store.Tx) error {
		return tx.SaveWrite(store.Write{Series: 1, Tool: "local", Due: time.Now().AddDate(10, 0, 0)}, 1)
	})
	if r.deliver(); r.file("swim") != "" {
		t.Fatal("the write was not put off")
	}
	check(t, r.Survey(t.Context()))
	if r.deliver(); r.file("swim") == "" {
		t.Error("it is still not written")
	}
}

func TestEachMailsTraceLeadsToTheBatchThatCarriedIt(t *testing.T) {
	r := newRig(t)
	r.tools["local"] = func(ctx context.Context, call sdk.Call) (*sdk.Result, error) {
		check(t, r.Audit.Append(audit.Entry{Trace: call.Trace, Kind: audit.KindArgv, Tool: "local"}))
		return render(ctx, call)
	}
	traces := []string{r.mail("swim")}
	r.deliver()
	traces = append(traces, r.mail("swim"), r.mail("swim"), r.mail("chess"))
	r.deliver()
	for i, trace := range traces {
		calls := 0
		for entry, err := range audit.Read(r.Config.DataDir, audit.Filter{Trace: trace, Tool: "local"}) {
			if check(t, err); entry.Kind == audit.KindArgv {
				calls++
			}
		}
		if calls != 1 {
			t.Errorf("the trace of mail %d has %d calls of the writer", i+1, calls)
		}
	}
}

func TestHungServerHoldsUpNothingLocal(t *testing.T) {
	t.Parallel()
	r := newRig(t, remoteWriter)
	r.tools["remote"] = hang
	r.mail("first")
	keeper := Keeper{Courier: r.Courier, Changed: pace.NewSignal(), Status: func(sdk.Hook, string, error) {}}
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		keeper.Run(ctx, ctx)
	}()
	defer func() {
		stop()
		<-stopped
	}()
	r.await("the server to be asked", func() bool { return len(r.called("remote")) > 0 })

	r.mail("by the daemon")
	r.await("the daemon's file", func() bool { return r.file("by the daemon") != "" })
	r.mail("by a command")
	check(t, r.Survey(t.Context()))
	r.deliver()
	if r.file("by a command") == "" || len(r.called("remote")) != 1 || !strings.Contains(strings.Join(r.warnings, ""), "another emaildrop") {
		t.Errorf("the file: %q; %d calls to the server; warnings: %q", r.file("by a command"), len(r.called("remote")), r.warnings)
	}
}

func TestEventToolIsLeftAloneAfterItsTimeout(t *testing.T) {
	t.Parallel()
	r := newRig(t, noteTool)
	r.tools["notes"] = hang
	r.mail(numbered(300)...)
	r.deliver()
	r.deliver()
	if calls := len(r.called("notes")); calls > annotateAtOnce || len(r.warnings) != namedFailures+1 || r.backlog("local").Count != 0 {
		t.Errorf("%d calls; behind: %+v; warnings: %q", calls, r.backlog("local"), r.warnings)
	}
}

func TestLateNoteFollowsItsEvent(t *testing.T) {
	t.Parallel()
	r := newRig(t, strings.Replace(noteTool, "1s", "1m", 1))
	r.tools["notes"] = func(context.Context, sdk.Call) (*sdk.Result, error) {
		for r.file("swim") == "" && t.Context().Err() == nil {
			time.Sleep(5 * time.Millisecond)
		}
		return &sdk.Result{Notes: []string{"sunny"}}, nil
	}
	r.mail("swim")
	if r.deliver(); !strings.Contains(r.file("swim"), "sunny") {
		t.Errorf("the file: %q", r.file("swim"))
	}
}
