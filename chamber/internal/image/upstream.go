package image

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"

	"github.com/emaildrop/emaildrop/chamber/internal/debian"
)

// codename is that of Debian 13.
const codename = "trixie"

// An upstream is Debian's main and security archives. It downloads each of their lists once, when first asked.
type upstream struct {
	Source
	main, security struct {
		debian.Archive
		release *debian.Release
	}
	index *debian.Index
}

func newUpstream(source Source, keys openpgp.KeyRing) (*upstream, error) {
	main, err := debian.ChooseMirror(source.Mirror, os.DirFS("/"))
	if err != nil {
		return nil, err
	}
	security, err := debian.ChooseSecurityMirror(source.SecurityMirror, os.DirFS("/"))
	if err != nil {
		return nil, err
	}
	u := &upstream{Source: source}
	u.main.Archive = debian.Archive{Mirror: main, Codename: codename, Keys: keys, Progress: source.Progress}
	u.security.Archive = debian.Archive{Mirror: security, Codename: codename + "-security", Keys: keys, Progress: source.Progress}
	return u, nil
}

func (u *upstream) String() string {
	return u.main.Mirror.Redacted() + " and " + u.security.Mirror.Redacted()
}

// blame adds to an archive's error where it came from, and the cure.
func (u *upstream) blame(archive *debian.Archive, err error) error {
	flag := "--mirror"
	if archive == &u.security.Archive {
		flag = "--security-mirror"
	}
	return fmt.Errorf("downloading from %s: %w; try again, or name another Debian mirror with %s", archive.Mirror.Redacted(), err, flag)
}

func (u *upstream) readReleases(ctx context.Context) (err error) {
	if u.security.release != nil {
		return nil
	}
	if u.main.release, err = u.main.Release(ctx); err != nil {
		return u.blame(&u.main.Archive, err)
	}
	if u.security.release, err = u.security.Release(ctx); err != nil {
		return u.blame(&u.security.Archive, err)
	}
	if expiry := u.security.release.ValidUntil; !expiry.IsZero() && time.Now().After(expiry) {
		err := fmt.Errorf("its list of security updates expired on %s, so it may hold back fixes", expiry.Format(time.DateOnly))
		// A stale list must not pass for "nothing newer". But it is better than no image.
		if u.Refresh {
			return u.blame(&u.security.Archive, err)
		}
		fmt.Fprintf(u.Progress, "Warning: %v\n", u.blame(&u.security.Archive, err))
	}
	return nil
}

// isNewerThan is false for an old release, which keeps its good signature, so
// that a mirror could offer one to undo a fix.
func (u *upstream) isNewerThan(m *manifest) bool {
	main, security := u.main.release.Date.Compare(m.Released), u.security.release.Date.Compare(m.Secured)
	return min(main, security) >= 0 && max(main, security) > 0
}

func (u *upstream) readIndex(ctx context.Context) (*debian.Index, error) {
	if u.index != nil {
		return u.index, nil
	}
	index := debian.NewIndex()
	if err := u.main.AddTo(ctx, index, u.main.release, u.Arch); err != nil {
		return nil, u.blame(&u.main.Archive, err)
	}
	if err := u.security.AddTo(ctx, index, u.security.release, u.Arch); err != nil {
		return nil, u.blame(&u.security.Archive, err)
	}
	u.index = index
	return index, nil
}

// unpack downloads a package and hands it to take.
func (u *upstream) unpack(ctx context.Context, p debian.Package, take func(deb []byte) error) error {
	deb, err := p.Archive.Download(ctx, p.File)
	if err != nil {
		return u.blame(p.Archive, err)
	}
	if err := take(deb); err != nil {
		return fmt.Errorf("unpacking %s: %w", p.Name, err)
	}
	return nil
}

func writeBytes(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}
