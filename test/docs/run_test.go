package docs_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Each HCL block is a whole file. The secrets that it names are made for it.
func TestEveryHCLBlockIsValid(t *testing.T) {
	count := 0
	for _, page := range manual(t) {
		for i, block := range page.blocks() {
			if block.language != "hcl" {
				continue
			}
			count++
			t.Run(fmt.Sprintf("%s#%d", page.path, i+1), func(t *testing.T) {
				dir := t.TempDir()
				write(t, filepath.Join(dir, "block.hcl"), block.code)
				for _, name := range captures(`\bfile\("([\w.-]+)"\)`, block.code) {
					write(t, filepath.Join(dir, name), "secret")
				}
				for _, name := range captures(`\benv\("(\w+)"\)`, block.code) {
					t.Setenv(name, "secret")
				}
				printed := shell(t, dir, "emaildrop validate block.hcl\nemaildrop fmt --check block.hcl")
				// That packages are not fetched is true of this machine, and no fault of the block.
				if strings.Count(printed, "warning") > strings.Count(printed, "are not fetched yet") {
					t.Errorf("validate warns:\n%s", printed)
				}
			})
		}
	}
	if count == 0 {
		t.Error("the manual has no HCL block")
	}
}

func TestPluginTutorialWorksWordForWord(t *testing.T) {
	dir := t.TempDir()
	tutorial := open(t, "docs/plugins.md").section(t, "Tutorial")
	follow(t, dir, tutorial)

	source := read(t, filepath.Join(dir, "week", "main.go"))
	for _, block := range tutorial.blocks() {
		if block.language == "go" && !strings.Contains(source, block.code) {
			t.Errorf("week/main.go does not hold what the tutorial quotes:\n%s", block.code)
		}
	}
	files, err := filepath.Glob(filepath.Join(dir, "data", "calendar", "*.ics"))
	if err != nil || len(files) != 1 {
		t.Fatalf("the calendar has the files %q (%v), want one", files, err)
	}
	if event := read(t, files[0]); !strings.Contains(event, "Week 24 of 2027") {
		t.Errorf("the event lacks the plugin's note:\n%s", event)
	}
}

func TestFirstMailWorksWordForWord(t *testing.T) {
	follow(t, t.TempDir(), open(t, "docs/getting-started.md").section(t, "Read a first mail"))
}

// follow runs a section's sh blocks in one shell. The lines of a text block
// must be among those that the sh block before it printed, in their order.
func follow(t *testing.T, dir string, section page) {
	t.Helper()
	const boundary = "-- next block --"
	var script strings.Builder
	var promised []string
	for _, block := range section.blocks() {
		switch block.language {
		case "sh":
			fmt.Fprintf(&script, "%secho '%s'\n", block.code, boundary)
			promised = append(promised, "")
		case "text":
			promised[len(promised)-1] += block.code
		}
	}
	if strings.Join(promised, "") == "" {
		t.Fatalf("%s shows no output to check", section.path)
	}
	printed := strings.Split(shell(t, dir, script.String()), boundary+"\n")
	for i, want := range promised {
		rest := printed[i]
		for line := range strings.Lines(want) {
			var found bool
			if _, rest, found = strings.Cut(rest, line); !found {
				t.Errorf("%s shows\n%s\nbut its commands print\n%s", section.path, want, printed[i])
				break
			}
		}
	}
}

// shell runs script as a reader in New York would, but away from this user's
// configuration and data, and with no download.
func shell(t *testing.T, dir, script string) (printed string) {
	t.Helper()
	clone, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(clone, "bin", "emaildrop")); err != nil {
		t.Fatalf("%v; run `make build` first", err)
	}
	backend := "auto"
	if runtime.GOOS == "linux" {
		backend = "bwrap"
	}
	command := exec.CommandContext(t.Context(), "sh", "-ec", script)
	command.Dir = dir
	command.Env = append(command.Environ(),
		"PATH="+filepath.Join(clone, "bin")+":"+os.Getenv("PATH"),
		"EMAILDROP_BACKEND="+backend,
		"EMAILDROP_CONFIG="+filepath.Join(clone, "emaildrop.hcl"),
		"EMAILDROP_DATA_DIR="+t.TempDir(),
		"TZ=America/New_York", "GOPROXY=off", "GOWORK=off")
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v, after:\n%s", err, output)
	}
	return string(output)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
