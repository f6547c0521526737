package sdk

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/emaildrop/emaildrop/broker"
	"github.com/emaildrop/emaildrop/sdk/internal/egress"
)

// HTTPClient returns a client that connects with [Dial] and trusts what
// [TLSConfig] does. Make its requests with [http.NewRequestWithContext] and the
// call's context, which brings the tool's time-out and, in a test, sdktest's
// broker. Each redirect is checked against the egress list like any request.
//
// A request to a host of the tool's credential goes to the key chamber, which
// adds the key and does the TLS.
func HTTPClient() *http.Client {
	return &http.Client{Transport: transport{newTransport(context.Background())}}
}

type transport struct{ *http.Transport }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if _, ok := egress.From(request.Context()); !ok {
		return t.Transport.RoundTrip(request)
	}
	// Tests may share a client, but no connection outlives a chamber.
	single := newTransport(request.Context())
	single.DisableKeepAlives = true
	return single.RoundTrip(request)
}

func newTransport(ctx context.Context) *http.Transport {
	t := &http.Transport{
		DialContext:     func(ctx context.Context, _, target string) (net.Conn, error) { return Dial(ctx, target) },
		TLSClientConfig: TLSConfig(ctx, ""),
	}
	var keyed broker.Policy
	for target := range strings.SplitSeq(os.Getenv(broker.DetourEnv), ",") {
		_ = keyed.Allow(target) // only an empty list is at fault
	}
	if !keyed.Empty() {
		t.DialTLSContext = func(ctx context.Context, _, target string) (net.Conn, error) { return dialHTTPS(ctx, target, keyed) }
	}
	return t
}

func dialHTTPS(ctx context.Context, address string, keyed broker.Policy) (net.Conn, error) {
	conn, err := Dial(ctx, address)
	if target, _ := broker.ParseTarget(address); err != nil || keyed.Allows(target) {
		return conn, err
	}
	host, _, _ := net.SplitHostPort(address)
	return tls.Client(conn, TLSConfig(ctx, host)), nil // the transport does the handshake
}
