package rootfs

import (
	"context"
	"errors"
	"fmt"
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
	tree := os.DirFS(r.Dir())
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return disk.Mkdir(filepath.Join("/", name), 0o755)
		case entry.Type() == fs.ModeSymlink:
			target, err := fs.ReadLink(tree, name)
			return errors.Join(err, disk.Symlink(target, "/"+name))
		}
		return addFile(disk, tree, name)
	})
	return errors.Join(err, disk.Close())
}

func addFile(disk *erofs.Writer, tree fs.FS, name string) error {
	from, err := tree.Open(name)
	if err != nil {
		return err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	to, err := disk.Create("/" + name)
	if err != nil {
		return err
	}
	_, err = to.ReadFrom(from)
	return errors.Join(err, to.Chmod(info.Mode().Perm()), to.Close())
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
		add(wire.Init, filepath.Join(r.Dir(), wire.Init)),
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
