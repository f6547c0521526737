// Package backup copies a data folder into one file, and back.
//
// A backup is a zip archive of the database, the calendar folder, the audit log
// and the installed plugins, under the names that they have in the data folder.
// It holds a state in which a crash could have left them.
package backup

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/catalog"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/vdir"
)

// mark is the archive's comment. Another layout would get another.
const mark = "emaildrop backup, layout 1"

// A Source is a data folder that may be in use.
type Source struct {
	DataDir string
	Store   *store.Store
	Audit   *audit.Log
}

// Write makes the backup at target, whole or not at all. It replaces an earlier
// backup there, but no other file.
func (s Source) Write(ctx context.Context, target string) error {
	if info, err := os.Stat(target); err == nil && (!info.Mode().IsRegular() || info.Size() > 0) {
		earlier, err := open(target)
		if err != nil {
			return fmt.Errorf("%s is there already, and is no backup; choose another name", target)
		}
		earlier.Close()
	}
	if err := s.Store.Check(ctx); err != nil {
		return err // a good backup must not give way to a bad one
	}
	work, done, err := workshop(ctx, s.DataDir)
	if err != nil {
		return err
	}
	defer done()
	file, err := renameio.NewPendingFile(target, renameio.WithTempDir(filepath.Dir(target)), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }() // only a file that was never put in place
	if err := s.pack(archive{ctx, zip.NewWriter(file)}, work); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// pack takes the audit log after the database, so that it tells of all that is in it.
func (s Source) pack(a archive, work string) error {
	database := filepath.Join(work, store.FileName)
	if err := s.packEvents(a, database); err != nil {
		return err
	}
	if err := a.addFile(store.FileName, database); err != nil {
		return err
	}
	if err := s.Audit.Snapshot(a.add); err != nil {
		return err
	}
	if err := (catalog.Catalog{DataDir: s.DataDir}).Snapshot(a.add); err != nil {
		return err
	}
	return errors.Join(a.SetComment(mark), a.Close())
}

// packEvents copies the database and packs the calendar folder at one moment, or
// after a restore our own newer files would pass for the user's edits.
func (s Source) packEvents(a archive, database string) error {
	folder := vdir.In(s.DataDir)
	unlock, err := folder.Lock(a.ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.Store.CopyTo(a.ctx, database); err != nil {
		return err
	}
	entries, err := os.ReadDir(string(folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			continue
		}
		err := a.addFile(path.Join(vdir.DirName, entry.Name()), filepath.Join(string(folder), entry.Name()))
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // the user deletes without the lock
			return err
		}
	}
	return nil
}

type archive struct {
	ctx context.Context
	*zip.Writer
}

func (a archive) addFile(name, from string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	return a.add(name, file)
}

func (a archive) add(name string, content io.Reader) error {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
	header.SetMode(0o600)
	member, err := a.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(member, interruptible{a.ctx, content})
	}
	return err
}

// interruptible fails once its context has ended.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// workshop returns an empty folder within the data folder, which is as private
// and on the same disk. What a killed run left there is cleared.
func workshop(ctx context.Context, dataDir string) (dir string, done func(), _ error) {
	dir = filepath.Join(dataDir, ".backup")
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return "", nil, err
	}
	done = func() {
		os.RemoveAll(dir)
		lock.Close()
	}
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		done()
		return "", nil, err
	}
	return dir, done, nil
}
