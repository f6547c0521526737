package audit

import "github.com/emaildrop/emaildrop/broker"

// Recorder returns a recorder that logs the egress of one call.
func (l *Log) Recorder(trace, tool string) broker.Recorder { return recorder{l, trace, tool} }

type recorder struct {
	log         *Log
	trace, tool string
}

func (r recorder) Decided(d broker.Decision) error {
	return r.log.Append(Entry{
		Trace: r.trace, Kind: KindEgress, Tool: r.tool,
		Target: d.Target, Address: d.Address, Allowed: &d.Allowed, Reason: d.Reason,
	})
}

func (r recorder) Closed(t broker.Tunnel) {
	// The tunnel is over. If the log stays broken, it stops the next one.
	_ = r.log.Append(Entry{
		Trace: r.trace, Kind: KindTunnel, Tool: r.tool,
		Target: t.Target, Address: t.Address, Reason: t.End,
		Sent: t.Sent, Received: t.Received, DurationMS: t.Duration.Milliseconds(),
	})
}
