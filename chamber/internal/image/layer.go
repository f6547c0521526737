package image

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/chamber/internal/cache"
	"github.com/emaildrop/emaildrop/chamber/internal/debian"
)

const layerFile = "files.tar"

// A Layer is the files of some Debian packages, and of all that they depend on.
type Layer struct {
	// Digest is a SHA-256, in hex, that covers all the files.
	Digest string
	// Archive is the path of a tar file. It holds folders, files and symbolic
	// links, each once, after its folder, and under a clean relative name.
	Archive string
	// Commands are the names that it has in /usr/bin.
	Commands []string
	// Secured is the date up to which it has Debian's security updates.
	Secured time.Time

	held *cache.Entry
}

// OpenLayer returns the cached layer for the named packages, which the caller must release.
func OpenLayer(cacheDir, arch string, packages []string) (*Layer, error) {
	wanted := newSelection(packages)
	slot := wanted.slot(cacheDir, arch)
	m, err := slot.read()
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s are not fetched yet: %w", wanted, ErrMissing)
	}
	var held *cache.Entry
	if err == nil {
		held, err = slot.hold(m)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be used (%w): %w", wanted, err, ErrMissing)
	}
	return &Layer{Digest: m.digest(), Archive: held.Path(layerFile), Commands: m.Commands, Secured: m.Secured, held: held}, nil
}

// Release lets the layer be removed once a newer one has replaced it.
func (l *Layer) Release() { l.held.Release() }

// A selection is the sorted names of the packages that a layer is made for.
type selection []string

func newSelection(names []string) selection {
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func layerDir(cacheDir string) string { return filepath.Join(cacheDir, "packages") }

func (s selection) slot(cacheDir, arch string) slot {
	return slot(filepath.Join(layerDir(cacheDir), arch+"-"+cache.Key(s...)+".json"))
}

func (s selection) String() string { return "the packages [" + strings.Join(s, ", ") + "]" }

func (s selection) choose(index *debian.Index, _ string) ([]debian.Package, error) {
	return index.Closure(s)
}

func (s selection) assemble(ctx context.Context, from *upstream, packages []debian.Package, m *manifest, dir string) ([]string, error) {
	return []string{layerFile}, create(filepath.Join(dir, layerFile), func(file io.Writer) error {
		out := bufio.NewWriterSize(file, 1<<20)
		tree, err := newTree(out)
		if err != nil {
			return err
		}
		for _, p := range packages {
			if err := from.unpack(ctx, p, func(deb []byte) error { return tree.install(ctx, deb) }); err != nil {
				return err
			}
		}
		err = tree.close()
		m.Commands = tree.commands()
		return errors.Join(err, out.Flush())
	})
}
