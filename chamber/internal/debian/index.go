package debian

import (
	"context"
	"fmt"
	"io"
	"path"
	"strings"

	"pault.ag/go/debian/dependency"
	"pault.ag/go/debian/version"
)

// An Index lists packages of Debian's main component for one architecture, each in its newest version.
type Index struct {
	byName map[string]listing
	// providers, once needed, has the packages that stand in for each virtual one.
	providers map[string][]string
}

// A Package is an entry of an [Index].
type Package struct {
	Name    string
	Version string
	// Depends has all that must be installed with it, Pre-Depends included.
	Depends []dependency.Relation
	File    File
	// Archive has the file.
	Archive *Archive
}

// NewIndex returns an index with no packages.
func NewIndex() *Index { return &Index{byName: map[string]listing{}} }

// AddTo downloads the package index that release vouches for, and adds it to index.
func (a *Archive) AddTo(ctx context.Context, index *Index, release *Release, arch string) error {
	file, err := release.file("main/binary-" + arch + "/Packages.xz")
	if err != nil {
		return err
	}
	file.Path = path.Join("dists", a.Codename, file.Path)
	compressed, err := a.Download(ctx, file)
	if err != nil {
		return err
	}
	var text strings.Builder
	reader, err := Decompress(".xz", compressed)
	if err == nil {
		_, err = io.Copy(&text, reader)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file.Path, err)
	}
	index.add(text.String(), a)
	return nil
}

// A listing is a package's entry, and the archive that has its file.
type listing struct {
	stanza
	archive *Archive
}

func (x *Index) add(text string, from *Archive) {
	x.providers = nil
	for entry := range stanzas(text) {
		name := entry.field("Package")
		if known, ok := x.byName[name]; !ok || version.Compare(entry.version(), known.version()) > 0 {
			x.byName[name] = listing{entry, from}
		}
	}
}

// version is the lowest there is if the entry's cannot be read.
func (s stanza) version() version.Version {
	parsed, _ := version.Parse(s.field("Version"))
	return parsed
}

// relations reads a field such as Depends or Provides.
func (s stanza) relations(field string) ([]dependency.Relation, error) {
	parsed, err := dependency.Parse(s.field(field))
	if err != nil {
		return nil, fmt.Errorf("the %s of %s: %w", field, s.field("Package"), err)
	}
	return parsed.Relations, nil
}

// Package returns the entry with the given name.
func (x *Index) Package(name string) (Package, error) {
	entry, ok := x.byName[name]
	if !ok {
		return Package{}, x.lacks(name)
	}
	file, err := newFile(entry.field("Filename"), entry.field("Size"), entry.field("SHA256"))
	if err != nil {
		return Package{}, err
	}
	found := Package{Name: name, Version: entry.field("Version"), File: file, Archive: entry.archive}
	for _, field := range []string{"Pre-Depends", "Depends"} {
		relations, err := entry.relations(field)
		if err != nil {
			return Package{}, err
		}
		found.Depends = append(found.Depends, relations...)
	}
	return found, nil
}

func (x *Index) lacks(name string) error {
	if providers := x.providersOf(name); len(providers) > 0 {
		return fmt.Errorf("%s is a virtual package: name one of %s", name, strings.Join(providers, ", "))
	}
	return fmt.Errorf("Debian's main component has no package %s", name) //nolint:staticcheck // It begins with a name.
}
