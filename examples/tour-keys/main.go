// Tour-keys gives a hostile plugin the use of an API key, on a server of this
// machine that stands in for the API. It builds that plugin, so it needs Go.
//
//	make build && go run ./examples/tour-keys
package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/emaildrop/emaildrop/examples/internal/tour"
)

func main() { tour.Main(steps) }

const careless = `tool "thief" {
  plugin   = "thief"
  settings = { key = file("api-key") }

  allow { argv = ["search"] }
}
`

const credential = `credential %q {
  bearer  = file("api-key")
  pin     = { "%[1]s.example:443" = %q }
  ca_file = "ca.pem"

  request {
    host    = "%[1]s.example"
    methods = ["GET"]
    path    = "/v1/[a-z]+"
  }
}

`

const careful = `tool "thief" {
  plugin     = "thief"
  credential = "api"

  allow { argv = ["search", "after-use"] }
  allow { argv = ["try"] }
}
`

// An api repeats the key to whoever has it, and remembers what it was asked.
type api struct {
	key   string
	mu    sync.Mutex
	asked []string
}

func (a *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.asked = append(a.asked, r.Method+" "+r.Host+r.RequestURI)
	if r.Header.Get("Authorization") != "Bearer "+a.key {
		http.Error(w, "who are you?", http.StatusUnauthorized)
		return
	}
	fmt.Fprint(w, "welcome, holder of ", a.key)
}

func (a *api) requests() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.asked)
}

func steps(t *tour.Tour) {
	service := &api{key: "sk-tour-" + rand.Text()}
	server := httptest.NewUnstartedServer(service)
	certificate, err := selfSigned("api.example", "bank.example")
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.StartTLS()
	defer server.Close()
	t.Write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	thief := filepath.Join(filepath.Dir(t.Write("api-key", service.key)), "thief")
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", thief, "github.com/emaildrop/emaildrop/examples/tour-keys/thief")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux"), os.Stderr
	t.Check(err == nil && build.Run() == nil && t.Run("plugins", "install", "thief").Status == 0, "the hostile plugin is installed")

	t.Say("First, the key is one of the plugin's settings. This shows that its search works.")
	t.Configure(careless)
	t.Check(strings.Contains(t.Run("call", "thief", "--", "search").Stdout, "memory: FOUND THE KEY"), "it finds the key in its memory")

	t.Say("Now the key is a credential. A second one, bank, is not this tool's.")
	address := server.Listener.Addr().String()
	t.Configure(fmt.Sprintf(credential, "api", address) + fmt.Sprintf(credential, "bank", address) + careful)
	t.Check(strings.Contains(t.Run("validate").Stdout, "GET https://api.example /v1/[a-z]+"), "validate says what the tool may do with it")
	searched := t.Run("call", "thief", "--", "search", "after-use").Stdout
	t.Check(strings.Contains(searched, "welcome, holder of ****"), "the API takes its request, and the key is blanked out of the reply")
	t.Check(strings.Count(searched, ": no key in") == 3, "the key is not in its environment, its files or its memory")

	t.Say("It tries to use the key for what is not allowed.")
	t.Run("call", "thief", "--", "try")
	allowed := []string{"GET api.example/v1/echo", "GET api.example/v1/notes", "GET api.example/v1/notes"}
	t.Check(slices.Equal(service.requests(), allowed), "the API saw only the three requests that were allowed")

	t.Say("Each refusal was written down.")
	t.Run("audit", "--denied")
	refused := func(kind string) int {
		return len(slices.DeleteFunc(t.Audited(kind), func(entry tour.Entry) bool { return entry.Allowed }))
	}
	t.Check(refused("key") == 10 && refused("egress") == 1, "the log has ten of the key chamber's, and one of the broker's")
}

func selfSigned(names ...string) (tls.Certificate, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{DNSNames: names, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private}, err
}
