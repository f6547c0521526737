package main

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/guest/keys/keywire"
)

// A bench is a keeper between a host and a server that are both played here.
type bench struct {
	// keys are what the host clears requests with: at first, and after a 401.
	keys      [2]string
	reply     func(*http.Request) *http.Response
	decisions []keywire.Decision
	sent      []*http.Request
}

func (b *bench) RoundTrip(request *http.Request) (*http.Response, error) {
	if b.sent = append(b.sent, request); b.reply != nil {
		return b.reply(request), nil
	}
	return response(http.StatusOK, "fine"), nil
}

// halfStream ends where the tool's bytes do.
type halfStream struct {
	net.Conn
	from io.Reader
	to   strings.Builder
}

func (s *halfStream) Read(p []byte) (int, error)  { return s.from.Read(p) }
func (s *halfStream) Write(p []byte) (int, error) { return s.to.Write(p) }
func (*halfStream) Close() error                  { return nil }

// send returns all that the tool hears.
func (b *bench) send(t *testing.T, bytes string) string {
	t.Helper()
	rules, err := compile([]keywire.Rule{
		{Target: "api.example:443", Methods: []string{"GET", "PUT"}, Path: "/v1/[a-z@ ]+|/open/"},
		{Target: "*.other.example:443", Methods: []string{"GET"}, Path: "/admin"},
	})
	if err != nil {
		t.Fatal(err)
	}
	stream := &halfStream{from: strings.NewReader("api.example:443\n" + bytes)}
	keeper{rules: rules, transport: b, report: func(d keywire.Decision) string {
		if b.decisions = append(b.decisions, d); d.Again {
			return b.keys[1]
		}
		return b.keys[0]
	}}.attend(stream)
	return stream.to.String()
}

const (
	key  = "Bearer open-sesame"
	head = " HTTP/1.1\r\nHost: api.example\r\n"
)

func TestOnlyTheNormalPathIsMatchedAndSent(t *testing.T) {
	for path, want := range map[string]string{
		"/v1/a?b=/../c": "/v1/a?b=/../c", "//v1/./x/../%61": "/v1/a", "/v1/a%40b%20c": "/v1/a@b%20c", "/open/x/..": "/open/",
		"http://API.example./v1/a": "/v1/a",

		"/admin": "", "/v1/../admin": "", "/v1/%2E%2E/admin": "", "/v1/a/": "", "/x/v1/a": "", "/open/admin": "", "*": "",
		"/v1%2Fa": "", "/v1/%2561": "", "/admin/..;/../v1/a": "", `/a\b/../v1/a`: "", "/v1/a%0A": "", "/v1/%zz": "",
		"http://a.other.example/admin": "", "http://evil.example/v1/a": "",
	} {
		b := bench{keys: [2]string{key}}
		b.send(t, "GET "+path+head+"\r\n")
		var got string
		for _, request := range b.sent {
			got += strings.TrimPrefix(request.URL.String(), "https://api.example")
		}
		if got != want || len(b.decisions) != 1 || (b.decisions[0].Refusal == "") != (want != "") {
			t.Errorf("%s: sent %q, want %q; decided %+v", path, got, want, b.decisions)
		}
	}
}

