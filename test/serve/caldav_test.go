//go:build interop && linux

package serve

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

// ask makes a request as the user's phone would.
func (p *peer) ask(method, address, body string) string {
	p.t.Helper()
	request, err := http.NewRequestWithContext(p.t.Context(), method, address, strings.NewReader(body))
	must(p.t, err)
	request.SetBasicAuth("ann", password)
	if body != "" {
		request.Header.Set("Content-Type", "text/calendar")
	}
	response, err := (&http.Transport{TLSClientConfig: &tls.Config{RootCAs: p.roots}, DisableKeepAlives: true}).RoundTrip(request)
	must(p.t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= 300 {
		p.t.Fatalf("%s %s: %s, %v\n%s", method, address, response.Status, err, reply)
	}
	return string(reply)
}

// keyedTool is a CalDAV tool as `emaildrop init` writes it.
func (p *peer) keyedTool(path string) string {
	return fmt.Sprintf(`credential "caldav" {
		basic   = { username = "ann", password = %q }
		pin     = { "dav.example:443" = %q }
		ca_file = %q
		request {
			host    = "dav.example"
			methods = ["PROPFIND", "GET", "PUT", "DELETE"]
			path    = "/.*"
		}
	}
	tool "caldav" {
		plugin     = "calendar-writer"
		credential = "caldav"
		settings   = { url = "https://dav.example%s" }
		allow { argv = ["caldav"] }
		on "write" { argv = ["caldav"] }
	}
	`, password, p.address, p.path("cert.pem"), path)
}

func TestEditsOnRadicaleMerge(t *testing.T) {
	server := startRadicale(t)
	address := func() string {
		return "https://" + server.address + "/ann/home/" + filepath.Base(calendarFiles(server.calendar())[0])
	}
	editsMerge(newHome(t, server.keyedTool("/")), calendarApp{
		get: func() string {
			if len(calendarFiles(server.calendar())) == 0 {
				return ""
			}
			return server.ask("GET", address(), "")
		},
		put: func(file string) { server.ask("PUT", address(), file) },
	})
}
