package main

import (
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

func (b *bench) start() error {
	t := timings{}
	execTrue := func(name, snapshot string) func() error {
		return func() error {
			command, _, err := b.emaildrop("chamber { snapshot = "+snapshot+" }\n", "exec", "--", "true")
			if err != nil {
				return err
			}
			began := time.Now()
			_, err = output(command)
			t[name] = append(t[name], time.Since(began).Seconds())
			return err
		}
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
