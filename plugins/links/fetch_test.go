package main

import (
	"compress/gzip"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

// visit fetches an address, and returns the requests that the school's server saw.
func visit(t *testing.T, address string) (result *sdk.Result, requests []string, err error) {
	t.Helper()
	var mu sync.Mutex
	school := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		requests = append(requests, r.Method+" "+r.URL.Path+r.Referer()+r.Header.Get("Cookie")+r.Header.Get("Authorization"))
		mu.Unlock()
		redirects := map[string]string{"/1": "/news", "/2": "/u/unsubscribe?id=3", "/3": "https://else.example/", "/4": "/4", "/5": "/Login?next=news"}
		w.Header().Set("Set-Cookie", "seen=1")
		switch path := r.URL.Path; {
		case redirects[path] != "":
			http.Redirect(w, r, redirects[path], http.StatusFound)
		case path == "/news":
			w.Header().Set("Content-Type", "text/html; charset=latin1")
			fmt.Fprint(w, `<img src="/pixel">News`)
		case path == "/vast":
			w.Header().Set("Content-Encoding", "gzip")
			packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			_, _ = packed.Write(make([]byte, maxSize+1))
			packed.Close()
		case path != "/empty":
			http.NotFound(w, r)
		}
	})
	chamber := sdktest.Chamber{
		Plugin: plugin(), Egress: []string{"school.example:443"},
		Handlers: map[string]http.Handler{"school.example:443": school, "else.example:443": school},
	}
	result, err = chamber.Call(t.Context(), sdk.Call{Hook: sdk.HookPart, Argv: []string{"fetch"}, Part: sdk.Part{URL: address}})
	mu.Lock()
	defer mu.Unlock()
	return result, requests, err
}

func TestALinkIsFetchedByABareGET(t *testing.T) {
	for _, address := range []string{"https://school.example/1", "webcal://school.example/1"} {
		result, requests, err := visit(t, address)
		if err != nil || result.Document.Type != "text/html; charset=latin1" || !strings.HasSuffix(string(result.Document.Data), "News") {
			t.Errorf("%s: got %+v, %v", address, result, err)
		}
		if !slices.Equal(requests, []string{"GET /1", "GET /news"}) {
			t.Errorf("%s: the server saw %q", address, requests)
		}
	}
}

func TestWhatIsNeverFetched(t *testing.T) {
	for _, c := range []struct {
		address, want string
		requests      int
	}{
		{"https://school.example/news/un%73ubscribe", "never fetched", 0},
		{"https://school.example/?action=opt-out", "never fetched", 0},
		{"https://kim:secret@school.example/news", "never fetched", 0},
		{"https://school.example/2", "never fetched", 1},
		{"https://school.example/5", "never fetched", 1},
		{"https://else.example/news", "else.example:443", 0},
		{"https://school.example/3", "else.example:443", 1},
		{"https://school.example/4", "more than 5 times", 6},
		{"https://school.example/gone", "404 Not Found", 1},
		{"https://school.example/vast", "16 MiB", 1},
		{"https://school.example/empty", "empty page", 1},
	} {
		_, requests, err := visit(t, c.address)
		if err == nil || !strings.Contains(err.Error(), c.want) || len(requests) != c.requests {
			t.Errorf("%s: got %v after %q", c.address, err, requests)
		}
	}
}
