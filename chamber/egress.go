package chamber

import (
	"net"
	"sync"

	"github.com/emaildrop/emaildrop/guest/wire"
)

// A listener hands out the streams that a guest opens. It refuses those for
// which it has no room, and all of them once it is closed.
type listener struct {
	waiting chan *wire.Stream
	// ended is closed with the chamber.
	ended <-chan struct{}

	mu     sync.Mutex
	closed chan struct{}
}

func newListener(ended <-chan struct{}) *listener {
	return &listener{waiting: make(chan *wire.Stream, wire.MaxStreams), ended: ended, closed: make(chan struct{})}
}

func (l *listener) offer(stream *wire.Stream) {
	if !l.enqueue(stream) {
		_ = stream.Reset()
	}
}

func (l *listener) enqueue(stream *wire.Stream) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.isClosed() || len(l.waiting) == cap(l.waiting) {
		return false
	}
	l.waiting <- stream
	return true
}

func (l *listener) isClosed() bool {
	select {
	case <-l.closed:
		return true
	case <-l.ended:
		return true
	default:
		return false
	}
}

func (l *listener) Accept() (net.Conn, error) {
	if !l.isClosed() {
		select {
		case stream := <-l.waiting:
			return stream, nil
		case <-l.closed:
		case <-l.ended:
		}
	}
	return nil, net.ErrClosed
}

func (l *listener) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.isClosed() {
		close(l.closed)
	}
	for {
		select {
		case stream := <-l.waiting:
			go stream.Close()
		default:
			return nil
		}
	}
}

func (l *listener) Addr() net.Addr { return &net.UnixAddr{Net: "chamber", Name: "egress"} }
