package sdk_test

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/emaildrop/emaildrop/broker"
	"github.com/emaildrop/emaildrop/sdk"
)

type dialCounter struct{ atomic.Int32 }

func (c *dialCounter) Decided(broker.Decision) error { c.Add(1); return nil }
func (*dialCounter) Closed(broker.Tunnel)            {}

func TestDialWithNoEgressNamesTheCure(t *testing.T) {
	t.Setenv(broker.AddressEnv, "")
	_, err := sdk.Dial(t.Context(), "api.example:443")
	if _, denied := errors.AsType[*sdk.DeniedError](err); !denied || !strings.Contains(err.Error(), `egress = ["api.example:443"]`) {
		t.Errorf("got %v", err)
	}
}

func TestHTTPClientUsesTheChambersBroker(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			http.Redirect(w, r, "http://other.example/", http.StatusFound)
		}
	}))
	defer server.Close()
	var dials dialCounter
	b := broker.Broker{Recorder: &dials}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(err, b.Policy.Allow("api.example:80"), b.Policy.Pin("api.example:80", server.Listener.Addr().String())); err != nil {
		t.Fatal(err)
	}
	go b.Serve(t.Context(), listener) //nolint:errcheck // it ends with the test
	t.Setenv(broker.AddressEnv, listener.Addr().String())

	client := sdk.HTTPClient()
	get := func(url string) error {
		response, err := client.Get(url)
		if err == nil {
			_, err = io.Copy(io.Discard, response.Body)
			_ = response.Body.Close()
		}
		return err
	}
	if err := errors.Join(get("http://api.example/"), get("http://api.example/")); err != nil || dials.Load() != 1 {
		t.Errorf("two requests took %d tunnels: %v", dials.Load(), err)
	}
	if denied, ok := errors.AsType[*sdk.DeniedError](get("http://api.example/away")); !ok || denied.Target != "other.example:80" {
		t.Errorf("a redirect gave %v", denied)
	}
}
