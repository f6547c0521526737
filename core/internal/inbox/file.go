// Package inbox is the ways in that run on the host: files, the drop folder,
// and the SMTP listener. None of them looks inside a message.
package inbox

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// MaxMessage is the size of the largest message, in bytes.
const MaxMessage = 64 << 20

// ErrTooLarge is the error for a message past [MaxMessage].
var ErrTooLarge = errors.New("the message is larger than the limit of 64 MiB")

// A Message is one mail of a file, or why it could not be had.
type Message struct {
	// Source is the path as given, or that of a message inside a Maildir.
	Source string
	Raw    []byte
	Err    error
	// Next is where in its file the next message begins, or [NoMore].
	Next int64
}

// NoMore is the [Message.Next] of a file's last message.
const NoMore = math.MaxInt64

// Open yields the messages of a file, an mbox or a Maildir.
func Open(path string) iter.Seq[Message] {
	return func(yield func(Message) bool) {
		files := []string{path}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if files, err = maildir(path); err != nil {
				yield(Message{Source: path, Err: err, Next: NoMore})
			}
		}
		for _, file := range files {
			if !openFile(file, 0, yield) {
				return
			}
		}
	}
}

// resume yields the messages of a file from the [Message.Next] of an earlier one.
func resume(path string, next int64) iter.Seq[Message] {
	return func(yield func(Message) bool) {
		if next != NoMore {
			openFile(path, next, yield)
		}
	}
}

func openFile(path string, from int64, yield func(Message) bool) (more bool) {
	file, err := os.Open(path)
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		return yield(Message{Source: path, Err: pathErr.Err, Next: NoMore})
	}
	defer file.Close()
	messages := Split(path, file)
	if from > 0 {
		messages = newMbox(io.NewSectionReader(file, from, NoMore-from), from).messages(path)
	}
	for message := range messages {
		if !yield(message) {
			return false
		}
	}
	return true
}

func maildir(path string) (files []string, _ error) {
	found := false
	for _, part := range []string{"cur", "new"} {
		entries, err := os.ReadDir(filepath.Join(path, part))
		if errors.Is(err, os.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		found = true
		for _, entry := range entries {
			if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				files = append(files, filepath.Join(path, part, entry.Name()))
			}
		}
	}
	if !found {
		return nil, fmt.Errorf("it is a folder, and no Maildir; name the files in it, as in %s", filepath.Join(path, "*"))
	}
	return files, nil
}

// readMessage stops reading at the limit.
func readMessage(r io.Reader) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(r, MaxMessage+1))
	if len(raw) > MaxMessage {
		return nil, ErrTooLarge
	}
	return raw, err
}
