package image

import (
	"archive/tar"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/chamber/internal/debian"
)

// What a layer may hold.
const (
	maxLayerSize    = 4 << 30
	maxLayerEntries = 500_000
)

// BinDir is where a root has its commands. As in Debian, /bin is a link to it.
const BinDir = "usr/bin"

// MergedDirs returns the folders of a root that are links to their namesakes in /usr.
func MergedDirs() []string { return []string{"bin", "lib", "lib64", "sbin"} }

// Locate returns where in a root a path lies, as a clean relative name. It is
// false for one that leaves the root.
func Locate(name string) (string, bool) {
	name = strings.TrimLeft(name, "/")
	if name != "" && !filepath.IsLocal(name) {
		return "", false
	}
	name = path.Clean(name)
	if top, _, _ := strings.Cut(name, "/"); slices.Contains(MergedDirs(), top) {
		name = "usr/" + name
	}
	return name, true
}

// isManual reports whether name is for people to read, and so of no use in a chamber.
func isManual(name string) bool {
	return slices.ContainsFunc([]string{"doc", "info", "lintian", "man"}, func(dir string) bool {
		return strings.HasPrefix(name, "usr/share/"+dir+"/")
	})
}

// A tree joins packages into a layer. Their paths never touch the host's file
// system, which may not even tell "a" from "A".
type tree struct {
	out *tar.Writer
	// kinds has the tar type of each entry so far.
	kinds map[string]byte
	size  int64
	// alternatives are made last, as they may lead into a later package.
	alternatives []debian.Alternative
}

func newTree(out io.Writer) (*tree, error) {
	t := &tree{out: tar.NewWriter(out), kinds: map[string]byte{".": tar.TypeDir}}
	for _, dir := range MergedDirs() {
		if err := t.put(&tar.Header{Typeflag: tar.TypeDir, Name: "usr/" + dir}, nil); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// install adds a package's files. Of two with one name, the first stays.
func (t *tree) install(ctx context.Context, deb []byte) error {
	alternatives, err := debian.Alternatives(ctx, deb)
	if err != nil {
		return err
	}
	t.alternatives = append(t.alternatives, alternatives...)
	return debian.Walk(ctx, deb, t.add)
}

func (t *tree) add(header *tar.Header, content io.Reader) error {
	name, inside := Locate(header.Name)
	if !inside || path.IsAbs(header.Name) {
		return fmt.Errorf("the path %q leaves the root", header.Name)
	}
	if isManual(name) {
		return nil
	}
	entry := &tar.Header{Typeflag: header.Typeflag, Name: name}
	switch header.Typeflag {
	case tar.TypeDir:
	case tar.TypeReg:
		if t.size += header.Size; header.Size > maxLayerSize || t.size > maxLayerSize {
			return fmt.Errorf("the packages hold more than %d GiB", maxLayerSize>>30)
		}
		entry.Size, entry.Mode = header.Size, 0o644
		if header.Mode&0o111 != 0 {
			entry.Mode = 0o755
		}
	case tar.TypeSymlink:
		// An absolute target is no way out: only a chamber follows it, from its own root.
		from := path.Dir(name) + "/"
		if path.IsAbs(header.Linkname) {
			from = ""
		}
		if _, inside := Locate(from + header.Linkname); !inside || header.Linkname == "" {
			return fmt.Errorf("the link %q to %q leaves the root", header.Name, header.Linkname)
		}
		entry.Linkname = header.Linkname
	case tar.TypeLink:
		target, inside := Locate(header.Linkname)
		if !inside || t.kinds[target] != tar.TypeReg && !isManual(target) {
			return fmt.Errorf("the hard link %q leads to %q, which is no file of the root", header.Name, header.Linkname)
		}
		entry.Typeflag, entry.Linkname = tar.TypeSymlink, "/"+target
	default:
		return fmt.Errorf("%q is no file, folder or link", header.Name)
	}
	return t.put(entry, content)
}

// put writes an entry, after any of its folders that are missing.
func (t *tree) put(entry *tar.Header, content io.Reader) error {
	if _, taken := t.kinds[entry.Name]; taken {
		return nil
	}
	const maxPath = 4096
	if len(t.kinds) > maxLayerEntries || len(entry.Name) > maxPath {
		return fmt.Errorf("the packages hold more than %d files, or a path of more than %d bytes", maxLayerEntries, maxPath)
	}
	folder := path.Dir(entry.Name)
	if err := t.put(&tar.Header{Typeflag: tar.TypeDir, Name: folder}, nil); err != nil {
		return err
	}
	if t.kinds[folder] != tar.TypeDir {
		return fmt.Errorf("%q would be written through %q, which is no folder and could leave the root", entry.Name, folder)
	}
	t.kinds[entry.Name] = entry.Typeflag
	if err := t.out.WriteHeader(entry); err != nil || entry.Size == 0 {
		return err
	}
	_, err := io.Copy(t.out, content)
	return err
}

// close ends the layer with the links that update-alternatives would have made.
func (t *tree) close() error {
	slices.SortStableFunc(t.alternatives, func(a, b debian.Alternative) int { return b.Priority - a.Priority })
	for _, alternative := range t.alternatives {
		link, _ := Locate(alternative.Link)
		target, _ := Locate(alternative.Target)
		if _, exists := t.kinds[target]; !exists || t.kinds[path.Dir(link)] != tar.TypeDir || link == "" {
			continue
		}
		if err := t.put(&tar.Header{Typeflag: tar.TypeSymlink, Name: link, Linkname: "/" + target}, nil); err != nil {
			return err
		}
	}
	return t.out.Close()
}

func (t *tree) commands() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(t.kinds)) {
		if path.Dir(name) == BinDir {
			names = append(names, path.Base(name))
		}
	}
	return names
}
