package store_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/store"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestMigrationKeepsACopyOfTheOldDatabase(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, store.FileName)
	first, err := os.ReadFile("migrations/001_first.sql")
	check(t, err)
	old, err := sql.Open("sqlite", path)
	check(t, err)
	_, err = old.Exec(string(first) + "; INSERT INTO tokens VALUES ('page', 'secret'); PRAGMA user_version = 1")
	check(t, errors.Join(err, old.Close()))

	open(t, dir)
	kept, err := sql.Open("sqlite", path+".format-1")
	check(t, err)
	defer kept.Close()
	var version int
	var token string
	check(t, kept.QueryRow("SELECT user_version, token FROM pragma_user_version, tokens").Scan(&version, &token))
	if info, _ := os.Stat(path + ".format-1"); version != 1 || token != "secret" || info.Mode().Perm() != 0o600 {
		t.Errorf("the copy has format %d, the token %q and mode %v", version, token, info.Mode())
	}
}

func TestDamageIsNamedWithItsCure(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"no database": func([]byte) []byte { return bytes.Repeat([]byte("junk"), 4096) },
		"cut short":   func(db []byte) []byte { return db[:len(db)/2] },
		"a bad page":  func(db []byte) []byte { clear(db[2*4096 : 3*4096]); return db },
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, store.FileName)
		check(t, open(t, dir).Close())
		whole, err := os.ReadFile(path)
		check(t, errors.Join(err, os.WriteFile(path, damage(whole), 0o600)))
		s, err := store.Open(t.Context(), dir)
		if err == nil {
			err = errors.Join(s.Check(t.Context()), s.Close())
		}
		if !errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), "emaildrop restore") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestInterruptedTransactionStoresNothing(t *testing.T) {
	s := open(t, t.TempDir())
	ctx, interrupt := context.WithCancel(t.Context())
	err := s.Update(ctx, func(tx store.Tx) error {
		_, err := tx.NewSeries("before")
		check(t, err)
		interrupt()
		_, err = tx.NewSeries("after")
		return err
	})
	if stored, _ := s.Read(t.Context()).HasSeries(); !errors.Is(err, context.Canceled) || stored {
		t.Errorf("got %v; something was stored: %v", err, stored)
	}
}

func TestWaitForAnotherTransactionCanBeInterrupted(t *testing.T) {
	dir := t.TempDir()
	busy, other := open(t, dir), open(t, dir)
	update(t, busy, func(store.Tx) error {
		for _, waiter := range []*store.Store{busy, other} {
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			if err := waiter.Update(ctx, nil); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
			cancel()
		}
		return nil
	})
}

func TestOpenStoreCannotBeExcluded(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	if _, err := store.Exclude(dir); !errors.Is(err, store.ErrInUse) {
		t.Errorf("while it is open: %v", err)
	}
	check(t, s.Close())
	release, err := store.Exclude(dir)
	check(t, err)
	release()
}
