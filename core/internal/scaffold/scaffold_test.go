package scaffold_test

import (
	"debug/elf"
	"go/format"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/emaildrop/emaildrop/core/internal/scaffold"
)

func source() fs.FS { return os.DirFS("../../..") }

func TestNewPluginBuildsAndPassesItsTestsOffline(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my plugins", "school-lunch")
	if err := scaffold.Write(dir, "school-lunch", source()); err != nil {
		t.Fatal(err)
	}
	build := exec.CommandContext(t.Context(), "make", "build", "test")
	build.Dir = dir
	build.Env = append(os.Environ(), "GOPROXY=off", "GOFLAGS=-mod=readonly -buildvcs=false", "GOWORK=off")
	if output, err := build.CombinedOutput(); err != nil || !strings.Contains(string(output), "ok ") {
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
	for _, name := range []string{"main.go", "main_test.go"} {
		text, _ := os.ReadFile(filepath.Join(dir, name))
		if formatted, err := format.Source(text); err != nil || !slices.Equal(text, formatted) {
			t.Errorf("%s is not as gofmt leaves it (%v)", name, err)
		}
	}
	if tests, _ := filepath.Glob(filepath.Join(dir, "third_party/emaildrop/*/*_test.go")); len(tests) > 0 {
		t.Errorf("the sdk's tests were copied: %q", tests)
	}
}

func TestFolderInUseIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	mine := filepath.Join(dir, "main.go")
	if err := os.WriteFile(mine, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := scaffold.Write(dir, "week", source()); err == nil || !strings.Contains(err.Error(), "not empty") {
		t.Errorf("got %v, want a refusal", err)
	}
	if text, _ := os.ReadFile(mine); string(text) != "mine" {
		t.Errorf("main.go now holds %q", text)
	}
}

func TestNothingIsWrittenOnBadInput(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"", "../up", "a b", "Week", "-x", `a"b`, "a\n", "$(id)", strings.Repeat("a", 41)} {
		if scaffold.Write(dir, name, source()) == nil {
			t.Errorf("%q was taken as a name", name)
		}
	}
	if scaffold.Write(dir, "week", fstest.MapFS{}) == nil {
		t.Error("a source with no sdk was taken")
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%v was written", left)
	}
}
