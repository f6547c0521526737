package wizard

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/emaildrop/emaildrop/core/internal/plain"
)

// NewConsole asks on out, and reads the answers from in, which may be a terminal.
func NewConsole(in io.Reader, out io.Writer) Console {
	c := &console{lines: bufio.NewScanner(in), out: out}
	if file, ok := in.(*os.File); ok {
		c.fd = int(file.Fd())
		c.terminal, _ = term.GetState(c.fd)
	}
	return c
}

type console struct {
	lines *bufio.Scanner
	out   io.Writer
	fd    int
	// terminal is nil for a pipe or a file.
	terminal *term.State
}

func (c *console) Tell(line string) { fmt.Fprintln(c.out, plain.Line(line)) }

func (c *console) Interactive() bool { return c.terminal != nil }

func (c *console) Read(ctx context.Context, prompt string, secret bool) (string, error) {
	fmt.Fprint(c.out, plain.Line(prompt))
	var answer string
	done := make(chan error, 1)
	go func() { // a read cannot be cancelled, only left behind
		var err error
		answer, err = c.line(secret)
		done <- err
	}()
	select {
	case <-ctx.Done():
		if c.Interactive() {
			_ = term.Restore(c.fd, c.terminal) // or the echo would stay off
		}
		c.Tell("")
		return "", ctx.Err()
	case err := <-done:
		if secret || err != nil {
			c.Tell("")
		} else if !c.Interactive() {
			c.Tell(answer)
		}
		return answer, err
	}
}

func (c *console) line(secret bool) (string, error) {
	if secret && c.Interactive() {
		password, err := term.ReadPassword(c.fd)
		return string(password), err
	}
	if c.lines.Scan() {
		return strings.TrimPrefix(c.lines.Text(), "\ufeff"), nil
	}
	if err := c.lines.Err(); err != nil {
		return "", err
	}
	return "", io.EOF
}
