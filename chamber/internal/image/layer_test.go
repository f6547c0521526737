package image

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func link(kind byte, name, target string) testEntry {
	return testEntry{Header: tar.Header{Typeflag: kind, Name: name, Linkname: target}}
}

func file(name string) testEntry { return files(map[string]string{name: "x"})[0] }

// fetchLayer publishes packages, and fetches a layer for the first.
func (m *mirror) fetchLayer(packages ...testPackage) (*Layer, error) {
	m.extra, m.source.Layers = packages, [][]string{{packages[0].name}}
	m.publish(edition{codename, 10, "1", m.key})
	if _, err := m.fetch(); err != nil {
		return nil, err
	}
	return OpenLayer(m.source.CacheDir, "arm64", m.source.Layers[0])
}

// list words each file and link of a layer, and checks what [Layer.Archive] promises.
func list(t *testing.T, layer io.Reader) (entries []string) {
	t.Helper()
	isFolder := map[string]bool{".": true}
	for archive := tar.NewReader(layer); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return entries
		}
		check(t, err)
		name := header.Name
		if _, twice := isFolder[name]; twice || !isFolder[path.Dir(name)] || !filepath.IsLocal(name) || path.Clean(name) != name {
			t.Fatalf("%q is out of place", name)
		}
		if isFolder[name] = header.Typeflag == tar.TypeDir; !isFolder[name] {
			entries = append(entries, strings.TrimSpace(fmt.Sprintf("%s %o %s", name, header.Mode, header.Linkname)))
		}
	}
}

func TestLayerHoldsPackagesAndWhatTheyNeed(t *testing.T) {
	m := newMirror(t)
	marker := filepath.Join(t.TempDir(), "ran")
	layer, err := m.fetchLayer(
		testPackage{
			name: "tool", fields: "Depends: libtool",
			postinst: "touch " + marker + "\nupdate-alternatives --install /usr/bin/short short /usr/bin/tool 10\n" +
				"update-alternatives --install /../out out /usr/bin/tool 10\n",
			entries: []testEntry{
				file("./usr/bin/tool"), file("./usr/share/doc/tool/README"), file("./usr/share/Case"), file("./usr/share/case"),
				link(tar.TypeLink, "./usr/bin/again", "./usr/bin/tool"), link(tar.TypeSymlink, "./etc/tool", "/usr/share/case"),
			},
		},
		testPackage{name: "libtool", entries: []testEntry{file("./lib/libtool.so"), link(tar.TypeSymlink, "./usr/bin/tool", "other")}},
		testPackage{name: "unrelated", entries: []testEntry{file("./usr/bin/unrelated")}},
	)
	check(t, err)
	want := []string{
		"usr/bin/tool 755", "usr/share/Case 755", "usr/share/case 755", "usr/bin/again 0 /usr/bin/tool",
		"etc/tool 0 /usr/share/case", "usr/lib/libtool.so 755", "usr/bin/short 0 /usr/bin/tool",
	}
	if got := list(t, strings.NewReader(read(t, layer.Archive))); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if want := []string{"again", "short", "tool"}; !slices.Equal(layer.Commands, want) {
		t.Errorf("the commands are %q, want %q", layer.Commands, want)
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("the package's script was run")
	}
}

func TestLayerIsFetchedOnceAndRepaired(t *testing.T) {
	m := newMirror(t)
	tool := testPackage{name: "tool", entries: []testEntry{file("./usr/bin/tool")}}
	layer, err := m.fetchLayer(tool)
	check(t, err)
	whole := read(t, layer.Archive)
	m.takeRequests()
	_, err = m.fetchLayer(tool)
	if requests := m.takeRequests(); err != nil || len(requests) > 0 {
		t.Errorf("a second fetch gave %v, and asked for %v", err, requests)
	}
	check(t, os.WriteFile(layer.Archive, []byte(strings.Replace(whole, "tool", "fool", 1)), 0o600))
	if layer, err = m.fetchLayer(tool); err != nil || read(t, layer.Archive) != whole {
		t.Errorf("the damaged layer was not repaired: %v", err)
	}
	if _, err := OpenLayer(m.source.CacheDir, "arm64", []string{"other"}); !errors.Is(err, ErrMissing) {
		t.Errorf("a layer that was never fetched: %v", err)
	}
}

func TestHostilePackageIsRefused(t *testing.T) {
	outside := t.TempDir()
	for name, test := range map[string]struct {
		entries []testEntry
		want    string
	}{
		"path upwards":        {[]testEntry{file("./usr/../../../../../.." + outside + "/x")}, "leaves the root"},
		"absolute path":       {[]testEntry{file(outside + "/x")}, "leaves the root"},
		"link upwards":        {[]testEntry{link(tar.TypeSymlink, "./usr/up", "../..")}, "leaves the root"},
		"link above the top":  {[]testEntry{link(tar.TypeSymlink, "./usr/up", "/../etc")}, "leaves the root"},
		"file through a link": {[]testEntry{link(tar.TypeSymlink, "./out", outside), file("./out/x")}, "written through"},
		"deep through a link": {[]testEntry{link(tar.TypeSymlink, "./out", outside), file("./out/a/x")}, "written through"},
		"hard link upwards":   {[]testEntry{link(tar.TypeLink, "./x", "../../etc/passwd")}, "no file of the root"},
		"hard link to host":   {[]testEntry{link(tar.TypeLink, "./x", "/etc/passwd")}, "no file of the root"},
		"device":              {[]testEntry{link(tar.TypeBlock, "./disk", "")}, "no file, folder or link"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMirror(t)
			_, err := m.fetchLayer(testPackage{name: "tool", fields: "Depends: hostile"}, testPackage{name: "hostile", entries: test.entries})
			if err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), "unpacking hostile") {
				t.Errorf("got %v, want %q", err, test.want)
			}
			for _, dir := range []string{outside, layerDir(m.source.CacheDir)} {
				if left, _ := os.ReadDir(dir); len(left) > 0 {
					t.Errorf("%s holds %v", dir, left)
				}
			}
		})
	}
}

func TestPackageThatUnpacksTooLargeIsRefusedUnread(t *testing.T) {
	tree, err := newTree(io.Discard)
	check(t, err)
	err = tree.add(&tar.Header{Typeflag: tar.TypeReg, Name: "./big", Size: maxLayerSize + 1}, nil)
	if err == nil || !strings.Contains(err.Error(), "more than 4 GiB") {
		t.Errorf("got %v", err)
	}
}

func FuzzTree(f *testing.F) {
	f.Add("./lib/a", "../b", "./lib/a/c")
	f.Add("./usr", "/", "./bin/../x")
	f.Fuzz(func(t *testing.T, linkName, target, fileName string) {
		var layer bytes.Buffer
		tree, err := newTree(&layer)
		check(t, err)
		if tree.add(&tar.Header{Typeflag: tar.TypeSymlink, Name: linkName, Linkname: target}, nil) == nil &&
			tree.add(&tar.Header{Typeflag: tar.TypeReg, Name: fileName}, nil) == nil && tree.close() == nil {
			list(t, &layer)
		}
	})
}
