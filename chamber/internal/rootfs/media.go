package rootfs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cavaliergopher/cpio"
	erofs "github.com/erofs/go-erofs"

	"github.com/emaildrop/emaildrop/chamber/internal/cache"
	"github.com/emaildrop/emaildrop/guest/wire"
)

// The files of the entry that [Root.Media] returns.
const (
	Disk   = "root.erofs"
	Initrd = "initrd.cpio"
)

// Media returns what a virtual machine boots from, besides the kernel.
func (r *Root) Media(ctx context.Context) (*cache.Entry, error) {
	return cache.Shelf(filepath.Join(r.cacheDir, MediaShelf)).Get(ctx, r.Digest, func(dir string) error {
		return errors.Join(fill(filepath.Join(dir, Disk), r.writeDisk), fill(filepath.Join(dir, Initrd), r.writeInitrd))
	})
}

func fill(path string, write func(*os.File) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// writeDisk takes no owners or times from the host.
func (r *Root) writeDisk(out *os.File) error {
	disk := erofs.Create(out, erofs.WithBuildTime(0, 0), erofs.WithTempDir(filepath.Dir(out.Name())))
	return errors.Join(disk.Mkdir("/", 0o755), r.writeTo(diskWriter{disk}), disk.Close())
}

type diskWriter struct{ disk *erofs.Writer }

func (w diskWriter) folder(name string) error { return w.disk.Mkdir("/"+name, 0o755) }

func (w diskWriter) link(name, target string) error { return w.disk.Symlink(target, "/"+name) }

func (w diskWriter) file(name string, mode fs.FileMode, content io.Reader) error {
	file, err := w.disk.Create("/" + name)
	if err != nil {
		return err
	}
	_, err = file.ReadFrom(content)
	return errors.Join(err, file.Chmod(mode), file.Close())
}

func (r *Root) writeInitrd(out *os.File) error {
	archive := cpio.NewWriter(out)
	add := func(name, from string) error {
		content, err := os.ReadFile(from)
		if err != nil {
			return err
		}
		if err := archive.WriteHeader(&cpio.Header{Name: name, Mode: cpio.TypeReg | 0o755, Size: int64(len(content))}); err != nil {
			return err
		}
		_, err = archive.Write(content)
		return err
	}
	err := errors.Join(
		add(wire.Init, filepath.Join(r.ownDir(), wire.Init)),
		// Without a console, as under vz, Go's runtime must be able to open this.
		archive.WriteHeader(&cpio.Header{Name: "/dev", Mode: cpio.TypeDir | 0o755}),
		archive.WriteHeader(&cpio.Header{Name: "/dev/null", Mode: cpio.TypeReg | 0o600}),
		archive.WriteHeader(&cpio.Header{Name: wire.ModuleDir, Mode: cpio.TypeDir | 0o755}),
	)
	for i, module := range r.Base.Modules {
		err = errors.Join(err, add(fmt.Sprintf("%s/%02d-%s", wire.ModuleDir, i, filepath.Base(module)), module))
	}
	return errors.Join(err, archive.Close())
}

// MachineMemory returns the size, in whole MiB, of a virtual machine in which
// commands have the given bytes, and the kernel and the programs what they need.
func (r *Root) MachineMemory(commands int64) int64 {
	const mib, system = 1 << 20, 112 << 20
	size := commands + commands/16 + system
	for _, program := range r.Programs {
		size += program.Size
	}
	return size / mib * mib
}
