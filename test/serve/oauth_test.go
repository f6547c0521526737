//go:build interop && linux

package serve

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-oauth2/oauth2/v4/manage"
	"github.com/go-oauth2/oauth2/v4/models"
	"github.com/go-oauth2/oauth2/v4/server"
	"github.com/go-oauth2/oauth2/v4/store"
)

const tokenLife = 10 * time.Second

// An authority is go-oauth2's server. It wants PKCE, and takes each refresh token
// once. At its address is also a CalDAV server that wants its tokens.
type authority struct {
	*peer
	manager *manage.Manager
	// introspection is where Dovecot asks about a token.
	introspection string
}

func startAuthority(t *testing.T, calendars radicale) *authority {
	t.Helper()
	a := &authority{peer: newPeer(t, "accounts.example"), manager: manage.NewDefaultManager()}
	clients := store.NewClientStore()
	must(t, clients.Set("emaildrop", &models.Client{ID: "emaildrop", Secret: password}))
	a.manager.MapClientStorage(clients)
	a.manager.MustTokenStorage(store.NewMemoryTokenStore())
	a.manager.SetAuthorizeCodeTokenCfg(&manage.Config{AccessTokenExp: tokenLife, RefreshTokenExp: time.Hour, IsGenerateRefresh: true})
	oauth := server.NewDefaultServer(a.manager)
	oauth.Config.ForcePKCE = true
	oauth.SetClientInfoHandler(server.ClientFormHandler)
	oauth.SetUserAuthorizationHandler(func(http.ResponseWriter, *http.Request) (string, error) { return "ann", nil })

	behind := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "https", Host: calendars.address})
	behind.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: calendars.roots}}
	routes := http.NewServeMux()
	routes.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		if err := oauth.HandleAuthorizeRequest(w, r); err != nil {
			t.Error(err)
		}
	})
	routes.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		_ = oauth.HandleTokenRequest(w, r) // it has answered
	})
	routes.HandleFunc("/ann/", func(w http.ResponseWriter, r *http.Request) {
		if token, err := oauth.ValidationBearerToken(r); err != nil || token.GetScope() != "calendar" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		r.SetBasicAuth("ann", password)
		behind.ServeHTTP(w, r)
	})
	listener, err := net.Listen("tcp", a.address)
	must(t, err)
	web := &http.Server{Handler: routes}
	go func() { _ = web.ServeTLS(listener, a.path("cert.pem"), a.path("key.pem")) }()
	t.Cleanup(func() { _ = web.Close() })

	introspection := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, err := a.manager.LoadAccessToken(r.Context(), r.FormValue("token"))
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"active": "%t", "username": "ann"}`, err == nil && token.GetScope() == "mail")
	}))
	t.Cleanup(introspection.Close)
	a.introspection = introspection.URL
	return a
}

func (a *authority) credential(name, requests string) string {
	return fmt.Sprintf(`credential %q {
		oauth {
			auth_url      = "https://%s/authorize"
			token_url     = "https://accounts.example/token"
			client_id     = "emaildrop"
			client_secret = %q
			scopes        = [%[1]q]
		}
		pin     = { "accounts.example:443" = %[2]q }
		ca_file = %[4]q
		%s
	}
	`, name, a.address, password, a.path("cert.pem"), requests)
}

// logIn plays the user, whose browser is on this machine unless they paste.
func (a *authority) logIn(h *home, name string, paste bool) {
	h.Helper()
	printed := filepath.Join(h.TempDir(), "printed")
	out, err := os.Create(printed)
	must(h.T, err)
	defer out.Close()
	command := h.command("login", name)
	command.Stdout, command.Stderr = out, out
	keyboard, err := command.StdinPipe()
	must(h.T, err)
	must(h.T, command.Start())
	defer func() { _ = command.Process.Kill() }() // it has ended, unless the test failed

	var address string
	await(h.T, "the address", func() bool {
		address = regexp.MustCompile(`https://\S+\n`).FindString(read(printed))
		return address != ""
	})
	browser := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: a.roots}}}
	if paste {
		browser.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	page, err := browser.Get(strings.TrimSpace(address))
	must(h.T, err)
	defer page.Body.Close()
	if paste {
		_, err = io.WriteString(keyboard, "not it\n"+page.Header.Get("Location")+"\n")
		must(h.T, err)
	}
	if err := command.Wait(); err != nil {
		h.Fatalf("%v\n%s", err, read(printed))
	}
}

type tokens struct {
	Access  string `json:"access_token"`
	Refresh string `json:"refresh_token"`
}

