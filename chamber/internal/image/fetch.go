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

// codename is that of Debian 12.
const codename = "bookworm"

// A Source says which base to fetch, and from where.
type Source struct {
	CacheDir string
	// Arch is "amd64" or "arm64".
	Arch string
	// Mirror, if empty, is the one in this machine's apt sources, else Debian's own.
	Mirror string
	// Refresh asks the mirror for newer packages even if the cached base is whole.
	Refresh bool
	// Progress, if not nil, is told what is downloaded and from where.
	Progress io.Writer
}

// Fetch returns the base for source.Arch. If the cache holds one whose every
// file has the right hash, it does not use the network. It removes superseded
// bases that are not in use. Any number of processes may call it at once.
func Fetch(ctx context.Context, source Source) (*Base, error) {
	keys, err := debian.Keys()
	if err != nil {
		return nil, err
	}
	return fetch(ctx, source, keys)
}

func fetch(ctx context.Context, source Source, keys openpgp.KeyRing) (*Base, error) {
	if !slices.Contains(architectures(), source.Arch) {
		return nil, fmt.Errorf("there is no chamber image for %q: choose amd64 or arm64", source.Arch)
	}
	if source.Progress == nil {
		source.Progress = io.Discard
	}
	mirror, err := debian.ChooseMirror(source.Mirror, os.DirFS("/"))
	if err != nil {
		return nil, err
	}
	lock, err := source.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Close()

	current := source.cached()
	if current == nil || source.Refresh {
		archive := &debian.Archive{Mirror: mirror, Codename: codename, Keys: keys, Progress: source.Progress}
		if current, err = source.update(ctx, archive, current); err != nil {
			return nil, err
		}
	}
	prune(source.CacheDir)
	fmt.Fprintf(source.Progress, "The %s chamber image is ready in %s\n  %s\n",
		source.Arch, source.CacheDir, strings.Join(current.Packages, "\n  "))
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

// cached returns the manifest of the cached base, or nil unless that is whole.
func (s Source) cached() *manifest {
	current, err := readManifest(s.CacheDir, s.Arch)
	if err == nil {
		err = current.verify(s.CacheDir)
	}
	if err == nil {
		return current
	}
	if !errors.Is(err, os.ErrNotExist) {
		fmt.Fprintf(s.Progress, "Making the image anew: %v\n", err)
	}
	return nil
}

// update brings the cache, which holds current or nothing, up to the archive.
func (s Source) update(ctx context.Context, archive *debian.Archive, current *manifest) (*manifest, error) {
	announcement := "Downloading Debian 12's kernel, busybox and CA roots for %s (about 40 MB) from %s\n"
	if current != nil {
		announcement = "Looking for newer Debian 12 packages for %s at %s\n"
	}
	fmt.Fprintf(s.Progress, announcement, s.Arch, archive.Mirror.Redacted())
	next, parts, err := download(ctx, archive, s.Arch, current)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("downloading from %s: %w; try again, or name another Debian mirror with --mirror",
			archive.Mirror.Redacted(), err)
	case next == nil:
		fmt.Fprintln(s.Progress, "The mirror has nothing newer")
		return current, nil
	}
	if err := next.store(s.CacheDir, s.Arch, parts); err != nil {
		return nil, fmt.Errorf("storing the chamber image: %w", err)
	}
	return next, nil
}

// download returns a new base, or nil if the archive has none newer than current.
func download(ctx context.Context, archive *debian.Archive, arch string, current *manifest) (*manifest, []part, error) {
	release, err := archive.Release(ctx)
	if err != nil {
		return nil, nil, err
	}
	// An old release keeps its good signature, so a mirror could offer one to undo a fix.
	if current != nil && !release.Date.After(current.Released) {
		return nil, nil, nil
	}
	index, err := archive.Index(ctx, release, arch)
	if err != nil {
		return nil, nil, err
	}
	needed, err := ingredients(index, arch)
	if err != nil {
		return nil, nil, err
	}
	next := &manifest{Recipe: recipe, Released: release.Date}
	for _, ingredient := range needed {
		next.Packages = append(next.Packages, ingredient.Name+" "+ingredient.Version)
	}
	if current != nil && slices.Equal(next.Packages, current.Packages) {
		return nil, nil, nil
	}
	var parts []part
	for _, ingredient := range needed {
		deb, err := archive.Download(ctx, ingredient.File)
		if err != nil {
			return nil, nil, err
		}
		taken, err := ingredient.take(ctx, deb)
		if err != nil {
			return nil, nil, fmt.Errorf("unpacking %s: %w", ingredient.Name, err)
		}
		parts = append(parts, taken...)
	}
	return next, parts, nil
}
