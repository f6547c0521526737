package image

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/emaildrop/emaildrop/chamber/internal/cache"
)

// recipe changes whenever one version of emaildrop could not use what another stored.
const recipe = 1

// A manifest says what a base or a layer holds, and what it was made from.
type manifest struct {
	Recipe int `json:"recipe"`
	// Codename is empty for Debian 12.
	Codename string `json:"codename"`
	// Released and Secured are the dates of the main and the security archive
	// when they last had nothing newer.
	Released time.Time `json:"released"`
	Secured  time.Time `json:"secured"`
	// Packages has the name and version of each Debian package.
	Packages []string `json:"packages"`
	// Commands are the names that a layer has in /usr/bin.
	Commands []string `json:"commands,omitempty"`
	Files    []entry  `json:"files"`
}

type entry struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// A slot is the path of a manifest. The files that it names are in a folder beside it.
type slot string

func baseDir(cacheDir string) string { return filepath.Join(cacheDir, "base") }

func baseSlot(cacheDir, arch string) slot {
	return slot(filepath.Join(baseDir(cacheDir), arch+".json"))
}

func (s slot) shelf() string { return filepath.Dir(string(s)) }

func (s slot) dir(m *manifest) string { return filepath.Join(s.shelf(), m.digest()) }

func (s slot) read() (*manifest, error) {
	text, err := os.ReadFile(string(s))
	if err != nil {
		return nil, err
	}
	var m manifest
	if err := json.Unmarshal(text, &m); err != nil || len(m.Files) == 0 {
		return nil, fmt.Errorf("%s is damaged", s)
	}
	if m.Recipe != recipe {
		return nil, fmt.Errorf("%s is from another version of emaildrop", s)
	}
	return &m, nil
}

func (s slot) write(m *manifest) error {
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return renameio.WriteFile(string(s), text, 0o644, renameio.WithTempDir(s.shelf()))
}

func (m *manifest) digest() string {
	var listing []byte
	for _, file := range m.Files {
		listing = fmt.Appendf(listing, "%s  %s\n", file.SHA256, file.Name)
	}
	return hashOf(listing)
}

// hold checks the size of each of m's files, and keeps them from being pruned.
func (s slot) hold(m *manifest) (*cache.Entry, error) {
	for _, file := range m.Files {
		path := filepath.Join(s.dir(m), file.Name)
		if info, err := os.Stat(path); err != nil || info.Size() != file.Size {
			return nil, fmt.Errorf("%s is missing or damaged", path)
		}
	}
	return cache.Hold(s.dir(m))
}

// verify checks the content of each of m's files.
func (s slot) verify(m *manifest) error {
	for _, file := range m.Files {
		path := filepath.Join(s.dir(m), file.Name)
		if found, err := describe(path); err != nil || found != file {
			return fmt.Errorf("%s is missing or damaged", path)
		}
	}
	return nil
}

// store has fill write files into a folder and name them, adds them to m, and puts m in the slot.
func (s slot) store(m *manifest, fill func(dir string) (names []string, _ error)) error {
	if err := os.MkdirAll(s.shelf(), 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp(s.shelf(), "new")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	names, err := fill(work)
	if err != nil {
		return err
	}
	for _, name := range names {
		file, err := describe(filepath.Join(work, name))
		if err != nil {
			return err
		}
		m.Files = append(m.Files, file)
	}
	if err := os.MkdirAll(s.dir(m), 0o755); err != nil {
		return err
	}
	for _, name := range names {
		if err := os.Rename(filepath.Join(work, name), filepath.Join(s.dir(m), name)); err != nil {
			return err
		}
	}
	return s.write(m)
}

// prune removes the folders of shelf that no manifest names and nobody has open.
func prune(shelf string) {
	listing, _ := os.ReadDir(shelf)
	var current []string
	for _, item := range listing {
		if !strings.HasSuffix(item.Name(), ".json") {
			continue
		}
		m, err := slot(filepath.Join(shelf, item.Name())).read()
		if err != nil {
			return // It may name any of them.
		}
		current = append(current, m.digest())
	}
	for _, item := range listing {
		if item.IsDir() && !slices.Contains(current, item.Name()) {
			cache.Remove(filepath.Join(shelf, item.Name()))
		}
	}
}

// create makes a durable file of what write puts in it.
func create(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	if err = write(file); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

func describe(path string) (entry, error) {
	file, err := os.Open(path)
	if err != nil {
		return entry{}, err
	}
	defer file.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	return entry{Name: filepath.Base(path), Size: size, SHA256: hex.EncodeToString(hash.Sum(nil))}, err
}

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
