// Package machine is what the backends have in common: child processes that
// live and die together, their console, and the one stream to their guest.
package machine

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/emaildrop/emaildrop/chamber/internal/rootfs"
	"github.com/emaildrop/emaildrop/guest/wire"
)

// HelperName is argument 0 of this program when it runs as a chamber's helper.
const HelperName = "emaildrop-helper"

// bootLimit ends a start that hangs, as one does where KVM only seems to work.
const bootLimit = 2 * time.Minute

// ErrSilent is returned, wrapped, when a guest neither answers nor ends.
var ErrSilent = fmt.Errorf("the guest did not answer within %v", bootLimit)

// A Backend is one kind of wall.
type Backend interface {
	// Start returns a machine whose guest has greeted the host, and in which
	// commands can have the given bytes of memory. ctx bounds only the start.
	Start(ctx context.Context, root *rootfs.Root, memory int64) (*Machine, error)
	// Diagnose says how Start works on this computer.
	Diagnose(ctx context.Context, root *rootfs.Root, memory int64) []Finding
}

// A Finding is one line of a diagnosis.
type Finding struct {
	Subject, Detail, Cure string
	OK                    bool
}

// A Lack is something that a backend needs and this computer has not.
type Lack struct{ Detail, Cure string }

func (l *Lack) Error() string { return l.Detail + ": " + l.Cure }

// A Machine is the processes of one chamber.
type Machine struct {
	// Stream leads to the guest.
	Stream net.Conn
	// GuestEnd is the other end of Stream, to be given to a child.
	GuestEnd *os.File
	Console  Console

	children sync.WaitGroup
	// ended is done once any child has ended or the machine is killed.
	ended    context.Context
	end      context.CancelCauseFunc
	cleanups []func()
	kill     sync.Once
}

// New returns a machine with no children yet.
func New() (*Machine, error) {
	stream, guestEnd, err := Pair()
	if err != nil {
		return nil, err
	}
	m := &Machine{Stream: stream, GuestEnd: guestEnd}
	m.ended, m.end = context.WithCancelCause(context.Background())
	context.AfterFunc(m.ended, func() { stream.Close() })
	return m, nil
}

// Defer has f called when the machine is killed and its children are gone.
func (m *Machine) Defer(f func()) { m.cleanups = append(m.cleanups, f) }

// Spawn starts cmd with an empty environment. The child dies with the machine
// and with this process. prepare, if not nil, runs first on the thread that
// forks, and may change that thread for good.
func (m *Machine) Spawn(name string, cmd *exec.Cmd, prepare func() error) error {
	cmd.Env, cmd.Dir = []string{}, "/"
	cmd.Stdout, cmd.Stderr = &m.Console, &m.Console
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
	cmd.WaitDelay = 5 * time.Second
	dieWithThread(cmd.SysProcAttr)

	started := make(chan error)
	m.children.Go(func() {
		// Linux signals a child when the thread that forked it ends. So that
		// thread is kept for as long as the child, and then thrown away.
		onOwnThread(func() {
			var err error
			if prepare != nil {
				err = prepare()
			}
			if err == nil {
				err = cmd.Start()
			}
			if started <- err; err == nil {
				m.supervise(name, cmd)
			}
		})
	})
	if err := <-started; err != nil {
		return fmt.Errorf("starting %s: %w", name, err)
	}
	return nil
}

func (m *Machine) supervise(name string, cmd *exec.Cmd) {
	stop := context.AfterFunc(m.ended, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
	_ = cmd.Wait()
	stop()
	m.end(fmt.Errorf("%s ended (%v)", name, cmd.ProcessState))
}

// Helper returns a command that runs this program as a helper with the given job.
func Helper(args ...string) (*exec.Cmd, error) {
	self := "/proc/self/exe" // It outlasts an upgrade.
	if runtime.GOOS != "linux" {
		var err error
		if self, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	if os.Args[0] == HelperName {
		return nil, errors.New("this program must call chamber.Helper before anything else")
	}
	return &exec.Cmd{Path: self, Args: append([]string{HelperName}, args...)}, nil
}

// Boot runs step, a part of the start that ends when the machine does. If step
// fails, or ctx or the limit on booting ends first, Boot kills the machine.
func (m *Machine) Boot(ctx context.Context, step func() error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, bootLimit, ErrSilent)
	defer cancel()
	stop := context.AfterFunc(ctx, func() { m.end(context.Cause(ctx)) })
	err := step()
	if !stop() {
		err = context.Cause(ctx)
	}
	if err != nil {
		return m.Fail(err)
	}
	return nil
}

// AwaitGuest waits for the guest's greeting. All children must have been spawned.
func (m *Machine) AwaitGuest() error {
	m.GuestEnd.Close()
	greeting, err := wire.Expect[*wire.Greeting](m.Stream)
	if err == nil && greeting.Version != wire.Version {
		return errors.New("emaildrop-guest is from another version of emaildrop: install the two together")
	}
	return err
}

// Ended is closed once a child has ended or the machine is killed.
func (m *Machine) Ended() <-chan struct{} { return m.ended.Done() }

// Fail kills the machine, and adds to symptom what it knows of the cause.
func (m *Machine) Fail(symptom error) error {
	if hungUp(symptom) {
		// A child's descriptors close a moment before its status is known.
		select {
		case <-m.Ended():
			symptom = context.Cause(m.ended)
		case <-time.After(time.Second):
		}
	}
	m.Kill()
	if tail := m.Console.Tail(); tail != "" {
		return fmt.Errorf("%w; its console ends with %s", symptom, tail)
	}
	return symptom
}

// Kill ends the children and waits for them. It may be called again.
func (m *Machine) Kill() {
	m.kill.Do(func() {
		m.end(net.ErrClosed)
		m.Stream.Close()
		m.GuestEnd.Close()
		m.children.Wait()
		for _, cleanup := range m.cleanups {
			cleanup()
		}
	})
}
