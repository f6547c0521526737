package audit

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// IsFile reports whether name is that of one of a log's files.
func IsFile(name string) bool {
	return name == currentName || strings.HasPrefix(name, "audit.") && strings.HasSuffix(name, ".jsonl")
}

// Snapshot calls read with each file of the log as it is at one moment, oldest
// first. Others may append and rotate meanwhile.
func (l *Log) Snapshot(read func(name string, content io.Reader) error) error {
	numbers, current, size, err := l.freeze()
	if current != nil {
		defer current.Close()
	}
	if err != nil {
		return fmt.Errorf("reading the audit log: %w", err)
	}
	for _, n := range numbers {
		name := fmt.Sprintf(rotatedName, n)
		file, err := os.Open(filepath.Join(l.dir, name))
		if err != nil {
			return err
		}
		if err := errors.Join(read(name, file), file.Close()); err != nil {
			return err
		}
	}
	return read(currentName, io.NewSectionReader(current, 0, size))
}

// freeze returns the rotated files, and how much of the current one is whole
// lines. None of that changes again.
func (l *Log) freeze() (numbers []int, current *os.File, size int64, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.flock(syscall.LOCK_EX); err != nil {
		return nil, nil, 0, err
	}
	defer func() { err = errors.Join(err, l.flock(syscall.LOCK_UN)) }()
	if err := l.catchUp(); err != nil {
		return nil, nil, 0, err
	}
	if numbers, err = rotated(l.dir); err == nil {
		current, err = os.Open(l.path)
	}
	return numbers, current, l.size, err
}
