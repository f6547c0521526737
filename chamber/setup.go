package chamber

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/emaildrop/emaildrop/chamber/internal/cache"
	"github.com/emaildrop/emaildrop/chamber/internal/image"
	"github.com/emaildrop/emaildrop/chamber/internal/rootfs"
)

// A SetupConfig says which image [Setup] makes, and from where.
type SetupConfig struct {
	// CacheDir, if empty, is [DefaultCacheDir].
	CacheDir string
	// Arch is "amd64" or "arm64". Empty means this machine's.
	Arch string
	// Mirror is the address of a Debian mirror. Empty means the one in this
	// machine's apt sources, else ftp.debian.org.
	Mirror string
	// SecurityMirror is the same for Debian's security archive, else security.debian.org.
	SecurityMirror string
	// Packages has each [Spec.Packages] that chambers are to be launched with.
	Packages [][]string
	// Refresh looks for newer packages even if the cached image is whole.
	Refresh bool
	// Progress, if not nil, is told what is downloaded and from where.
	Progress io.Writer
}

// Setup puts in the cache what a chamber needs from Debian, checked against
// Debian's signed index. It repairs a damaged cache, and downloads nothing for
// a whole one. Any number of processes may run it at once.
func Setup(ctx context.Context, config SetupConfig) (err error) {
	if config.CacheDir == "" {
		if config.CacheDir, err = DefaultCacheDir(); err != nil {
			return err
		}
	}
	for _, shelf := range []string{rootfs.RootShelf, rootfs.MediaShelf, rootfs.FolderShelf} { // a snapshot checks itself, and goes with its disk
		if removed := cache.Shelf(filepath.Join(config.CacheDir, shelf)).Mend(); removed > 0 && config.Progress != nil {
			fmt.Fprintf(config.Progress, "Removed %d damaged or outdated entries from %s; they are made again when needed\n", removed, filepath.Join(config.CacheDir, shelf))
		}
	}
	_, err = image.Fetch(ctx, image.Source{
		CacheDir:       config.CacheDir,
		Arch:           cmp.Or(config.Arch, runtime.GOARCH),
		Mirror:         config.Mirror,
		SecurityMirror: config.SecurityMirror,
		Layers:         config.Packages,
		Refresh:        config.Refresh,
		Progress:       config.Progress,
	})
	return err
}

// DefaultCacheDir returns $EMAILDROP_CACHE_DIR, else a folder in the user's cache.
func DefaultCacheDir() (string, error) {
	if dir := os.Getenv("EMAILDROP_CACHE_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for the chamber image (%w): set $EMAILDROP_CACHE_DIR", err)
	}
	return filepath.Join(dir, "emaildrop"), nil
}
