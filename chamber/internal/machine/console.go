package machine

import (
	"bytes"
	"strconv"
	"strings"
	"sync"
)

// tailSize is how many bytes of a console are kept.
const tailSize = 4 << 10

// A Console keeps the end of what a machine prints, which a guest controls.
type Console struct {
	mu   sync.Mutex
	tail []byte
	// seen is closed, and set to nil, when awaited is printed.
	awaited []byte
	seen    chan struct{}
}

func (c *Console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tail = append(c.tail, p...)
	if c.seen != nil && bytes.Contains(c.tail, c.awaited) {
		close(c.seen)
		c.seen = nil
	}
	if excess := len(c.tail) - tailSize; excess > 0 {
		c.tail = c.tail[:copy(c.tail, c.tail[excess:])]
	}
	return len(p), nil
}

// Watch returns a channel that is closed when words are next printed.
func (c *Console) Watch(words string) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.awaited, c.seen = []byte(words), make(chan struct{})
	return c.seen
}

// Tail returns the last output, quoted, or nothing if there was none.
func (c *Console) Tail() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	text := strings.TrimSpace(strings.ReplaceAll(string(c.tail), "\r\n", "\n"))
	if text == "" {
		return ""
	}
	return strconv.Quote(text)
}
