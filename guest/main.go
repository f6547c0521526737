//go:build linux

// Command guest is process 1 of a chamber. It runs commands for the host, and
// joins them to it, over the one stream that a chamber has.
//
// It does nothing anywhere else: it must be process 1, and it dials vsock only
// if the kernel's command line names the port.
package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/emaildrop/emaildrop/guest/wire"
)

// Walls are what differs between a virtual machine and a sandbox.
type walls interface {
	// connect returns the stream to the host.
	connect() (net.Conn, error)
	// begin takes the host's first message, before any command runs.
	begin(*wire.Hello) error
	setClock(time.Time) error
	// confine returns how to start program so that the limits hold for it.
	confine(program string, argv []string) (string, []string, *syscall.SysProcAttr)
	// crowded reports whether the commands have run into wire.MaxTasks.
	crowded() bool
	// starved reports whether a command that failed did so for want of memory.
	starved(failure) bool
}

func main() {
	complain(run(os.Args[1:]))
	os.Exit(1)
}

func complain(err error) { fmt.Fprintln(os.Stderr, "emaildrop-guest:", err) }

func run(args []string) error {
	switch {
	case len(args) > 0 && args[0] == confineArg:
		return execConfined(args[1:])
	case os.Getpid() != 1:
		return errors.New("this program runs only inside a chamber, where emaildrop starts it")
	case slices.Equal(args, []string{wire.SandboxArg}):
		return serve(&sandbox{})
	}
	return runMachine()
}
