package broker

import (
	"cmp"
	"time"
)

// Limits bound what one chamber can ask of the host. A zero field has the
// default that its comment ends with.
type Limits struct {
	// Request is the time that a guest has to send its line: 30 seconds.
	Request time.Duration
	// Resolve is the time for a look-up: 10 seconds.
	Resolve time.Duration
	// Connect is the time that an address has before the next is tried: 5 seconds.
	Connect time.Duration
	// Idle ends a tunnel that has carried nothing either way: 30 minutes.
	Idle time.Duration

	// Open is the number of streams at once: 64.
	Open int
	// Tunnels is the number of requests for allowed targets: 1,024.
	Tunnels int
	// Bytes is what all tunnels together may carry, both ways: 1 GiB.
	Bytes int64
	// Denials is the number of denials that are recorded one by one. The rest
	// are counted, and recorded as one when the chamber ends: 32.
	Denials int
}

func (l Limits) withDefaults() Limits {
	return Limits{
		Request: cmp.Or(l.Request, 30*time.Second),
		Resolve: cmp.Or(l.Resolve, 10*time.Second),
		Connect: cmp.Or(l.Connect, 5*time.Second),
		Idle:    cmp.Or(l.Idle, 30*time.Minute),
		Open:    cmp.Or(l.Open, 64),
		Tunnels: cmp.Or(l.Tunnels, 1024),
		Bytes:   cmp.Or(l.Bytes, 1<<30),
		Denials: cmp.Or(l.Denials, 32),
	}
}
