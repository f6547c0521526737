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

	"github.com/emaildrop/emaildrop/core/internal/agent"
)

//go:embed templates static
var files embed.FS

const contentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// A Page lets the user see and decide.
type Page struct {
	Agent   *agent.Agent
	Token   string
	Health  func(context.Context) (Health, error)
	FeedURL string
}

// URL returns the page's address. The token is its first path segment, not a
// cookie, which browsers would also send to every other port of this machine.
func (p *Page) URL(listener net.Addr) string { return "http://" + listener.String() + p.base() }

func (p *Page) base() string { return "/" + p.Token + "/" }

// Handler returns the page's routes behind their guards.
func (p *Page) Handler() http.Handler {
	views := p.parseViews()
	private := http.NewServeMux()
	private.Handle("GET /static/", http.FileServerFS(files))
	private.Handle("GET /{$}", show(views, "home.html", p.home))
	private.Handle("GET /history", show(views, "history.html", p.history))
	private.Handle("GET /mails/{id}", show(views, "mail.html", p.mail))
	private.Handle("POST /review/{id}/{action}", views.act(p.review))
	private.Handle("POST /events/{id}/{action}", views.act(p.changeEvent))
	private.Handle("POST /mails/{id}/retry", views.act(p.retry))
	private.Handle("POST /upload", views.act(p.upload))
	inner := http.NewCrossOriginProtection().Handler(http.StripPrefix("/"+p.Token, private))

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
	return guard(public)
}

func refuse(w http.ResponseWriter, _ *http.Request) {
	http.Error(w, "Open the address that `emaildrop serve` printed when it started.", http.StatusUnauthorized)
}

// guard refuses a Host that is not loopback, as a rebound DNS name would be.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		if host := (&url.URL{Host: r.Host}).Hostname(); host != "localhost" && !net.ParseIP(host).IsLoopback() {
			http.Error(w, "This page answers only to localhost.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func equalSecret(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
