//go:build linux

package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/emaildrop/emaildrop/guest/wire"
)

// confineArg makes this program put limits on itself and become a command.
// Go cannot set a limit between fork and exec.
const confineArg = "confine"

// untouchedData is what a Go program maps and never uses, which RLIMIT_DATA counts.
const untouchedData = 64 << 20

// A sandbox is the inside of bubblewrap. The kernel is the host's, so its clock
// and its random numbers are right, and the only limits are resource limits.
type sandbox struct{ memory int64 }

func (s *sandbox) connect() (net.Conn, error) {
	inherited := os.NewFile(3, "stream")
	defer inherited.Close()
	return net.FileConn(inherited)
}

func (s *sandbox) begin(hello *wire.Hello) error {
	s.memory = hello.Memory
	// If the host runs short of memory, its kernel is to end the chamber first.
	if err := os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0); err != nil {
		return err
	}
	// Commands have this process's user id. Keep them from its memory and its stream.
	return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)
}

func (s *sandbox) setClock(time.Time) error { return nil }

func (s *sandbox) confine(program string, argv []string) (string, []string, *syscall.SysProcAttr) {
	prefix := []string{wire.Init, confineArg, strconv.FormatInt(s.memory, 10), program}
	return wire.Init, append(prefix, argv...), &syscall.SysProcAttr{Setsid: true}
}

func (s *sandbox) crowded() bool {
	entries, _ := os.ReadDir("/proc")
	tasks := 0
	for _, entry := range entries {
		var threads unix.Stat_t
		if pid, _ := strconv.Atoi(entry.Name()); pid > 1 && unix.Stat("/proc/"+entry.Name()+"/task", &threads) == nil {
			tasks += int(threads.Nlink) - 2 // One link a thread, besides "." and "..".
		}
	}
	return tasks > wire.MaxTasks
}

// starved must judge by signs, since only the command is told that memory was refused.
func (s *sandbox) starved(f failure) bool { return f.complained || f.peak > s.memory }

// execConfined takes the bytes of memory, the program and its argv.
func execConfined(args []string) error {
	if len(args) < 3 {
		return errors.New("too few arguments")
	}
	memory, err := strconv.ParseUint(args[0], 10, 64)
	if err != nil {
		return err
	}
	for resource, limit := range map[int]uint64{
		// The room above MaxTasks lets crowded see a crowd that comes and goes.
		unix.RLIMIT_NPROC:    2 * wire.MaxTasks,
		unix.RLIMIT_DATA:     memory + untouchedData,
		unix.RLIMIT_STACK:    8 << 20,
		unix.RLIMIT_NOFILE:   1024,
		unix.RLIMIT_CORE:     0,
		unix.RLIMIT_MSGQUEUE: 0,
	} {
		if err := lower(resource, limit); err != nil {
			return fmt.Errorf("setting resource limit %d: %w", resource, err)
		}
	}
	err = syscall.Exec(args[1], args[2:], os.Environ())
	status, complaint := cannotRun(args[2], err)
	fmt.Fprint(os.Stderr, complaint)
	os.Exit(status)
	return nil
}

func lower(resource int, limit uint64) error {
	var now syscall.Rlimit
	if err := syscall.Getrlimit(resource, &now); err != nil {
		return err
	}
	limit = min(limit, now.Max)
	return syscall.Setrlimit(resource, &syscall.Rlimit{Cur: limit, Max: limit})
}
