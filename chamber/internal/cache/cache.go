// Package cache keeps folders that are slow to make, each under a key that
// covers all it depends on. Any number of processes may share one cache.
//
// An entry is made under another name and renamed, so it is whole or absent.
// It is sealed too, and made again if anything in it has changed since.
// Whoever uses or makes one holds a lock on its folder, which keeps it from
// being pruned and which the kernel drops if the holder dies.
package cache

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// An entry is pruned when unused for maxIdle, or for minIdle if it is not
// among the kept most recently used of its shelf.
const (
	kept    = 16
	minIdle = time.Hour
	maxIdle = 30 * 24 * time.Hour
)

// errBusy means that someone else has the folder, or has just moved it.
var errBusy = errors.New("in use")

// A Shelf is the path of a folder that holds entries of one kind.
type Shelf string

// An Entry is a folder that stays until it is released.
type Entry struct {
	Dir  string
	lock *os.File
}

// Key returns a name that changes with any of parts.
func Key(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:20])
}

// Get returns the entry for key. If there is none, or it is damaged, one caller
// fills an empty folder with build, while the others wait.
func (s Shelf) Get(ctx context.Context, key string, build func(dir string) error) (*Entry, error) {
	dir := filepath.Join(string(s), key)
	// What was just made is not checked: a file system's stamps may never agree.
	for fresh := false; ; {
		entry, err := Hold(dir)
		if err == nil && !fresh && !entry.whole(false) {
			entry.Discard()
			entry.Drop()
			err = fs.ErrNotExist
		}
		if err == nil {
			now := time.Now()
			_ = os.Chtimes(dir, now, now) // A cache that cannot be written is not pruned either.
			return entry, nil
		}
		if errors.Is(err, fs.ErrNotExist) {
			if err = s.add(dir, build); err == nil {
				fresh = true
				continue
			}
		}
		if !errors.Is(err, errBusy) {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (s Shelf) add(dir string, build func(dir string) error) error {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	if err := os.Mkdir(dir+".new", 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	workshop, err := hold(dir+".new", unix.LOCK_EX)
	if errors.Is(err, fs.ErrNotExist) {
		return errBusy
	} else if err != nil {
		return err
	}
	defer workshop.Release()
	defer os.RemoveAll(workshop.Dir)
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	s.prune(time.Now())
	// A process that died may have left its work here.
	work, err := os.MkdirTemp(workshop.Dir, "")
	if err != nil {
		return err
	}
	if err := build(work); err != nil {
		return err
	}
	if err := seal(work); err != nil {
		return err
	}
	return os.Rename(work, dir)
}

// Hold keeps any folder from [Remove], until the entry is released or garbage.
func Hold(dir string) (*Entry, error) { return hold(dir, unix.LOCK_SH) }

// hold locks the folder that is at dir now.
func hold(dir string, how int) (*Entry, error) {
	lock, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	entry := &Entry{Dir: dir, lock: lock}
	err = unix.Flock(int(lock.Fd()), how|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) || err == nil && !entry.inPlace() {
		err = errBusy
	}
	if err != nil {
		lock.Close()
		return nil, err
	}
	return entry, nil
}

func (s Shelf) prune(now time.Time) {
	listing, _ := os.ReadDir(string(s))
	var folders []fs.FileInfo
	for _, item := range listing {
		if info, err := item.Info(); err == nil {
			folders = append(folders, info)
		}
	}
	slices.SortFunc(folders, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for rank, folder := range folders {
		idle, suffix := now.Sub(folder.ModTime()), filepath.Ext(folder.Name())
		if suffix == ".old" || idle > maxIdle || idle > minIdle && (rank >= kept || suffix == ".new") {
			Remove(filepath.Join(string(s), folder.Name()))
		}
	}
}

// Remove deletes the folder dir, unless someone holds it.
func Remove(dir string) {
	if entry, err := hold(dir, unix.LOCK_EX); err == nil {
		entry.Discard()
		os.RemoveAll(entry.Dir)
		entry.Release()
	}
}

// Path returns the path of a file of the entry.
func (e *Entry) Path(name string) string { return filepath.Join(e.Dir, name) }

// Discard makes the next [Shelf.Get] build anew. Those who hold the entry keep
// only what they have opened or mounted, so it is for one that is known to be bad.
func (e *Entry) Discard() {
	aside := filepath.Join(filepath.Dir(e.Dir), rand.Text()+".old")
	if e.inPlace() && os.Rename(e.Dir, aside) == nil {
		e.Dir = aside
	}
}

// Release lets the entry be pruned. It may be called again.
func (e *Entry) Release() { e.lock.Close() }

// Drop releases an entry that may be bad, and removes it unless someone else
// holds it. If it is bad they fail too, and the last of them removes it.
func (e *Entry) Drop() {
	e.Release()
	Remove(e.Dir)
}

func (e *Entry) inPlace() bool {
	held, heldErr := e.lock.Stat()
	named, namedErr := os.Stat(e.Dir)
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

// Stamp returns words that change whenever the file at path is written or
// replaced. Its time of change is among them, which no program can set.
func Stamp(path string) (string, error) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return "", &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return fmt.Sprint(stat.Dev, stat.Ino, stat.Size, stat.Mtim, stat.Ctim), nil
}
