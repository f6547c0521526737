package debian

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/clearsign"
)

const (
	maxReleaseSize = 4 << 20
	maxFileSize    = 256 << 20
)

// archiveKeys are three keys of debian-archive-keyring 2023.3+deb12u2, exported
// without the signatures of others: trixie-automatic, trixie-stable and
// trixie-security-automatic.
//
//go:embed archive-keys.asc
var archiveKeys string

// Keys returns the keys with which Debian signs trixie and its security updates.
func Keys() (openpgp.KeyRing, error) {
	return openpgp.ReadArmoredKeyRing(strings.NewReader(archiveKeys))
}

// A Release is a release file whose signature has been checked.
type Release struct {
	// Date is when Debian signed it.
	Date time.Time
	// ValidUntil, unless zero, is when Debian will have signed a newer one.
	ValidUntil time.Time

	checksums string
}

// Release downloads the archive's InRelease file and verifies it.
func (a *Archive) Release(ctx context.Context) (*Release, error) {
	name := path.Join("dists", a.Codename, "InRelease")
	var signed bytes.Buffer
	if err := a.get(ctx, name, &signed, maxReleaseSize); err != nil {
		return nil, err
	}
	release, err := verifyRelease(signed.Bytes(), a.Keys, a.Codename)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return release, nil
}

func verifyRelease(signed []byte, keys openpgp.KeyRing, codename string) (*Release, error) {
	block, _ := clearsign.Decode(signed)
	if block == nil {
		return nil, errors.New("it has no signature: this is not a Debian mirror, or a login page stands in the way")
	}
	if _, err := block.VerifySignature(keys, nil); err != nil {
		return nil, fmt.Errorf("it is not signed by Debian (%w)", err)
	}
	// Only the signed text is read, whatever stands around it.
	fields := stanza(block.Plaintext)

	// Debian signs several releases with one key. The Suite is no help in
	// telling them apart: it turns from "stable" to "oldstable" and on.
	if got := fields.field("Codename"); got != codename {
		return nil, fmt.Errorf("it describes %q, not %q", got, codename)
	}
	date, err := time.Parse(time.RFC1123, fields.field("Date"))
	if err != nil {
		return nil, fmt.Errorf("its date: %w", err)
	}
	release := &Release{Date: date, checksums: fields.field("SHA256")}
	if expiry := fields.field("Valid-Until"); expiry != "" {
		if release.ValidUntil, err = time.Parse(time.RFC1123, expiry); err != nil {
			return nil, fmt.Errorf("its Valid-Until: %w", err)
		}
	}
	return release, nil
}

// file looks up a path that is relative to the release file.
func (r *Release) file(name string) (File, error) {
	for line := range strings.Lines(r.checksums) {
		if words := strings.Fields(line); len(words) == 3 && words[2] == name {
			return newFile(name, words[1], words[0])
		}
	}
	return File{}, fmt.Errorf("the release does not list %s", name)
}

func newFile(name, size, sha256 string) (File, error) {
	length, err := strconv.ParseInt(size, 10, 64)
	if err != nil || length <= 0 || length > maxFileSize {
		return File{}, fmt.Errorf("%s is listed with a size of %q, which is not between 1 and %d", name, size, maxFileSize)
	}
	return File{Path: name, Size: length, SHA256: sha256}, nil
}
