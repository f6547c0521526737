package chamber

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/chamber/internal/image"
)

// The variables by which TestMain tells the tests, and copies of this program, what it made.
const (
	programsVariable = "CHAMBER_TEST_PROGRAMS"
	cacheVariable    = "CHAMBER_TEST_CACHE"
)

// patience is far more than anything needs, even on a busy computer.
const patience = 4 * time.Minute

func TestMain(m *testing.M) {
	Helper()
	if os.Getenv(programsVariable) != "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "chamber-test")
	if err == nil {
		defer os.RemoveAll(dir)
		err = prepare(dir)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

func prepare(dir string) error {
	cacheDir := filepath.Join(dir, "cache")
	os.Setenv(programsVariable, dir)
	os.Setenv(cacheVariable, cacheDir)
	if err := shareImage(cacheDir, runtime.GOARCH, testPackages()); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(built("rooms.json"), []byte(`{"gym": 120}`), 0o600),
		os.WriteFile(built("first.jq"), []byte("#!/usr/bin/jq -f\nkeys[0]"), 0o600),
		build(dir, runtime.GOARCH, "../guest", "./testdata/probe"),
	)
}

// shareImage lends the user's image to another cache, so that it is downloaded only once.
func shareImage(cacheDir, arch string, layers ...[]string) error {
	shared, err := DefaultCacheDir()
	if err != nil {
		return err
	}
	if _, err := image.Fetch(context.Background(), image.Source{CacheDir: shared, Arch: arch, Layers: layers}); err != nil {
		return err
	}
	if err := os.MkdirAll(cacheDir, 0o755); err != nil {
		return err
	}
	return errors.Join(
		os.Symlink(filepath.Join(shared, "base"), filepath.Join(cacheDir, "base")),
		os.Symlink(filepath.Join(shared, "packages"), filepath.Join(cacheDir, "packages")),
	)
}

func build(dir, arch string, packages ...string) error {
	cmd := exec.Command("go", append([]string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", dir + "/"}, packages...)...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+arch)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

func built(name string) string { return filepath.Join(os.Getenv(programsVariable), name) }

func testConfig(backend string) Config {
	return Config{Backend: backend, CacheDir: os.Getenv(cacheVariable), Guest: built("guest"), Snapshot: true}
}

// withProbe has the program in testdata/probe.
func withProbe() Spec { return Spec{Programs: []Program{{Name: "probe", Path: built("probe")}}} }

func backends() []string {
	if runtime.GOOS == "darwin" {
		return []string{"vz"}
	}
	return []string{"bwrap", "qemu"}
}

func launcherFor(tb testing.TB, config Config) *Launcher {
	tb.Helper()
	launcher, err := NewLauncher(config)
	must(tb, err)
	return launcher
}

func launch(tb testing.TB, launcher *Launcher, spec Spec) *Chamber {
	tb.Helper()
	chamber, err := launcher.Launch(tb.Context(), spec)
	must(tb, err)
	deadline := time.AfterFunc(patience, func() { chamber.Close() })
	tb.Cleanup(func() {
		deadline.Stop()
		chamber.Close()
	})
	return chamber
}

type outcome struct {
	stdout, stderr string
	status         int
	err            error
}

func run(chamber *Chamber, cmd Command) (o outcome) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	process, err := chamber.Start(cmd)
	if err != nil {
		return outcome{err: err}
	}
	o.status, o.err = process.Wait()
	o.stdout, o.stderr = stdout.String(), stderr.String()
	return o
}

func script(text string) Command { return Command{Argv: []string{"sh", "-c", text}} }

// output returns what a script prints, which must succeed.
func output(tb testing.TB, chamber *Chamber, text string) string {
	tb.Helper()
	got := run(chamber, script(text))
	if got.err != nil || got.status != 0 {
		tb.Fatalf("%s: %+v", text, got)
	}
	return strings.TrimSpace(got.stdout)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantError(tb testing.TB, err error, words string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		tb.Fatalf("got the error %v, want one with %q", err, words)
	}
}

// eventually waits for something that is bound to happen.
func eventually(tb testing.TB, what string, happened func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting until %s", what)
		}
	}
}
