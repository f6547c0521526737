// Package audit keeps the record of what emaildrop and its tools did: JSON
// lines, each holding the hash of the one before, that several processes can
// append to at once.
//
// The chain shows a line that was edited, removed or moved. It has no key, so
// it cannot show lines cut from the end, nor a log that was rewritten with new
// hashes; for those, keep a [Report]'s Head where the forger cannot reach.
package audit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

const rotateSize = 16 << 20

// A Log appends to the audit log of a data folder. It is safe for concurrent use.
type Log struct {
	dir, path  string
	rotateSize int64

	mu   sync.Mutex
	lock *os.File // held, against other processes, while a line is written

	// What this process last knew of the current file. Others may have added to
	// it or rotated it since.
	file     *os.File
	identity os.FileInfo
	size     int64 // negative if head is not known
	head     string
	torn     int64 // bytes cut off and not yet reported
}

// Open opens the log in dataDir, and creates both if need be.
func Open(dataDir string) (*Log, error) {
	l := &Log{dir: dataDir, path: filepath.Join(dataDir, currentName), rotateSize: rotateSize}
	err := os.MkdirAll(dataDir, 0o700)
	if err == nil {
		l.lock, err = os.OpenFile(filepath.Join(dataDir, lockName), os.O_RDWR|os.O_CREATE, 0o600)
	}
	if err == nil {
		err = l.reopen()
	}
	if err != nil {
		_ = l.Close()
		return nil, fmt.Errorf("opening the audit log: %w", err)
	}
	return l, nil
}

// Append fills in e's time and its place in the chain, and writes it. When it
// returns nil the line is with the operating system: it outlasts a crash of
// emaildrop, if not a power cut. After an error the log is as it was.
func (l *Log) Append(e Entry) error {
	e = e.bounded()
	l.mu.Lock()
	defer l.mu.Unlock()
	err := l.flock(syscall.LOCK_EX)
	if err == nil {
		err = errors.Join(l.write(e), l.flock(syscall.LOCK_UN))
	}
	if err != nil {
		return fmt.Errorf("writing the audit log: %w", err)
	}
	return nil
}

// Close closes the log. Later appends fail.
func (l *Log) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lock == nil {
		return nil
	}
	err := errors.Join(l.file.Close(), l.lock.Close())
	l.lock = nil
	return err
}

func (l *Log) flock(how int) error {
	if l.lock == nil {
		return os.ErrClosed
	}
	for {
		if err := syscall.Flock(int(l.lock.Fd()), how); !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

func (l *Log) write(e Entry) error {
	if err := l.catchUp(); err != nil {
		return err
	}
	if l.size >= l.rotateSize {
		if err := l.rotate(); err != nil {
			return err
		}
	}
	e.Time, e.Torn = time.Now().UTC(), l.torn
	line, hash, err := seal(e, l.head)
	if err != nil {
		return err
	}
	if _, err := l.file.Write(line); err != nil {
		// A full disk takes part of a line. If this fails too, catchUp cuts it.
		_ = l.file.Truncate(l.size)
		return err
	}
	l.size, l.head, l.torn = l.size+int64(len(line)), hash, 0
	return nil
}

// catchUp learns what other processes have done. As a rule it costs one stat.
func (l *Log) catchUp() error {
	info, err := os.Stat(l.path)
	if err != nil || !os.SameFile(info, l.identity) {
		if err := l.reopen(); err != nil {
			return err
		}
		info = l.identity
	}
	if info.Size() == l.size {
		return nil
	}
	l.size = -1
	last, size, err := l.mend(info.Size())
	if err == nil && size == 0 {
		last, err = l.lastRotatedLine()
	}
	if err != nil {
		return err
	}
	l.size, l.head = size, origin
	if _, hash, _ := unseal(last); hash != "" {
		l.head = hash
	}
	return nil
}

// mend makes the file end in a whole line, and returns that and the new size.
func (l *Log) mend(size int64) (last []byte, newSize int64, err error) {
	last, rest, err := tail(l.file, size)
	if err != nil || len(rest) == 0 {
		return last, size, err
	}
	if _, _, intact := unseal(rest); intact {
		_, err := l.file.WriteString("\n")
		return rest, size + 1, err
	}
	size -= int64(len(rest))
	if err := l.file.Truncate(size); err != nil {
		return nil, 0, err
	}
	l.torn += int64(len(rest))
	return last, size, nil
}

func (l *Log) lastRotatedLine() ([]byte, error) {
	n, err := lastRotated(l.dir)
	if n == 0 {
		return nil, err
	}
	file, err := os.Open(filepath.Join(l.dir, fmt.Sprintf(rotatedName, n)))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	last, _, err := tail(file, info.Size())
	return last, err
}

func (l *Log) rotate() error {
	n, err := lastRotated(l.dir)
	if err != nil {
		return err
	}
	// Only the current file may lose its end in a power cut.
	if err := l.file.Sync(); err != nil {
		return err
	}
	if err := os.Rename(l.path, filepath.Join(l.dir, fmt.Sprintf(rotatedName, n+1))); err != nil {
		return err
	}
	return l.catchUp()
}

func (l *Log) reopen() error {
	file, err := os.OpenFile(l.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	identity, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return err
	}
	_ = l.file.Close()
	l.file, l.identity, l.size = file, identity, -1
	return nil
}
