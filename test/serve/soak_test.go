//go:build interop && linux

package serve

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

var soak = flag.Bool("soak", false, "run the soak tests at their full size")

func TestSoak(t *testing.T) {
	for _, size := range []struct {
		backend     string
		small, full int
	}{{"bwrap", 200, 5000}, {"qemu", 10, 200}} {
		t.Run(size.backend, func(t *testing.T) {
			leavesNoProcess(t)
			h, count := newHome(t, behindMTA, senders), size.small
			if h.backend = size.backend; *soak {
				count = size.full
			}
			h.start().soak(count)
		})
	}
}

func (h *home) soak(count int) {
	before, began := h.idleUsage(), time.Now()
	stopKilling := h.killChambers()
	defer stopKilling()
	var want expected
	for n := range count / 10 {
		h.handInTen(n, &want)
	}
	for left := count + 1; left > 0; { // patience starts anew with each step forward
		previous := left
		h.await("progress", func() bool {
			left = h.health().Queued + len(h.dropped(""))
			return left != previous
		})
		time.Sleep(200 * time.Millisecond)
	}
	kills := stopKilling()
	// A waiting chamber that was killed is replaced when its tool is next called.
	h.send(invite{title: "Last"}.String())
	h.settle()
	took := time.Since(began)

	h.awaitTitles(h.calendar(), append(want.titles, "Last")...)
	states := map[string]int{}
	for _, mail := range h.list("mails", "--limit", strconv.Itoa(2*count)) {
		states[mail.State]++
	}
	if tenth := count / 10; states["failed"] != tenth || states["done"] != 9*tenth+1 || len(h.list("review")) != want.waiting {
		h.Errorf("of %d mails: %v, and %d wait for review, not %d", count, states, len(h.list("review")), want.waiting)
	}
	after := h.idleUsage()
	// The runtime keeps the threads of its busiest moment, and the store up to three connections.
	if after.processes != before.processes || after.descriptors > before.descriptors+6 || after.threads > before.threads+24 {
		h.Errorf("something is left over: at first %+v, and now %+v", before, after)
	}
	h.Logf("%d mails in %v (%.1f a second), %d processes of chambers killed, %d reads tried again\nbefore: %+v\nafter:  %+v",
		count, took.Round(time.Second), float64(count)/took.Seconds(), kills, strings.Count(h.log(), "cannot read a mail")-states["failed"], before, after)
	h.stop()
	h.run("audit", "verify")
}

type expected struct {
	titles  []string
	waiting int
}

// handInTen hands in one mail of each kind, by SMTP and by the drop folder.
func (h *home) handInTen(n int, want *expected) {
	name := func(kind string) string { return fmt.Sprint(kind, " ", n) }
	lines := 40 + n%500 // a short mail with no event may be guessed to change one, and then waits
	h.send(
		invite{title: name("Draft"), uid: name("moved")}.String(),
		invite{title: name("Moved"), uid: name("moved"), sequence: 1}.String(),
		invite{title: name("Off"), sequence: 1, cancelled: true}.String(),
		invite{title: name("Off")}.String(),
		invite{title: name("Offer"), from: stranger}.String(),
		letter(office, name("News"), strings.Repeat("Thank you all for your help with the library.\n", lines)))
	concert := letter(office, name("Concert"), fmt.Sprintf("The Spring Concert is on %s at 6:30 pm in the main hall.", day(n+2).Format("Monday 2 January 2006")))
	h.drop(name("concert"), concert)
	h.drop(name("junk"), unreadable+name("junk"))
	const separator = "From office@school.example Fri Jan  1 09:00:00 2027\r\n"
	h.drop(name("box"), separator+invite{title: name("First")}.String()+"\r\n"+separator+invite{title: name("Second")}.String())
	want.titles = append(want.titles, name("Moved"), "Spring Concert", name("First"), name("Second"))
	want.waiting++
}

// killChambers kills one of serve's own descendants every few mails, until stop
// is called. The growth of the audit log is its clock, which slows with the machine.
func (h *home) killChambers() (stop func() (kills int)) {
	random, done, serve := rand.New(rand.NewPCG(8, 4)), make(chan struct{}), h.serve.Process.Pid
	var killer sync.WaitGroup
	var kills int
	killer.Go(func() {
		var last, gap int64
		for {
			select {
			case <-done:
				return
			case <-time.After(time.Duration(random.IntN(100)) * time.Millisecond):
			}
			log, err := os.Stat(filepath.Join(h.data, "audit.jsonl"))
			if err != nil || log.Size() >= last && log.Size() <= last+gap {
				continue
			}
			last, gap = log.Size(), random.Int64N(12<<10)
			if all := descendants(serve); len(all) > 0 && killDescendant(serve, all[random.IntN(len(all))].pid) {
				kills++
			}
		}
	})
	return sync.OnceValue(func() int {
		close(done)
		killer.Wait()
		return kills
	})
}

// killDescendant looks again once it holds the process, in case the id has gone to another.
func killDescendant(root, pid int) bool {
	victim, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = victim.Release() }()
	for _, p := range descendants(root) {
		if p.pid == pid {
			return victim.Kill() == nil
		}
	}
	return false
}

type usage struct{ descriptors, threads, processes, residentKiB, peakKiB int }

// idleUsage measures serve once both its chambers are waiting.
func (h *home) idleUsage() usage {
	h.await("the pool", func() bool { return h.health().Chambers == 2 })
	time.Sleep(time.Second) // for the connection that asked to close
	pid := h.serve.Process.Pid
	open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	must(h.T, err)
	status := statusOf(pid)
	return usage{len(open), number(status["Threads"]), len(descendants(pid)), number(status["VmRSS"]), number(status["VmHWM"])}
}
