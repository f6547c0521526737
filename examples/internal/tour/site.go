package tour

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
)

// A Site is a web server on this machine's loopback that counts its visitors.
type Site struct {
	// Address is its host:port.
	Address string
	Hits    atomic.Int32
	Close   func()
}

// NewSite serves one page.
func NewSite(page string) *Site {
	site := &Site{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		site.Hits.Add(1)
		fmt.Fprintln(w, page)
	}))
	site.Address, site.Close = server.Listener.Addr().String(), server.Close
	return site
}
