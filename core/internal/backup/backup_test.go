package backup

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/store"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSource(t *testing.T) Source {
	t.Helper()
	dir := t.TempDir()
	db, err := store.Open(t.Context(), dir)
	check(t, err)
	log, err := audit.Open(dir)
	check(t, err)
	t.Cleanup(func() { check(t, errors.Join(db.Close(), log.Close())) })
	return Source{dir, db, log}
}

func TestBackupOfABusyFolderIsOfOneMoment(t *testing.T) {
	source := newSource(t)
	var writer sync.WaitGroup
	done := make(chan struct{})
	writer.Go(func() {
		for n := 0; ; n++ {
			select {
			case <-done:
				return
			default:
			}
			if err := source.Store.Update(t.Context(), func(tx store.Tx) error {
				return errors.Join(tx.SaveCursor("count", fmt.Append(nil, n+1)), source.Audit.Append(audit.Entry{Kind: audit.KindMail}))
			}); err != nil {
				t.Error(err)
			}
		}
	})
	defer writer.Wait()
	defer close(done)

	file := filepath.Join(t.TempDir(), "backup.zip")
	for range 10 {
		check(t, source.Write(t.Context(), file))
		dir := t.TempDir()
		_, err := Restore(t.Context(), file, dir, false)
		check(t, err)
		db, err := store.Open(t.Context(), dir)
		check(t, err)
		cursor, err := db.Read(t.Context()).Cursor("count")
		check(t, errors.Join(err, db.Close()))
		var stored int
		_, _ = fmt.Sscan(string(cursor), &stored) // none yet is zero
		if report, err := audit.Verify(dir); err != nil || report.Torn || report.Lines < stored {
			t.Fatalf("%d changes are stored, and the log has %+v: %v", stored, report, err)
		}
	}
}

// rewrite returns a backup with one member added, replaced or, with no content, left out.
func rewrite(t *testing.T, whole []byte, name, content string) []byte {
	t.Helper()
	from, err := zip.NewReader(bytes.NewReader(whole), int64(len(whole)))
	check(t, err)
	var out bytes.Buffer
	to := zip.NewWriter(&out)
	for _, member := range from.File {
		if member.Name != name {
			check(t, to.Copy(member))
		}
	}
	if content != "" {
		member, err := to.Create(name)
		check(t, err)
		_, err = io.WriteString(member, content)
		check(t, err)
	}
	check(t, errors.Join(to.SetComment(from.Comment), to.Close()))
	return out.Bytes()
}

func TestBadBackupChangesNothing(t *testing.T) {
	file := filepath.Join(t.TempDir(), "backup.zip")
	source := newSource(t)
	check(t, source.Write(t.Context(), file))
	whole, err := os.ReadFile(file)
	check(t, err)
	flipped := bytes.Clone(whole)
	flipped[200] ^= 1
	check(t, source.Store.CopyTo(t.Context(), file))
	newer, err := os.ReadFile(file)
	check(t, err)
	newer[62] = 1 // within user_version

	for want, bad := range map[string][]byte{
		"cut short":                whole[:len(whole)/2],
		store.FileName + ": ":      flipped,
		"no database":              rewrite(t, whole, store.FileName, ""),
		"database is damaged":      rewrite(t, whole, store.FileName, strings.Repeat("junk", 1000)),
		"upgrade emaildrop":        rewrite(t, whole, store.FileName, string(newer)),
		`"calendar/../../outside"`: rewrite(t, whole, "calendar/../../outside", "x"),
		`"drop/mail.eml"`:          rewrite(t, whole, "drop/mail.eml", "x"),
	} {
		dir := t.TempDir()
		mine := filepath.Join(dir, store.FileName)
		check(t, errors.Join(os.WriteFile(file, bad, 0o600), os.WriteFile(mine, []byte("mine"), 0o600)))
		aside, err := Restore(t.Context(), file, dir, true)
		if left, _ := os.ReadFile(mine); err == nil || !strings.Contains(err.Error(), want) || aside != "" || string(left) != "mine" {
			t.Errorf("got %v, want %s; the database is now %.20q", err, want, left)
		}
	}
}
