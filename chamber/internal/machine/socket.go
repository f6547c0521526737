package machine

import (
	"errors"
	"io"
	"net"
	"os"
	"strconv"
	"syscall"
)

// Pair returns a connected pair of sockets: one for this process, one for a child.
func Pair() (*net.UnixConn, *os.File, error) {
	ours, theirs, err := FilePair()
	if err != nil {
		return nil, nil, err
	}
	defer ours.Close()
	conn, err := net.FileConn(ours)
	if err != nil {
		theirs.Close()
		return nil, nil, err
	}
	return conn.(*net.UnixConn), theirs, nil
}

// FilePair returns a connected pair of sockets, for two children.
func FilePair() (a, b *os.File, err error) {
	// macOS has no SOCK_CLOEXEC, so no fork may come between the two steps.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	return os.NewFile(uintptr(fds[0]), "socket"), os.NewFile(uintptr(fds[1]), "socket"), nil
}

// hungUp reports whether err says only that the other end has gone.
func hungUp(err error) bool {
	for _, sign := range []error{io.EOF, io.ErrUnexpectedEOF, net.ErrClosed, syscall.EPIPE, syscall.ECONNRESET} {
		if errors.Is(err, sign) {
			return true
		}
	}
	return false
}

// WithholdInherited keeps from all children the descriptors that this process
// inherited. Go would pass them on, and bubblewrap would pass them in.
func WithholdInherited() error {
	dir, err := os.Open("/dev/fd")
	if err != nil {
		return err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	for _, name := range names {
		if fd, _ := strconv.Atoi(name); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	return err
}
