package sdk

import (
	"context"
	"net"
	"net/http"

	"github.com/emaildrop/emaildrop/sdk/internal/egress"
)

// HTTPClient returns a client that connects with [Dial] and trusts what
// [TLSConfig] does. Make its requests with [http.NewRequestWithContext] and the
// call's context, which brings the tool's time-out and, in a test, sdktest's
// broker. Each redirect is checked against the egress list like any request.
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
	return &http.Transport{
		DialContext:     func(ctx context.Context, _, target string) (net.Conn, error) { return Dial(ctx, target) },
		TLSClientConfig: TLSConfig(ctx, ""),
	}
}
