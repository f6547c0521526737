// Package vdir keeps the calendar folder: one iCalendar file for each UID, as
// khal and vdirsyncer read it.
package vdir

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// A Dir is the path of a calendar folder.
type Dir string

// DirName is the calendar folder's name in the data folder.
const DirName = "calendar"

// In returns the calendar folder of a data folder.
func In(dataDir string) Dir { return Dir(filepath.Join(dataDir, DirName)) }

const hashLength = 32

// Name returns the name of the file for a UID. It is a hash, as a stranger chose the UID.
func Name(uid string) string { return Digest([]byte(uid))[:hashLength] + ".ics" }

// Path returns the file for a UID.
func (d Dir) Path(uid string) string { return filepath.Join(string(d), Name(uid)) }

// Files returns the names of the files that are named as by [Name].
// A folder that has gone has none.
func (d Dir) Files() (names []string, _ error) {
	err := d.eachFile(func(name string) bool {
		names = append(names, name)
		return true
	})
	return names, err
}

// HasFiles reports whether [Dir.Files] would return any, without listing them all.
func (d Dir) HasFiles() (found bool, _ error) {
	err := d.eachFile(func(string) bool {
		found = true
		return false
	})
	return found, err
}

func (d Dir) eachFile(yield func(name string) bool) error {
	dir, err := os.Open(string(d))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer dir.Close()
	for {
		names, err := dir.Readdirnames(256)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for _, name := range names {
			hash, isCalendar := strings.CutSuffix(name, ".ics")
			if isCalendar && len(hash) == hashLength && strings.Trim(hash, "0123456789abcdef") == "" && !yield(name) {
				return nil
			}
		}
	}
}

// A Mark is a time of modification that a folder keeps until a file comes or
// goes. No folder bears the zero Mark.
type Mark int64

// Mark sets the folder's time a little back: the clock is coarse, so a change
// that follows at once might else leave it as it is.
func (d Dir) Mark() Mark {
	if os.Chtimes(string(d), time.Time{}, time.Now().Add(-5*time.Second)) != nil {
		return 0
	}
	return d.mark()
}

// Bears reports whether no file has come or gone since the folder was given m.
func (d Dir) Bears(m Mark) bool { return m != 0 && m == d.mark() }

func (d Dir) mark() Mark {
	info, err := os.Stat(string(d))
	if err != nil {
		return 0
	}
	return Mark(info.ModTime().UnixNano())
}

// Lock keeps other processes, and other goroutines, from changing the folder
// and what the store says of it. Nothing slower than a disk may happen under it.
func (d Dir) Lock(ctx context.Context) (unlock func(), _ error) {
	lock := flock.New(string(d) + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { lock.Close() }, nil
}

// Digest identifies a file's content. No content, as no file, gives "".
func Digest(content []byte) string {
	if len(content) == 0 {
		return ""
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Digest returns the [Digest] of a UID's file.
func (d Dir) Digest(uid string) (string, error) {
	content, err := os.ReadFile(d.Path(uid))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return Digest(content), err
}

// Write replaces a UID's file in one step, or removes it if content is empty.
// The change is durable after [Dir.Sync].
func (d Dir) Write(uid string, content []byte) error { return d.write(d.Path(uid), content) }

// WriteWaitingEntry is [Dir.Write] for the entry that says what waits. Its file
// is not named as by [Name], so that it is never taken for an event's.
func (d Dir) WriteWaitingEntry(content []byte) error {
	return d.write(filepath.Join(string(d), "waiting.ics"), content)
}

func (d Dir) write(path string, content []byte) error {
	if len(content) == 0 {
		return os.RemoveAll(path)
	}
	return renameio.WriteFile(path, content, 0o600, renameio.WithTempDir(d.staging()))
}

// staging is beside the folder, so that readers never see a file half written.
func (d Dir) staging() string { return filepath.Join(filepath.Dir(string(d)), ".staging") }

// Prepare makes the folder if it is missing, and clears what a crash left in
// staging. Nobody else may be writing.
func (d Dir) Prepare() error {
	return errors.Join(os.MkdirAll(string(d), 0o700), os.RemoveAll(d.staging()), os.Mkdir(d.staging(), 0o700))
}

// Sync makes the folder's entries durable.
func (d Dir) Sync() error {
	dir, err := os.Open(string(d))
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}

// Merged returns the whole folder as one calendar. It passes over a file that
// some other program left unreadable.
func (d Dir) Merged() ([]byte, error) {
	entries, err := os.ReadDir(string(d))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var merger Merger
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".ics" {
			continue
		}
		content, err := os.ReadFile(filepath.Join(string(d), entry.Name()))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		_ = merger.Add(content)
	}
	return merger.Bytes(), nil
}
