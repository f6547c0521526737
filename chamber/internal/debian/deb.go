package debian

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/ulikunitz/xz"
)

// Unpack returns the regular files of a .deb whose base names match one of
// patterns (see [path.Match]), by clean absolute path, such as "/bin/busybox".
func Unpack(ctx context.Context, deb []byte, patterns ...string) (map[string][]byte, error) {
	data, err := dataMember(deb)
	if err != nil {
		return nil, err
	}
	decompressed, err := xz.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	archive := tar.NewReader(decompressed)
	for ctx.Err() == nil {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		name := path.Join("/", header.Name)
		if header.Typeflag == tar.TypeReg && matches(patterns, path.Base(name)) {
			if files[name], err = io.ReadAll(archive); err != nil {
				return nil, err
			}
		}
	}
	return nil, ctx.Err()
}

func matches(patterns []string, name string) bool {
	for _, pattern := range patterns {
		if ok, _ := path.Match(pattern, name); ok {
			return true
		}
	}
	return false
}

// dataMember finds data.tar.xz in the ar archive that a .deb is (deb(5)).
func dataMember(deb []byte) ([]byte, error) {
	const headerSize = 60
	rest, ok := bytes.CutPrefix(deb, []byte("!<arch>\n"))
	for ok && len(rest) >= headerSize {
		name := strings.TrimRight(string(rest[:16]), " /")
		size, err := strconv.Atoi(strings.TrimSpace(string(rest[48:58])))
		rest = rest[headerSize:]
		if err != nil || size < 0 || size > len(rest) {
			break
		}
		if name == "data.tar.xz" {
			return rest[:size], nil
		}
		rest = rest[min(size+size%2, len(rest)):] // members begin at even offsets
	}
	return nil, errors.New("not a Debian package with a data.tar.xz")
}
