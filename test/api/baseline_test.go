// Package api_test holds the Go API and the plugin protocol to their baselines
// in testdata. Each line there is a promise: lines may be added, with
// `make baseline`, and none may stop being true.
package api_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the baselines")

// hold fails for each promise in the named baseline that is not among facts.
func hold(t *testing.T, name string, facts []string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		slices.Sort(facts)
		if err := os.WriteFile(path, []byte(strings.Join(facts, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	recorded, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	promises := strings.Split(strings.TrimSpace(string(recorded)), "\n")
	for _, promise := range missing(promises, facts) {
		t.Errorf("no longer true: %s", promise)
	}
	for _, fact := range missing(facts, promises) {
		t.Logf("new, and promised once `make baseline` has run: %s", fact)
	}
}

// missing returns the lines that are not among others.
func missing(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}
