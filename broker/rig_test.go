package broker_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/broker"
)

// Addresses that count as public. No test sends them a packet.
const (
	publicA  = "93.184.216.1"
	publicB  = "93.184.216.2"
	publicV6 = "2606:2800:220::1"
)

// A rig is a broker's whole world: its resolver, dialer and recorder. Whatever
// address it is asked for, it connects to its own loopback server.
type rig struct {
	egress []string
	pins   map[string]string
	limits broker.Limits
	// answers holds, for each look-up in turn, addresses with spaces between them.
	answers []string
	// down and silent are addresses that refuse and that never answer.
	down, silent string
	auditErr     error
	// server is an echo if nil.
	server func(*net.TCPConn)

	address, serverAddress string
	// end stops the broker. The fields below may be read after that.
	end func()

	mu        sync.Mutex
	lookups   []string
	dials     []string
	decisions []broker.Decision
	tunnels   []broker.Tunnel
}

func (r *rig) start(t *testing.T) *rig {
	t.Helper()
	if r.server == nil {
		r.server = func(conn *net.TCPConn) { _, _ = io.Copy(conn, conn) }
	}
	r.serverAddress = serve(t, r.server)
	policy := allow(t, r.egress...)
	for target, address := range r.pins {
		if err := policy.Pin(target, address); err != nil {
			t.Fatal(err)
		}
	}
	r.address, r.end = run(t, &broker.Broker{Policy: policy, Recorder: r, Resolver: r, Dialer: r, Limits: r.limits})
	return r
}

func (r *rig) LookupNetIP(_ context.Context, _, host string) (addresses []netip.Addr, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lookups = append(r.lookups, host)
	if len(r.answers) == 0 {
		return nil, &net.DNSError{Err: "no such host", Name: host, Server: "10.0.0.53:53"}
	}
	for text := range strings.FieldsSeq(r.answers[min(len(r.lookups), len(r.answers))-1]) {
		addresses = append(addresses, netip.MustParseAddr(text))
	}
	return addresses, nil
}

func (r *rig) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	r.mu.Lock()
	if !slices.ContainsFunc(r.decisions, func(d broker.Decision) bool { return d.Allowed && d.Address == address }) {
		address = "off the record: " + address
	}
	r.dials = append(r.dials, address)
	r.mu.Unlock()
	switch address {
	case r.down:
		return nil, &net.OpError{Op: "dial", Net: network, Addr: net.TCPAddrFromAddrPort(netip.MustParseAddrPort(address)), Err: syscall.ECONNREFUSED}
	case r.silent:
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return net.Dial(network, r.serverAddress)
}

func (r *rig) Decided(d broker.Decision) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.decisions = append(r.decisions, d)
	return r.auditErr
}

func (r *rig) Closed(tunnel broker.Tunnel) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tunnels = append(r.tunnels, tunnel)
}

// say sends raw bytes, half-closes, and returns all that comes back.
func (r *rig) say(t *testing.T, raw string) string {
	t.Helper()
	conn := dial(t, r.address)
	defer conn.Close()
	_, _ = io.WriteString(conn, raw)
	_ = conn.CloseWrite()
	return drain(t, conn)
}

// open returns a tunnel to x.com:443.
func (r *rig) open(t *testing.T) *net.TCPConn {
	t.Helper()
	conn := dial(t, r.address)
	if err := broker.Request(t.Context(), conn, "x.com:443"); err != nil {
		t.Fatal(err)
	}
	return conn
}

func drain(t *testing.T, conn net.Conn) string {
	t.Helper()
	data, err := io.ReadAll(conn)
	if err != nil && !errors.Is(err, syscall.ECONNRESET) {
		t.Fatal(err)
	}
	return string(data)
}

func allow(tb testing.TB, patterns ...string) (policy broker.Policy) {
	tb.Helper()
	for _, pattern := range patterns {
		if err := policy.Allow(pattern); err != nil {
			tb.Fatal(err)
		}
	}
	return policy
}

func run(tb testing.TB, b *broker.Broker) (address string, end func()) {
	tb.Helper()
	listener := listen(tb)
	ctx, cancel := context.WithCancel(tb.Context())
	var serving sync.WaitGroup
	serving.Go(func() { _ = b.Serve(ctx, listener) })
	end = func() { cancel(); serving.Wait() }
	tb.Cleanup(end)
	return listener.Addr().String(), end
}

func serve(tb testing.TB, handle func(*net.TCPConn)) (address string) {
	tb.Helper()
	listener := listen(tb)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				handle(conn.(*net.TCPConn))
			}()
		}
	}()
	return listener.Addr().String()
}

func listen(tb testing.TB) net.Listener {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = listener.Close() })
	return listener
}

func dial(tb testing.TB, address string) *net.TCPConn {
	tb.Helper()
	conn, err := net.Dial("tcp", address)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	return conn.(*net.TCPConn)
}

func same[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}
