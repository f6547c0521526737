package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/catalog"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/sdk"
)

// builtVariable names the folder with what TestMain made.
const builtVariable = "TOOL_TEST_BUILT"

func TestMain(m *testing.M) {
	chamber.Helper()
	dir, err := os.MkdirTemp("", "tool-test")
	if err == nil {
		defer os.RemoveAll(dir)
		err = prepare(dir)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

// prepare builds the guest and testdata/broken, and lends the user's image to a scratch cache.
func prepare(dir string) error {
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", dir+"/", "../../../guest", "./testdata/broken")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	shared, err := chamber.DefaultCacheDir()
	return errors.Join(err,
		os.Setenv(builtVariable, dir),
		chamber.Setup(context.Background(), chamber.SetupConfig{}),
		os.Mkdir(filepath.Join(dir, "cache"), 0o755),
		os.Symlink(filepath.Join(shared, "base"), filepath.Join(dir, "cache", "base")),
	)
}

func built(name string) string { return filepath.Join(os.Getenv(builtVariable), name) }

// A rig is a Runner with real chambers, and a view of all that it did.
type rig struct {
	*Runner
	t        *testing.T
	launcher *watchedLauncher
	log      lockedBuffer
}

// block declares a tool that runs testdata/broken under a plugin's name, and takes a verb and its object.
func block(name, plugin, more string) string {
	return fmt.Sprintf("tool %q {\nplugin = %q\nallow { argv = [text(10), text(4000)] }\n%s\n}\n", name, plugin, more)
}

func newRig(t *testing.T, blocks ...string) *rig {
	t.Helper()
	c, err := config.Parse(filepath.Join(t.TempDir(), config.FileName), []byte(strings.Join(blocks, "\n")))
	must(t, err)
	bundle, data := t.TempDir(), t.TempDir()
	must(t, os.Symlink(built("guest"), filepath.Join(bundle, catalog.GuestName)))
	for _, tool := range c.Tools {
		if err := os.Symlink(built("broken"), filepath.Join(bundle, catalog.Prefix+tool.Plugin)); !os.IsExist(err) {
			must(t, err)
		}
	}
	backend := "bwrap"
	if runtime.GOOS == "darwin" {
		backend = "vz"
	}
	launcher, err := chamber.NewLauncher(chamber.Config{Backend: backend, CacheDir: built("cache"), Guest: built("guest")})
	must(t, err)
	log, err := audit.Open(data)
	must(t, err)

	r := &rig{t: t, launcher: &watchedLauncher{Launcher: launcher}}
	r.Runner = &Runner{
		Config: c, Catalog: catalog.Catalog{Bundles: []string{bundle}, DataDir: data}, Launcher: r.launcher, Audit: log,
		Log: hclog.New(&hclog.LoggerOptions{Output: &r.log}),
	}
	t.Cleanup(func() {
		log.Close()
		for _, c := range r.launcher.chambers() {
			if c.Err() == nil {
				t.Error("a chamber was left running")
				c.Close()
			}
		}
	})
	return r
}

func (r *rig) try(name string, hook sdk.Hook, argv ...string) (*sdk.Result, error) {
	tool, err := r.Config.Tool(name)
	must(r.t, err)
	return r.Call(r.t.Context(), tool, sdk.Call{Trace: "trace", Hook: hook, Argv: argv}, &Budget{})
}

func (r *rig) call(name string, hook sdk.Hook, argv ...string) *sdk.Result {
	r.t.Helper()
	result, err := r.try(name, hook, argv...)
	must(r.t, err)
	return result
}

// logOf returns the log of a call to the first tool that prints and then lingers.
func (r *rig) logOf(argv ...string) string {
	r.Log.SetLevel(hclog.Debug)
	ctx, cancel := context.WithCancel(r.t.Context())
	var call sync.WaitGroup
	defer call.Wait()
	defer cancel()
	call.Go(func() { _, _ = r.Call(ctx, r.Config.Tools[0], sdk.Call{Trace: "trace", Argv: argv}, &Budget{}) })
	eventually(r.t, "all is printed", func() bool { return strings.Contains(r.log.String(), "that is all") })
	return r.log.String()
}

func (r *rig) audited(kind audit.Kind) (entries []audit.Entry) {
	for entry, err := range audit.Read(r.Catalog.DataDir, audit.Filter{}) {
		must(r.t, err)
		if entry.Kind == kind {
			entries = append(entries, entry)
		}
	}
	return entries
}

type watchedLauncher struct {
	Launcher
	onLaunch func()

	mu       sync.Mutex
	launched []*chamber.Chamber
}

func (l *watchedLauncher) Launch(ctx context.Context, spec chamber.Spec) (*chamber.Chamber, error) {
	if l.onLaunch != nil {
		l.onLaunch()
	}
	c, err := l.Launcher.Launch(ctx, spec)
	if err == nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.launched = append(l.launched, c)
	}
	return c, err
}

func (l *watchedLauncher) chambers() []*chamber.Chamber {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.launched)
}

type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func encode[T any](t *testing.T, value T) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	must(t, err)
	return string(encoded)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, kind error, words ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Fatalf("got the error %v, want one that is %v", err, kind)
	}
	wantWords(t, err.Error(), words...)
}

func wantWords(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from:\n%s", word, text)
		}
	}
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
