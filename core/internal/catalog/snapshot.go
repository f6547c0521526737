package catalog

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// Snapshot calls read with the lock file and each installed plugin, by its path
// within the data folder. Nothing is installed or removed meanwhile.
func (c Catalog) Snapshot(read func(name string, content io.Reader) error) error {
	if _, err := os.Stat(c.LockPath()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	guard, err := c.guard()
	if err != nil {
		return err
	}
	defer guard.Close()
	lock, err := c.readLock()
	if err != nil {
		return err
	}
	names := []string{LockName}
	for _, plugin := range slices.Sorted(maps.Keys(lock.Plugins)) {
		if err := c.Check(plugin); err != nil {
			return err
		}
		names = append(names, path.Join(DirName, Prefix+plugin))
	}
	for _, name := range names {
		file, err := os.Open(filepath.Join(c.DataDir, name))
		if err != nil {
			return err
		}
		if err := errors.Join(read(name, file), file.Close()); err != nil {
			return err
		}
	}
	return nil
}
