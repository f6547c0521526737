package rootfs

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/chamber/internal/cache"
	"github.com/emaildrop/emaildrop/guest/wire"
)

// plant writes the root as the folder dir.
func (r Recipe) plant(dir string) (*contents, error) {
	for _, folder := range []string{"", "bin", "dev", "etc", "etc/ssl", "etc/ssl/certs", "proc", "sys", "tmp", "usr", wire.Scratch} {
		path := filepath.Join(dir, folder)
		if err := errors.Join(os.Mkdir(path, 0o755), os.Chmod(path, 0o755)); err != nil {
			return nil, err
		}
	}
	if err := r.plantSettings(filepath.Join(dir, "etc")); err != nil {
		return nil, err
	}
	guest, err := r.copyProgram(r.Guest, filepath.Join(dir, wire.Init))
	if err != nil {
		return nil, err
	}
	c := &contents{Programs: map[string]Program{}}
	parts := []string{layout, r.Base.Digest, string(r.CARoots), guest.SHA256}
	for _, name := range slices.Sorted(maps.Keys(r.Programs)) {
		if name == "busybox" || name != filepath.Base(name) || !filepath.IsLocal(name) || name == "." {
			return nil, fmt.Errorf("a program in a chamber cannot be named %q", name)
		}
		program, err := r.copyProgram(r.Programs[name], filepath.Join(dir, "bin", name))
		if err != nil {
			return nil, err
		}
		c.Programs[name] = program
		parts = append(parts, name, program.SHA256)
	}
	c.Digest = cache.Key(parts...)
	return c, errors.Join(r.plantBusybox(filepath.Join(dir, "bin")), os.Symlink("../bin", filepath.Join(dir, "usr/bin")))
}

func (r Recipe) plantSettings(etc string) error {
	roots, err := os.ReadFile(r.Base.CARoots)
	if err != nil {
		return err
	}
	for name, content := range map[string]string{
		"os-release":                    "NAME=\"emaildrop chamber\"\nID=emaildrop\nPRETTY_NAME=\"emaildrop chamber\"\n",
		"passwd":                        fmt.Sprintf("root:x:0:0::/:/bin/false\ntool:x:%d:%[1]d::%s:/bin/sh\n", wire.User, wire.Scratch),
		"group":                         fmt.Sprintf("root:x:0:\ntool:x:%d:\n", wire.User),
		"hosts":                         "127.0.0.1 localhost\n",
		"ssl/certs/ca-certificates.crt": string(roots) + string(r.CARoots),
	} {
		if _, err := create(filepath.Join(etc, name), 0o644, strings.NewReader(content)); err != nil {
			return err
		}
	}
	return nil
}

// plantBusybox gives busybox each of its names that no program has taken.
func (r Recipe) plantBusybox(bin string) error {
	busybox, err := os.ReadFile(r.Base.Busybox)
	if err != nil {
		return err
	}
	names := applets(busybox)
	if !slices.Contains(names, "sh") {
		return fmt.Errorf("%s has no list of commands: run `emaildrop setup`", r.Base.Busybox)
	}
	if _, err := create(filepath.Join(bin, "busybox"), 0o755, bytes.NewReader(busybox)); err != nil {
		return err
	}
	for _, name := range names {
		if err := os.Symlink("busybox", filepath.Join(bin, name)); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// Commands returns the names that the busybox at path answers to.
func Commands(path string) ([]string, error) {
	busybox, err := os.ReadFile(path)
	return append(applets(busybox), "busybox"), err
}

// applets reads busybox's table of commands, since the host cannot run it to
// ask. The table is a sorted run of C strings that begins with "[" and "[[".
func applets(busybox []byte) []string {
	start := bytes.Index(busybox, []byte("[\x00[[\x00"))
	if start < 0 {
		return nil
	}
	var names []string
	last := ""
	for field := range bytes.SplitSeq(busybox[start:], []byte{0}) {
		name := string(field)
		if name <= last || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789[._-") != "" {
			break
		}
		names, last = append(names, name), name
	}
	return names
}

// copyProgram describes the bytes that it writes, not the original.
func (r Recipe) copyProgram(from, to string) (Program, error) {
	original, err := openProgram(from)
	if err != nil {
		return Program{}, err
	}
	defer original.Close()
	hash := sha256.New()
	size, err := create(to, 0o755, io.TeeReader(original, hash))
	if err != nil {
		return Program{}, err
	}
	flaw, err := flawAt(to, r.Base.Arch)
	return Program{SHA256: hex.EncodeToString(hash.Sum(nil)), Size: size, Flaw: flaw}, err
}

// create writes a file that has mode whatever the umask.
func create(path string, mode fs.FileMode, content io.Reader) (int64, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return 0, err
	}
	size, err := io.Copy(file, content)
	return size, errors.Join(err, file.Chmod(mode), file.Close())
}
