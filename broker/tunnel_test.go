package broker_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/emaildrop/emaildrop/broker"
)

func tunnelRig(t *testing.T, limits broker.Limits, server func(*net.TCPConn)) *rig {
	t.Helper()
	return (&rig{egress: []string{"x.com:443"}, answers: []string{publicA}, limits: limits, server: server}).start(t)
}

func TestReplySurvivesTheGuestsHalfClose(t *testing.T) {
	r := tunnelRig(t, broker.Limits{}, func(conn *net.TCPConn) {
		request, _ := io.ReadAll(conn)
		_, _ = io.WriteString(conn, strings.Repeat(string(request), 1<<20))
	})
	if got := r.say(t, "x.com:443\nabc"); got != "OK\n"+strings.Repeat("abc", 1<<20) {
		t.Errorf("got %d bytes", len(got))
	}
}

func TestUploadSurvivesTheServersHalfClose(t *testing.T) {
	uploaded := make(chan []byte)
	r := tunnelRig(t, broker.Limits{}, func(conn *net.TCPConn) {
		_, _ = io.WriteString(conn, "greeting")
		_ = conn.CloseWrite()
		data, _ := io.ReadAll(conn)
		uploaded <- data
	})
	conn := r.open(t)
	greeting := drain(t, conn)
	_, _ = io.WriteString(conn, "late")
	_ = conn.CloseWrite()
	if got := <-uploaded; greeting != "greeting" || string(got) != "late" {
		t.Errorf("got %q and %q", greeting, got)
	}
}

func TestTunnelsEndWithTheirChamber(t *testing.T) {
	r := tunnelRig(t, broker.Limits{}, func(*net.TCPConn) { <-t.Context().Done() })
	silent, tunnel := dial(t, r.address), r.open(t)
	r.end()
	if drain(t, silent)+drain(t, tunnel) != "" || len(r.tunnels) != 1 || r.tunnels[0].End != "the chamber ended" {
		t.Errorf("got %+v", r.tunnels)
	}
}

func TestServeEndsItsTunnelsWhenAcceptFails(t *testing.T) {
	r := tunnelRig(t, broker.Limits{}, nil)
	listener := listen(t)
	done := make(chan error)
	go func() {
		done <- (&broker.Broker{Policy: allow(t, r.egress...), Recorder: r, Resolver: r, Dialer: r}).Serve(t.Context(), listener)
	}()
	r.address = listener.Addr().String()
	r.open(t)
	_ = listener.Close()
	if err := <-done; !errors.Is(err, net.ErrClosed) || len(r.tunnels) != 1 {
		t.Errorf("got %v and %+v", err, r.tunnels)
	}
}

func TestByteLimitIsExactAndForTheWholeCall(t *testing.T) {
	const size = 24 << 20
	r := tunnelRig(t, broker.Limits{Bytes: size + size/2, Open: 3}, func(conn *net.TCPConn) { _, _ = conn.Write(make([]byte, size)) })
	for _, want := range []int{size, size / 2} {
		if got := len(r.say(t, "x.com:443\n")) - len("OK\n"); got != want {
			t.Errorf("got %d bytes, want %d", got, want)
		}
	}
	if got := r.say(t, "x.com:443\n"); got != "ERR denied: a call's tunnels may carry 37748736 bytes\n" {
		t.Errorf("got %.80q", got)
	}
	r.end()
	if total := r.tunnels[0].Received + r.tunnels[1].Received; total != size+size/2 {
		t.Errorf("%d bytes were recorded", total)
	}
}

func TestTunnelLimit(t *testing.T) {
	r := tunnelRig(t, broker.Limits{Tunnels: 2}, nil)
	replies := []string{r.say(t, "x.com:443\n"), r.say(t, "x.com:443\n"), r.say(t, "x.com:443\n")}
	r.end()
	same(t, "replies", replies, "OK\n", "OK\n", "ERR denied: a call may open 2 tunnels\n")
	same(t, "look-ups", r.lookups, "x.com.", "x.com.")
}

func TestOpenLimit(t *testing.T) {
	r := tunnelRig(t, broker.Limits{Open: 1}, nil)
	r.open(t)
	if got := r.say(t, ""); got != "ERR denied: a call may have 1 connections open at once\n" {
		t.Errorf("got %q", got)
	}
}

func TestFloodOfDenialsIsCountedNotListed(t *testing.T) {
	r := tunnelRig(t, broker.Limits{}, nil)
	for range 100 {
		r.say(t, "evil.org:443\n")
	}
	r.say(t, "x.com:443\n")
	r.end()
	if len(r.decisions) != 34 || !r.decisions[32].Allowed || !strings.HasPrefix(r.decisions[33].Reason, "68 more") {
		t.Errorf("got %d decisions, the last being %+v", len(r.decisions), r.decisions[len(r.decisions)-1])
	}
}

// pipes is a listener and a dialer in memory, for tests on a fake clock.
type pipes struct {
	net.Listener
	guests, servers chan net.Conn
}

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p.guests; ok {
		return conn, nil
	}
	return nil, os.ErrClosed
}

func (p pipes) Close() error { close(p.guests); return nil }

func (p pipes) DialContext(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	p.servers <- far
	return near, nil
}

func (pipes) LookupNetIP(ctx context.Context, _, host string) ([]netip.Addr, error) {
	if host == "slow.com." {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return []netip.Addr{netip.MustParseAddr(publicA)}, nil
}

func TestDefaultTimeLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := pipes{guests: make(chan net.Conn), servers: make(chan net.Conn, 1)}
		b := broker.Broker{Policy: allow(t, "*.com:443"), Recorder: new(rig), Resolver: p, Dialer: p}
		go b.Serve(t.Context(), p) //nolint:errcheck // it ends with the test
		send := func(raw string) net.Conn {
			near, far := net.Pipe()
			p.guests <- far
			_, _ = io.WriteString(near, raw)
			return near
		}
		ends := func(conn net.Conn, after time.Duration, want string) {
			start := time.Now()
			if got := drain(t, conn); got != want || time.Since(start) != after {
				t.Errorf("got %q after %v, want %q after %v", got, time.Since(start), want, after)
			}
		}
		ends(send("x.com:4"), 30*time.Second, "ERR denied: malformed request: the line did not arrive in time\n")
		ends(send("slow.com:443\n"), 10*time.Second, "ERR failed: the name did not resolve\n")

		// Traffic one way keeps a tunnel open, as for IMAP IDLE or a slow model.
		guest := send("x.com:443\n")
		go func() {
			server := <-p.servers
			for range 3 {
				time.Sleep(29 * time.Minute)
				_, _ = io.WriteString(server, ".")
			}
		}()
		ends(guest, (3*29+30)*time.Minute, "OK\n...")
	})
}
