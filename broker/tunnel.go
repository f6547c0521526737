package broker

import (
	"context"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// The common values of [Tunnel.End].
const (
	endClosed  = "closed"
	endChamber = "the chamber ended"
	endBroken  = "the connection broke"
)

const bufferSize = 256 << 10

// buffers are shared by all chambers. Only what was just read into one is sent.
var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// A tunnel is a guest's stream joined to a server.
type tunnel struct {
	*session
	guest, server net.Conn
	start         time.Time
	lastActive    atomic.Int64 // as a duration since start

	once sync.Once
	end  string
}

// carry says OK, relays until both sides are done or a limit is reached, and
// closes both.
func (s *session) carry(ctx context.Context, guest, server net.Conn, early []byte) (sent, received int64, end string) {
	t := &tunnel{session: s, guest: guest, server: server, start: time.Now()}
	defer context.AfterFunc(ctx, func() { t.stop(endChamber) })()
	defer t.watchIdle()()

	if _, err := io.WriteString(guest, replyOK); err != nil {
		t.stop(endBroken)
	}
	var upload sync.WaitGroup
	upload.Go(func() { sent = t.relay(ctx, server, guest, early) })
	received = t.relay(ctx, guest, server, nil)
	upload.Wait()
	t.stop(endClosed)
	return sent, received, t.end
}

// stop closes both sides. The first reason is the one that is recorded.
func (t *tunnel) stop(reason string) {
	t.once.Do(func() {
		t.end = reason
		_ = t.server.Close()
		_ = t.guest.Close()
	})
}

// watchIdle stops the tunnel once it has been silent both ways for Limits.Idle.
// Deadlines would not do, as one direction may be silent while the other works.
func (t *tunnel) watchIdle() (cancel func()) {
	var mu sync.Mutex
	var timer *time.Timer
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(t.Limits.Idle, func() {
		mu.Lock()
		defer mu.Unlock()
		if left := t.Limits.Idle - time.Since(t.start) + time.Duration(t.lastActive.Load()); left > 0 {
			timer.Reset(left)
		} else {
			t.stop(fmt.Sprintf("idle for %v", t.Limits.Idle))
		}
	})
	return func() {
		mu.Lock()
		defer mu.Unlock()
		timer.Stop()
	}
}

// relay copies one direction, starting with data, and passes its end on as a
// half-close. It returns the number of bytes delivered.
func (t *tunnel) relay(ctx context.Context, to, from net.Conn, data []byte) (total int64) {
	buffer := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buffer)
	var err error
	for {
		n, ok := t.deliver(to, data)
		total += int64(n)
		if !ok {
			// A peer that has stopped reading may still have a reply on its way,
			// so the other direction is left to end by itself.
			return total
		}
		if err != nil {
			t.finish(ctx, to, err)
			return total
		}
		n, err = from.Read(buffer[:])
		data = buffer[:n]
	}
}

// deliver writes as much of data as Limits.Bytes leaves room for.
func (t *tunnel) deliver(to net.Conn, data []byte) (n int, ok bool) {
	if len(data) == 0 {
		return 0, true
	}
	t.lastActive.Store(int64(time.Since(t.start)))
	size := int64(len(data))
	excess := min(max(t.bytes.Add(size)-t.Limits.Bytes, 0), size)
	n, err := to.Write(data[:size-excess])
	if excess > 0 {
		t.stop(t.byteLimit())
	}
	return n, err == nil && excess == 0
}

// finish tells to that the other side's reads ended with err.
func (t *tunnel) finish(ctx context.Context, to net.Conn, err error) {
	half, canHalfClose := to.(interface{ CloseWrite() error })
	switch {
	case ctx.Err() != nil:
		t.stop(endChamber)
	case err != io.EOF: //nolint:errorlint // a clean end is never wrapped
		t.stop(endBroken)
	case canHalfClose:
		_ = half.CloseWrite()
	default:
		t.stop(endClosed)
	}
}

func (s *session) byteLimit() string {
	return fmt.Sprintf("a call's tunnels may carry %d bytes", s.Limits.Bytes)
}
