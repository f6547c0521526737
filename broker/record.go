package broker

import (
	"fmt"
	"net/netip"
	"time"
)

// A Recorder is told all that a [Broker] does, from many goroutines at once.
type Recorder interface {
	// Decided is called before each dial, and for each request that leads to
	// none. If it returns an error, nothing is dialled.
	Decided(Decision) error
	// Closed is called once for each dial, when it fails or its tunnel ends.
	Closed(Tunnel)
}

// A Decision is the broker's answer to a request. A request that falls through
// to a name's next address has one Decision for each address.
type Decision struct {
	// Target is canonical or, for a [Malformed] request, what the guest sent,
	// with all but printable ASCII escaped. It is empty if no line was read.
	Target string
	// Allowed is false for a denial. A name that the policy allows but that does
	// not resolve is no denial: it is Allowed, with the Refusal [Unresolved].
	Allowed bool
	Reason  string
	// Address is what is about to be dialled, or what was found [NotPublic].
	Address string
	// Refusal is zero if a dial follows.
	Refusal Refusal
}

// A Refusal is the kind of reason for which nothing was dialled.
type Refusal int

// The refusals.
const (
	Unlisted   Refusal = iota + 1 // the policy does not allow the target
	NotPublic                     // it has a loopback, private or special address
	Unresolved                    // its name did not resolve
	Malformed                     // the request is not one line of host:port
	OverLimit                     // the chamber has reached one of its [Limits]
)

func deny(target string, refusal Refusal, reason string) Decision {
	return Decision{Target: target, Refusal: refusal, Reason: reason}
}

// Advice returns one line for the user that names the tool, the target and, if
// there is any, the HCL that would allow it. It is empty if a dial follows.
func (d Decision) Advice(tool string) string { return d.AdviceFor("tool", tool) }

// AdviceFor is [Decision.Advice] for a block of another kind.
func (d Decision) AdviceFor(kind, name string) string {
	block := fmt.Sprintf("%s %q", kind, name)
	switch d.Refusal {
	case 0:
		return ""
	case Unlisted:
		return fmt.Sprintf("%s may not reach %s; to allow it, add to its block in emaildrop.hcl: egress = [%[2]q]", block, d.Target)
	case NotPublic:
		line := fmt.Sprintf("%s may not reach %s: %s", block, d.Target, d.Reason)
		if address, err := netip.ParseAddrPort(d.Address); err != nil || !isPinnable(address.Addr()) {
			return line + ", and cannot be pinned"
		}
		return fmt.Sprintf("%s; if it is yours, add to the %s's block in emaildrop.hcl: pin = { %q = %q }", line, kind, d.Target, d.Address)
	case Unresolved:
		return fmt.Sprintf("%s could not reach %s: %s", block, d.Target, d.Reason)
	}
	if d.Target == "" {
		return fmt.Sprintf("%s was refused egress: %s", block, d.Reason)
	}
	return fmt.Sprintf("%s may not reach %s: %s", block, d.Target, d.Reason)
}

// A Tunnel is what came of a dial.
type Tunnel struct {
	Target, Address string
	// Sent and Received count bytes from and to the guest.
	Sent, Received int64
	Duration       time.Duration
	// End says why it ended: "closed" if both sides were done.
	End string
}
