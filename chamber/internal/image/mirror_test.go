package image

import (
	"archive/tar"
	"bytes"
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
	releasePath = "/dists/bookworm/InRelease"
	indexPath   = "/dists/bookworm/main/binary-arm64/Packages.xz"
	busyboxPath = "/pool/busybox-static.deb"
)

// A mirror is a small Debian archive on loopback, signed with a key of its own.
type mirror struct {
	t      *testing.T
	key    *openpgp.Entity
	source Source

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
	m.source = Source{CacheDir: t.TempDir(), Arch: "arm64", Mirror: server.URL}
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

func (m *mirror) publish(e edition) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.files = map[string][]byte{}
	var index bytes.Buffer
	add := func(name, depends string, files map[string]string) {
		deb := m.deb(files)
		m.files["/pool/"+name+".deb"] = deb
		fmt.Fprintf(&index, "Package: %s\nVersion: %s\nDepends: %s\nFilename: pool/%[1]s.deb\nSize: %[4]d\nSHA256: %s\n\n",
			name, e.version, depends, len(deb), hashOf(deb))
	}
	add("linux-image-cloud-arm64", "linux-image-6-cloud-arm64 (= 1)", nil)
	add("linux-image-6-cloud-arm64", "kmod", map[string]string{
		"./boot/vmlinuz-6":                              "kernel " + e.version,
		"./lib/modules/6/modules.builtin":               "kernel/virtio_console.ko\nkernel/virtio-ring.ko\n",
		"./lib/modules/6/virtio.ko":                     module(""),
		"./lib/modules/6/virtio_pci.ko":                 module("virtio_ring,virtio"),
		"./lib/modules/6/virtio_blk.ko":                 module("virtio"),
		"./lib/modules/6/vsock-core.ko":                 module(""),
		"./lib/modules/6/vmw_vsock_virtio_transport.ko": module("vsock-core,virtio"),
		"./lib/modules/6/erofs.ko":                      module(""),
		"./lib/modules/6/virtio_net.ko":                 module("virtio"),
	})
	add("busybox-static", "", map[string]string{"./bin/busybox": "busybox", "./usr/share/hooks/busybox": "a script"})
	add("ca-certificates", "openssl", map[string]string{
		"./usr/share/ca-certificates/mozilla/B.crt": "root B\n",
		"./usr/share/ca-certificates/mozilla/A.crt": "root A",
		"./usr/share/doc/example.crt":               "not a root",
	})
	compressed := m.compress(index.Bytes())
	m.files[indexPath] = compressed

	var release bytes.Buffer
	signer, err := clearsign.Encode(&release, e.signer.PrivateKey, nil)
	check(m.t, err)
	fmt.Fprintf(signer, "Suite: oldstable\nCodename: %s\nDate: %s\nSHA256:\n %s  %d main/binary-arm64/Packages.xz\n",
		e.codename, time.Date(2025, 1, e.day, 0, 0, 0, 0, time.UTC).Format(time.RFC1123), hashOf(compressed), len(compressed))
	check(m.t, signer.Close())
	m.files[releasePath] = release.Bytes()
}

func (m *mirror) deb(files map[string]string) []byte {
	var data bytes.Buffer
	archive := tar.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		check(m.t, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name]))}))
		_, err := archive.Write([]byte(files[name]))
		check(m.t, err)
	}
	check(m.t, archive.Close())
	member := func(name string, content []byte) string {
		return fmt.Sprintf("%-48s%-10d`\n%s%s", name, len(content), content, strings.Repeat("\n", len(content)%2))
	}
	return []byte("!<arch>\n" + member("control.tar.xz", []byte("odd")) + member("data.tar.xz", m.compress(data.Bytes())))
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
