package debian

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

const sampleIndex = `Package: kernel
Version: 1
Filename: pool/old.deb
Size: 1

Package: kernel
Description: a kernel
 Version: not a field
Version: 2
Depends: kmod, linux-base (>= 4.3~),
 initramfs-tools | dracut
Filename: pool/new.deb
Size: 20
SHA256: abc

Package: huge
Size: 99999999999
`

func parseIndex(text string) *Index {
	index := NewIndex()
	index.add(text, nil)
	return index
}

func TestIndex(t *testing.T) {
	index := parseIndex(sampleIndex)
	got, err := index.Package("kernel")
	if err != nil || got.Version != "2" || got.File != (File{"pool/new.deb", 20, "abc"}) ||
		fmt.Sprint(got.Depends) != "[kmod linux-base (>= 4.3~) initramfs-tools | dracut]" {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, name := range []string{"huge", "absent"} {
		if _, err := index.Package(name); err == nil {
			t.Errorf("no error for the package %s", name)
		}
	}
}

// The key ids are those in the signatures on the InRelease files of trixie and trixie-security.
func TestKeysAreDebians(t *testing.T) {
	keys, err := Keys()
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range []uint64{0x78DBA3BC47EF2265, 0x762F67A0B2C39DE4, 0x8E9F831205B4BA95} {
		if len(keys.KeysById(id)) != 1 {
			t.Errorf("key %X is missing", id)
		}
	}
}

func FuzzIndex(f *testing.F) {
	f.Add(sampleIndex)
	f.Fuzz(func(t *testing.T, text string) {
		index := parseIndex(text)
		for name := range index.byName {
			if found, err := index.Package(name); err == nil && (found.File.Size <= 0 || found.File.Size > maxFileSize) {
				t.Errorf("accepted %+v", found)
			}
			if all, err := index.Closure([]string{name}); err == nil && (all[0].Name != name || len(all) > len(index.byName)) {
				t.Errorf("the closure of %s is %+v", name, all)
			}
		}
	})
}

func FuzzVerifyRelease(f *testing.F) {
	keys, err := Keys()
	if err != nil {
		f.Fatal(err)
	}
	f.Add(strings.Join([]string{
		"-----BEGIN PGP SIGNED MESSAGE-----", "Hash: SHA256", "", "Codename: bookworm", "Date: Sat, 11 Jan 2025 10:16:37 UTC",
		"-----BEGIN PGP SIGNATURE-----", "", "iHUEARYIAB0=", "-----END PGP SIGNATURE-----", "",
	}, "\n"))
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := verifyRelease([]byte(text), keys, "bookworm"); err == nil {
			t.Error("accepted a release that Debian did not sign")
		}
	})
}

func FuzzMember(f *testing.F) {
	f.Add(fmt.Appendf(nil, "!<arch>\n%-48s%-10d`\nx\n%-48s%-10d`\ndata", "debian-binary", 1, "data.tar.xz/", 4))
	f.Fuzz(func(t *testing.T, deb []byte) {
		if _, data, err := member(deb, "data.tar"); err == nil && !bytes.Contains(deb, data) {
			t.Errorf("%q is not part of the archive", data)
		}
	})
}