func (h *home) tokens(name string) (held tokens) {
	h.Helper()
	must(h.T, json.Unmarshal([]byte(read(filepath.Join(h.data, "logins", name+".json"))), &held))
	return held
}

// wantTokens makes the server take XOAUTH2 and nothing else.
func (d dovecot) wantTokens(a *authority) {
	d.stop()
	write(d.t, d.path("oauth2"), "introspection_mode = post\nintrospection_url = "+a.introspection+
		"\nusername_attribute = username\nactive_attribute = active\nactive_value = true\n")
	must(d.t, os.Chmod(d.path("oauth2"), 0o644))
	write(d.t, d.path("config"), "auth_mechanisms = xoauth2\n"+strings.Replace(read(d.path("config")),
		"driver = static\n  args = password="+password, "driver = oauth2\n  args = "+d.path("oauth2"), 1))
	d.start()
}

func TestOAuthFromLoginToCalendarAcrossExpiryAndRotation(t *testing.T) {
	leavesNoProcess(t)
	mailbox, calendars := startDovecot(t), startRadicale(t)
	a := startAuthority(t, calendars)
	mailbox.wantTokens(a)
	p := &phone{}
	service := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _ = p.Data(r.Body) }))
	t.Cleanup(service.Close)
	push := notifyTool("push", "ntfy.example:80", service.Listener.Addr().String(),
		`url = "http://ntfy.example/family", format = "ntfy"`, "on \"notify\" {\n when = notice.kind == \"failing\"")
	h := newHome(t, senders, push, a.credential("mail", ""), a.credential("calendar", `request {
			host    = "accounts.example"
			methods = ["PROPFIND", "GET", "PUT", "DELETE"]
			path    = "/ann/home/.*"
		}`), fmt.Sprintf(`tool "imap" {
		plugin     = "imap"
		credential = "mail"
		egress     = ["imap.example:993"]
		pin        = { "imap.example:993" = %q }
		ca_file    = %q
		settings   = { server = "imap.example:993", username = "ann" }
		allow { argv = [one_of("poll", "check")] }
		on "poll" { argv = ["poll"] }
	}
	tool "caldav" {
		plugin     = "calendar-writer"
		credential = "calendar"
		settings   = { url = "https://accounts.example/ann/home/" }
		allow { argv = [one_of("caldav", "check")] }
		on "write" { argv = ["caldav"] }
	}
	`, mailbox.address, mailbox.path("cert.pem")))
	a.logIn(h, "mail", false)
	a.logIn(h, "calendar", true)
	first := map[string]tokens{"mail": h.tokens("mail"), "calendar": h.tokens("calendar")}
	mailbox.deliver(invite{title: "Swim gala"}.String())
	h.start().awaitTitles(calendars.calendar(), "Swim gala")

	// Twice, so that the second process has only the rotated tokens on disk to go by.
	for _, titles := range [][]string{{"Chess club", "Swim gala"}, {"Bake sale", "Chess club", "Swim gala"}} {
		h.settle()
		h.kill()
		time.Sleep(tokenLife)
		mailbox.deliver(invite{title: titles[0]}.String())
		h.start().awaitTitles(calendars.calendar(), titles...)
	}
	h.stop()
	for name, old := range first {
		if _, err := a.manager.LoadRefreshToken(t.Context(), old.Refresh); err == nil || h.tokens(name).Refresh == old.Refresh {
			t.Errorf("the refresh token of %s was not rotated", name)
		}
	}

	// A token that the server drops early is replaced within the call.
	h.run("call", "caldav", "--", "check")
	must(t, a.manager.RemoveAccessToken(t.Context(), h.tokens("calendar").Access))
	h.run("call", "caldav", "--", "check")

	revoked := h.tokens("mail")
	must(t, a.manager.RemoveAccessToken(t.Context(), revoked.Access))
	must(t, a.manager.RemoveRefreshToken(t.Context(), revoked.Refresh))
	h.start().await("a push that names the cure", p.has(func() bool { return strings.Contains(strings.Join(p.mails, ""), "emaildrop login mail") }))
	if state := h.health(); state.Status == "ok" {
		t.Errorf("with a dead login, health is %+v", state)
	}
	a.logIn(h, "mail", false)
	h.await("health", func() bool { return h.health().Status == "ok" })
	h.stop()

	record := read(filepath.Join(h.data, "audit.jsonl")) + h.log()
	contains(t, record, `"tool":"key:calendar"`, `"method":"PUT"`, "the tool was handed an access token")
	for _, secret := range []string{password, revoked.Access, revoked.Refresh, first["calendar"].Access, first["calendar"].Refresh} {
		if strings.Contains(record, secret) {
			t.Errorf("the secret %s is on record", secret)
		}
	}
}
