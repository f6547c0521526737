package sdktest_test

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

func get(t *testing.T, chamber *sdktest.Chamber, url string) (string, error) {
	t.Helper()
	result, err := chamber.Call(t.Context(), sdk.Call{Argv: []string{url}})
	if err != nil {
		return "", err
	}
	return result.Text, nil
}

func TestCallHasDefaultsAndCrossesTheWire(t *testing.T) {
	chamber := sdktest.Chamber{Settings: map[string]int{"n": 1}, Plugin: sdk.Plugin{
		Run: func(_ context.Context, call *sdk.Call) (*sdk.Result, error) {
			call.Argv[0] = "changed"
			seen := fmt.Sprintln(call.Now, call.Zone, call.DateOrder, call.Trace, string(call.Settings))
			return &sdk.Result{Text: seen, Notes: []string{"\xff"}}, nil
		},
	}}
	argv := []string{"mine"}
	result, err := chamber.Call(t.Context(), sdk.Call{Argv: argv})
	if err != nil || result.Text != "2026-09-14 12:00:00 +0000 UTC UTC mdy test {\"n\":1}\n" || result.Notes[0] != "\uFFFD" || argv[0] != "mine" {
		t.Errorf("got %+v, %v, and left the argv %q", result, err, argv)
	}
}

func TestParallelChambersShareNothing(t *testing.T) {
	for i := range 8 {
		name := strconv.Itoa(i)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			chamber := sdktest.Chamber{Plugin: fetch, Egress: []string{"*.example:8080"}, Handlers: map[string]http.Handler{"a.example:8080": page(name)}}
			for _, url := range []string{"http://a.example:8080/", "https://a.example:8080/"} {
				if got, err := get(t, &chamber, url); got != name {
					t.Errorf("%s: got %q, %v", url, got, err)
				}
			}
		})
	}
}

func TestOnlyAllowedServersOfTheTestAreReached(t *testing.T) {
	handlers := map[string]http.Handler{"a.example:80": page("reached")}
	for want, chamber := range map[string]*sdktest.Chamber{
		"is denied":               {Handlers: handlers},
		"not in the tool's":       {Handlers: handlers, Egress: []string{"b.example:80"}},
		"the name did not":        {Egress: []string{"a.example:80"}},
		"not a loopback address":  {Egress: []string{"a.example:80"}, Servers: map[string]string{"a.example:80": "name.invalid:80"}},
		`cannot allow "a.example`: {Egress: []string{"a.example"}},
	} {
		chamber.Plugin = fetch
		if got, err := get(t, chamber, "http://a.example/"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	}
}

func TestOwnServerWithTLS(t *testing.T) {
	var tunnel net.Conn
	chamber := sdktest.Chamber{Egress: []string{"mail.example:993"}, Plugin: sdk.Plugin{
		Run: func(ctx context.Context, _ *sdk.Call) (_ *sdk.Result, err error) {
			if tunnel, err = sdk.Dial(ctx, "mail.example:993"); err != nil {
				return nil, err
			}
			greeting := make([]byte, 4)
			_, err = io.ReadFull(tls.Client(tunnel, sdk.TLSConfig(ctx, "mail.example")), greeting)
			return &sdk.Result{Text: string(greeting)}, err
		},
	}}
	listener, err := tls.Listen("tcp", "127.0.0.1:0", chamber.TLSConfig())
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	chamber.Servers = map[string]string{"mail.example:993": listener.Addr().String()}
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			_, _ = io.WriteString(conn, "* OK")
			<-t.Context().Done()
		}
	}()

	if got, err := get(t, &chamber, ""); got != "* OK" {
		t.Fatalf("got %q, %v", got, err)
	}
	defer tunnel.Close()
	if _, err := tunnel.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("after the call, its tunnel gives %v", err)
	}
}
