package debian

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/ulikunitz/xz"
)

// An Index lists the packages of Debian's main component for one architecture.
type Index struct{ byName map[string]stanza }

// A Package is an entry of an [Index].
type Package struct {
	Name    string
	Version string
	// Depends has the first choice of each dependency.
	Depends []string
	File    File
}

// Index downloads the package index that release vouches for.
func (a *Archive) Index(ctx context.Context, release *Release, arch string) (*Index, error) {
	file, err := release.file("main/binary-" + arch + "/Packages.xz")
	if err != nil {
		return nil, err
	}
	file.Path = path.Join("dists", a.Codename, file.Path)
	compressed, err := a.Download(ctx, file)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	reader, err := xz.NewReader(bytes.NewReader(compressed))
	if err == nil {
		_, err = io.Copy(&text, reader)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	return parseIndex(text.String()), nil
}

func parseIndex(text string) *Index {
	index := &Index{byName: map[string]stanza{}}
	for entry := range stanzas(text) {
		index.byName[entry.field("Package")] = entry // of two versions, the newer comes last
	}
	return index
}

// Package returns the entry with the given name.
func (x *Index) Package(name string) (Package, error) {
	entry, ok := x.byName[name]
	if !ok {
		return Package{}, fmt.Errorf("the index has no package %s", name)
	}
	file, err := newFile(entry.field("Filename"), entry.field("Size"), entry.field("SHA256"))
	if err != nil {
		return Package{}, err
	}
	found := Package{Name: name, Version: entry.field("Version"), File: file}
	for dependency := range strings.SplitSeq(entry.field("Depends"), ",") {
		if words := strings.Fields(dependency); len(words) > 0 {
			found.Depends = append(found.Depends, words[0])
		}
	}
	return found, nil
}
