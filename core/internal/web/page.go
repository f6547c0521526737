// Package web is what the daemon serves over HTTP: the page on loopback, with
// its health endpoint, and the calendar feed.
package web

import (
	"context"
	"crypto/subtle"
	"embed"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/emaildrop/emaildrop/core/internal/agent"
)

//go:embed templates static
var files embed.FS

const contentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// A Page lets the user see and decide.
type Page struct {
	Agent   *agent.Agent
	Token   string
	Health  func(context.Context) (Health, error)
	FeedURL string
}

// URL returns the page's address, which is behind the user's proxy if there is one.
func (p *Page) URL(listener net.Addr) string {
	if proxy := p.Agent.Config.Web.URL; proxy != "" {
		return proxy + p.base()
	}
	return p.LocalURL(listener)
}

// LocalURL returns its address on this machine. The token is the first path segment,
// not a cookie, which browsers would also send to every other port of this machine.
func (p *Page) LocalURL(listener net.Addr) string { return "http://" + listener.String() + p.base() }

func (p *Page) base() string { return "/" + p.Token + "/" }

func (s *site) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /static/", http.FileServerFS(files))
	for pattern, serve := range map[string]handler{
		"GET /{$}":                   s.inbox,
		"GET /review/{id}":           s.item,
		"GET /calendar":              s.calendar,
		"GET /events/new":            s.newEvent,
		"GET /events/{id}":           s.event,
		"GET /history":               s.history,
		"GET /mails/{id}":            s.mail,
		"GET /senders":               s.senders,
		"POST /review":               s.act(s.decideMany),
		"POST /review/{id}/{action}": s.decideOne,
		"POST /events":               s.addEvent,
		"POST /events/{id}/{action}": s.changeEvent,
		"POST /mails/{id}/add":       s.addSuggestion,
		"POST /mails/{id}/dismiss":   s.act(s.dismiss),
		"POST /mails/{id}/fetch":     s.fetchLink,
		"POST /mails/{id}/retry":     s.retry,
		"POST /senders/{action}":     s.act(s.changeSender),
		"POST /undo/{id}":            s.revert,
		"POST /upload":               s.upload,
	} {
		mux.Handle(pattern, s.handle(serve))
	}
	return mux
}

// Handler returns the page's routes behind their guards.
func (p *Page) Handler() http.Handler {
	proxy, sameOrigin := p.Agent.Config.Web.URL, http.NewCrossOriginProtection()
	if proxy != "" {
		// For a proxy that rewrites Host. The configuration has checked that it is an origin.
		_ = sameOrigin.AddTrustedOrigin(proxy)
	}
	inner := sameOrigin.Handler(http.StripPrefix("/"+p.Token, p.site().routes()))

	public := http.NewServeMux()
	public.HandleFunc("GET /healthz", p.serveHealth)
	public.HandleFunc("/{token}/", func(w http.ResponseWriter, r *http.Request) {
		if !equalSecret(r.PathValue("token"), p.Token) {
			refuse(w, r)
			return
		}
		inner.ServeHTTP(w, r)
	})
	public.HandleFunc("/{$}", refuse)
	return guard(public, proxy)
}

func refuse(w http.ResponseWriter, _ *http.Request) {
	http.Error(w, "Open the address that `emaildrop serve` printed when it started.", http.StatusUnauthorized)
}

// guard refuses a Host that is neither loopback nor the proxy's, as a rebound DNS name would be.
func guard(next http.Handler, proxy string) http.Handler {
	hostname := func(host string) string { return strings.ToLower((&url.URL{Host: host}).Hostname()) }
	_, proxyHost, _ := strings.Cut(proxy, "://")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		host := hostname(r.Host)
		local, proxied := host == "localhost" || net.ParseIP(host).IsLoopback(), proxy != "" && host == hostname(proxyHost)
		if !local && !proxied {
			http.Error(w, "This page answers only to localhost, and to the url in the configuration's web block.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func equalSecret(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
