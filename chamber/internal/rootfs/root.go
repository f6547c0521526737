// Package rootfs builds what a guest sees: its read-only root, as a folder or
// as a disk, and the initial RAM disk that leads a virtual machine to it.
package rootfs

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/emaildrop/emaildrop/chamber/internal/cache"
	"github.com/emaildrop/emaildrop/chamber/internal/image"
)

// layout changes whenever this package would make something else of the same Recipe.
const layout = "2"

// The folders of the cache that hold roots, and the disks made of them.
const (
	RootShelf  = "root"
	MediaShelf = "media"
)

// A Recipe is all that goes into a root.
type Recipe struct {
	Base *image.Base
	// Guest is the path of the guest program.
	Guest string
	// Programs maps names in /bin to paths on the host.
	Programs map[string]string
	// CARoots is PEM to add to the bundle.
	CARoots []byte
}

// A Root is a guest's root, as a folder in the cache. Its programs are copies,
// so nothing that happens to the originals reaches it.
type Root struct {
	Base *image.Base
	contents
	cacheDir string
	entry    *cache.Entry
}

// contents describes the bytes that were copied.
type contents struct {
	// Digest covers all that is in the root.
	Digest   string
	Programs map[string]Program
}

// A Program describes the copy of one that is in a root.
type Program struct {
	// SHA256 is in hex.
	SHA256 string
	Size   int64
	// Flaw, unless empty, says why the program cannot run.
	Flaw string
}

// Get returns the root for recipe, which the caller must release. While no
// program changes, it reads none of them.
func Get(ctx context.Context, cacheDir string, recipe Recipe) (*Root, error) {
	key, err := recipe.key()
	if err != nil {
		return nil, err
	}
	entry, err := cache.Shelf(filepath.Join(cacheDir, RootShelf)).Get(ctx, key, func(dir string) error {
		contents, err := recipe.plant(filepath.Join(dir, "root"))
		if err != nil {
			return err
		}
		text, err := json.Marshal(contents)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, "contents.json"), text, 0o644)
	})
	if err != nil {
		return nil, err
	}
	root := &Root{Base: recipe.Base, cacheDir: cacheDir, entry: entry}
	text, err := os.ReadFile(entry.Path("contents.json"))
	if err == nil {
		err = json.Unmarshal(text, &root.contents)
	}
	if err != nil {
		entry.Discard()
		entry.Release()
		return nil, fmt.Errorf("the cached root was damaged (%w) and is now removed: try again", err)
	}
	return root, nil
}

func (r Recipe) key() (string, error) {
	guest, err := cache.Stamp(r.Guest)
	if err != nil {
		return "", err
	}
	parts := []string{layout, r.Base.Digest, string(r.CARoots), guest}
	for _, name := range slices.Sorted(maps.Keys(r.Programs)) {
		stamp, err := cache.Stamp(r.Programs[name])
		if err != nil {
			return "", err
		}
		parts = append(parts, name, stamp)
	}
	return cache.Key(parts...), nil
}

// Dir returns the folder that is the root.
func (r *Root) Dir() string { return r.entry.Path("root") }

// Drop releases the root and, unless someone else holds it, has it built anew the next time.
func (r *Root) Drop() { r.entry.Drop() }

// Release lets the root be pruned.
func (r *Root) Release() { r.entry.Release() }
