package image

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/chamber/internal/debian"
)

// An ingredient is a Debian package and the way to take what a base needs from it.
type ingredient struct {
	debian.Package
	take func(ctx context.Context, deb []byte) ([]part, error)
}

func ingredients(index *debian.Index, arch string) ([]ingredient, error) {
	kernel, kernelErr := kernelPackage(index, arch)
	busybox, busyboxErr := index.Package("busybox-static")
	roots, rootsErr := index.Package("ca-certificates")
	return []ingredient{{kernel, takeKernel}, {busybox, takeBusybox}, {roots, takeRoots}},
		errors.Join(kernelErr, busyboxErr, rootsErr)
}

// kernelPackage follows the metapackage to the current kernel, whose name has its version.
func kernelPackage(index *debian.Index, arch string) (debian.Package, error) {
	meta, err := index.Package("linux-image-cloud-" + arch)
	if err != nil {
		return debian.Package{}, err
	}
	for _, name := range meta.Depends {
		if strings.HasPrefix(name, "linux-image-") {
			return index.Package(name)
		}
	}
	return debian.Package{}, fmt.Errorf("%s names no kernel", meta.Name)
}

func takeKernel(ctx context.Context, deb []byte) ([]part, error) {
	files, err := debian.Unpack(ctx, deb, "vmlinuz-*", "modules.builtin", "*"+moduleSuffix)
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
	content, ok := files["/bin/busybox"]
	if !ok {
		return nil, errors.New("it has no /bin/busybox")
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
