package store_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/store"
)

func open(t *testing.T, dir string) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func update(t *testing.T, s *store.Store, change func(store.Tx) error) {
	t.Helper()
	if err := s.Update(t.Context(), change); err != nil {
		t.Fatal(err)
	}
}

func TestEveryFileIsPrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "odd #name?")
	open(t, dir)
	entries, _ := os.ReadDir(dir)
	if len(entries) < 3 {
		t.Fatalf("the folder has %v", entries)
	}
	for _, entry := range entries {
		if info, _ := entry.Info(); info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", entry.Name(), info.Mode())
		}
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	db, _ := sql.Open("sqlite", filepath.Join(dir, store.FileName))
	if _, err := db.Exec("PRAGMA user_version = 999"); err != nil {
		t.Fatal(err)
	}
	db.Close()
	if _, err := store.Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "upgrade emaildrop") {
		t.Errorf("got %v", err)
	}
}

func TestPruneKeepsWhatIsStillNeeded(t *testing.T) {
	s, now := open(t, t.TempDir()), time.Now()
	old := now.Add(-time.Hour)
	mails := map[string]*store.Mail{
		"old": {State: store.Done, Received: old}, "recent": {State: store.Done, Received: now},
		"queued": {State: store.Queued, Received: old}, "failed": {State: store.Failed, Received: old},
		"in review": {State: store.Done, Received: old},
	}
	update(t, s, func(tx store.Tx) (err error) {
		for name, mail := range mails {
			state := mail.State
			mail.Digest, mail.Due = name, now
			err = errors.Join(err, tx.Enqueue(mail, []byte(name)), tx.SaveText(mail.ID, name))
			mail.State = state
			err = errors.Join(err, tx.SaveMail(*mail))
		}
		series, seriesErr := tx.NewSeries("u")
		waiting := store.Version{State: store.Waiting, Mail: mails["in review"].ID}
		waiting.Event.UID = "u"
		return errors.Join(err, seriesErr, tx.AddVersion(series, waiting), tx.Prune(now.Add(-time.Minute)))
	})
	for name, mail := range mails {
		raw, _ := s.Read(t.Context()).Raw(mail.ID)
		text, _ := s.Read(t.Context()).Text(mail.ID)
		if kept := name != "old"; (string(raw) == name) != kept || (text == name) != kept {
			t.Errorf("of the %s mail, %q and %q are left", name, raw, text)
		}
	}
}

func TestAChangeDuringAWriteStaysDue(t *testing.T) {
	s := open(t, t.TempDir())
	update(t, s, func(tx store.Tx) error {
		series, err := tx.NewSeries("u")
		err = errors.Join(err, tx.Touch(series, true), tx.AddWriter("late"))
		written := series.Revision
		return errors.Join(err, tx.Touch(series, true), tx.SaveWrite(store.Write{Series: series.ID, Tool: "late", Receipt: []byte("etag")}, written))
	})
	due, err := s.Read(t.Context()).WritesDue("late", time.Now(), 10)
	if err != nil || len(due) != 1 || string(due[0].Receipt) != "etag" {
		t.Errorf("due: %+v, %v", due, err)
	}
}
