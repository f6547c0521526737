package scaffold_test

import (
	"debug/elf"
	"errors"
	"go/format"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/scaffold"
	"github.com/emaildrop/emaildrop/sdk"
)

func source() fs.FS { return os.DirFS("../../..") }

func TestNewPluginBuildsAndPassesItsTestsOffline(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my plugins", "school-lunch")
	if err := scaffold.Write(dir, "school-lunch", sdk.HookEvent, source()); err != nil {
		t.Fatal(err)
	}
	for _, hook := range config.Hooks() {
		addAsPackage(t, filepath.Join(dir, string(hook)), hook)
	}
	build := exec.CommandContext(t.Context(), "make", "build", "test")
	build.Dir = dir
	build.Env = append(os.Environ(), "GOPROXY=off", "GOFLAGS=-mod=readonly -buildvcs=false", "GOWORK=off")
	if output, err := build.CombinedOutput(); err != nil || strings.Count(string(output), "ok ") != 1+len(config.Hooks()) {
		t.Fatalf("make: %v (if a module is missing, add it to sdkModules)\n%s", err, output)
	}

	binary, err := elf.Open(filepath.Join(dir, "emaildrop-plugin-school-lunch"))
	if err != nil {
		t.Fatal(err)
	}
	defer binary.Close()
	if slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("the plugin is not static")
	}
	if tests, _ := filepath.Glob(filepath.Join(dir, "third_party/emaildrop/*/*_test.go")); len(tests) > 0 {
		t.Errorf("the sdk's tests were copied: %q", tests)
	}
}

// addAsPackage puts a hook's own files into another's module, so that the sdk is compiled once.
func addAsPackage(t *testing.T, dir string, hook sdk.Hook) {
	t.Helper()
	own := t.TempDir()
	if err := errors.Join(scaffold.Write(own, "mine", hook, source()), os.Mkdir(dir, 0o700)); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"main.go", "main_test.go", "tool.hcl"} {
		text, _ := os.ReadFile(filepath.Join(own, name))
		formatted, err := format.Source(text)
		if name == "tool.hcl" {
			formatted, err = config.Format(name, text)
		}
		if err := errors.Join(err, os.WriteFile(filepath.Join(dir, name), text, 0o600)); err != nil || !slices.Equal(text, formatted) {
			t.Errorf("%s for %s is not formatted (%v):\n%s", name, hook, err, formatted)
		}
	}
	if c, err := config.Load(filepath.Join(dir, "tool.hcl"), nil); err != nil || len(c.On(hook)) != 1 || len(c.Warnings(func([]string) []string { return nil })) > 0 {
		t.Errorf("the block for %s is not sound: %v", hook, err)
	}
}

func TestFolderInUseIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	mine := filepath.Join(dir, "main.go")
	if err := os.WriteFile(mine, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := scaffold.Write(dir, "week", sdk.HookEvent, source()); err == nil || !strings.Contains(err.Error(), "not empty") {
		t.Errorf("got %v, want a refusal", err)
	}
	if text, _ := os.ReadFile(mine); string(text) != "mine" {
		t.Errorf("main.go now holds %q", text)
	}
}

func TestNothingIsWrittenOnBadInput(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"", "../up", "a b", "Week", "-x", `a"b`, "a\n", "$(id)", strings.Repeat("a", 41)} {
		if scaffold.Write(dir, name, sdk.HookEvent, source()) == nil {
			t.Errorf("%q was taken as a name", name)
		}
	}
	if scaffold.Write(dir, "week", sdk.HookEvent, fstest.MapFS{}) == nil {
		t.Error("a source with no sdk was taken")
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%v was written", left)
	}
}
