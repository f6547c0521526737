package chamber

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/chamber/internal/machine"
	"github.com/emaildrop/emaildrop/chamber/internal/rootfs"
)

// quickest returns a launcher for tests of what all backends share.
func quickest(t *testing.T) *Launcher {
	t.Helper()
	return launcherFor(t, testConfig(backends()[0]))
}

func TestPinnedProgramMustNotChange(t *testing.T) {
	launcher, path := quickest(t), copyOfProbe(t)
	content, err := os.ReadFile(path)
	must(t, err)
	pin := fmt.Sprintf("%x", sha256.Sum256(content))
	spec := Spec{Programs: []Program{{Name: "cat", Path: path, SHA256: pin}}, CARoots: []byte("my root\n")}
	chamber := launch(t, launcher, spec)

	// The change keeps the file's size and its time of modification.
	before, err := os.Stat(path)
	must(t, err)
	content[len(content)-1]++
	must(t, os.WriteFile(path, content, 0o755))
	must(t, os.Chtimes(path, before.ModTime(), before.ModTime()))

	if got := output(t, chamber, "sha256sum /bin/cat; tail -n 1 /etc/ssl/certs/ca-certificates.crt"); got != pin+"  /bin/cat\nmy root" {
		t.Errorf("the running chamber has %q", got)
	}
	if _, err := launcher.Launch(t.Context(), spec); !errors.Is(err, ErrChanged) {
		t.Errorf("launching the changed program: %v", err)
	}
}

func TestBadSpecsAreRefused(t *testing.T) {
	launcher, probe := quickest(t), built("probe")
	script, text := filepath.Join(t.TempDir(), "script"), filepath.Join(t.TempDir(), "text")
	must(t, os.WriteFile(script, []byte("#!/usr/bin/env python3\n"), 0o755))
	must(t, os.WriteFile(text, []byte("echo\n"), 0o755))
	for want, spec := range map[string]Spec{
		"memory must be from":      {Memory: 512},
		"cannot be named":          {Programs: []Program{{Name: "../init", Path: probe}}},
		"two programs":             {Programs: []Program{{Name: "a", Path: probe}, {Name: "a", Path: probe}}},
		"no such file":             {Programs: []Program{{Name: "a", Path: probe + "x"}}},
		"is not a file":            {Programs: []Program{{Name: "a", Path: t.TempDir()}}},
		"CGO_ENABLED=0 GOOS=linux": {Programs: []Program{{Name: "a", Path: text}}},
		`script for "python3"`:     {Programs: []Program{{Name: "a", Path: script}}, Packages: testPackages()},
	} {
		_, err := launcher.Launch(t.Context(), spec)
		wantError(t, err, want)
	}
}

type failingBackend struct{ machine.Backend }

func (failingBackend) Start(context.Context, *rootfs.Root, int64) (*machine.Machine, error) {
	return nil, errors.New("out of order")
}

func TestFailedLaunchRemovesItsRootUnlessInUse(t *testing.T) {
	launcher, spec := quickest(t), Spec{CARoots: []byte(t.Name())}
	launcher.backend = failingBackend{}
	starting, err := launcher.root(t.Context(), spec)
	must(t, err)
	dir, err := starting.Folder(t.Context())
	must(t, err)

	_, err = launcher.Launch(t.Context(), spec)
	wantError(t, err, "out of order")
	if _, err := os.Stat(dir); err != nil {
		t.Errorf("another launch lost its root: %v", err)
	}
	starting.Release()
	_, err = launcher.Launch(t.Context(), spec)
	wantError(t, err, "out of order")
	if _, err := os.Stat(dir); err == nil {
		t.Error("a root that may be damaged was kept")
	}
}

func TestCheckProgram(t *testing.T) {
	must(t, CheckProgram(built("probe")))
	wantError(t, CheckProgram("/bin/ls"), "GOARCH="+runtime.GOARCH+" go build")

	foreign := copyOfProbe(t)
	content, err := os.ReadFile(foreign)
	must(t, err)
	content[18] = 243 // e_machine: RISC-V.
	must(t, os.WriteFile(foreign, content, 0o755))
	wantError(t, CheckProgram(foreign), "another processor")
}

func TestWhatIsMissingIsNamedWithItsCure(t *testing.T) {
	for cure, spoil := range map[string]func(*Config){
		"emaildrop setup": func(c *Config) { c.CacheDir = t.TempDir() },
		"make build":      func(c *Config) { c.Guest += "x" },
		`use "auto"`:      func(c *Config) { c.Backend = "docker" },
	} {
		config := testConfig("auto")
		spoil(&config)
		_, err := NewLauncher(config)
		wantError(t, err, cure)
		findings := Diagnose(t.Context(), config)
		if !slices.ContainsFunc(findings, func(f Finding) bool { return !f.OK && strings.Contains(f.Cure, cure) }) {
			t.Errorf("no finding has the cure %q: %+v", cure, findings)
		}
	}
}

func TestDiagnoseFindsAllWell(t *testing.T) {
	for _, backend := range backends() {
		findings := Diagnose(t.Context(), testConfig(backend))
		if slices.ContainsFunc(findings, func(f Finding) bool { return !f.OK }) || findings[len(findings)-1].Subject != "trial" {
			t.Errorf("%s: %+v", backend, findings)
		}
	}
}
