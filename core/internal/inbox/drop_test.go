package inbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/store"
)

func TestRestartGoesOnWithinADroppedMbox(t *testing.T) {
	dir := t.TempDir()
	db, err := store.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var want, accepted []string
	var box strings.Builder
	for i := range 7 {
		want = append(want, fmt.Sprintf("Subject: %d\n\n%s\n", i, strings.Repeat("long ", i*longLine/10)))
		fmt.Fprintf(&box, "From kim@example.org Fri Jan  1 09:00:00 2027\n%s\n", want[i])
	}

	// run is a new daemon that is stopped after three messages.
	run := func() (file *dropped) {
		room := 3
		drop := &Drop{Dir: dir, Store: db, Accept: func(ctx context.Context, _ string, raw []byte, also func(store.Tx, store.Mail) error) error {
			if room--; room < 0 {
				return context.Canceled
			}
			accepted = append(accepted, string(raw))
			return db.Update(ctx, func(tx store.Tx) error { return also(tx, store.Mail{ID: int64(len(accepted))}) })
		}}
		info, err := os.Stat(filepath.Join(dir, "box"))
		if err == nil {
			file = &dropped{info: info}
			err = drop.take(t.Context(), "box", file)
		}
		if err != nil && !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		return file
	}
	path := filepath.Join(dir, "box")
	if err := os.WriteFile(path, []byte(box.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	for range 3 {
		run()
	}
	if file := run(); !file.taken || len(file.pending) != len(want) || !slices.Equal(accepted, want) {
		t.Fatalf("accepted %d messages, and awaits %d: %.20q", len(accepted), len(file.pending), accepted)
	}

	if err := os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour)); err != nil {
		t.Fatal(err)
	}
	if run(); !slices.Equal(accepted[len(want):], want[:3]) {
		t.Errorf("of another file with the same name: %.20q", accepted[len(want):])
	}
}
