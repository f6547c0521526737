// Package pace times loops that run all day: when to wake, and how long to
// wait after a failure.
package pace

import (
	"context"
	"time"
)

const (
	// LookAgain is how soon a loop notices work that another process left, or
	// whose backoff has run out.
	LookAgain = 2 * time.Second
	// MaxBackoff is the longest wait between two tries.
	MaxBackoff = 5 * time.Minute
)

// Backoff doubles from one second after the first failure, up to [MaxBackoff].
func Backoff(failures int) time.Duration {
	return min(time.Second<<min(failures-1, 9), MaxBackoff)
}

// A Signal wakes one waiting loop.
type Signal chan struct{}

// NewSignal returns a signal that is not raised.
func NewSignal() Signal { return make(Signal, 1) }

// Raise never blocks.
func (s Signal) Raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Wait returns when s is raised or limit has passed, and false once ctx has ended.
func (s Signal) Wait(ctx context.Context, limit time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-s:
	case <-time.After(limit):
	}
	return ctx.Err() == nil
}

// Sleep returns false once ctx has ended.
func Sleep(ctx context.Context, length time.Duration) bool { return Signal(nil).Wait(ctx, length) }
