package main

import (
	"fmt"
	"net"
	"sync"
	"time"
)

// A line is a connection that is cut when the server owes an answer and stays
// silent. Without that, a server that hangs would look like one with no new mail.
type line struct {
	net.Conn

	mu     sync.Mutex
	timer  *time.Timer // nil while nothing is owed
	limit  time.Duration
	silent bool
}

func (l *line) Read(p []byte) (int, error) {
	n, err := l.Conn.Read(p)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer != nil && n > 0 {
		l.timer.Reset(l.limit)
	}
	return n, err
}

// expect cuts the line if the server says nothing for limit, before answered is called.
func (l *line) expect(limit time.Duration) (answered func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.limit, l.timer = limit, time.AfterFunc(limit, func() {
		l.mu.Lock()
		l.silent = true
		l.mu.Unlock()
		_ = l.Close()
	})
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.timer.Stop()
		l.timer = nil
	}
}

// cause returns why the line was cut, if silence did it, and else symptom.
func (l *line) cause(symptom error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.silent {
		return fmt.Errorf("%w for %v", errSilent, l.limit)
	}
	return symptom
}
