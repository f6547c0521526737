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
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/catalog"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/vdir"
)

// ErrOccupied is returned, wrapped, for a data folder that a restore would change.
var ErrOccupied = errors.New("nothing was restored")

// Restore puts the backup at source into dataDir, once all of it has been
// checked. With replace, what is in the way moves to a new folder in dataDir,
// whose path is returned. Nothing is ever deleted.
func Restore(ctx context.Context, source, dataDir string, replace bool) (aside string, _ error) {
	backup, err := open(source)
	if err != nil {
		return "", err
	}
	defer backup.Close()
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return "", err
	}
	release, err := store.Exclude(dataDir)
	if errors.Is(err, store.ErrInUse) {
		return "", fmt.Errorf("another emaildrop is using %s; stop `emaildrop serve`, and try again", dataDir)
	} else if err != nil {
		return "", err
	}
	defer release()

	present, err := parts(dataDir)
	if err != nil {
		return "", err
	}
	occupied := slices.DeleteFunc(slices.Clone(present), func(name string) bool { return isEmpty(filepath.Join(dataDir, name)) })
	if len(occupied) > 0 && !replace {
		return "", fmt.Errorf("%s already holds %s, so %w", dataDir, strings.Join(occupied, ", "), ErrOccupied)
	}
	work, done, err := workshop(ctx, dataDir)
	if err != nil {
		return "", err
	}
	defer done()
	if err := unpack(ctx, &backup.Reader, work); err != nil {
		return "", fmt.Errorf("%s cannot be restored, and nothing was changed: %w", source, err)
	}

	// The database leaves first and comes last. A folder in which this is cut
	// short has none, and so is not taken for whole.
	aside = filepath.Join(work, "empty")
	if len(occupied) > 0 {
		aside, err = os.MkdirTemp(dataDir, time.Now().Format("replaced-2006-01-02-*"))
	} else {
		err = os.Mkdir(aside, 0o700)
	}
	if err == nil {
		err = move(present, dataDir, aside)
	}
	restored, listErr := parts(work)
	if slices.Reverse(restored); err == nil && listErr == nil {
		err = move(restored, work, dataDir)
	}
	if len(occupied) == 0 {
		aside = ""
	}
	return aside, errors.Join(err, listErr)
}

func open(source string) (*zip.ReadCloser, error) {
	backup, err := zip.OpenReader(source)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, err
	}
	if err == nil && backup.Comment == mark {
		return backup, nil
	}
	if err == nil {
		backup.Close()
	}
	return nil, fmt.Errorf("%s is not a backup that this emaildrop can read, or is cut short", source)
}

// parts returns what a backup stands for among dir's entries, the database first.
func parts(dir string) (names []string, _ error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == store.FileName:
			names = slices.Insert(names, 0, name)
		case isPart(name), name == store.FileName+"-wal", name == store.FileName+"-shm", name == store.FileName+"-journal":
			names = append(names, name)
		}
	}
	return names, err
}

func isPart(name string) bool {
	return audit.IsFile(name) || slices.Contains([]string{store.FileName, vdir.DirName, catalog.DirName, catalog.LockName}, name)
}

func isEmpty(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() {
		return err == nil && info.Size() == 0
	}
	entries, err := os.ReadDir(path)
	return err == nil && len(entries) == 0
}

// unpack writes a backup's files into dir, and checks them.
func unpack(ctx context.Context, backup *zip.Reader, dir string) error {
	for _, member := range backup.File {
		if top, _, _ := strings.Cut(member.Name, "/"); !fs.ValidPath(member.Name) || !isPart(top) || !member.Mode().IsRegular() {
			return fmt.Errorf("it holds %.200q, which is no part of a data folder", member.Name)
		}
		if err := unpackFile(ctx, member, dir); err != nil {
			return fmt.Errorf("%s: %w", member.Name, err)
		}
	}
	if !store.Exists(dir) {
		return errors.New("it holds no database")
	}
	if err := store.CheckCopy(ctx, filepath.Join(dir, store.FileName)); err != nil {
		return err
	}
	return errors.Join(syncDir(filepath.Join(dir, vdir.DirName)), syncDir(filepath.Join(dir, catalog.DirName)))
}

// unpackFile fails for a member that does not have its checksum.
func unpackFile(ctx context.Context, member *zip.File, dir string) error {
	if err := os.MkdirAll(filepath.Join(dir, path.Dir(member.Name)), 0o700); err != nil {
		return err
	}
	from, err := member.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(filepath.Join(dir, member.Name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, interruptible{ctx, from})
	return errors.Join(err, to.Sync(), to.Close())
}

func move(names []string, from, to string) error {
	for _, name := range names {
		if err := os.Rename(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return syncDir(to)
}

// syncDir makes the entries of a folder durable, if there is one.
func syncDir(path string) error {
	dir, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
