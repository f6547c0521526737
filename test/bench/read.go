package main

import (
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

//go:embed baseline.js
var baseline []byte

// read compares mail-reader with the usual pair of libraries for the job, which it installs with npm.
func (b *bench) read() error {
	folder, err := filepath.Abs(b.mail)
	if err != nil {
		return err
	}
	script := filepath.Join(b.scratch, "baseline.js")
	if err := os.WriteFile(script, baseline, 0o600); err != nil {
		return err
	}
	if _, err := output(exec.Command("npm", "install", "--prefix", b.scratch, "--ignore-scripts", "mailparser@3", "chrono-node@2")); err != nil {
		return err
	}
	t := timings{}
	ours, err := b.goBench(t, "./plugins/mail-reader/internal/reader", "BenchmarkFolder", "-mail="+folder, "-test.benchtime=2s")
	if err != nil {
		return err
	}
	err = b.repeat(ours, func() error {
		text, err := output(exec.Command("node", script, folder))
		if err != nil {
			return err
		}
		perMail, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		t["node"] = append(t["node"], perMail)
		return err
	})
	if err == nil {
		compare(t.series("BenchmarkFolder", "mail-reader in-process, a mail"), t.series("node", "mailparser with chrono-node"), timesFaster)
	}
	return err
}
