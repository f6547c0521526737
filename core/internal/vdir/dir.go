// Package vdir keeps the calendar folder: one iCalendar file for each UID, as
// khal and vdirsyncer read it.
package vdir

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// A Dir is the path of a calendar folder.
type Dir string

// Path returns the file for a UID. It is named by a hash, as a stranger chose the UID.
func (d Dir) Path(uid string) string {
	return filepath.Join(string(d), Digest([]byte(uid))[:32]+".ics")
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
func (d Dir) Write(uid string, content []byte) error {
	if len(content) == 0 {
		return os.RemoveAll(d.Path(uid))
	}
	return renameio.WriteFile(d.Path(uid), content, 0o600, renameio.WithTempDir(d.staging()))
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
