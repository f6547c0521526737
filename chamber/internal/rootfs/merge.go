package rootfs

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/emaildrop/emaildrop/chamber/internal/cache"
)

// A writer is given each entry of a root once, after its folder, under a clean relative name.
type writer interface {
	folder(name string) error
	link(name, target string) error
	file(name string, mode fs.FileMode, content io.Reader) error
}

// writeTo gives w the root's own files, and then those of its packages that they leave room for.
func (r *Root) writeTo(w writer) error {
	isFolder := map[string]bool{".": true}
	own := os.DirFS(r.ownDir())
	err := fs.WalkDir(own, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		isFolder[name] = entry.IsDir()
		return copyEntry(w, own, name, entry)
	})
	if err != nil || r.layer == nil {
		return err
	}
	file, err := os.Open(r.layer.Archive)
	if err != nil {
		return err
	}
	defer file.Close()
	for archive := tar.NewReader(file); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if _, taken := isFolder[header.Name]; taken || !isFolder[path.Dir(header.Name)] {
			continue
		}
		switch isFolder[header.Name] = header.Typeflag == tar.TypeDir; header.Typeflag {
		case tar.TypeDir:
			err = w.folder(header.Name)
		case tar.TypeSymlink:
			err = w.link(header.Name, header.Linkname)
		default:
			err = w.file(header.Name, header.FileInfo().Mode().Perm(), archive)
		}
		if err != nil {
			return err
		}
	}
}

func copyEntry(w writer, from fs.FS, name string, entry fs.DirEntry) error {
	switch {
	case entry.IsDir():
		return w.folder(name)
	case entry.Type() == fs.ModeSymlink:
		target, err := fs.ReadLink(from, name)
		return errors.Join(err, w.link(name, target))
	}
	info, err := entry.Info()
	if err != nil {
		return err
	}
	file, err := from.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return w.file(name, info.Mode().Perm(), file)
}

// Folder returns the whole root as a folder, which stays until the root is released.
func (r *Root) Folder(ctx context.Context) (string, error) {
	if r.layer == nil {
		return r.ownDir(), nil
	}
	if r.folder == nil {
		var err error
		r.folder, err = cache.Shelf(filepath.Join(r.cacheDir, FolderShelf)).Get(ctx, r.Digest, func(dir string) error {
			return r.writeFolder(filepath.Join(dir, cache.Bulk))
		})
		if err != nil {
			return "", err
		}
	}
	return r.folder.Path(cache.Bulk), nil
}

func (r *Root) writeFolder(dir string) error {
	if err := makeFolder(dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return r.writeTo(folderWriter{root})
}

// A folderWriter cannot be led out of its folder, and ignores the umask.
type folderWriter struct{ root *os.Root }

func (w folderWriter) folder(name string) error {
	return errors.Join(w.root.Mkdir(name, 0o755), w.root.Chmod(name, 0o755))
}

func (w folderWriter) link(name, target string) error { return w.root.Symlink(target, name) }

func (w folderWriter) file(name string, mode fs.FileMode, content io.Reader) error {
	file, err := w.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Chmod(mode), file.Close())
}
