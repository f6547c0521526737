package broker

import (
	"context"
	"net"
	"time"
)

// DetourEnv is the variable that lists for a program in a chamber, parted by
// commas, the targets at which it is to speak plain HTTP in place of HTTPS,
// because they lead to a key chamber. Each is as [Policy.Allow] takes it.
const DetourEnv = "EMAILDROP_KEYED"

// A Detour joins the streams for some targets, unread, to something other than
// the network. It goes before the broker's own policy, and counts against its limits.
type Detour struct {
	// Targets are those that take the detour. Their pins are not used.
	Targets Policy
	// Name stands in the record where an address would.
	Name string
	Open func(context.Context, Target) (net.Conn, error)
}

func (s *session) divert(ctx context.Context, guest net.Conn, early []byte, target Target) {
	decision := Decision{Target: target.String(), Address: s.Detour.Name, Allowed: true, Reason: "a host of the tool's credential"}
	if s.Recorder.Decided(decision) != nil {
		s.sayErr(guest, failed+noAudit)
		return
	}
	start := time.Now()
	record := Tunnel{Target: decision.Target, Address: decision.Address}
	if other, err := s.Detour.Open(ctx, target); err != nil {
		record.End = "not connected"
		s.sayErr(guest, failed+"the "+s.Detour.Name+" does not answer")
	} else {
		record.Sent, record.Received, record.End = s.carry(ctx, guest, other, early)
	}
	record.Duration = time.Since(start)
	s.Recorder.Closed(record)
}
