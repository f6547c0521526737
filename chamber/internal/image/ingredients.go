package image

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/chamber/internal/debian"
)

// essentials is the product that a base is.
type essentials struct{}

// A part is a file of a base that is yet to be stored.
type part struct {
	name    string
	content []byte
}

func (essentials) String() string { return "the kernel, busybox and CA roots" }

func (essentials) choose(index *debian.Index, arch string) ([]debian.Package, error) {
	kernel, kernelErr := kernelPackage(index, arch)
	busybox, busyboxErr := index.Package("busybox-static")
	roots, rootsErr := index.Package("ca-certificates")
	return []debian.Package{kernel, busybox, roots}, errors.Join(kernelErr, busyboxErr, rootsErr)
}

func (essentials) assemble(ctx context.Context, from *upstream, packages []debian.Package, _ *manifest, dir string) (names []string, _ error) {
	for i, take := range []func(context.Context, []byte) ([]part, error){takeKernel, takeBusybox, takeRoots} {
		err := from.unpack(ctx, packages[i], func(deb []byte) error {
			parts, err := take(ctx, deb)
			for _, part := range parts {
				names = append(names, part.name)
				err = errors.Join(err, create(filepath.Join(dir, part.name), writeBytes(part.content)))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return names, nil
}

// kernelPackage follows the metapackage to the current kernel, whose name has its version.
func kernelPackage(index *debian.Index, arch string) (debian.Package, error) {
	meta, err := index.Package("linux-image-cloud-" + arch)
	if err != nil {
		return debian.Package{}, err
	}
	for _, need := range meta.Depends {
		for _, choice := range need.Possibilities {
			if strings.HasPrefix(choice.Name, "linux-image-") {
				return index.Package(choice.Name)
			}
		}
	}
	return debian.Package{}, fmt.Errorf("%s names no kernel", meta.Name)
}

func takeKernel(ctx context.Context, deb []byte) ([]part, error) {
	files, err := debian.Unpack(ctx, deb, "vmlinuz-*", "modules.builtin", "*"+packedModuleSuffix)
	if err != nil {
		return nil, err
	}
	for name, content := range files {
		if path.Dir(name) == "/boot" {
			modules, err := selectModules(files, guestModules())
			return append([]part{{kernelFile, content}}, modules...), err
		}
	}
	return nil, errors.New("it has no /boot/vmlinuz")
}

func takeBusybox(ctx context.Context, deb []byte) ([]part, error) {
	files, err := debian.Unpack(ctx, deb, "busybox")
	if err != nil {
		return nil, err
	}
	content, ok := files["/usr/bin/busybox"]
	if !ok {
		return nil, errors.New("it has no /usr/bin/busybox")
	}
	return []part{{busyboxFile, content}}, nil
}

// takeRoots joins the certificates into one bundle, as update-ca-certificates would.
func takeRoots(ctx context.Context, deb []byte) ([]part, error) {
	files, err := debian.Unpack(ctx, deb, "*.crt")
	if err != nil {
		return nil, err
	}
	var bundle []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Dir(name) == "/usr/share/ca-certificates/mozilla" {
			bundle = fmt.Appendf(bundle, "%s\n", strings.TrimSpace(string(files[name])))
		}
	}
	if bundle == nil {
		return nil, errors.New("it has no certificates")
	}
	return []part{{rootsFile, bundle}}, nil
}
