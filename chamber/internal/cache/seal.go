package cache

import (
	"encoding/json"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// sealName is the file that says what an entry held when it was made.
const sealName = ".seal"

// A sealed file is known by its [Stamp], which is quick to check and shows every
// write, and by its checksum, which also shows a failing disk. A folder has only
// a stamp, which shows that a link has gone from it.
type sealed struct {
	Name, Stamp string
	Checksum    uint32
}

// Bulk names a folder of an entry that has too many files to look at whenever
// the entry is used. [Shelf.Mend] checks them.
const Bulk = "bulk"

// bulkSealName is the seal for what lies in [Bulk].
const bulkSealName = ".seal-bulk"

// seal records what dir holds, and makes all of that durable.
func seal(dir string) error {
	seals := map[string][]sealed{sealName: nil}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." || entry.Type() == fs.ModeSymlink {
			return err
		}
		file, path, list := sealed{Name: name}, filepath.Join(dir, name), sealName
		if strings.HasPrefix(name, Bulk+"/") {
			list = bulkSealName
		}
		if entry.Type().IsRegular() {
			if file.Checksum, err = checksum(path); err == nil && list == sealName {
				err = syncFile(path)
			}
		}
		if err == nil {
			file.Stamp, err = Stamp(path)
		}
		seals[list] = append(seals[list], file)
		return err
	})
	if err != nil {
		return err
	}
	if seals[bulkSealName] != nil {
		unix.Sync() // far quicker than thousands of syncFile
	}
	for name, files := range seals {
		text, err := json.Marshal(files)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), text, 0o600)
		}
		if err != nil {
			return err
		}
	}
	return nil // a seal that a power cut loses only costs a rebuild
}

// whole reports whether e is as it was sealed. If thorough, it reads every file.
func (e *Entry) whole(thorough bool) bool {
	if thorough {
		if _, err := os.Stat(e.Path(Bulk)); err == nil && !e.matches(bulkSealName, true) {
			return false
		}
	}
	return e.matches(sealName, thorough)
}

func (e *Entry) matches(seal string, thorough bool) bool {
	var files []sealed
	if text, err := os.ReadFile(e.Path(seal)); err != nil || json.Unmarshal(text, &files) != nil {
		return false
	}
	for _, file := range files {
		if stamp, err := Stamp(e.Path(file.Name)); err != nil || stamp != file.Stamp {
			return false
		}
		if thorough && file.Checksum != 0 {
			if sum, err := checksum(e.Path(file.Name)); err != nil || sum != file.Checksum {
				return false
			}
		}
	}
	return true
}

// Mend reads all that the shelf holds, and removes the entries that are not
// whole, to be made again when they are next needed. It returns their number.
func (s Shelf) Mend() (removed int) {
	listing, _ := os.ReadDir(string(s))
	for _, item := range listing {
		if filepath.Ext(item.Name()) != "" {
			continue // still being made, or discarded already
		}
		entry, err := Hold(filepath.Join(string(s), item.Name()))
		if err != nil {
			continue
		}
		if entry.whole(true) {
			entry.Release()
			continue
		}
		entry.Discard()
		entry.Drop()
		removed++
	}
	return removed
}

func checksum(path string) (uint32, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	hash := crc32.NewIEEE()
	_, err = io.Copy(hash, file)
	return hash.Sum32(), err
}

func syncFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Sync()
}
