package audit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// A scanner reads the log's lines, oldest first, while others append and
// rotate. It takes no lock, so a slow reader holds nobody up.
type scanner struct {
	dir  string
	next int // rotated files below this number have been opened

	file    *os.File
	current bool // file was the current one when it was last looked at
	offset  int64
	number  int // of the line last returned, within file
	buffer  []byte
	lines   []byte // whole lines read and not yet returned
	// partial is what followed the last newline when scan last returned io.EOF.
	partial []byte
}

func newScanner(dir string) *scanner { return &scanner{dir: dir, buffer: make([]byte, maxLine)} }

func (s *scanner) close() { _ = s.file.Close() }

// place names the line last returned.
func (s *scanner) place() string { return fmt.Sprintf("%s, line %d", s.file.Name(), s.number) }

// scan returns the next line, which is valid until the next call. After io.EOF
// it may be called again, for lines that have been added since.
func (s *scanner) scan() ([]byte, error) {
	for len(s.lines) == 0 {
		var err error
		if s.file == nil {
			err = s.open()
		} else if err = s.fill(); err == nil && len(s.lines) == 0 {
			err = s.leave()
		}
		if err != nil {
			return nil, err
		}
	}
	line, rest, _ := bytes.Cut(s.lines, []byte("\n"))
	s.lines = rest
	s.number++
	return line, nil
}

// fill takes only whole lines from the current file, since a writer may finish
// the rest or cut it off.
func (s *scanner) fill() error {
	n, err := s.file.ReadAt(s.buffer, s.offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	whole := bytes.LastIndexByte(s.buffer[:n], '\n') + 1
	if whole == 0 && (!s.current || n == len(s.buffer)) {
		whole = n // damage, for the caller to report
	}
	s.lines, s.partial = s.buffer[:whole], s.buffer[whole:n]
	s.offset += int64(whole)
	return nil
}

// leave is called at the end of a file. One that has been rotated is read once
// more, for the lines that it got just before.
func (s *scanner) leave() error {
	if !s.current {
		s.close()
		s.file = nil
		return nil
	}
	opened, err := s.file.Stat()
	if err != nil {
		return err
	}
	if now, err := os.Stat(s.file.Name()); err == nil && os.SameFile(opened, now) {
		return io.EOF
	}
	s.current = false
	if path, n, _ := s.nextRotated(); path != "" {
		if now, err := os.Stat(path); err == nil && os.SameFile(opened, now) {
			s.next = n + 1
		}
	}
	return nil
}

// open takes hold of the current file before it looks for rotated ones, so that
// no rotation can fall between the two unseen.
func (s *scanner) open() error {
	file, openErr := os.Open(filepath.Join(s.dir, currentName))
	path, n, err := s.nextRotated()
	if err != nil {
		_ = file.Close()
		return err
	}
	if path != "" {
		_ = file.Close()
		file, openErr = os.Open(path)
		s.next = n + 1
	} else if errors.Is(openErr, os.ErrNotExist) {
		return io.EOF
	}
	s.file, s.current, s.offset, s.number = file, path == "", 0, 0
	return openErr
}

func (s *scanner) nextRotated() (path string, n int, err error) {
	numbers, err := rotated(s.dir)
	i, _ := slices.BinarySearch(numbers, s.next)
	if i == len(numbers) {
		return "", 0, err
	}
	return filepath.Join(s.dir, fmt.Sprintf(rotatedName, numbers[i])), numbers[i], nil
}