func TestHeadersCannotSteerARequestOrBringTheKeyBack(t *testing.T) {
	b := bench{keys: [2]string{key}, reply: func(request *http.Request) *http.Response {
		reply := response(http.StatusFound, "you sent "+request.Header.Get("Authorization"))
		reply.Header = http.Header{"Location": {"https://evil.example/?open-sesame"}, "Set-Cookie": {"session=1"}, "Etag": {`"7"`}}
		return reply
	}}
	heard := b.send(t, "PUT /v1/a"+head+"Authorization: mine\r\nX-HTTP-Method-Override: DELETE\r\nX_Original_URL: /admin\r\n"+
		"X-Forwarded-Host: evil.example\r\nUpgrade: h2c\r\nAccept-Encoding: gzip\r\nIf-Match: x\r\nContent-Length: 2\r\n\r\nhi")
	var header strings.Builder
	if len(b.sent) != 1 || b.sent[0].Header.Write(&header) != nil {
		t.Fatalf("sent %d requests", len(b.sent))
	}
	if want := "Accept-Encoding: identity\r\nAuthorization: " + key + "\r\nIf-Match: x\r\n"; header.String() != want {
		t.Errorf("sent the headers %q, want %q", &header, want)
	}
	if strings.Contains(heard, "sesame") || strings.Contains(heard, "session") || !strings.Contains(heard, `Etag: "7"`) {
		t.Errorf("the tool heard %q", heard)
	}
}

func TestNothingIsSentWithoutTheHostsClearance(t *testing.T) {
	var b bench
	if heard := b.send(t, "GET /v1/a"+head+"\r\n"); len(b.sent) > 0 || !strings.HasPrefix(heard, "HTTP/1.1 503") {
		t.Errorf("sent %d requests, and the tool heard %q", len(b.sent), heard)
	}
}

func TestARefusedTokenIsReplacedOnce(t *testing.T) {
	for renewed, want := range map[string][]string{"": {key + "hi"}, "Bearer new": {key + "hi", "Bearer newhi"}} {
		var got []string
		b := bench{keys: [2]string{key, renewed}, reply: func(request *http.Request) *http.Response {
			body, _ := io.ReadAll(request.Body)
			got = append(got, request.Header.Get("Authorization")+string(body))
			return response(http.StatusUnauthorized, "")
		}}
		if heard := b.send(t, "PUT /v1/a"+head+"Content-Length: 2\r\n\r\nhi"); !slices.Equal(got, want) || !strings.HasPrefix(heard, "HTTP/1.1 401") {
			t.Errorf("sent %q, want %q; the tool heard %q", got, want, heard)
		}
	}
}

func TestOversizedRequestIsRefused(t *testing.T) {
	for _, request := range []string{
		"GET /v1/a" + head + "X: " + strings.Repeat("a", 2*maxHead) + "\r\n\r\n",
		"PUT /v1/a" + head + "Content-Length: 99999999\r\n\r\n" + strings.Repeat("a", maxBody+1),
	} {
		b := bench{keys: [2]string{key}}
		if heard := b.send(t, request); len(b.sent) > 0 || len(b.decisions) != 1 || !strings.HasPrefix(heard, "HTTP/1.1 400") {
			t.Errorf("sent %d requests, and the tool heard %q", len(b.sent), heard)
		}
	}
}

func FuzzOnlyAllowedRequestsAreSent(f *testing.F) {
	f.Add("GET /v1/a" + head + "\r\nGET /admin" + head + "\r\n")
	f.Add("PUT /v1/a" + head + "Content-Length: 40\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\nDELETE /v1/a" + head + "\r\n")
	f.Fuzz(func(t *testing.T, bytes string) {
		b := bench{keys: [2]string{key}}
		b.send(t, bytes)
		for _, request := range b.sent {
			var wire strings.Builder
			if request.Write(&wire) != nil {
				continue
			}
			rest := bufio.NewReader(strings.NewReader(wire.String()))
			seen, err := http.ReadRequest(rest)
			if err != nil {
				t.Fatalf("%v in %q", err, &wire)
			}
			_, _ = io.Copy(io.Discard, seen.Body)
			path, _ := url.PathUnescape(seen.URL.EscapedPath())
			inside := path == "/open/" || strings.HasPrefix(path, "/v1/") && !strings.ContainsAny(path[4:], "./%")
			if !inside || seen.Host != "api.example" || seen.Method != "GET" && seen.Method != "PUT" || rest.Buffered() > 0 {
				t.Errorf("the server saw %q", &wire)
			}
		}
	})
}
