package daemon

import (
	"errors"
	"fmt"
	"net"
	"syscall"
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

func duplicate(listener *net.TCPListener) (net.Listener, error) {
	file, err := listener.File()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return net.FileListener(file)
}

func (s sockets) close() {
	for _, socket := range s {
		socket.Close()
	}
}
