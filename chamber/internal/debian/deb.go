package debian

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/ulikunitz/xz"
)

// A Visitor is shown one entry of a package as the package has it: its name may lead anywhere.
type Visitor func(header *tar.Header, content io.Reader) error

// Walk shows visit each entry that a .deb would install.
func Walk(ctx context.Context, deb []byte, visit Visitor) error {
	return walk(ctx, deb, "data.tar", visit)
}

func walk(ctx context.Context, deb []byte, name string, visit Visitor) error {
	suffix, data, err := member(deb, name)
	if err != nil {
		return err
	}
	decompressed, err := Decompress(suffix, data)
	if err != nil {
		return fmt.Errorf("%s%s: %w", name, suffix, err)
	}
	archive := tar.NewReader(decompressed)
	for ctx.Err() == nil {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(header, archive)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Decompress reads data as a file's suffix says: ".xz", ".gz" or none.
func Decompress(suffix string, data []byte) (io.Reader, error) {
	switch suffix {
	case "":
		return bytes.NewReader(data), nil
	case ".gz":
		return gzip.NewReader(bytes.NewReader(data))
	case ".xz":
		return xz.NewReader(bytes.NewReader(data))
	}
	return nil, errors.New("it is compressed in a way that Debian's archive does not use")
}

// Unpack returns the regular files of a .deb whose base names match one of
// patterns (see [path.Match]), by clean absolute path, such as "/usr/bin/busybox".
func Unpack(ctx context.Context, deb []byte, patterns ...string) (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, Walk(ctx, deb, collect(files, patterns...))
}

func collect(files map[string][]byte, patterns ...string) Visitor {
	return func(header *tar.Header, content io.Reader) (err error) {
		if name := path.Join("/", header.Name); header.Typeflag == tar.TypeReg && matches(patterns, path.Base(name)) {
			files[name], err = io.ReadAll(content)
		}
		return err
	}
}

func matches(patterns []string, name string) bool {
	for _, pattern := range patterns {
		if ok, _ := path.Match(pattern, name); ok {
			return true
		}
	}
	return false
}

// member finds a file, with any suffix, in the ar archive that a .deb is (deb(5)).
func member(deb []byte, wanted string) (suffix string, content []byte, _ error) {
	const headerSize = 60
	rest, ok := bytes.CutPrefix(deb, []byte("!<arch>\n"))
	for ok && len(rest) >= headerSize {
		name := strings.TrimRight(string(rest[:16]), " /")
		size, err := strconv.Atoi(strings.TrimSpace(string(rest[48:58])))
		rest = rest[headerSize:]
		if err != nil || size < 0 || size > len(rest) {
			break
		}
		if suffix, found := strings.CutPrefix(name, wanted); found {
			return suffix, rest[:size], nil
		}
		rest = rest[min(size+size%2, len(rest)):] // members begin at even offsets
	}
	return "", nil, fmt.Errorf("not a Debian package with a %s", wanted)
}
