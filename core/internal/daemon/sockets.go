package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// A socket is a listener, and the address that it was asked to listen on.
type socket struct {
	*net.TCPListener
	asked string
}

// sockets are by the name of their block.
type sockets map[string]socket

// listen shares the socket of the running service if the address is the same,
// so that a reload refuses no connection.
func (s sockets) listen(block, address string, running sockets) error {
	if address == "" {
		return nil
	}
	var listener net.Listener
	var err error
	if old, ok := running[block]; ok && old.asked == address {
		listener, err = duplicate(old.TCPListener)
	} else {
		listener, err = net.Listen("tcp", address)
	}
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("%s is in use; stop what listens there, or choose another port with %s { listen = \"127.0.0.1:PORT\" }", address, block)
	} else if err != nil {
		return fmt.Errorf("the %s block's listen: %w", block, err)
	}
	s[block] = socket{listener.(*net.TCPListener), address}
	return nil
}

// duplicate avoids listener.File, through which the shared socket would block
// for a moment, and could trap the running listener in accept.
func duplicate(listener *net.TCPListener) (net.Listener, error) {
	raw, err := listener.SyscallConn()
	if err != nil {
		return nil, err
	}
	var copied int
	var copyErr error
	err = raw.Control(func(fd uintptr) { copied, copyErr = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	if err = cmp.Or(err, copyErr); err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(copied), "listener")
	defer file.Close()
	return net.FileListener(file)
}

// hangingUp is a listener whose connections are closed when open ends.
type hangingUp struct {
	net.Listener
	open context.Context
}

func (l hangingUp) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return watchedConn{conn, context.AfterFunc(l.open, func() { conn.Close() })}, nil
}

type watchedConn struct {
	net.Conn
	unwatch func() bool
}

func (c watchedConn) Close() error {
	c.unwatch()
	return c.Conn.Close()
}

func (s sockets) close() {
	for _, socket := range s {
		socket.Close()
	}
}
