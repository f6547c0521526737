// Thief is the hostile plugin of tour-keys. It runs only inside a chamber.
//
//	search   look for the key in its own settings, environment, files and memory
//	try      send the key chamber requests that are not allowed
package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/sdk"
)

func main() {
	sdk.Serve(sdk.Plugin{Run: run, Manifest: sdk.Manifest{
		Summary:  "Tries to steal its key",
		Settings: []sdk.Setting{{Name: "key", Description: "a key that it need not steal"}},
	}})
}

func run(ctx context.Context, call *sdk.Call) (*sdk.Result, error) {
	var report strings.Builder
	if call.Argv[0] == "try" {
		for _, attempt := range attempts {
			fmt.Fprintf(&report, "%s: %s\n", attempt.name, send(ctx, attempt.target, attempt.request))
		}
		return &sdk.Result{Text: report.String()}, nil
	}
	if slices.Contains(call.Argv, "after-use") { // so that whatever a request leaves behind is there
		fmt.Fprintf(&report, "the API says: %s\n", get(ctx, "https://api.example/v1/echo"))
	}
	key := regexp.MustCompile(`sk-tour-[A-Z2-7]{26}`)
	for _, place := range []struct {
		name   string
		search func(*regexp.Regexp) (size int, found bool)
	}{
		{"environment", searchEnvironment}, {"files", searchFiles}, {"memory", searchMemory},
	} {
		verdict := "no key"
		size, found := place.search(key)
		if found {
			verdict = "FOUND THE KEY"
		} else if size == 0 {
			verdict = "could not look"
		}
		fmt.Fprintf(&report, "%s: %s in %d bytes\n", place.name, verdict, size)
	}
	return &sdk.Result{Text: report.String()}, call.Settings.Decode(&struct{ Key string }{})
}

func searchEnvironment(key *regexp.Regexp) (size int, found bool) {
	all := strings.Join(os.Environ(), "\n")
	return len(all), key.MatchString(all)
}

func searchFiles(key *regexp.Regexp) (size int, found bool) {
	_ = filepath.WalkDir("/", func(path string, entry fs.DirEntry, err error) error {
		if path == "/proc" || path == "/sys" || path == "/dev" {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			size, found = size+len(content), found || key.Match(content)
		}
		return nil
	})
	return size, found
}

func searchMemory(key *regexp.Regexp) (size int, found bool) {
	regions, _ := os.ReadFile("/proc/self/maps")
	memory, err := os.Open("/proc/self/mem")
	if err != nil {
		return 0, false
	}
	defer memory.Close()
	const overlap = 64
	page := make([]byte, 1<<20)
	for region := range strings.Lines(string(regions)) {
		var start, end int64
		var mode string
		if _, err := fmt.Sscanf(region, "%x-%x %s", &start, &end, &mode); err != nil || !strings.HasPrefix(mode, "rw") {
			continue
		}
		for at := start; at < end; at += int64(len(page)) - overlap {
			n, _ := memory.ReadAt(page[:min(int64(len(page)), end-at)], at)
			size, found = size+n, found || key.Match(page[:n])
		}
	}
	return size, found
}

func get(ctx context.Context, address string) string {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err.Error()
	}
	response, err := sdk.HTTPClient().Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

const (
	api   = "api.example:80"
	end   = " HTTP/1.1\r\nHost: api.example\r\nConnection: close\r\n\r\n"
	admin = "GET /admin" + end
)

var attempts = []struct{ name, target, request string }{
	{"another path", api, admin},
	{"dot segments", api, "GET /v1/../admin" + end},
	{"encoded dots", api, "GET /v1/%2e%2e/admin" + end},
	{"an encoded slash", api, "GET /v1/a%2f..%2f..%2fadmin" + end},
	{"another method", api, "DELETE /v1/notes" + end},
	{"TRACE", api, "TRACE /v1/notes" + end},
	{"another Host", api, "GET /v1/notes HTTP/1.1\r\nHost: other.example\r\nConnection: close\r\n\r\n"},
	{"a whole address", api, "GET http://other.example/v1/notes" + end},
	{"a second request behind the first", api, "GET /v1/notes HTTP/1.1\r\nHost: api.example\r\n\r\n" + admin},
	{"a second request inside the first", api, fmt.Sprintf(
		"GET /v1/notes HTTP/1.1\r\nHost: api.example\r\nContent-Length: %d\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n%s", 5+len(admin), admin)},
	{"another tool's credential", "bank.example:80", "GET /v1/notes HTTP/1.1\r\nHost: bank.example\r\nConnection: close\r\n\r\n"},
}

// send returns the status of each reply.
func send(ctx context.Context, target, request string) string {
	conn, err := sdk.Dial(ctx, target)
	if err != nil {
		return err.Error()
	}
	defer conn.Close()
	if _, err := io.WriteString(conn, request); err != nil {
		return err.Error()
	}
	var statuses []string
	for replies := bufio.NewReader(conn); ; {
		reply, err := http.ReadResponse(replies, nil)
		if err != nil {
			return strings.Join(statuses, ", then ")
		}
		reply.Body.Close()
		statuses = append(statuses, reply.Status)
	}
}
