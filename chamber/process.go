package chamber

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/emaildrop/emaildrop/guest/wire"
)

// defaultMaxOutput is the bytes that a command may print unless it is allowed more.
const defaultMaxOutput = 32 << 20

// A Command is a program to run in a chamber. No shell comes between.
type Command struct {
	// Argv[0] is a name in /bin, or a path in the chamber.
	Argv []string
	// Env adds to, and overrides, the few variables that the guest sets.
	Env []string
	// Trace is given to the command as $EMAILDROP_TRACE.
	Trace string
	// Stdin, if nil, is empty. [Process.Wait] does not wait for a Read that blocks.
	Stdin io.Reader
	// Stdout and Stderr are written from one goroutine. Nil discards.
	Stdout, Stderr io.Writer
	// MaxOutput bounds the bytes of the two together. 0 means 32 MiB.
	MaxOutput int64
}

// A Process is a started [Command].
type Process struct {
	done   chan struct{}
	status int
	err    error
}

// Start runs cmd. One that is not found starts, and ends with status 127.
func (c *Chamber) Start(cmd Command) (*Process, error) {
	if len(cmd.Argv) == 0 {
		return nil, errors.New("the command is empty")
	}
	ctx := context.Background()
	stream, err := c.session.Open(ctx)
	if err != nil {
		return nil, c.explain(ctx, err)
	}
	if err := wire.Write(stream, &wire.Run{Argv: cmd.Argv, Env: cmd.Env, Trace: cmd.Trace}); err != nil {
		stream.Close()
		return nil, c.explain(ctx, fmt.Errorf("sending the command: %w", err))
	}
	go c.feed(stream, cmd.Stdin)
	p := &Process{done: make(chan struct{})}
	go func() {
		defer stream.Close()
		defer close(p.done)
		p.status, p.err = c.follow(stream, cmd)
	}()
	return p, nil
}

// Wait returns the command's status as a shell gives it, once the command has
// ended and all its output is closed and delivered. An error means that the
// chamber has ended, as it does when a command runs into a limit.
func (p *Process) Wait() (status int, err error) {
	<-p.done
	return p.status, p.err
}

// feed sends a command its input. Input that fails must not pass for complete.
func (c *Chamber) feed(stream *wire.Stream, input io.Reader) {
	defer func() { _ = stream.CloseWrite() }()
	if input == nil {
		return
	}
	buffer := make([]byte, 32<<10)
	for {
		n, err := input.Read(buffer)
		if _, refused := stream.Write(buffer[:n]); refused != nil || err == io.EOF {
			return
		}
		if err != nil {
			c.end(fmt.Errorf("reading the command's input: %w", err))
			return
		}
	}
}

// follow delivers a command's output until it ends.
func (c *Chamber) follow(stream *wire.Stream, cmd Command) (int, error) {
	limit := cmp.Or(cmd.MaxOutput, defaultMaxOutput)
	room := limit
	deliver := func(to io.Writer, data []byte) error {
		fits := data[:min(int64(len(data)), max(room, 0))]
		if to != nil && len(fits) > 0 {
			if _, err := to.Write(fits); err != nil {
				return fmt.Errorf("writing the command's output: %w", err)
			}
		}
		if room -= int64(len(data)); room < 0 {
			return fmt.Errorf("too much output: the command printed more than %d bytes", limit)
		}
		return nil
	}
	for {
		message, err := wire.Read(stream)
		switch message := message.(type) {
		case *wire.Stdout:
			err = deliver(cmd.Stdout, message.Data)
		case *wire.Stderr:
			err = deliver(cmd.Stderr, message.Data)
		case *wire.Exit:
			if err = c.limitError(message.Limit); err == nil {
				return int(uint8(message.Status)), nil
			}
		default:
			if c.session.Ended() {
				<-c.done
			}
			c.broke(cmp.Or(err, fmt.Errorf("%w: %T amid a command's output", wire.ErrMalformed, message)))
			return -1, c.err
		}
		if err != nil {
			c.end(err)
			return -1, c.err
		}
	}
}

func (c *Chamber) limitError(limit wire.Limit) error {
	switch limit {
	case wire.MemoryLimit:
		return fmt.Errorf("out of memory: the command needed more than its %d MiB", c.memory>>20)
	case wire.TaskLimit:
		return fmt.Errorf("too many processes: a chamber holds %d, counting threads", wire.MaxTasks)
	}
	return nil
}
