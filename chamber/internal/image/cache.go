package image

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"github.com/emaildrop/emaildrop/chamber/internal/cache"
)

// recipe changes whenever a base is to hold other files, so that setup
// replaces one that another version of emaildrop made.
const recipe = 1

// A manifest says what a base holds and what it was made from.
type manifest struct {
	Recipe   int       `json:"recipe"`
	Released time.Time `json:"released"`
	// Packages has the name and version of each Debian package.
	Packages []string `json:"packages"`
	Files    []entry  `json:"files"`
}

type entry struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// A part is a file of a base that is yet to be stored.
type part struct {
	name    string
	content []byte
}

func architectures() []string { return []string{"amd64", "arm64"} }

func baseDir(cacheDir string) string { return filepath.Join(cacheDir, "base") }

func manifestPath(cacheDir, arch string) string {
	return filepath.Join(baseDir(cacheDir), arch+".json")
}

func readManifest(cacheDir, arch string) (*manifest, error) {
	path := manifestPath(cacheDir, arch)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var m manifest
	if err := json.Unmarshal(text, &m); err != nil || len(m.Files) == 0 {
		return nil, fmt.Errorf("%s is damaged", path)
	}
	if m.Recipe != recipe {
		return nil, fmt.Errorf("%s is from another version of emaildrop", path)
	}
	return &m, nil
}

func (m *manifest) digest() string {
	var listing []byte
	for _, file := range m.Files {
		listing = fmt.Appendf(listing, "%s  %s\n", file.SHA256, file.Name)
	}
	return hashOf(listing)
}

func (m *manifest) dir(cacheDir string) string {
	return filepath.Join(baseDir(cacheDir), m.digest())
}

// verify checks the content of every file.
func (m *manifest) verify(cacheDir string) error {
	for _, file := range m.Files {
		path := filepath.Join(m.dir(cacheDir), file.Name)
		if content, err := os.ReadFile(path); err != nil || describe(part{file.Name, content}) != file {
			return fmt.Errorf("%s is missing or damaged", path)
		}
	}
	return nil
}

// store adds parts to m, and makes it the base for arch.
func (m *manifest) store(cacheDir, arch string, parts []part) error {
	for _, part := range parts {
		m.Files = append(m.Files, describe(part))
	}
	dir := m.dir(cacheDir)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, part := range parts {
		mode := os.FileMode(0o644)
		if part.name == busyboxFile {
			mode = 0o755
		}
		if err := writeFile(filepath.Join(dir, part.name), part.content, mode); err != nil {
			return err
		}
	}
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(manifestPath(cacheDir, arch), text, 0o644)
}

// prune removes the bases that no manifest names and nobody has open.
func prune(cacheDir string) {
	var current []string
	for _, arch := range architectures() {
		if m, err := readManifest(cacheDir, arch); err == nil {
			current = append(current, m.digest())
		} else if !errors.Is(err, os.ErrNotExist) {
			return // It may name any of them.
		}
	}
	listing, _ := os.ReadDir(baseDir(cacheDir))
	for _, item := range listing {
		if item.IsDir() && !slices.Contains(current, item.Name()) {
			cache.Remove(filepath.Join(baseDir(cacheDir), item.Name()))
		}
	}
}

func writeFile(path string, content []byte, mode os.FileMode) error {
	return renameio.WriteFile(path, content, mode, renameio.WithTempDir(filepath.Dir(path)))
}

func describe(p part) entry {
	return entry{Name: p.name, Size: int64(len(p.content)), SHA256: hashOf(p.content)}
}

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
