package serve

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	binary   = "../../bin/emaildrop"
	patience = 3 * time.Minute

	anyPort   = `{ listen = "127.0.0.1:0" }` + "\n"
	withSMTP  = "smtp " + anyPort
	behindMTA = "smtp {\n listen = \"127.0.0.1:0\"\n behind_mta = true\n}\n"
	senders   = "senders {\n trusted = [\"@school.example\"]\n ignored = [\"@spam.example\"]\n authserv_id = \"mx.home.example\"\n}\n"
)

// A home is one user's configuration and data folder, and the serve that runs there.
type home struct {
	*testing.T
	dir, data, backend string
	// env is added to that of every command.
	env []string

	serve  *exec.Cmd
	exited chan struct{}
}

// newHome adds blocks to the default configuration.
func newHome(t *testing.T, blocks ...string) *home {
	t.Helper()
	if _, err := os.Stat(binary); err != nil {
		t.Fatalf("run `make build` first: %v", err)
	}
	h := &home{T: t, dir: t.TempDir(), backend: "bwrap"}
	if h.data = filepath.Join(h.dir, "data"); runtime.GOOS != "linux" {
		h.backend = "auto"
	}
	h.configure(blocks...)
	t.Cleanup(func() {
		if h.serve != nil {
			h.kill()
		}
		if log := h.log(); t.Failed() {
			t.Logf("the end of serve's log:\n%s", log[max(len(log)-4000, 0):])
		}
	})
	return h
}

func (h *home) configure(blocks ...string) {
	h.Helper()
	write(h.T, filepath.Join(h.dir, "emaildrop.hcl"),
		"zone = \"Europe/London\"\nweb "+anyPort+read("../../emaildrop.hcl")+strings.Join(blocks, ""))
}

func (h *home) command(args ...string) *exec.Cmd {
	command := exec.Command(binary, args...)
	command.Env = append(os.Environ(),
		"EMAILDROP_CONFIG="+filepath.Join(h.dir, "emaildrop.hcl"), "EMAILDROP_DATA_DIR="+h.data, "EMAILDROP_BACKEND="+h.backend)
	command.Env = append(command.Env, h.env...)
	return command
}

// run returns what a command prints, and fails the test if the command does.
func (h *home) run(args ...string) string {
	h.Helper()
	return output(h.T, h.command(args...))
}

// fail returns all that a command prints, and fails the test unless the command does.
func (h *home) fail(args ...string) string {
	h.Helper()
	printed, err := h.command(args...).CombinedOutput()
	if err == nil {
		h.Fatalf("%s succeeded:\n%s", args, printed)
	}
	return string(printed)
}

