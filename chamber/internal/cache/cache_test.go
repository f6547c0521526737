package cache

import (
	"context"
	"encoding/json"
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

func plant(dir string) error {
	return errors.Join(os.Mkdir(filepath.Join(dir, "bin"), 0o700),
		os.WriteFile(filepath.Join(dir, "bin/plugin"), []byte("program"), 0o600), os.Symlink("plugin", filepath.Join(dir, "bin/link")))
}

func TestDamagedEntryIsMadeAgain(t *testing.T) {
	for name, damage := range map[string]func(*Entry) error{
		"nothing":     func(*Entry) error { return nil },
		"cut short":   func(e *Entry) error { return os.Truncate(e.Path("bin/plugin"), 3) },
		"overwritten": func(e *Entry) error { return os.WriteFile(e.Path("bin/plugin"), []byte("PROGRAM"), 0o600) },
		"a file gone": func(e *Entry) error { return os.Remove(e.Path("bin/plugin")) },
		"a link gone": func(e *Entry) error { return os.Remove(e.Path("bin/link")) },
		"no seal":     func(e *Entry) error { return os.Remove(e.Path(sealName)) },
	} {
		shelf, builds := Shelf(t.TempDir()), 0
		build := func(dir string) error { builds++; return plant(dir) }
		first, err := shelf.Get(t.Context(), "key", build)
		if err != nil {
			t.Fatal(err)
		}
		time.Sleep(20 * time.Millisecond) // past a tick of the file system's clock
		if err := damage(first); err != nil {
			t.Fatal(err)
		}
		second, err := shelf.Get(t.Context(), "key", build)
		if err != nil {
			t.Fatal(err)
		}
		if content, _ := os.ReadFile(second.Path("bin/link")); string(content) != "program" || (builds == 1) != (name == "nothing") {
			t.Errorf("%s: %q after %d builds", name, content, builds)
		}
		first.Release()
		second.Release()
	}
}

func TestMendFindsDamageThatLeftNoStamp(t *testing.T) {
	shelf := Shelf(t.TempDir())
	get(t, shelf, "whole").Release()
	entry, err := shelf.Get(t.Context(), "rotten", plant)
	if err != nil {
		t.Fatal(err)
	}
	entry.Release()
	// No program can change a file and leave its stamp, so the seal is changed.
	stamp, _ := Stamp(entry.Path("bin/plugin"))
	text, _ := json.Marshal([]sealed{{"bin/plugin", stamp, 1}})
	if err := os.WriteFile(entry.Path(sealName), text, 0o600); err != nil || !entry.whole(false) {
		t.Fatalf("the damage shows already: %v", err)
	}
	removed := shelf.Mend()
	if left, _ := os.ReadDir(string(shelf)); removed != 1 || len(left) != 1 || left[0].Name() != "whole" {
		t.Errorf("%d were removed, and %v is left", removed, left)
	}
}
