package web

import (
	"bytes"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/vdir"
)

// A Feed serves the calendar folder as one calendar, at a secret address.
type Feed struct {
	Dir   vdir.Dir
	Token string
}

func (f Feed) path() string { return "/" + f.Token + "/calendar.ics" }

// URL returns the address to subscribe to.
func (f Feed) URL(listener net.Addr) string {
	address := listener.String()
	if host, port, _ := net.SplitHostPort(address); net.ParseIP(host).IsUnspecified() {
		if name, err := os.Hostname(); err == nil {
			address = net.JoinHostPort(name, port)
		}
	}
	return "http://" + address + f.path()
}

func (f Feed) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !equalSecret(r.URL.Path, f.path()) || r.Method != http.MethodGet && r.Method != http.MethodHead {
		http.NotFound(w, r)
		return
	}
	calendar, err := f.Dir.Merged()
	if err != nil {
		http.Error(w, "The calendar cannot be read now.", http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "text/calendar; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "private, no-cache")
	w.Header().Set("ETag", strconv.Quote(vdir.Digest(calendar)))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(calendar))
}
