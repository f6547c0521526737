//go:build linux

package qemu

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
)

// A pack holds some files without their pages of zeros, so that memory which a
// guest never touched costs nothing. It is a run of extents, each followed by
// its bytes; then one of no bytes; then a checksum of all that.
const packVersion = "1"

const (
	pageSize  = 4096
	maxExtent = 64 * pageSize
)

type extent struct {
	File, Length uint32
	Offset       int64
}

var errDamaged = errors.New("the snapshot is damaged")

func pack(path string, files ...*os.File) error {
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	// A bufio.Writer keeps its first error for Flush.
	w := bufio.NewWriterSize(io.MultiWriter(out, sum), maxExtent)
	for index, file := range files {
		err = errors.Join(err, eachExtent(file, func(offset int64, data []byte) {
			_ = binary.Write(w, binary.LittleEndian, extent{File: uint32(index), Length: uint32(len(data)), Offset: offset})
			_, _ = w.Write(data)
		}))
	}
	err = errors.Join(err, binary.Write(w, binary.LittleEndian, extent{}), w.Flush())
	return errors.Join(err, binary.Write(out, binary.LittleEndian, sum.Sum32()), out.Close())
}

// eachExtent yields each run of pages that are not all zeros, and the last
// page in any case, which gives the file its length.
func eachExtent(file *os.File, yield func(offset int64, data []byte)) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	buffer, zeros := make([]byte, maxExtent), make([]byte, pageSize)
	for offset := int64(0); offset < info.Size(); offset += maxExtent {
		block := buffer[:min(maxExtent, info.Size()-offset)]
		if _, err := file.ReadAt(block, offset); err != nil {
			return err
		}
		start := 0
		for at := 0; at < len(block); at += pageSize {
			if offset+int64(at)+pageSize < info.Size() && bytes.Equal(block[at:at+pageSize], zeros) {
				if start < at {
					yield(offset+int64(start), block[start:at])
				}
				start = at + pageSize
			}
		}
		if start < len(block) {
			yield(offset+int64(start), block[start:])
		}
	}
	return nil
}

// unpack writes a pack into files of zeros. If it fails they must not be used.
func unpack(in io.Reader, files ...*os.File) error {
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	r := io.TeeReader(in, sum)
	buffer := make([]byte, maxExtent)
	for {
		var e extent
		if err := binary.Read(r, binary.LittleEndian, &e); err != nil || e.Length > maxExtent || int(e.File) >= len(files) {
			return errDamaged
		}
		if e.Length == 0 {
			break
		}
		if _, err := io.ReadFull(r, buffer[:e.Length]); err != nil {
			return errDamaged
		}
		if _, err := files[e.File].WriteAt(buffer[:e.Length], e.Offset); err != nil {
			return fmt.Errorf("restoring the snapshot: %w", err)
		}
	}
	var want uint32
	if err := binary.Read(in, binary.LittleEndian, &want); err != nil || want != sum.Sum32() {
		return errDamaged
	}
	return nil
}
