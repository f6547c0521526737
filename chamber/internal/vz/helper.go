package vz

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"strconv"
)

// hardware is what the helper is told of its machine.
type hardware struct {
	kernel, initrd, disk string
	memory               uint64
}

// A virtualMachine is what the helper needs of the framework.
type virtualMachine interface {
	start() error
	// connect waits for the first connection from the guest.
	connect() (net.Conn, error)
	// wait returns when the machine has stopped, also if it did so before the call.
	wait()
}

// Help is the helper process's job. The process must exit when it returns,
// which is what destroys the machine.
func Help(args []string) error { return help(args, newVirtualMachine) }

func help(args []string, assemble func(hardware) (virtualMachine, error)) error {
	if len(args) != 4 {
		return fmt.Errorf("the helper takes 4 arguments, not %d", len(args))
	}
	memory, err := strconv.ParseUint(args[3], 10, 64)
	if err != nil {
		return err
	}
	inherited := os.NewFile(3, "stream")
	defer inherited.Close()
	host, err := net.FileConn(inherited)
	if err != nil {
		return err
	}
	vm, err := assemble(hardware{kernel: args[0], initrd: args[1], disk: args[2], memory: memory})
	if err != nil {
		return err
	}
	return relay(vm, host, os.Stdin)
}

// relay joins the guest to host until either hangs up, the machine stops or lifeline ends.
func relay(vm virtualMachine, host net.Conn, lifeline io.Reader) error {
	defer runtime.KeepAlive(vm) // A finalizer would destroy it.
	ended := make(chan error, 4)
	pour := func(to io.Writer, from io.Reader) {
		_, err := io.Copy(to, from)
		ended <- err
	}
	go pour(io.Discard, lifeline)
	go func() {
		// A machine that fails to start also stops, and only start knows why.
		if err := vm.start(); err != nil {
			ended <- err
			return
		}
		go func() {
			vm.wait()
			ended <- errors.New("the machine stopped")
		}()
		guest, err := vm.connect()
		if err != nil {
			ended <- err
			return
		}
		go pour(guest, host)
		pour(host, guest)
	}()
	return <-ended
}
