package broker_test

import (
	"io"
	"net"
	"strings"
	"testing"

	"github.com/libp2p/go-yamux/v5"

	"github.com/emaildrop/emaildrop/broker"
)

// A chamber's streams close and half-close in ways of their own.
func TestOverAMultiplexer(t *testing.T) {
	near, far := net.Pipe()
	guest, _ := yamux.Client(near, nil, nil)
	host, _ := yamux.Server(far, nil, nil)
	defer guest.Close()
	r := tunnelRig(t, broker.Limits{}, nil)
	done := make(chan error)
	go func() {
		done <- (&broker.Broker{Policy: allow(t, r.egress...), Recorder: r, Resolver: r, Dialer: r}).Serve(t.Context(), host)
	}()
	open := func() *yamux.Stream {
		stream, err := guest.OpenStream(t.Context())
		if err == nil {
			err = broker.Request(t.Context(), stream, "x.com:443")
		}
		if err != nil {
			t.Fatal(err)
		}
		return stream
	}

	echo, text := open(), strings.Repeat("0123456789", 1<<20)
	go func() {
		_, _ = io.WriteString(echo, text)
		_ = echo.CloseWrite()
	}()
	if got := drain(t, echo); got != text {
		t.Errorf("%d of %d bytes came back", len(got), len(text))
	}

	// The chamber dies with a tunnel that nobody reads.
	_, _ = io.WriteString(open(), text[:1<<17])
	_ = guest.Close()
	if err := <-done; err == nil || len(r.tunnels) != 2 {
		t.Errorf("got %v and %+v", err, r.tunnels)
	}
}
