package image

import (
	"archive/tar"
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/clearsign"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"github.com/ulikunitz/xz"
)

const (
	releasePath = "/dists/trixie/InRelease"
	indexPath   = "/dists/trixie/main/binary-arm64/Packages.xz"
	busyboxPath = "/pool/busybox-static.deb"
)

// A mirror is a small Debian archive on loopback, signed with a key of its own.
type mirror struct {
	t      *testing.T
	key    *openpgp.Entity
	source Source
	// extra and fixes are further packages of the main and the security archive.
	extra, fixes []testPackage
	// expiry, unless zero, is the Valid-Until of the security archive.
	expiry time.Time

	mu       sync.Mutex
	files    map[string][]byte
	requests []string
}

// An edition is what differs from one release of the archive to the next.
type edition struct {
	codename string
	day      int
	version  string
	signer   *openpgp.Entity
}

func newMirror(t *testing.T) *mirror {
	t.Helper()
	m := &mirror{t: t, key: newKey(t)}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.source = Source{CacheDir: t.TempDir(), Arch: "arm64", Mirror: server.URL, SecurityMirror: server.URL + "/security"}
	m.publish(edition{codename, 10, "1", m.key})
	return m
}

func (m *mirror) fetch() (*Base, error) {
	return fetch(m.t.Context(), m.source, openpgp.EntityList{m.key})
}

func (m *mirror) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, r.URL.Path)
	content, ok := m.files[r.URL.Path]
	if !ok {
		w.WriteHeader(http.StatusNotFound)
	}
	_, _ = w.Write(content)
}

// takeRequests returns the paths asked for since it was last called.
func (m *mirror) takeRequests() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	requests := m.requests
	m.requests = nil
	return requests
}

// edit replaces a file by what change makes of it, and removes it if that is nil.
func (m *mirror) edit(path string, change func([]byte) []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.files[path] = change(m.files[path]); m.files[path] == nil {
		delete(m.files, path)
	}
}

// A testPackage has fields for the index, entries, and perhaps a script.
type testPackage struct {
	name, version, fields string
	entries               []testEntry
	postinst              string
}

type testEntry struct {
	tar.Header
	content string
}

func files(contents map[string]string) (entries []testEntry) {
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		entries = append(entries, testEntry{tar.Header{Name: name, Mode: 0o4755, Size: int64(len(contents[name]))}, contents[name]})
	}
	return entries
}

func (m *mirror) publish(e edition) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.files = map[string][]byte{}
	kernel := map[string]string{
		"./boot/vmlinuz-6":                    "kernel " + e.version,
		"./usr/lib/modules/6/modules.builtin": "kernel/virtio_console.ko\nkernel/virtio-ring.ko\n",
	}
	for name, depends := range map[string]string{
		"virtio": "", "virtio_pci": "virtio_ring,virtio", "virtio_blk": "virtio", "vsock-core": "",
		"vmw_vsock_virtio_transport": "vsock-core,virtio", "erofs": "", "virtio_net": "virtio",
	} {
		kernel["./usr/lib/modules/6/"+name+".ko.xz"] = string(m.compress([]byte(module(depends))))
	}
	m.sign("", e, "", append([]testPackage{
		{name: "linux-image-cloud-arm64", fields: "Depends: linux-image-6-cloud-arm64 (= 1)"},
		{name: "linux-image-6-cloud-arm64", fields: "Depends: kmod", entries: files(kernel)},
		{name: "busybox-static", entries: files(map[string]string{"./usr/bin/busybox": "busybox", "./usr/share/hooks/busybox": "a script"})},
		{name: "ca-certificates", fields: "Depends: openssl", entries: files(map[string]string{
			"./usr/share/ca-certificates/mozilla/B.crt": "root B\n",
			"./usr/share/ca-certificates/mozilla/A.crt": "root A",
			"./usr/share/doc/example.crt":               "not a root",
		})},
	}, m.extra...))
	expiry := ""
	if !m.expiry.IsZero() {
		expiry = "Valid-Until: " + m.expiry.UTC().Format(time.RFC1123) + "\n"
	}
	e.codename += "-security"
	m.sign("/security", e, expiry, m.fixes)
}

