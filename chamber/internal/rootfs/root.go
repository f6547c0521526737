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
const layout = "4"

// The folders of the cache that hold roots, and the disks and whole folders made of them.
const (
	RootShelf   = "root"
	MediaShelf  = "media"
	FolderShelf = "folder"
)

// A Recipe is all that goes into a root.
type Recipe struct {
	Base *image.Base
	// Guest is the path of the guest program.
	Guest string
	// Programs maps names in /bin to paths on the host.
	Programs map[string]string
	// Files maps paths in the root to paths on the host.
	Files map[string]string
	// Packages names Debian packages, which [image.Fetch] has made a layer of.
	Packages []string
	// CARoots is PEM to add to the bundle.
	CARoots []byte

	// layer is nil without packages.
	layer *image.Layer
}

// A Root is a guest's root, in the cache: a folder of its own files, over a
// layer of packages. Its files are copies, so nothing that happens to the originals reaches it.
type Root struct {
	Base *image.Base
	contents
	cacheDir string
	entry    *cache.Entry
	// layer and folder are nil without packages.
	layer  *image.Layer
	folder *cache.Entry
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
func Get(ctx context.Context, cacheDir string, recipe Recipe) (_ *Root, err error) {
	if len(recipe.Packages) > 0 {
		if recipe.layer, err = image.OpenLayer(cacheDir, recipe.Base.Arch, recipe.Packages); err != nil {
			return nil, err
		}
		defer func() {
			if err != nil {
				recipe.layer.Release()
			}
		}()
	}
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
	root := &Root{Base: recipe.Base, cacheDir: cacheDir, entry: entry, layer: recipe.layer}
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
	parts := append(r.givens(), guest)
	for _, sources := range []map[string]string{r.Programs, r.Files} {
		for _, name := range slices.Sorted(maps.Keys(sources)) {
			stamp, err := cache.Stamp(sources[name])
			if err != nil {
				return "", err
			}
			parts = append(parts, name, stamp)
		}
	}
	return cache.Key(parts...), nil
}

// givens returns words that cover all but the files that are copied from the host.
func (r Recipe) givens() []string {
	words := []string{layout, r.Base.Digest, string(r.CARoots)}
	if r.layer != nil {
		words = append(words, r.layer.Digest)
	}
	return words
}

func (r *Root) ownDir() string { return r.entry.Path("root") }

// Drop releases the root and, unless someone else holds it, has it built anew the next time.
func (r *Root) Drop() {
	if r.folder != nil {
		r.folder.Drop()
	}
	r.entry.Drop()
	r.Release()
}

// Release lets the root be pruned.
func (r *Root) Release() {
	if r.folder != nil {
		r.folder.Release()
	}
	if r.layer != nil {
		r.layer.Release()
	}
	r.entry.Release()
}
