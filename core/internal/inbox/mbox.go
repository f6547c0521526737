package inbox

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
)

const longLine = 64 << 10

// Split yields r as one message or, if it is an mbox (RFC 4155), each of its
// messages. It goes by framing alone.
func Split(source string, r io.Reader) iter.Seq[Message] {
	return func(yield func(Message) bool) {
		box := newMbox(r, 0)
		lines := box.lines
		head, _ := lines.Peek(4 << 10)
		trimmed := bytes.TrimLeft(head, "\ufeff\r\n")
		first, rest, _ := bytes.Cut(trimmed, []byte("\n"))
		if !isSeparator(first) || !startsField(rest) {
			raw, err := readMessage(lines)
			yield(Message{source, raw, err, NoMore})
			return
		}
		_, _ = lines.Discard(len(head) - len(rest)) // peeked, so it is there
		box.messages(source)(yield)
	}
}

// An mbox knows how far into its file it has read.
type mbox struct {
	lines *bufio.Reader
	file  io.Reader
	read  int64
}

func newMbox(file io.Reader, offset int64) *mbox {
	box := &mbox{file: file, read: offset}
	box.lines = bufio.NewReaderSize(box, longLine)
	return box
}

func (b *mbox) Read(p []byte) (int, error) {
	n, err := b.file.Read(p)
	b.read += int64(n)
	return n, err
}

// messages begins just past a separator.
func (b *mbox) messages(source string) iter.Seq[Message] {
	return func(yield func(Message) bool) {
		for more := true; more; {
			message := Message{Source: source, Next: NoMore}
			if message.Raw, more, message.Err = nextInMbox(b.lines); more {
				message.Next = b.read - int64(b.lines.Buffered())
			}
			if !yield(message) {
				return
			}
		}
	}
}

// nextInMbox reads up to the next separator, and past it.
func nextInMbox(lines *bufio.Reader) (raw []byte, more bool, err error) {
	size, atStart := 0, true
	for {
		line, readErr := lines.ReadSlice('\n')
		starts := atStart
		atStart = readErr == nil
		if starts && readErr == nil && isSeparator(line) {
			line = bytes.Clone(line) // Peek may move the buffer
			if next, _ := lines.Peek(100); startsField(next) {
				more = true
				break
			}
		}
		if starts && bytes.HasPrefix(line, []byte(">")) && bytes.HasPrefix(bytes.TrimLeft(line, ">"), []byte("From ")) {
			line = line[1:]
		}
		if size += len(line); size <= MaxMessage+len("\r\n") {
			raw = append(raw, line...)
		}
		if readErr == io.EOF {
			break
		} else if readErr != nil && !errors.Is(readErr, bufio.ErrBufferFull) {
			return nil, false, readErr
		}
	}
	// The blank line before a separator is framing too.
	for _, ending := range []string{"\r\n", "\n"} {
		if bytes.HasSuffix(raw, []byte("\n"+ending)) {
			raw, size = raw[:len(raw)-len(ending)], size-len(ending)
			break
		}
	}
	if size > MaxMessage {
		return nil, more, ErrTooLarge
	}
	return raw, more, nil
}

// isSeparator tells "From kim@example.org Fri Jan  1 09:00:00 2027" from
// "From Monday 9:00 on, ...", which not every program escapes: a separator has
// a clock and a year, or nothing but a sender.
func isSeparator(line []byte) bool {
	rest, ok := bytes.CutPrefix(line, []byte("From "))
	if !ok {
		return false
	}
	words := bytes.Fields(rest)
	var clock, year bool
	for _, word := range words {
		numeric := len(bytes.Trim(word, "0123456789:")) == 0
		clock = clock || numeric && bytes.Contains(word, []byte(":"))
		year = year || numeric && len(word) == 4 && !bytes.Contains(word, []byte(":"))
	}
	return clock && year && len(words) <= 9 || len(words) == 0 || len(words) == 1 && bytes.ContainsAny(words[0], "@-")
}

func startsField(text []byte) bool {
	name, _, found := bytes.Cut(text, []byte(":"))
	return found && len(name) > 0 && !bytes.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' })
}
