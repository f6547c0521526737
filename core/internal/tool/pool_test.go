package tool

import (
	"context"
	"sync"
	"testing"

	"github.com/emaildrop/emaildrop/sdk"
)

const onMail = `on "mail" { argv = ["count", "calls"] }`

// What testdata/broken counts: in a waiting chamber, the warm-up came first.
const cold, warm = "1", "2"

func (r *rig) keepWarm() (stop func()) {
	ctx, cancel := context.WithCancel(r.t.Context())
	var keeper sync.WaitGroup
	keeper.Go(func() { r.KeepWarm(ctx) })
	r.t.Cleanup(keeper.Wait)
	return func() {
		cancel()
		keeper.Wait()
	}
}

func (r *rig) awaitWaiting(count int) {
	r.t.Helper()
	eventually(r.t, "the pool is full", func() bool { return r.Waiting() == count })
}

func (r *rig) wantCount(tool, want string) {
	r.t.Helper()
	if got := r.call(tool, sdk.HookMail, "count", "calls").Text; got != want {
		r.t.Errorf("it was the call number %s of %s's plugin, want %s", got, tool, want)
	}
}

func TestWaitingChamberIsUsedOnceAndReplaced(t *testing.T) {
	r := newRig(t, block("tool", "broken", onMail))
	r.keepWarm()
	for round := range 3 {
		r.awaitWaiting(1)
		r.wantCount("tool", warm)
		eventually(t, "the chamber is gone", func() bool { return r.launcher.chambers()[round].Err() != nil })
	}
}

func TestWaitingChamberHasItsToolsEgress(t *testing.T) {
	grant, _ := site(t)
	r := newRig(t, block("tool", "broken", onMail+"\n"+grant))
	r.keepWarm()
	r.awaitWaiting(1)
	if got := r.call("tool", "", "get", "http://site.example/").Text; got != "the page" {
		t.Errorf("got %q", got)
	}
	eventually(t, "the waiting chamber was the one used", func() bool { return r.launcher.chambers()[0].Err() != nil })
}

func TestConcurrentCallsShareNoChamber(t *testing.T) {
	r := newRig(t, block("tool", "broken", onMail))
	r.keepWarm()
	r.awaitWaiting(1)
	var calls sync.WaitGroup
	for range 4 {
		calls.Go(func() {
			if result, err := r.try("tool", "", "count", "calls"); err != nil || result.Text != cold && result.Text != warm {
				t.Errorf("got %+v, %v", result, err)
			}
		})
	}
	calls.Wait()
}

func TestPoolKeepsWithinItsMemory(t *testing.T) {
	r := newRig(t, `chamber { pool_memory = "400MiB" }`, block("first", "broken", onMail), block("too-big", "broken", onMail),
		block("small", "broken", onMail+"\nmemory = 128"), block("on-no-hook", "broken", "memory = 32"))
	stop := r.keepWarm()
	r.awaitWaiting(2)
	r.wantCount("too-big", cold)
	r.wantCount("on-no-hook", cold)
	if stop(); len(r.launcher.chambers()) != 4 {
		t.Errorf("%d chambers were launched", len(r.launcher.chambers()))
	}
}

func TestDeadWaitingChamberIsPassedOver(t *testing.T) {
	r := newRig(t, block("tool", "broken", onMail))
	r.keepWarm()
	r.awaitWaiting(1)
	r.launcher.chambers()[0].Close()
	r.wantCount("tool", cold)
	r.awaitWaiting(1)
	r.wantCount("tool", warm)
}

func TestNothingIsLeftAfterKeepWarm(t *testing.T) {
	r := newRig(t, block("ready", "broken", onMail), block("stuck", "silent", onMail))
	stop := r.keepWarm()
	r.awaitWaiting(1)
	eventually(t, "both are launched", func() bool { return len(r.launcher.chambers()) == 2 })
	stop()
	for _, c := range r.launcher.chambers() {
		if c.Err() == nil || r.Waiting() != 0 {
			t.Error("a chamber still waits")
		}
	}
	r.wantCount("ready", cold)
}
