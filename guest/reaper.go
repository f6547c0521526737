//go:build linux

package main

import (
	"maps"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
)

// A reaper collects every process that ends, as process 1 must. All children
// are started through it, since it would take their statuses from os/exec.
type reaper struct {
	mu       sync.Mutex
	awaited  map[int]chan<- ending
	watchers map[*func()]struct{}
}

// An ending is a process's status, as a shell gives it, and its peak memory in bytes.
type ending struct{ status, peak int64 }

func startReaper() *reaper {
	r := &reaper{awaited: map[int]chan<- ending{}, watchers: map[*func()]struct{}{}}
	signals := make(chan os.Signal, 1)
	// The others are caught so that a command's `kill 1` does nothing.
	signal.Notify(signals, syscall.SIGCHLD, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM)
	go func() {
		for range signals {
			for r.collect() {
			}
		}
	}()
	return r
}

func (r *reaper) start(program string, argv []string, attr *syscall.ProcAttr) (<-chan ending, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	pid, err := syscall.ForkExec(program, argv, attr)
	if err != nil {
		return nil, err
	}
	ended := make(chan ending, 1)
	r.awaited[pid] = ended
	return ended, nil
}

// watch calls f as each process ends, until stop is called.
func (r *reaper) watch(f func()) (stop func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watchers[&f] = struct{}{}
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.watchers, &f)
	}
}

// collect reaps one process, if one has ended.
func (r *reaper) collect() bool {
	var status syscall.WaitStatus
	var usage syscall.Rusage
	r.mu.Lock()
	pid, _ := syscall.Wait4(-1, &status, syscall.WNOHANG, &usage)
	ended := r.awaited[pid]
	delete(r.awaited, pid)
	watchers := slices.Collect(maps.Keys(r.watchers))
	r.mu.Unlock()
	if pid <= 0 {
		return false
	}
	for _, f := range watchers {
		(*f)()
	}
	if ended != nil {
		code := status.ExitStatus()
		if status.Signaled() {
			code = statusSignal + int(status.Signal())
		}
		ended <- ending{status: int64(code), peak: usage.Maxrss << 10}
	}
	return true
}
