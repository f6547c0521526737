package debian

import (
	"bytes"
	"fmt"
	"reflect"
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

func TestIndex(t *testing.T) {
	index := parseIndex(sampleIndex)
	want := Package{"kernel", "2", []string{"kmod", "linux-base", "initramfs-tools"}, File{"pool/new.deb", 20, "abc"}}
	if got, err := index.Package("kernel"); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	for _, name := range []string{"huge", "absent"} {
		if _, err := index.Package(name); err == nil {
			t.Errorf("no error for the package %s", name)
		}
	}
}

// The key ids are those in the signatures on bookworm's InRelease.
func TestKeysAreDebians(t *testing.T) {
	keys, err := Keys()
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range []uint64{0x6ED0E7B82643E131, 0x78DBA3BC47EF2265, 0xF8D2585B8783D481} {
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

func FuzzDataMember(f *testing.F) {
	f.Add(fmt.Appendf(nil, "!<arch>\n%-48s%-10d`\nx\n%-48s%-10d`\ndata", "debian-binary", 1, "data.tar.xz/", 4))
	f.Fuzz(func(t *testing.T, deb []byte) {
		if data, err := dataMember(deb); err == nil && !bytes.Contains(deb, data) {
			t.Errorf("%q is not part of the archive", data)
		}
	})
}
