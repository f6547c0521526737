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
	"github.com/emaildrop/emaildrop/chamber/internal/image"
	"github.com/emaildrop/emaildrop/guest/wire"
)

// plant writes the root's own files as the folder dir.
func (r Recipe) plant(dir string) (*contents, error) {
	if err := errors.Join(plantFolders(dir), r.plantSettings(filepath.Join(dir, "etc"))); err != nil {
		return nil, err
	}
	guest, err := r.copyProgram(r.Guest, filepath.Join(dir, wire.Init))
	if err != nil {
		return nil, err
	}
	c := &contents{Programs: map[string]Program{}}
	parts := append(r.givens(), guest.SHA256)
	preload := "/bin/busybox\n"
	for _, name := range slices.Sorted(maps.Keys(r.Programs)) {
		if name == "busybox" || name != filepath.Base(name) || !filepath.IsLocal(name) || name == "." {
			return nil, fmt.Errorf("a program in a chamber cannot be named %q", name)
		}
		program, err := r.copyProgram(r.Programs[name], filepath.Join(dir, image.BinDir, name))
		if err != nil {
			return nil, err
		}
		c.Programs[name] = program
		parts, preload = append(parts, name, program.SHA256), preload+"/bin/"+name+"\n"
	}
	if _, err := create(filepath.Join(dir, wire.PreloadList), 0o644, strings.NewReader(preload)); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		words, err := plantFile(dir, name, r.Files[name])
		if err != nil {
			return nil, err
		}
		parts = append(parts, name, words)
	}
	c.Digest = cache.Key(parts...)
	if err := r.plantBusybox(filepath.Join(dir, image.BinDir)); err != nil {
		return nil, err
	}
	for name, program := range c.Programs {
		if interpreter := Interpreter(filepath.Join(dir, image.BinDir, name)); interpreter != "" {
			if program.Flaw = ""; r.lacks(dir, interpreter) {
				program.Flaw = fmt.Sprintf("is a script for %q, which its chamber lacks: add the Debian package that has it to the tool's packages", interpreter)
			}
			c.Programs[name] = program
		}
	}
	return c, nil
}

func plantFolders(dir string) (err error) {
	for _, folder := range append(mountPoints(), "etc/ssl/certs", "tmp") {
		err = errors.Join(err, makeFolder(filepath.Join(dir, folder)))
	}
	for _, folder := range image.MergedDirs() {
		err = errors.Join(err, makeFolder(filepath.Join(dir, "usr", folder)), os.Symlink("usr/"+folder, filepath.Join(dir, folder)))
	}
	return err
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

// plantBusybox gives busybox each of its names that no program or package has taken.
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
		if r.layer != nil && slices.Contains(r.layer.Commands, name) {
			continue
		}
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
	original, err := openRegular(from)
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
