//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/emaildrop/emaildrop/guest/wire"
)

const binDir = "/bin"

// Statuses as a shell gives them.
const (
	statusCannotRun = 126
	statusNotFound  = 127
	statusSignal    = 128
)

// A failure is what is known of a command that ended badly.
type failure struct {
	// peak is the most bytes of memory that one of its processes held.
	peak int64
	// complained is whether it spoke of memory on its standard error.
	complained bool
}

// A command is a started process and the guest's ends of its pipes.
type command struct {
	stdin, stdout, stderr *os.File
	ended                 <-chan ending
}

// run runs a command until it has ended and its output is closed, which a
// process that it left behind can put off. A limit ends it at once.
func (s *server) run(stream *wire.Stream, request *wire.Run) {
	var sending sync.Mutex
	send := func(m wire.Message) error {
		sending.Lock()
		defer sending.Unlock()
		return wire.Write(stream, m)
	}
	cmd, err := s.start(request)
	if err != nil {
		status, complaint := cannotRun(request.Argv[0], err)
		_ = send(&wire.Stderr{Data: []byte(complaint)})
		_ = send(&wire.Exit{Status: int64(status)})
		return
	}
	go func() {
		defer cmd.stdin.Close()
		_, _ = io.Copy(cmd.stdin, stream)
	}()

	// A refused fork is told only to the process that tried. So the tasks are
	// counted whenever one complains or ends, and an idle guest stays idle.
	check := func() {
		if s.walls.crowded() {
			_ = send(&wire.Exit{Status: statusSignal + int64(syscall.SIGKILL), Limit: wire.TaskLimit})
		}
	}
	defer s.children.watch(check)()

	var seen failure
	var pumps sync.WaitGroup
	pumps.Go(func() {
		pump(cmd.stdout, func(data []byte) error { return send(&wire.Stdout{Data: data}) })
	})
	pump(cmd.stderr, func(data []byte) error {
		defer check()
		seen.complained = seen.complained || speaksOfMemory(data)
		return send(&wire.Stderr{Data: data})
	})
	pumps.Wait()

	end := <-cmd.ended
	check()
	exit := &wire.Exit{Status: end.status}
	if seen.peak = end.peak; end.status != 0 && s.walls.starved(seen) {
		exit.Limit = wire.MemoryLimit
	}
	_ = send(exit)
}

func (s *server) start(request *wire.Run) (*command, error) {
	program := request.Argv[0]
	if !strings.Contains(program, "/") {
		program = binDir + "/" + program
	}
	var ours, theirs [3]*os.File
	defer closeAll(theirs[:])
	for i := range ours {
		r, w, err := os.Pipe()
		if err != nil {
			closeAll(ours[:])
			return nil, err
		}
		// A command reopens its pipe when it writes to /dev/stderr.
		_ = r.Chown(wire.User, wire.User)
		if ours[i], theirs[i] = r, w; i == 0 {
			ours[i], theirs[i] = w, r
		}
	}
	program, argv, sys := s.walls.confine(program, request.Argv)
	ended, err := s.children.start(program, argv, &syscall.ProcAttr{
		Dir:   wire.Scratch,
		Env:   lastOfEach(slices.Concat(s.env, []string{"EMAILDROP_TRACE=" + request.Trace}, request.Env)),
		Files: []uintptr{theirs[0].Fd(), theirs[1].Fd(), theirs[2].Fd()},
		Sys:   sys,
	})
	if err != nil {
		closeAll(ours[:])
		return nil, err
	}
	return &command{stdin: ours[0], stdout: ours[1], stderr: ours[2], ended: ended}, nil
}

// cannotRun returns what a shell would of a command that did not start.
func cannotRun(name string, err error) (status int, complaint string) {
	if errors.Is(err, fs.ErrNotExist) {
		return statusNotFound, name + ": not found\n"
	}
	return statusCannotRun, fmt.Sprintf("%s: %v\n", name, err)
}

func closeAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}

// lastOfEach keeps the last value of each variable, since programs disagree on which counts.
func lastOfEach(env []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, variable := range slices.Backward(env) {
		if name, _, _ := strings.Cut(variable, "="); !seen[name] {
			seen[name] = true
			kept = append(kept, variable)
		}
	}
	slices.Reverse(kept)
	return kept
}

// pump hands all of pipe to send, and closes it.
func pump(pipe *os.File, send func([]byte) error) {
	defer pipe.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, err := pipe.Read(buffer)
		if err != nil || send(buffer[:n]) != nil {
			return
		}
	}
}

func speaksOfMemory(output []byte) bool {
	output = bytes.ToLower(output)
	return bytes.Contains(output, []byte("out of memory")) || bytes.Contains(output, []byte("cannot allocate memory"))
}
