package tool

import (
	"context"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/catalog"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/sdk"
)

// The two tools differ only in where the password is. The test server's certificate is for example.com.
const keyBenchTools = `
credential "dav" {
	basic   = { username = "ann", password = "open-sesame" }
	pin     = { "example.com:443" = %[1]q }
	ca_file = %[2]q
	request {
		host    = "example.com"
		methods = ["PROPFIND"]
		path    = "/home/"
	}
}
tool "key-chamber" {
	plugin     = "calendar-writer"
	credential = "dav"
	settings   = { url = "https://example.com/home/" }
	allow { argv = ["check"] }
}
tool "in-tool" {
	plugin   = "calendar-writer"
	egress   = ["example.com:443"]
	pin      = { "example.com:443" = %[1]q }
	ca_file  = %[2]q
	settings = { url = "https://example.com/home/", username = "ann", password = "open-sesame" }
	allow { argv = ["check"] }
}`

// BenchmarkKey times a whole call in waiting VMs, which makes two requests over
// one new TLS connection. It needs `make build`.
func BenchmarkKey(b *testing.B) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "open-sesame" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.WriteHeader(http.StatusMultiStatus)
		fmt.Fprint(w, `<multistatus xmlns="DAV:"><response><href>/home/</href><propstat><prop><resourcetype><collection/>`+
			`<calendar xmlns="urn:ietf:params:xml:ns:caldav"/></resourcetype></prop><status>HTTP/1.1 200 OK</status></propstat></response></multistatus>`)
	}))
	defer server.Close()
	ca := filepath.Join(b.TempDir(), "ca.pem")
	if err := os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		b.Fatal(err)
	}
	bin, _ := filepath.Abs("../../../bin")
	tools, err := config.Parse("", fmt.Appendf(nil, keyBenchTools, server.Listener.Addr().String(), ca))
	if err != nil {
		b.Fatal(err)
	}
	for _, tool := range tools.Tools {
		b.Run(tool.Name, func(b *testing.B) {
			r := benchRunner(b, chamber.Config{Backend: "auto", Guest: filepath.Join(bin, catalog.GuestName), Snapshot: true}, bin, tool.Plugin)
			call := func() {
				if _, err := r.Call(b.Context(), tool, sdk.Call{Argv: []string{"check"}}, &Budget{}); err != nil {
					b.Fatal(err)
				}
			}
			call()
			ctx, cancel := context.WithCancel(b.Context())
			var keeper sync.WaitGroup
			keeper.Go(func() { r.keepOneWarm(ctx, tool) })
			defer keeper.Wait()
			defer cancel()
			for b.Loop() {
				b.StopTimer()
				for r.Waiting() == 0 {
					time.Sleep(50 * time.Millisecond)
				}
				b.StartTimer()
				call()
			}
		})
	}
}
