// Package cli_test runs bin/emaildrop through the transcripts in testdata.
// It needs `make build` and `emaildrop setup`, as `make test` does them.
package cli_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/emaildrop/emaildrop/chamber"
)

func TestTranscripts(t *testing.T) { runTranscripts(t, "testdata") }

func runTranscripts(t *testing.T, dir string) {
	t.Helper()
	bin, err := filepath.Abs("../../bin")
	if err != nil {
		t.Fatal(err)
	}
	// Looking at each binary also tells go test's cache that the result depends on it.
	parts, _ := filepath.Glob(filepath.Join(bin, "emaildrop-*"))
	for _, path := range append(parts, filepath.Join(bin, "emaildrop")) {
		if _, err := os.Stat(path); err != nil {
			t.Fatalf("%v; run `make build`", err)
		}
	}
	cache, err := chamber.DefaultCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                dir,
		RequireUniqueNames: true,
		Setup:              func(env *testscript.Env) error { return setUp(env, bin, cache) },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"emaildrop": func(ts *testscript.TestScript, negated bool, args []string) {
				exits(ts, negated, append([]string{"0", "emaildrop"}, args...))
			},
			"exits": exits, "replace": replace, "append": appendTo, "await": await, "files": files, "mode": mode,
			"weather": weather, "hits": hits,
		},
	})
}

// setUp gives a transcript the files of testdata/mail, a home of its own, and
// servers on loopback. Its configuration is the default one with the weather
// host pinned to the stand-in, so that no mistake can reach the real one.
func setUp(env *testscript.Env, bin, cache string) error {
	home := filepath.Join(env.WorkDir, "home")
	configDir, backend := filepath.Join(home, ".config"), "bwrap"
	if runtime.GOOS == "darwin" {
		configDir, backend = filepath.Join(home, "Library", "Application Support"), "vz"
	}
	config := filepath.Join(configDir, "emaildrop", "emaildrop.hcl")
	env.Vars = append(env.Vars,
		"PATH="+bin+string(os.PathListSeparator)+env.Getenv("PATH"), "HOME="+home, "TZ=America/New_York",
		"EMAILDROP_CACHE_DIR="+cache, "EMAILDROP_BACKEND="+backend,
		"BIN="+bin, "EXAMPLES="+filepath.Join(bin, "..", "examples"),
		"CONFIG="+config, "DATA="+filepath.Join(home, ".local", "share", "emaildrop"),
		"NOW=--now=2026-09-14T12:00:00-04:00")
	if err := startServers(env); err != nil {
		return err
	}
	builtIn, err := os.ReadFile("../../emaildrop.hcl")
	if err != nil {
		return err
	}
	const weatherTool = "tool \"weather\" {\n"
	before, after, found := strings.Cut(string(builtIn), weatherTool)
	if !found {
		return errors.New("the default configuration has no weather tool to pin")
	}
	pin := fmt.Sprintf("  pin     = { \"api.open-meteo.com:443\" = %q }\n  ca_file = %q\n\n", env.Getenv("WEATHER"), env.Getenv("CA"))
	return errors.Join(
		os.MkdirAll(filepath.Dir(config), 0o700),
		os.WriteFile(config, []byte(before+weatherTool+pin+after), 0o600),
		os.CopyFS(env.WorkDir, os.DirFS("testdata/mail")))
}

func expect(ts *testscript.TestScript, negated, ok bool, usage string) {
	if negated || !ok {
		ts.Fatalf("usage: %s", usage)
	}
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, negated, len(args) >= 2, "exits STATUS PROGRAM ARG...")
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func replace(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, negated, len(args) == 3, "replace FILE OLD NEW")
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o600))
}

// appendTo expands the variables in what it adds.
func appendTo(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, negated, len(args) == 2, "append FROM TO")
	file, err := os.OpenFile(ts.MkAbs(args[1]), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	ts.Check(err)
	_, err = file.WriteString(os.Expand(ts.ReadFile(args[0]), ts.Getenv))
	ts.Check(errors.Join(err, file.Close()))
}

func await(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, negated, len(args) == 2, "await PATTERN FILE")
	pattern, err := regexp.Compile(args[0])
	ts.Check(err)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if text, _ := os.ReadFile(ts.MkAbs(args[1])); pattern.Match(text) {
			return
		}
	}
	ts.Fatalf("%s never matched %s", args[1], pattern)
}

// files checks how many files match, and prints them.
func files(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, negated, len(args) == 2, "files COUNT GLOB")
	paths, err := filepath.Glob(ts.MkAbs(args[1]))
	ts.Check(err)
	if strconv.Itoa(len(paths)) != args[0] {
		ts.Fatalf("found %q, want %s files", paths, args[0])
	}
	for _, path := range paths {
		fmt.Fprint(ts.Stdout(), ts.ReadFile(path))
	}
}

func mode(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, negated, len(args) == 2, "mode OCTAL FILE")
	info, err := os.Stat(ts.MkAbs(args[1]))
	ts.Check(err)
	if got := fmt.Sprintf("%04o", info.Mode()&fs.ModePerm); got != args[0] {
		ts.Fatalf("%s has mode %s, want %s", args[1], got, args[0])
	}
}
