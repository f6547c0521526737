// Package docs_test holds the manual to the product: its configurations load,
// its tutorials work as written, and what it refers to exists.
package docs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const root = "../.."

// A page is a Markdown file, or a section of one.
type page struct{ path, text string }

// A block is fenced code.
type block struct{ language, code string }

var fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

func manual(t *testing.T) (pages []page) {
	t.Helper()
	topics, err := fs.Glob(os.DirFS(root), "docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range append(topics, "README.md", "examples/README.md") {
		pages = append(pages, open(t, path))
	}
	return pages
}

func open(t *testing.T, path string) page {
	t.Helper()
	return page{path, read(t, filepath.Join(root, path))}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// section returns what stands under a second-level heading.
func (p page) section(t *testing.T, heading string) page {
	t.Helper()
	_, text, found := strings.Cut(p.text, "\n## "+heading+"\n")
	if !found {
		t.Fatalf("%s has no section %q", p.path, heading)
	}
	text, _, _ = strings.Cut(text, "\n## ")
	return page{p.path, text}
}

func (p page) blocks() (blocks []block) {
	for _, match := range fenced.FindAllStringSubmatch(p.text, -1) {
		blocks = append(blocks, block{match[1], match[2]})
	}
	return blocks
}

func (p page) prose() string { return fenced.ReplaceAllString(p.text, "") }

// captures returns the first group of each match.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}
