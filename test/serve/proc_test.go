//go:build interop && linux

package serve

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

type process struct {
	pid, parent int
	name        string
	ended       bool
	// first says that it is process 1 of a namespace.
	first bool
}

func processes() (all []process) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if status := statusOf(pid); len(status) > 0 {
			all = append(all, process{pid, number(status["PPid"]), status["Name"], status["State"] == "Z (zombie)", strings.HasSuffix(status["NSpid"], "\t1")})
		}
	}
	return all
}

// number reads the first word of a field, as of "1200 kB".
func number(field string) int {
	word, _, _ := strings.Cut(field, " ")
	n, _ := strconv.Atoi(word)
	return n
}

// descendants returns the living processes below one, parents first.
func descendants(root int) (found []process) {
	children := map[int][]process{}
	for _, p := range processes() {
		if !p.ended {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	found = children[root]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
	}
	return found
}

// statusOf returns the fields of /proc/PID/status.
func statusOf(pid int) map[string]string {
	status := map[string]string{}
	for line := range strings.Lines(read(fmt.Sprintf("/proc/%d/status", pid))) {
		name, value, _ := strings.Cut(line, ":")
		status[name] = strings.TrimSpace(value)
	}
	return status
}

// leavesNoProcess adopts whatever a test orphans, and checks at its very end
// that nothing lives. The test must not be parallel.
func leavesNoProcess(t *testing.T) {
	t.Helper()
	must(t, unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
	go reapChambers(t.Context())
	t.Cleanup(func() {
		defer func() {
			if left := descendants(os.Getpid()); len(left) > 0 {
				t.Errorf("left over: %v", left)
			}
		}()
		await(t, "every process to end", func() bool { return len(descendants(os.Getpid())) == 0 })
	})
}

// reapChambers does init's job for the process 1 that each bwrap chamber orphans as it ends.
func reapChambers(ctx context.Context) {
	for ; ctx.Err() == nil; time.Sleep(time.Second) {
		for _, p := range processes() {
			if p.parent == os.Getpid() && p.first && p.ended {
				_, _ = unix.Wait4(p.pid, nil, unix.WNOHANG, nil) // or next time
			}
		}
	}
}
