package image

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/gofrs/flock"

	"github.com/emaildrop/emaildrop/chamber/internal/debian"
)

// A Source says which base to fetch, and from where.
type Source struct {
	CacheDir string
	// Arch is "amd64" or "arm64".
	Arch string
	// Layers has, for each layer that is wanted, the names of its packages.
	Layers [][]string
	// Mirror and SecurityMirror, if empty, are those in this machine's apt sources, else Debian's own.
	Mirror, SecurityMirror string
	// Refresh asks the mirrors for newer packages even if what is cached is whole.
	Refresh bool
	// Progress, if not nil, is told what is downloaded and from where.
	Progress io.Writer
}

// Fetch caches the base and the layers for source.Arch, and returns the base. It
// does not use the network for those whose every file has the right hash. It removes
// superseded ones that are not in use. Any number of processes may call it at once.
func Fetch(ctx context.Context, source Source) (*Base, error) {
	keys, err := debian.Keys()
	if err != nil {
		return nil, err
	}
	return fetch(ctx, source, keys)
}

func fetch(ctx context.Context, source Source, keys openpgp.KeyRing) (*Base, error) {
	if source.Arch != "amd64" && source.Arch != "arm64" {
		return nil, fmt.Errorf("there is no chamber image for %q: choose amd64 or arm64", source.Arch)
	}
	if source.Progress == nil {
		source.Progress = io.Discard
	}
	from, err := newUpstream(source, keys)
	if err != nil {
		return nil, err
	}
	lock, err := source.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	defer prune(baseDir(source.CacheDir))
	defer prune(layerDir(source.CacheDir))

	base, err := from.provide(ctx, baseSlot(source.CacheDir, source.Arch), essentials{})
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(source.Progress, "The %s chamber image is ready in %s\n  %s\n",
		source.Arch, source.CacheDir, strings.Join(base.Packages, "\n  "))
	for _, names := range source.Layers {
		wanted := newSelection(names)
		layer, err := from.provide(ctx, wanted.slot(source.CacheDir, source.Arch), wanted)
		if err != nil {
			return nil, fmt.Errorf("fetching %s: %w", wanted, err)
		}
		fmt.Fprintf(source.Progress, "Ready: %s, %d with what they depend on (%.0f MB)\n", wanted, len(layer.Packages), float64(layer.Files[0].Size)/1e6)
	}
	return Open(source.CacheDir, source.Arch)
}

// lock keeps a second run from downloading, or pruning, what the first is about to store.
func (s Source) lock(ctx context.Context) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(baseDir(s.CacheDir), "lock"))
	locked, err := false, os.MkdirAll(baseDir(s.CacheDir), 0o755)
	if err == nil {
		locked, err = lock.TryLock()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write to the cache (%w): set $EMAILDROP_CACHE_DIR to a folder of yours", err)
	}
	if !locked {
		fmt.Fprintln(s.Progress, "Waiting for another `emaildrop setup` to finish")
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	return lock, err
}

// A product is what is made of Debian's packages: a base or a layer.
type product interface {
	fmt.Stringer
	choose(index *debian.Index, arch string) ([]debian.Package, error)
	// assemble writes files into dir, and returns their names.
	assemble(ctx context.Context, from *upstream, packages []debian.Package, m *manifest, dir string) ([]string, error)
}

// provide sees to it that s holds wanted.
func (u *upstream) provide(ctx context.Context, s slot, wanted product) (*manifest, error) {
	current := u.cached(s)
	switch {
	case current == nil:
		fmt.Fprintf(u.Progress, "Downloading %s for %s, of Debian 13, from %s\n", wanted, u.Arch, u)
	case u.Refresh:
		fmt.Fprintf(u.Progress, "Looking for updates to %s for %s at %s\n", wanted, u.Arch, u)
	default:
		return current, nil
	}
	next, err := u.update(ctx, s, wanted, current)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return next, err
}

// cached returns the manifest in s, or nil unless its files are whole and of the right release.
func (u *upstream) cached(s slot) *manifest {
	current, err := s.read()
	if err == nil && current.Codename != codename {
		err = errors.New("it is from another release of Debian")
	}
	if err == nil {
		err = s.verify(current)
	}
	if err == nil {
		return current
	}
	if !errors.Is(err, os.ErrNotExist) {
		fmt.Fprintf(u.Progress, "Making the image anew: %v\n", err)
	}
	return nil
}

// update brings s, which holds current or nothing, up to the archives.
func (u *upstream) update(ctx context.Context, s slot, wanted product, current *manifest) (*manifest, error) {
	if err := u.readReleases(ctx); err != nil {
		return nil, err
	}
	if current != nil && !u.isNewerThan(current) {
		fmt.Fprintln(u.Progress, "The mirrors have nothing newer")
		return current, nil
	}
	index, err := u.readIndex(ctx)
	if err != nil {
		return nil, err
	}
	packages, err := wanted.choose(index, u.Arch)
	if err != nil {
		return nil, err
	}
	next := &manifest{Recipe: recipe, Codename: codename, Released: u.main.release.Date, Secured: u.security.release.Date}
	var size int64
	for _, p := range packages {
		next.Packages, size = append(next.Packages, p.Name+" "+p.Version), size+p.File.Size
	}
	if current != nil && slices.Equal(next.Packages, current.Packages) {
		fmt.Fprintln(u.Progress, "The mirrors have nothing newer")
		next.Files, next.Commands = current.Files, current.Commands
		return next, s.write(next)
	}
	fmt.Fprintf(u.Progress, "Fetching %d packages (%.0f MB)\n", len(packages), float64(size)/1e6)
	return next, s.store(next, func(dir string) ([]string, error) { return wanted.assemble(ctx, u, packages, next, dir) })
}
