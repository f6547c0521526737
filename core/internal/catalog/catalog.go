// Package catalog finds the binaries that run inside a chamber: the guest, the
// bundled plugins, and the plugins that the user installed.
package catalog

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// GuestName is the file name of a chamber's first process.
	GuestName = "emaildrop-guest"
	// KeysName is the file name of a key chamber's program.
	KeysName = "emaildrop-keys"
	// Prefix and a plugin's name make its file name.
	Prefix = "emaildrop-plugin-"
)

// A Catalog knows where binaries are. It never runs one.
type Catalog struct {
	// Bundles are the folders that may hold the guest and the bundled plugins.
	Bundles []string
	// DataDir holds the installed plugins and their lock file.
	DataDir string
}

// A Plugin is a binary on the host.
type Plugin struct {
	Name, Path string
	// SHA256 is what the lock file records. A bundled plugin has none: it is as
	// trusted as the emaildrop binary beside it.
	SHA256 string
}

// Bundles returns the folders in which a build or an installation puts the
// guest, as seen from the running binary.
func Bundles() []string {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return nil
	}
	bin := filepath.Dir(self)
	return []string{bin, filepath.Join(filepath.Dir(bin), "libexec", "emaildrop")}
}

// Guest returns the path of the guest.
func (c Catalog) Guest() (string, error) {
	for _, dir := range c.Bundles {
		if path := filepath.Join(dir, GuestName); isFile(path) {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is missing; run `emaildrop setup`, which builds it", GuestName)
}

// Keys returns the path of the key chamber's program, which lies beside the guest.
func (c Catalog) Keys() (string, error) {
	guest, err := c.Guest()
	path := filepath.Join(filepath.Dir(guest), KeysName)
	if err == nil && !isFile(path) {
		err = fmt.Errorf("%s is missing; install emaildrop again", path)
	}
	return path, err
}

// List returns every plugin, by name.
func (c Catalog) List() ([]Plugin, error) {
	lock, err := c.readLock()
	if err != nil {
		return nil, err
	}
	plugins := c.bundled()
	for name, entry := range lock.Plugins {
		plugins[name] = Plugin{name, c.installedPath(name), entry.SHA256}
	}
	return slices.SortedFunc(maps.Values(plugins), func(a, b Plugin) int { return strings.Compare(a.Name, b.Name) }), nil
}

// Find returns the plugin of that name.
func (c Catalog) Find(name string) (Plugin, error) {
	plugins, err := c.List()
	if err != nil {
		return Plugin{}, err
	}
	if i := slices.IndexFunc(plugins, func(p Plugin) bool { return p.Name == name }); i >= 0 {
		return plugins[i], nil
	}
	return Plugin{}, fmt.Errorf("there is no plugin %q; `emaildrop plugins list` shows those there are, "+
		"and `emaildrop plugins install %s%s` adds it", name, Prefix, name)
}

// bundled lists only the folder that the guest is in, so that the parts of two
// versions are never mixed.
func (c Catalog) bundled() map[string]Plugin {
	plugins := map[string]Plugin{}
	guest, err := c.Guest()
	if err != nil {
		return plugins
	}
	entries, _ := os.ReadDir(filepath.Dir(guest))
	for _, entry := range entries {
		if name, ok := strings.CutPrefix(entry.Name(), Prefix); ok && CheckName(name) == nil {
			plugins[name] = Plugin{Name: name, Path: filepath.Join(filepath.Dir(guest), entry.Name())}
		}
	}
	return plugins
}

// CheckName accepts the names of plugins and tools, which become file names.
func CheckName(name string) error {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	if name == "" || len(name) > 40 || !strings.Contains(letters, name[:1]) || strings.Trim(name, letters+"0123456789-_") != "" {
		return fmt.Errorf("%q is not a name: use up to 40 of a-z, 0-9, - and _, starting with a letter", name)
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
