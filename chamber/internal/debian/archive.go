// Package debian fetches and unpacks packages from a Debian mirror, with no
// outside program and no privilege.
//
// Nothing rests on the mirror or the network: a signature vouches for the
// release file, the release file for the package index, and the index for each
// package. No byte is decompressed before its hash has been checked.
package debian

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
)

// stallLimit is how long a mirror may stay silent.
const stallLimit = time.Minute

// An Archive is one release of Debian on one mirror.
type Archive struct {
	// Mirror is the folder that holds dists/ and pool/.
	Mirror   *url.URL
	Codename string
	// Keys may sign the release.
	Keys openpgp.KeyRing
	// Progress is told of each download.
	Progress io.Writer
}

// A File is a path on the mirror, with the size and hash it must have.
type File struct {
	Path   string
	Size   int64
	SHA256 string
}

// Download returns the content of file, once it has proved to be the right one.
func (a *Archive) Download(ctx context.Context, file File) ([]byte, error) {
	var content bytes.Buffer
	content.Grow(int(file.Size))
	meter := startMeter(a.Progress, path.Base(file.Path), file.Size)
	defer meter.Close()
	if err := a.get(ctx, file.Path, io.MultiWriter(&content, meter), file.Size); err != nil {
		return nil, err
	}
	if sum := sha256.Sum256(content.Bytes()); hex.EncodeToString(sum[:]) != file.SHA256 {
		return nil, fmt.Errorf("%s is not the file that Debian signed for: the mirror is being updated, or it was tampered with", file.Path)
	}
	return content.Bytes(), nil
}

// get copies a file of at most limit bytes from the mirror to w.
func (a *Archive) get(ctx context.Context, name string, w io.Writer, limit int64) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(errors.New("the mirror sent nothing for a minute")) })
	defer stall.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.Mirror.JoinPath(name).String(), nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request) // honours $http_proxy, $https_proxy and $no_proxy
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: the mirror answered %d %s", name, response.StatusCode, http.StatusText(response.StatusCode))
	}
	size, err := io.Copy(io.MultiWriter(w, watchdog{stall}), io.LimitReader(response.Body, limit+1))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if size > limit {
		return fmt.Errorf("%s is longer than the %d bytes it may have", name, limit)
	}
	return nil
}

// A watchdog puts its timer off for as long as bytes arrive.
type watchdog struct{ timer *time.Timer }

func (w watchdog) Write(p []byte) (int, error) {
	w.timer.Reset(stallLimit)
	return len(p), nil
}
