package cache

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func get(t *testing.T, shelf Shelf, key string) *Entry {
	t.Helper()
	entry, err := shelf.Get(t.Context(), key, func(string) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	return entry
}

func TestRacersBuildOnceEvenWhenAllFindDamage(t *testing.T) {
	shelf := Shelf(t.TempDir())
	var builds atomic.Int64
	build := func(dir string) error {
		return os.WriteFile(filepath.Join(dir, "file"), strconv.AppendInt(nil, builds.Add(1), 10), 0o600)
	}
	for round := 1; round <= 2; round++ {
		entries := make([]*Entry, 8)
		var racers sync.WaitGroup
		for i := range entries {
			racers.Go(func() { entries[i], _ = shelf.Get(t.Context(), "key", build) })
		}
		racers.Wait()
		for _, entry := range entries {
			if content, _ := os.ReadFile(entry.Path("file")); string(content) != strconv.Itoa(round) {
				t.Fatalf("round %d found %q", round, content)
			}
		}
		for _, entry := range entries {
			entry.Discard()
			entry.Release()
			fresh, _ := shelf.Get(t.Context(), "key", build)
			fresh.Release()
		}
	}
}

func TestFailedBuildLeavesNothing(t *testing.T) {
	shelf, failure := Shelf(t.TempDir()), errors.New("no room")
	_, err := shelf.Get(t.Context(), "key", func(string) error {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := shelf.Get(ctx, "key", nil); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled wait: %v", err)
		}
		return failure
	})
	if left, _ := os.ReadDir(string(shelf)); !errors.Is(err, failure) || len(left) > 0 {
		t.Errorf("got %v, and %v is left", err, left)
	}
}

func TestPruningSparesWhatIsRecentOrInUse(t *testing.T) {
	shelf := Shelf(t.TempDir())
	held := get(t, shelf, "held")
	defer held.Release()
	for i := range kept + 4 {
		get(t, shelf, strconv.Itoa(i)).Release()
	}
	for _, c := range []struct {
		later time.Duration
		want  int
	}{{0, kept + 5}, {2 * minIdle, kept + 1}, {2 * maxIdle, 1}} {
		before := time.Now().Add(-time.Minute)
		if err := os.Chtimes(held.Dir, before, before); err != nil {
			t.Fatal(err)
		}
		shelf.prune(time.Now().Add(c.later))
		if left, _ := os.ReadDir(string(shelf)); len(left) != c.want || !held.inPlace() {
			t.Errorf("%v later, %d are left, want %d", c.later, len(left), c.want)
		}
	}
}
