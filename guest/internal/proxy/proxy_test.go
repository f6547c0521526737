package proxy

import (
	"bufio"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/broker"
)

type noRecord struct{}

func (noRecord) Decided(broker.Decision) error { return nil }
func (noRecord) Closed(broker.Tunnel)          {}

// A world is a proxy over a real broker. Every allowed target is pinned to a
// loopback server that describes the request it gets.
type world struct {
	env    map[string]string
	secure *httptest.Server
}

func start(t *testing.T) world {
	t.Helper()
	describe := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %s tls=%t %q %s", r.Method, r.Host, r.RequestURI, r.TLS != nil, r.Header.Get("Proxy-Authorization"), body)
	})
	plain, secure := httptest.NewServer(describe), httptest.NewUnstartedServer(describe)
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	t.Cleanup(plain.Close)
	t.Cleanup(secure.Close)

	b := broker.Broker{Recorder: noRecord{}}
	for target, server := range map[string]*httptest.Server{"example.com:80": plain, "example.com:443": secure, "misnamed.test:443": secure} {
		must(t, b.Policy.Allow(target))
		must(t, b.Policy.Pin(target, server.Listener.Addr().String()))
	}
	host, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	go b.Serve(t.Context(), host) //nolint:errcheck // it ends with the test

	p := proxy{open: func() (net.Conn, error) { return net.Dial("tcp", host.Addr().String()) }, roots: x509.NewCertPool()}
	p.roots.AddCert(secure.Certificate())
	env, err := p.start()
	must(t, err)
	w := world{env: make(map[string]string), secure: secure}
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		w.env[name] = value
	}
	return w
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// say sends raw to the address in a variable, half-closes as busybox wget does,
// and returns the reply.
func (w world) say(t *testing.T, variable, raw string) string {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(w.env[variable], "http://"))
	must(t, err)
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	_, err = io.WriteString(conn, raw)
	must(t, err)
	closeWrite(conn)
	reply, err := io.ReadAll(conn)
	must(t, err)
	return string(reply)
}

func TestRawRequests(t *testing.T) {
	w := start(t)
	const get = "GET /a HTTP/1.0\r\n\r\n"
	for _, test := range []struct{ variable, request, start, end string }{
		{"EMAILDROP_BROKER", "example.com:80\n" + get, "OK\nHTTP/1.0 200", `GET  /a tls=false "" `},
		{"EMAILDROP_BROKER", "example.com:81\n", "ERR denied", "list\n"},
		{"HTTPS_PROXY", "CONNECT example.com:80 HTTP/1.1\r\n\r\n" + get, "HTTP/1.1 200 OK\r\n\r\nHTTP/1.0 200", `/a tls=false "" `},
		{"https_proxy", "CONNECT other.test:443 HTTP/1.1\r\n\r\n", "HTTP/1.1 403 Forbidden (egress to other.test:443 is denied: not in", "egress list\n"},
		{"HTTP_PROXY", "GET http://example.com?q=%2F HTTP/1.1\nHost: other\nProxy-Authorization: x\n\n", "HTTP/1.1 200", `GET example.com /?q=%2F tls=false "" `},
		{"http_proxy", "PUT http://example.com:80/a%2Fb HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n", "HTTP/1.1 200", `/a%2Fb tls=false "" hi`},
		{"http_proxy", "GET http://example.com/ HTTP/1.1\r\nConnection: close\r\nContent-Length: 2\r\n\r\nhi", "HTTP/1.1 200", `POST example.com / tls=false "" hi`},
		{"http_proxy", "GET http://example.com/ HTTP/1.1\r\nAccept: */*\r\nContent-Length: 2\r\n\r\nhi", "HTTP/1.1 200", `GET example.com / tls=false "" hi`},
		{"http_proxy", "POST http://example.com:81/ HTTP/1.1\r\n\r\n" + strings.Repeat("x", 8<<20), "HTTP/1.1 403", "list\n"},
		{"http_proxy", "GET http://0x7f000001/ HTTP/1.1\r\n\r\n", "HTTP/1.1 403", "decimal numbers\n"},
		{"http_proxy", "GET ftp://example.com/ HTTP/1.1\r\n\r\n", "HTTP/1.1 400", "URL\n"},
		{"http_proxy", get, "HTTP/1.1 400", "URL\n"},
		{"http_proxy", strings.Repeat("x", maxHead+1), "HTTP/1.1 400", "65536 bytes\n"},
	} {
		if got := w.say(t, test.variable, test.request); !strings.HasPrefix(got, test.start) || !strings.HasSuffix(got, test.end) {
			t.Errorf("%.60q: got %q", test.request, got)
		}
	}
}

func TestOrdinaryClientReachesOnlyWhatIsAllowed(t *testing.T) {
	w := start(t)
	address, err := url.Parse(w.env["http_proxy"])
	must(t, err)
	trust := w.secure.Client().Transport.(*http.Transport).TLSClientConfig
	client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(address), TLSClientConfig: trust}}
	defer client.CloseIdleConnections()
	for _, test := range []struct{ url, want string }{
		{"http://example.com/", "tls=false"},
		{"http://other.test/", "denied"}, // not over the connection before
		{"https://example.com/", "tls=true"},
	} {
		response, err := client.Get(test.url)
		must(t, err)
		body, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if !strings.Contains(string(body), test.want) {
			t.Errorf("%s: got %q", test.url, body)
		}
	}
}

func TestProxyChecksTheCertificateForWget(t *testing.T) {
	w := start(t)
	if got := w.say(t, "http_proxy", "GET https://misnamed.test/ HTTP/1.1\r\n\r\n"); !strings.HasPrefix(got, "HTTP/1.1 502 Bad Gateway (tls: failed to verify") {
		t.Errorf("got %q", got)
	}
}

func TestProxySpeaksTLSForWget(t *testing.T) {
	if got := start(t).say(t, "http_proxy", "GET https://example.com/a HTTP/1.1\r\n\r\n"); !strings.HasSuffix(got, `GET example.com /a tls=true "" `) {
		t.Errorf("got %q", got)
	}
}

func FuzzRequest(f *testing.F) {
	f.Add("GET http://a:b@example.com/x?y HTTP/1.1\r\nA: b\r\n\r\n")
	f.Add("\r\nCONNECT [::1]:1 HTTP/1.0\n\n")
	f.Fuzz(func(t *testing.T, raw string) {
		req, err := readRequest(bufio.NewReader(strings.NewReader(raw)))
		if err == nil && req.head != "" && strings.Index(req.head, "\r\n\r\n") != len(req.head)-4 {
			t.Errorf("%q gave %q, which is not one head", raw, req.head)
		}
	})
}
