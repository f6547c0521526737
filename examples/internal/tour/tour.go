// Package tour drives the emaildrop binary for the tours, with a scratch
// configuration and data folder, and prints what happens.
package tour

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// A Tour is one run. After its first failure it does and prints nothing more,
// so no step leans on a wall that has not held.
type Tour struct {
	binary, dir string
	out         io.Writer
	err         error
}

// Main is a tour's whole main function.
func Main(steps func(*Tour)) {
	binary := flag.String("emaildrop", "bin/emaildrop", "the `path` of the binary to drive")
	flag.Parse()
	if err := Take(*binary, os.Stdout, steps); err != nil {
		fmt.Fprintln(os.Stderr, "\nFAILED:", err)
		os.Exit(1)
	}
}

// Take runs steps, and returns the first check that failed.
func Take(binary string, out io.Writer, steps func(*Tour)) error {
	binary, err := filepath.Abs(binary)
	if err == nil {
		_, err = os.Stat(binary)
	}
	if err != nil {
		return fmt.Errorf("%w; run `make build` first, or give its path with -emaildrop", err)
	}
	dir, err := os.MkdirTemp("", "emaildrop-tour")
	if err != nil {
		return err
	}
	t := &Tour{binary: binary, dir: dir, out: out}
	t.Configure("")
	steps(t)
	t.Say("All of it held.")
	return errors.Join(t.err, os.RemoveAll(dir))
}

// Say begins a step.
func (t *Tour) Say(text string) { t.printf("\n%s\n", text) }

// Check ends the tour unless claim held.
func (t *Tour) Check(held bool, claim string) {
	if !held {
		t.fail(fmt.Errorf("this did not hold: %s", claim))
	}
	t.printf("  ok: %s\n", claim)
}

// Configure replaces emaildrop.hcl, and shows it.
func (t *Tour) Configure(hcl string) {
	t.Write("emaildrop.hcl", hcl)
	t.Show(hcl)
}

// Write puts a file in the scratch folder, and returns its path.
func (t *Tour) Write(name, content string) string {
	path := filepath.Join(t.dir, name)
	t.fail(os.WriteFile(path, []byte(content), 0o644))
	return path
}

func (t *Tour) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *Tour) printf(format string, args ...any) {
	if t.err == nil {
		fmt.Fprintf(t.out, format, args...)
	}
}
