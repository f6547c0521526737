package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/emaildrop/emaildrop/chamber"
)

const lockVersion = 1

// What installed plugins take in the data folder.
const (
	DirName  = "plugins"
	LockName = "plugins.lock"
)

type lockFile struct {
	Version int                  `json:"version"`
	Plugins map[string]lockEntry `json:"plugins"`
}

type lockEntry struct {
	SHA256 string `json:"sha256"`
}

// LockPath is the file that records the SHA-256 of each installed plugin.
func (c Catalog) LockPath() string { return filepath.Join(c.DataDir, LockName) }

func (c Catalog) installedPath(name string) string {
	return filepath.Join(c.DataDir, DirName, Prefix+name)
}

// Inspect reads the binary or script at path as a plugin that could be installed.
func (c Catalog) Inspect(path string) (Plugin, error) {
	name := strings.TrimPrefix(filepath.Base(path), Prefix)
	if chamber.Interpreter(path) != "" {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	} else if err := chamber.CheckProgram(path); err != nil {
		return Plugin{}, err
	}
	if err := CheckName(name); err != nil {
		return Plugin{}, fmt.Errorf("call the file %sNAME: %w", Prefix, err)
	}
	// One that was installed before a bundled one took its name can still be replaced.
	if known, err := c.Find(name); err == nil && known.SHA256 == "" {
		return Plugin{}, fmt.Errorf("%q is a bundled plugin; give the file another name", name)
	}
	binary, err := os.ReadFile(path)
	return Plugin{name, path, digest(binary)}, err
}

// Check returns an error, with the cure, unless the plugin of that name is
// there and whole.
func (c Catalog) Check(name string) error {
	plugin, err := c.Find(name)
	if err != nil {
		return err
	}
	if plugin.SHA256 == "" {
		if err := chamber.CheckProgram(plugin.Path); err != nil {
			return fmt.Errorf("%w; as it is a bundled plugin, run `emaildrop setup`, or else install emaildrop again", err)
		}
		return nil
	}
	if binary, err := os.ReadFile(plugin.Path); err != nil || digest(binary) != plugin.SHA256 {
		return fmt.Errorf("%s is not the binary that %s records; install the plugin again", plugin.Path, c.LockPath())
	}
	return nil
}

// Install copies an inspected plugin into the data folder and locks it.
func (c Catalog) Install(plugin Plugin) error {
	binary, err := os.ReadFile(plugin.Path)
	if err != nil {
		return err
	}
	if digest(binary) != plugin.SHA256 {
		return fmt.Errorf("%s changed while it was being installed; try again", plugin.Path)
	}
	return c.updateLock(func(lock *lockFile) error {
		lock.Plugins[plugin.Name] = lockEntry{plugin.SHA256}
		// Not executable, so that nothing on the host runs it by mistake.
		return renameio.WriteFile(c.installedPath(plugin.Name), binary, 0o600)
	})
}

// Remove deletes an installed plugin.
func (c Catalog) Remove(name string) error {
	return c.updateLock(func(lock *lockFile) error {
		if _, ok := lock.Plugins[name]; !ok {
			return fmt.Errorf("no plugin %q is installed; bundled ones cannot be removed", name)
		}
		delete(lock.Plugins, name)
		return os.RemoveAll(c.installedPath(name))
	})
}

func (c Catalog) readLock() (*lockFile, error) {
	lock := &lockFile{Version: lockVersion}
	data, err := os.ReadFile(c.LockPath())
	if err == nil {
		err = json.Unmarshal(data, lock)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading %s: %w; delete it and install your plugins again", c.LockPath(), err)
	}
	if lock.Version > lockVersion {
		return nil, fmt.Errorf("%s is from a newer emaildrop; upgrade this one", c.LockPath())
	}
	for name, entry := range lock.Plugins {
		if CheckName(name) != nil || len(entry.SHA256) != 2*sha256.Size {
			return nil, fmt.Errorf("%s has a bad entry for %q; take it out and install the plugin again", c.LockPath(), name)
		}
	}
	if lock.Plugins == nil {
		lock.Plugins = map[string]lockEntry{}
	}
	return lock, nil
}

// guard returns, held, the lock that keeps two changes apart.
func (c Catalog) guard() (*flock.Flock, error) {
	dir := filepath.Join(c.DataDir, DirName)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	guard := flock.New(filepath.Join(dir, ".guard"))
	return guard, guard.Lock()
}

func (c Catalog) updateLock(change func(*lockFile) error) error {
	guard, err := c.guard()
	if err != nil {
		return err
	}
	defer guard.Close()

	lock, err := c.readLock()
	if err != nil {
		return err
	}
	if err := change(lock); err != nil {
		return err
	}
	data, err := json.MarshalIndent(lock, "", "  ")
	if err != nil {
		return err
	}
	return renameio.WriteFile(c.LockPath(), append(data, '\n'), 0o600)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
