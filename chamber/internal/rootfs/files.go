package rootfs

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/chamber/internal/image"
	"github.com/emaildrop/emaildrop/guest/wire"
)

// mountPoints returns the folders whose content a guest makes for itself.
func mountPoints() []string { return []string{"dev", "proc", "sys", path.Base(wire.Scratch)} }

// CheckFilePath returns an error unless a chamber can have a file of the user's at name.
func CheckFilePath(name string) error {
	if !path.IsAbs(name) || path.Clean(name) != name || name == "/" {
		return fmt.Errorf(`%q is not a plain absolute path, such as "/data/rooms.csv"`, name)
	}
	if top, _, _ := strings.Cut(name[1:], "/"); slices.Contains(mountPoints(), top) {
		return fmt.Errorf("%q is under /%s, which a chamber fills itself", name, top)
	}
	return nil
}

// plantFile copies the host's file from to name in the root dir, and returns words that cover it.
func plantFile(dir, name, from string) (string, error) {
	if err := CheckFilePath(name); err != nil {
		return "", err
	}
	original, err := openRegular(from)
	if err != nil {
		return "", err
	}
	defer original.Close()
	info, err := original.Stat()
	if err != nil {
		return "", err
	}
	mode := fs.FileMode(0o644)
	if info.Mode()&0o111 != 0 {
		mode = 0o755
	}
	place, _ := image.Locate(name)
	hash := sha256.New()
	if err = makeFolder(filepath.Join(dir, path.Dir(place))); err == nil {
		_, err = create(filepath.Join(dir, place), mode, io.TeeReader(original, hash))
	}
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%s cannot be put at %s, where the chamber has something already", from, name)
	}
	return fmt.Sprintf("%x %v", hash.Sum(nil), mode), err
}

// makeFolder makes dir and the folders above it, open to all whatever the umask.
func makeFolder(dir string) error {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		return nil
	}
	if err := makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	return os.Chmod(dir, 0o755)
}
