package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"time"
)

// MaxMessage is the most bytes that a message may have.
const MaxMessage = 1 << 20

// headerSize covers a message's kind, one byte, and its length, four.
const headerSize = 5

// ErrMalformed is returned, wrapped, for bytes that are no message.
var ErrMalformed = errors.New("malformed message")

// A Message is a pointer to one of this package's message types.
type Message interface {
	// layout returns the message's kind, and shows c its fields in order.
	layout(c coder) byte
}

// A coder reads or writes fields. The format is made by hand because it must
// carry any bytes, and because reflection is slow to start under emulation.
type coder interface {
	number(*int64)
	bytes(*[]byte)
	list(*[]string)
}

func (m *Greeting) layout(c coder) byte { c.number(&m.Version); return 'G' }
func (m *Reply) layout(c coder) byte    { text(c, &m.Error); return 'A' }
func (m *Stdout) layout(c coder) byte   { c.bytes(&m.Data); return '1' }
func (m *Stderr) layout(c coder) byte   { c.bytes(&m.Data); return '2' }
func (m *Dial) layout(c coder) byte     { text(c, &m.Path); return 'D' }
func (m *Clock) layout(c coder) byte    { instant(c, &m.Time); return 'C' }

func (m *Hello) layout(c coder) byte {
	c.bytes(&m.Entropy)
	instant(c, &m.Time)
	c.number(&m.Memory)
	flag(c, &m.Egress)
	return 'H'
}

func (m *Run) layout(c coder) byte {
	c.list(&m.Argv)
	c.list(&m.Env)
	text(c, &m.Trace)
	return 'R'
}

func (m *Exit) layout(c coder) byte {
	c.number(&m.Status)
	c.number((*int64)(&m.Limit))
	return 'X'
}

func blank(kind byte) Message {
	switch kind {
	case 'G':
		return new(Greeting)
	case 'H':
		return new(Hello)
	case 'A':
		return new(Reply)
	case 'R':
		return new(Run)
	case '1':
		return new(Stdout)
	case '2':
		return new(Stderr)
	case 'X':
		return new(Exit)
	case 'D':
		return new(Dial)
	case 'C':
		return new(Clock)
	}
	return nil
}

// Write sends m in one call of w.Write.
func Write(w io.Writer, m Message) error {
	e := &encoder{make([]byte, headerSize, 128)}
	kind := m.layout(e)
	size := len(e.out) - headerSize
	if size > MaxMessage {
		return fmt.Errorf("a message of %d bytes is over the limit of %d", size, MaxMessage)
	}
	e.out[0] = kind
	binary.BigEndian.PutUint32(e.out[1:], uint32(size))
	_, err := w.Write(e.out)
	return err
}

// Read receives one message, and reads no byte beyond it.
func Read(r io.Reader) (Message, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	m, size := blank(header[0]), binary.BigEndian.Uint32(header[1:])
	if m == nil || size > MaxMessage {
		return nil, fmt.Errorf("%w: kind %q, %d bytes", ErrMalformed, header[0], size)
	}
	d := &decoder{in: make([]byte, size)}
	if _, err := io.ReadFull(r, d.in); err != nil {
		return nil, err
	}
	if m.layout(d); d.failed || len(d.in) > 0 {
		return nil, fmt.Errorf("%w: %T", ErrMalformed, m)
	}
	return m, nil
}

// Expect receives one message, which must be an M.
func Expect[M Message](r io.Reader) (M, error) {
	m, err := Read(r)
	wanted, ok := m.(M)
	if err == nil && !ok {
		err = fmt.Errorf("%w: %T in place of %T", ErrMalformed, m, wanted)
	}
	return wanted, err
}

func text(c coder, s *string) {
	b := []byte(*s)
	c.bytes(&b)
	*s = string(b)
}

func instant(c coder, t *time.Time) {
	n := t.UnixNano()
	c.number(&n)
	*t = time.Unix(0, n)
}

func flag(c coder, b *bool) {
	var n int64
	if *b {
		n = 1
	}
	c.number(&n)
	*b = n != 0
}

type encoder struct{ out []byte }

func (e *encoder) number(n *int64) { e.out = binary.AppendVarint(e.out, *n) }

func (e *encoder) bytes(b *[]byte) {
	e.out = append(binary.AppendVarint(e.out, int64(len(*b))), *b...)
}

func (e *encoder) list(list *[]string) {
	e.out = binary.AppendVarint(e.out, int64(len(*list)))
	for _, s := range *list {
		text(e, &s)
	}
}

type decoder struct {
	in     []byte
	failed bool
}

func (d *decoder) number(n *int64) {
	value, size := binary.Varint(d.in)
	if size <= 0 {
		d.failed = true
		return
	}
	*n, d.in = value, d.in[size:]
}

// count reads the number of things that follow, each of at least one byte.
func (d *decoder) count() int {
	var n int64
	if d.number(&n); n < 0 || n > int64(len(d.in)) {
		d.failed = true
		return 0
	}
	return int(n)
}

func (d *decoder) bytes(b *[]byte) {
	n := d.count()
	*b, d.in = d.in[:n], d.in[n:]
}

func (d *decoder) list(list *[]string) {
	*list = make([]string, d.count())
	for i := range *list {
		text(d, &(*list)[i])
	}
}
