package chamber

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/emaildrop/emaildrop/chamber/internal/machine"
	"github.com/emaildrop/emaildrop/guest/wire"
)

// Scratch is the one folder of a chamber to which commands can write. It is
// their $TMPDIR, their $HOME and their working folder.
const Scratch = wire.Scratch

var errClosed = errors.New("the chamber was closed")

// A Chamber is one running guest. It is safe for concurrent use. It has no
// time limit of its own: close it at the deadline.
type Chamber struct {
	machine *machine.Machine
	session *wire.Session
	memory  int64
	egress  *listener

	ending sync.Once
	done   chan struct{}
	// err is set before done is closed.
	err error
}

// open gives the guest of m its first message.
func open(ctx context.Context, m *machine.Machine, spec Spec) (*Chamber, error) {
	c := &Chamber{machine: m, memory: spec.Memory, done: make(chan struct{})}
	c.egress = newListener(c.done)
	err := m.Boot(ctx, func() (err error) {
		hello := &wire.Hello{Entropy: make([]byte, 64), Time: time.Now(), Memory: spec.Memory, Egress: spec.Egress}
		rand.Read(hello.Entropy)
		if err := ask(m.Stream, hello); err != nil {
			return err
		}
		c.session, err = wire.Host(m.Stream)
		return err
	})
	if err != nil {
		return nil, err
	}
	if !spec.Egress {
		c.egress.Close()
	}
	go c.admit()
	return c, nil
}

// ask sends request and waits for the guest's reply.
func ask(guest io.ReadWriter, request wire.Message) error {
	if err := wire.Write(guest, request); err != nil {
		return err
	}
	reply, err := wire.Expect[*wire.Reply](guest)
	if err == nil && reply.Error != "" {
		return fmt.Errorf("the guest says %.300q", reply.Error)
	}
	return err
}

// admit takes the streams that the guest opens, until the session ends.
func (c *Chamber) admit() {
	for {
		stream, err := c.session.Accept()
		if err != nil {
			c.broke(err)
			return
		}
		c.egress.offer(stream)
	}
}

// request opens a stream that begins with message.
func (c *Chamber) request(ctx context.Context, message wire.Message) (*wire.Stream, error) {
	stream, err := c.session.Open(ctx)
	if err != nil {
		return nil, c.explain(ctx, err)
	}
	// Closing a stream can block if the guest has stopped reading.
	stop := context.AfterFunc(ctx, func() { _ = stream.SetDeadline(time.Unix(1, 0)) })
	if err := ask(stream, message); !stop() || err != nil {
		go stream.Close()
		return nil, c.explain(ctx, err)
	}
	return stream, nil
}

// explain prefers the reason that ctx or the chamber ended to what came of it.
func (c *Chamber) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if c.session.Ended() {
		<-c.done
		return c.err
	}
	return err
}

// Dial connects to a unix socket under [Scratch].
func (c *Chamber) Dial(ctx context.Context, path string) (net.Conn, error) {
	stream, err := c.request(ctx, &wire.Dial{Path: path})
	if err != nil {
		return nil, err
	}
	return stream, nil
}

// SyncClock sets the guest's clock, which stands still while the host sleeps.
func (c *Chamber) SyncClock(ctx context.Context) error { return c.setClock(ctx, time.Now()) }

func (c *Chamber) setClock(ctx context.Context, now time.Time) error {
	stream, err := c.request(ctx, &wire.Clock{Time: now})
	if err != nil {
		return err
	}
	go stream.Close()
	return nil
}

// Egress returns the streams that the guest opens to the broker. They have
// deadlines and a CloseWrite method. Accept fails with [net.ErrClosed] once
// the chamber has ended, and always if it was launched without egress.
func (c *Chamber) Egress() net.Listener { return c.egress }

// Done is closed once the chamber has ended and its processes are gone.
func (c *Chamber) Done() <-chan struct{} { return c.done }

// Err returns why the chamber ended, or nil while it runs. What it quotes of
// the guest is bounded and escaped.
func (c *Chamber) Err() error {
	select {
	case <-c.done:
		return c.err
	default:
		return nil
	}
}

// Close destroys the chamber and waits for its processes. It may be called again.
func (c *Chamber) Close() error {
	c.end(errClosed)
	return nil
}

// end destroys the chamber. The first reason given is the one that stands.
func (c *Chamber) end(reason error) { c.destroy(func() error { return reason }) }

// broke ends a chamber whose guest has gone, or has left the protocol.
func (c *Chamber) broke(symptom error) {
	c.destroy(func() error { return fmt.Errorf("the chamber broke: %w", c.machine.Fail(symptom)) })
}

func (c *Chamber) destroy(reason func() error) {
	c.ending.Do(func() {
		c.err = reason()
		c.machine.Kill()
		c.session.Close()
		close(c.done)
	})
}
