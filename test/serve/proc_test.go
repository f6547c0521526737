//go:build interop && linux

package serve

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

type process struct {
	pid  int
	name string
}

// descendants returns the living processes below one, parents first.
func descendants(root int) (found []process) {
	children := map[int][]process{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if status := statusOf(pid); status["State"] != "" && status["State"] != "Z" {
			parent, _ := strconv.Atoi(status["PPid"])
			children[parent] = append(children[parent], process{pid, status["Name"]})
		}
	}
	found = children[root]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
	}
	return found
}

// statusOf returns the first word of each field of /proc/PID/status.
func statusOf(pid int) map[string]string {
	status := map[string]string{}
	for line := range strings.Lines(read(fmt.Sprintf("/proc/%d/status", pid))) {
		if words := strings.Fields(line); len(words) > 1 {
			status[strings.TrimSuffix(words[0], ":")] = words[1]
		}
	}
	return status
}

// leavesNoProcess adopts whatever a test orphans, and checks at its very end
// that nothing lives. The test must not be parallel.
func leavesNoProcess(t *testing.T) {
	t.Helper()
	must(t, unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
	t.Cleanup(func() {
		defer func() {
			if left := descendants(os.Getpid()); len(left) > 0 {
				t.Errorf("left over: %v", left)
			}
		}()
		await(t, "every process to end", func() bool { return len(descendants(os.Getpid())) == 0 })
	})
}
