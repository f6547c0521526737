package broker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// A Broker decides and carries one tool's egress.
type Broker struct {
	Policy Policy
	// Recorder is required: nothing is dialled off the record.
	Recorder Recorder
	// Resolver and Dialer are those of package net if nil.
	Resolver Resolver
	Dialer   Dialer
	Limits   Limits
	Detour   Detour
}

// A Resolver looks up a fully qualified name, as [net.Resolver] does.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// A Dialer connects as [net.Dialer] does. It is only ever given a literal address.
type Dialer interface {
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
}

// Serve answers the requests of one chamber, whose streams come from listener,
// until ctx ends or Accept fails, and returns that cause. By then it has closed
// listener, ended every tunnel and recorded it. Each call has its own [Limits].
func (b *Broker) Serve(ctx context.Context, listener net.Listener) error {
	closeListener := sync.OnceValue(listener.Close)
	defer closeListener() //nolint:errcheck // nothing is lost with a listener
	if b.Recorder == nil {
		return errors.New("a broker needs a Recorder")
	}
	s := newSession(*b)
	defer s.recordFlood()

	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = closeListener() })

	next := make(chan net.Conn)
	for {
		guest, err := listener.Accept()
		if err != nil {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return err
		}
		if s.open.Add(1) > int64(s.Limits.Open) {
			s.attend(ctx, guest, s.turnAway) // in line, so that a flood costs no goroutines
			continue
		}
		select {
		case next <- guest:
		default:
			workers.Go(func() { s.work(ctx, guest, next) })
		}
	}
}

// work answers guest and then waits for more. A new goroutine would spend much
// of a short tunnel's time on growing its stack.
func (s *session) work(ctx context.Context, guest net.Conn, next <-chan net.Conn) {
	for {
		s.attend(ctx, guest, s.answer)
		select {
		case guest = <-next:
		case <-ctx.Done():
			return
		}
	}
}

// A session is a Broker with what one chamber has used of its limits.
type session struct {
	Broker
	open, tunnels, bytes, denials atomic.Int64
}

func newSession(b Broker) *session {
	b.Limits = b.Limits.withDefaults()
	if b.Resolver == nil {
		b.Resolver = net.DefaultResolver
	}
	if b.Dialer == nil {
		b.Dialer = new(net.Dialer)
	}
	return &session{Broker: b}
}

// attend runs handle on a stream that ends with the chamber.
func (s *session) attend(ctx context.Context, guest net.Conn, handle func(context.Context, net.Conn)) {
	defer guest.Close()
	defer s.open.Add(-1)
	defer context.AfterFunc(ctx, func() { _ = guest.Close() })()
	handle(ctx, guest)
}

func (s *session) turnAway(_ context.Context, guest net.Conn) {
	s.refuse(guest, deny("", OverLimit, fmt.Sprintf("a call may have %d connections open at once", s.Limits.Open)))
}

// answer takes one request from its line to the end of its tunnel.
func (s *session) answer(ctx context.Context, guest net.Conn) {
	_ = guest.SetReadDeadline(time.Now().Add(s.Limits.Request))
	line, early, err := readRequest(guest)
	_ = guest.SetReadDeadline(time.Time{})
	if err != nil && line == "" {
		return // it asked for nothing
	}
	var target Target
	if err == nil {
		target, err = parseRequest(line)
	}
	if err != nil {
		s.refuse(guest, deny(escape(line), Malformed, "malformed request: "+err.Error()))
		return
	}
	switch addresses, decision := s.decide(ctx, target); {
	case decision.Refusal != 0:
		s.refuse(guest, decision)
	case s.Detour.Targets.Allows(target):
		s.divert(ctx, guest, early, target)
	default:
		s.connect(ctx, guest, early, addresses, decision)
	}
}

func (s *session) decide(ctx context.Context, target Target) ([]netip.AddrPort, Decision) {
	diverted := s.Detour.Targets.Allows(target)
	switch {
	case !diverted && !s.Policy.Allows(target):
		return nil, deny(target.String(), Unlisted, "not in the tool's egress list")
	case s.tunnels.Add(1) > int64(s.Limits.Tunnels):
		return nil, deny(target.String(), OverLimit, fmt.Sprintf("a call may open %d tunnels", s.Limits.Tunnels))
	case s.bytes.Load() >= s.Limits.Bytes:
		return nil, deny(target.String(), OverLimit, s.byteLimit())
	case diverted:
		return nil, Decision{}
	}
	return s.route(ctx, target)
}

const noAudit = "the host could not write its audit log"

// connect joins guest to the first of addresses that answers.
func (s *session) connect(ctx context.Context, guest net.Conn, early []byte, addresses []netip.AddrPort, decision Decision) {
	var failure string
	for _, address := range addresses {
		decision.Address = address.String()
		if s.Recorder.Decided(decision) != nil {
			failure = noAudit
			break
		}
		start := time.Now()
		record := Tunnel{Target: decision.Target, Address: decision.Address}
		server, err := s.dial(ctx, decision.Address)
		if err == nil {
			record.Sent, record.Received, record.End = s.carry(ctx, guest, server, early)
		} else {
			failure = dialFailure(err)
			record.End = "not connected: " + failure
		}
		record.Duration = time.Since(start)
		s.Recorder.Closed(record)
		if err == nil || ctx.Err() != nil {
			return
		}
	}
	s.sayErr(guest, failed+failure)
}

func (s *session) dial(ctx context.Context, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, s.Limits.Connect)
	defer cancel()
	return s.Dialer.DialContext(ctx, "tcp", address)
}

// dialFailure words err without the address that it holds.
func dialFailure(err error) string {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error()
	}
	switch {
	case os.IsTimeout(err):
		return "no answer in time"
	case errors.Is(err, context.Canceled):
		return endChamber
	default:
		return "the connection failed"
	}
}

func (s *session) refuse(guest net.Conn, d Decision) {
	// A name that was looked up is always recorded. Limits.Tunnels bounds those.
	lookedUp := d.Refusal == NotPublic || d.Refusal == Unresolved
	if lookedUp || s.denials.Add(1) <= int64(s.Limits.Denials) {
		_ = s.Recorder.Decided(d) // the answer is no either way
	}
	s.sayErr(guest, publicReason(d))
}

func (s *session) recordFlood() {
	if more := s.denials.Load() - int64(s.Limits.Denials); more > 0 {
		_ = s.Recorder.Decided(deny("", OverLimit, fmt.Sprintf("%d more requests were denied, and not recorded one by one", more)))
	}
}

func (s *session) sayErr(guest net.Conn, reason string) {
	_ = guest.SetWriteDeadline(time.Now().Add(s.Limits.Request))
	_, _ = io.WriteString(guest, replyErr+reason+"\n")
}

func escape(line string) string {
	quoted := strconv.QuoteToASCII(line)
	return quoted[1 : len(quoted)-1]
}