// start returns once serve has said where everything is.
func (h *home) start(flags ...string) *home {
	h.Helper()
	stdout, err := os.Create(filepath.Join(h.dir, "stdout"))
	must(h.T, err)
	defer stdout.Close()
	stderr, err := os.OpenFile(filepath.Join(h.dir, "stderr"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(h.T, err)
	defer stderr.Close()

	serve, exited := h.command(append([]string{"serve"}, flags...)...), make(chan struct{})
	serve.Stdout, serve.Stderr = stdout, stderr
	must(h.T, serve.Start())
	go func() {
		_ = serve.Wait() // stop looks at the status
		close(exited)
	}()
	h.serve, h.exited = serve, exited
	h.await("serve to start", func() bool { return h.where("page") != "" })
	return h
}

// where returns the place that serve last printed for a part.
func (h *home) where(part string) (place string) {
	for _, match := range regexp.MustCompile(`(?m)^`+part+` +(.*)\n`).FindAllStringSubmatch(read(filepath.Join(h.dir, "stdout")), -1) {
		place = match[1]
	}
	return place
}

func (h *home) log() string { return read(filepath.Join(h.dir, "stderr")) }

func (h *home) signal(signal syscall.Signal) { must(h.T, h.serve.Process.Signal(signal)) }

// reload returns once serve runs under the new blocks.
func (h *home) reload(blocks ...string) {
	h.Helper()
	pages := func() int { return strings.Count(read(filepath.Join(h.dir, "stdout")), "\npage ") }
	before := pages()
	h.configure(blocks...)
	h.signal(syscall.SIGHUP)
	h.await("the reload", func() bool { return pages() > before })
}

func (h *home) stop() {
	h.Helper()
	h.signal(syscall.SIGTERM)
	select {
	case <-h.exited:
	case <-time.After(patience):
		h.Fatal("serve does not stop")
	}
	if !h.serve.ProcessState.Success() {
		h.Fatalf("serve ended with %v", h.serve.ProcessState)
	}
	h.serve, h.exited = nil, nil
}

func (h *home) kill() {
	_ = h.serve.Process.Kill() // it may have ended already
	<-h.exited
	h.serve, h.exited = nil, nil
}

// await gives up at once if serve ends.
func (h *home) await(what string, done func() bool) {
	h.Helper()
	await(h.T, what, func() bool {
		select {
		case <-h.exited:
			h.Fatalf("serve ended with %v while the test waited for %s", h.serve.ProcessState, what)
		default:
		}
		return done()
	})
}

// awaitTitles waits until a folder of .ics files holds just these events, once each.
func (h *home) awaitTitles(folder string, want ...string) {
	h.Helper()
	want = slices.Sorted(slices.Values(want))
	var got []string
	defer func() {
		if !slices.Equal(got, want) {
			h.Logf("%s holds %d events, not %d: %.2000q", folder, len(got), len(want), strings.Join(got, ", "))
		}
	}()
	h.await("the calendar", func() bool {
		got = titlesIn(folder)
		return slices.Equal(got, want)
	})
}

func (h *home) calendar() string { return filepath.Join(h.data, "calendar") }

func (h *home) drop(name, content string) { write(h.T, filepath.Join(h.data, "drop", name), content) }

// dropped lists the files of the drop folder, or of a folder in it.
func (h *home) dropped(folder string) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(h.data, "drop", folder))
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

type health struct {
	Status            string
	Failing           []string
	Queued, Unwritten int
	Chambers          int `json:"chambers_waiting"`
}

func (h *home) origin() string {
	return regexp.MustCompile(`^http://[^/]+`).FindString(h.where("page"))
}

func (h *home) health() (state health) {
	h.Helper()
	must(h.T, json.Unmarshal([]byte(h.get(h.origin()+"/healthz").body), &state))
	return state
}

// settle waits until all that serve has accepted is read and written.
func (h *home) settle() {
	h.Helper()
	h.await("the queue to empty", func() bool {
		state := h.health()
		return state.Queued+state.Unwritten == 0
	})
}

// A row is a line of `events`, `review` or `mails` with --json.
type row struct {
	ID                                                  json.Number
	Title, Start, Change, Reason, Subject, State, Error string
	Problems                                            []string
}

func (h *home) list(args ...string) (rows []row) {
	h.Helper()
	for line := range strings.Lines(h.run(append(args, "--json")...)) {
		var r row
		must(h.T, json.Unmarshal([]byte(line), &r))
		rows = append(rows, r)
	}
	return rows
}

// only returns the single row of a list.
func (h *home) only(args ...string) row {
	h.Helper()
	rows := h.list(args...)
	if len(rows) != 1 {
		h.Fatalf("%s lists %+v, want one row", args, rows)
	}
	return rows[0]
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (h *home) get(url string) reply { return h.request("GET", url, nil, "") }

// request follows no redirect, and keeps no connection.
func (h *home) request(method, url string, header http.Header, body string) reply {
	h.Helper()
	request, err := http.NewRequestWithContext(h.Context(), method, url, strings.NewReader(body))
	must(h.T, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	maps.Copy(request.Header, header)
	request.Host = header.Get("Host")
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	must(h.T, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	must(h.T, err)
	return reply{response.StatusCode, response.Header, string(content)}
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for began := time.Now(); !done(); time.Sleep(min(time.Since(began)/10+time.Millisecond, 200*time.Millisecond)) {
		if time.Since(began) > patience {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", command.Args, err, stdout, &stderr)
	}
	return string(stdout)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// read returns "" for a file that is not there yet.
func read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)))
}