// sign puts one archive under root.
func (m *mirror) sign(root string, e edition, fields string, packages []testPackage) {
	var index bytes.Buffer
	for _, p := range packages {
		deb := m.deb(p)
		m.files[root+"/pool/"+p.name+".deb"] = deb
		fmt.Fprintf(&index, "Package: %s\nVersion: %s\nFilename: pool/%[1]s.deb\nSize: %[3]d\nSHA256: %s\n%s\n\n",
			p.name, cmp.Or(p.version, e.version), len(deb), hashOf(deb), p.fields)
	}
	dist := root + "/dists/" + codename + strings.Replace(root, "/", "-", 1)
	compressed := m.compress(index.Bytes())
	m.files[dist+"/main/binary-arm64/Packages.xz"] = compressed

	var release bytes.Buffer
	signer, err := clearsign.Encode(&release, e.signer.PrivateKey, nil)
	check(m.t, err)
	fmt.Fprintf(signer, "Suite: oldstable\nCodename: %s\nDate: %s\n%sSHA256:\n %s  %d main/binary-arm64/Packages.xz\n",
		e.codename, time.Date(2025, 1, e.day, 0, 0, 0, 0, time.UTC).Format(time.RFC1123), fields, hashOf(compressed), len(compressed))
	check(m.t, signer.Close())
	m.files[dist+"/InRelease"] = release.Bytes()
}

func (m *mirror) deb(p testPackage) []byte {
	member := func(name string, content []byte) string {
		return fmt.Sprintf("%-48s%-10d`\n%s%s", name, len(content), content, strings.Repeat("\n", len(content)%2))
	}
	return []byte("!<arch>\n" + member("debian-binary", []byte("odd")) +
		member("control.tar", m.tar(files(map[string]string{"./postinst": p.postinst}))) +
		member("data.tar.xz", m.compress(m.tar(p.entries))))
}

func (m *mirror) tar(entries []testEntry) []byte {
	var data bytes.Buffer
	archive := tar.NewWriter(&data)
	for _, entry := range entries {
		check(m.t, archive.WriteHeader(&entry.Header))
		_, err := archive.Write([]byte(entry.content))
		check(m.t, err)
	}
	check(m.t, archive.Close())
	return data.Bytes()
}

func (m *mirror) compress(data []byte) []byte {
	var compressed bytes.Buffer
	w, err := xz.WriterConfig{DictCap: 1 << 12}.NewWriter(&compressed)
	check(m.t, err)
	_, err = w.Write(data)
	check(m.t, err)
	check(m.t, w.Close())
	return compressed.Bytes()
}

// module returns an ELF file with nothing in it but a list of dependencies.
func module(depends string) string {
	const headerSize, sectionSize = 64, 64
	names, info := "\x00.modinfo\x00", "license=GPL\x00depends="+depends+"\x00"
	header := elf.Header64{Version: 1, Shoff: headerSize, Shentsize: sectionSize, Shnum: 3, Shstrndx: 1}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01")
	const namesAt = headerSize + 3*sectionSize
	file, _ := binary.Append(nil, binary.LittleEndian, header)
	file, _ = binary.Append(file, binary.LittleEndian, []elf.Section64{
		{},
		{Type: uint32(elf.SHT_STRTAB), Off: namesAt, Size: uint64(len(names))},
		{Type: uint32(elf.SHT_PROGBITS), Name: 1, Off: namesAt + uint64(len(names)), Size: uint64(len(info))},
	})
	return string(file) + names + info
}

func newKey(t *testing.T) *openpgp.Entity {
	t.Helper()
	key, err := openpgp.NewEntity("Test archive", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
	check(t, err)
	return key
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
