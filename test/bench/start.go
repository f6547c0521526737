package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// emaildrop returns a command with a new data folder, under the default configuration and more.
func (b *bench) emaildrop(more string, args ...string) (command *exec.Cmd, dataDir string, err error) {
	if dataDir, err = os.MkdirTemp(b.scratch, ""); err != nil {
		return nil, "", err
	}
	standard, err := os.ReadFile("emaildrop.hcl")
	if err != nil {
		return nil, "", err
	}
	path := filepath.Join(dataDir, "emaildrop.hcl")
	command = exec.Command("bin/emaildrop", append([]string{"--config", path}, args...)...)
	command.Env = append(os.Environ(), "EMAILDROP_DATA_DIR="+dataDir, "EMAILDROP_BACKEND=")
	return command, dataDir, os.WriteFile(path, append(standard, more...), 0o600)
}

// timed returns a step that runs emaildrop, and adds its time to t under name.
func (b *bench) timed(t timings, name, more string, args ...string) func() error {
	return func() error {
		command, _, err := b.emaildrop(more, args...)
		if err != nil {
			return err
		}
		began := time.Now()
		_, err = output(command)
		t[name] = append(t[name], time.Since(began).Seconds())
		return err
	}
}

func (b *bench) start() error {
	t := timings{}
	execTrue := func(name, snapshot string) func() error {
		return b.timed(t, name, "chamber { snapshot = "+snapshot+" }\n", "exec", "--", "true")
	}
	if err := execTrue("making the snapshot", "true")(); err != nil {
		return err
	}
	if err := b.repeat(execTrue("restored", "true"), execTrue("cold", "false")); err != nil {
		return err
	}
	compare(t.series("restored", "`exec -- true` from a snapshot, whole process"), t.series("cold", "the same with `snapshot = false`"), timesFaster)
	return nil
}

// twoTools differ only in their packages, which unpack to about 150 MB.
const twoTools = `
tool "bench-laden" {
  plugin   = "command"
  packages = ["tesseract-ocr", "poppler-utils"]
  allow { argv = ["true"] }
}
tool "bench-bare" {
  plugin = "command"
  allow { argv = ["true"] }
}
`

func (b *bench) packages() error {
	if err := b.timed(timings{}, "setup", twoTools, "setup")(); err != nil {
		return err
	}
	for _, backend := range []string{"auto", "bwrap"} {
		t := timings{}
		call := func(name, tool string) func() error {
			return b.timed(t, name, twoTools+"chamber { backend = \""+backend+"\" }\n", "call", tool, "--", "true")
		}
		if err := errors.Join(call("first", "bench-laden")(), call("first", "bench-bare")()); err != nil {
			return err
		}
		if err := b.repeat(call("laden", "bench-laden"), call("bare", "bench-bare")); err != nil {
			return err
		}
		compare(t.series("laden", "`call` of a tool with 150 MB of packages, on `"+backend+"`"), t.series("bare", "with none"), timesAsMuch)
	}
	return nil
}
