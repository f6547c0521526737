// Package image keeps the parts of a chamber that come from Debian: a kernel
// and its modules, busybox, and the roots of trust for TLS, which are the base,
// and a layer for each set of packages that a tool asks for.
//
// In the cache, base/DIGEST/ holds the files and base/ARCH.json names the
// current digest; packages/ is laid out alike.
// Each file is replaced atomically and the manifest comes last,
// so a reader never waits and an interrupted run leaves the old base in use.
package image

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/chamber/internal/cache"
)

// ErrMissing is returned, wrapped, by [Open] when [Fetch] has work to do.
var ErrMissing = errors.New("run `emaildrop setup`")

// The names of a base's files, besides its modules.
const (
	kernelFile  = "vmlinuz"
	busyboxFile = "busybox"
	rootsFile   = "ca-certificates.crt"
)

// A Base is the set of Debian's files for one architecture.
type Base struct {
	// Arch is "amd64" or "arm64".
	Arch string
	// Digest is a SHA-256, in hex, of the names and content of all the files.
	Digest string
	// Kernel, Busybox and CARoots are paths. CARoots is one PEM bundle.
	Kernel, Busybox, CARoots string
	// Modules are the paths of uncompressed kernel modules, in load order.
	Modules []string
	// Secured is the date up to which it has Debian's security updates. It is
	// zero for a base from an earlier release of Debian, which [Fetch] replaces.
	Secured time.Time

	// held keeps the files for a daemon that outlives a refresh.
	held *cache.Entry
}

// Open returns the cached base for arch. It is quick: it looks at the size of
// each file, and leaves their content to [Fetch].
func Open(cacheDir, arch string) (*Base, error) {
	slot := baseSlot(cacheDir, arch)
	manifest, err := slot.read()
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s has no chamber image for %s: %w", cacheDir, arch, ErrMissing)
	}
	if err != nil {
		return nil, fmt.Errorf("the chamber image cannot be used (%w): %w", err, ErrMissing)
	}
	dir := slot.dir(manifest)
	base := &Base{
		Arch:    arch,
		Digest:  manifest.digest(),
		Kernel:  filepath.Join(dir, kernelFile),
		Busybox: filepath.Join(dir, busyboxFile),
		CARoots: filepath.Join(dir, rootsFile),
		Secured: manifest.Secured,
	}
	for _, file := range manifest.Files {
		if strings.HasSuffix(file.Name, moduleSuffix) {
			base.Modules = append(base.Modules, filepath.Join(dir, file.Name))
		}
	}
	if base.held, err = slot.hold(manifest); err != nil {
		return nil, fmt.Errorf("the chamber image cannot be used (%w): %w", err, ErrMissing)
	}
	return base, nil
}
