package chamber

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// A spiedQEMU stands before the real one on $PATH, and notes how each is started.
type spiedQEMU struct{ script, log, real string }

func spyOnQEMU(t *testing.T, arch string) spiedQEMU {
	t.Helper()
	name := map[string]string{"amd64": "qemu-system-x86_64", "arm64": "qemu-system-aarch64"}[arch]
	path, err := exec.LookPath(name)
	must(t, err)
	dir := t.TempDir()
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	return spiedQEMU{script: filepath.Join(dir, name), log: filepath.Join(dir, "log"), real: path}
}

// install writes the script anew, as an upgrade would. It runs quirk first.
func (q spiedQEMU) install(t *testing.T, quirk string) {
	t.Helper()
	must(t, os.WriteFile(q.script, fmt.Appendf(nil, `#!/bin/sh
case "$*" in *-incoming*) how=restore;; *.template*) how=template;; *) how=boot;; esac
echo $how >>'%s'
%s
exec '%s' "$@"
`, q.log, quirk, q.real), 0o755))
}

// wantStarts checks the starts since it was last called. A restore that finds
// damage can be killed before it has noted itself, so restores count as one.
func (q spiedQEMU) wantStarts(t *testing.T, want string) {
	t.Helper()
	log, err := os.ReadFile(q.log)
	must(t, err)
	must(t, os.Remove(q.log))
	got := strings.Replace(strings.Join(strings.Fields(string(log)), " "), "restore template", "template", 1)
	if got != want {
		t.Errorf("QEMU was started to %q, want %q", got, want)
	}
}

func ownCache(t *testing.T) Config {
	t.Helper()
	config := testConfig("qemu")
	config.CacheDir = filepath.Join(t.TempDir(), "a cache, spaced")
	must(t, shareImage(config.CacheDir, runtime.GOARCH))
	return config
}

func TestSnapshotIsMadeOnceAndAgainWhenDamagedOrStale(t *testing.T) {
	config, qemu := ownCache(t), spyOnQEMU(t, runtime.GOARCH)
	qemu.install(t, "")
	snapshots := func() []string {
		paths, err := filepath.Glob(config.CacheDir + "/snapshot/*/machine")
		must(t, err)
		return slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(path, ".old/") })
	}
	race := func() {
		racers := []holder{startHolder(t, "qemu", config.CacheDir), startHolder(t, "qemu", config.CacheDir)}
		for _, racer := range racers {
			racer.await(t)
			must(t, racer.Process.Kill())
		}
	}
	use := func() {
		chamber := launch(t, launcherFor(t, config), withProbe())
		output(t, chamber, "echo a secret of the $EMAILDROP_TRACE call >kept")
		chamber.Close()
	}

	race()
	qemu.wantStarts(t, "template restore restore")
	path := snapshots()[0]
	saved, err := os.ReadFile(path)
	must(t, err)
	use()
	qemu.wantStarts(t, "restore")
	if now, _ := os.ReadFile(path); !bytes.Equal(now, saved) {
		t.Error("a call changed the snapshot")
	}

	saved[len(saved)/2] ^= 1
	must(t, os.WriteFile(path, saved, 0o600))
	use()
	qemu.wantStarts(t, "template restore")

	longAgo := time.Now().AddDate(0, -2, 0)
	must(t, os.Chtimes(filepath.Dir(path), longAgo, longAgo))
	qemu.install(t, ": a newer QEMU")
	use()
	qemu.wantStarts(t, "template restore")
	if now := snapshots(); len(now) != 1 || now[0] == path {
		t.Errorf("the stale snapshot was not replaced and pruned: %v", now)
	}
}

func TestQEMUThatCannotSnapshotBootsCold(t *testing.T) {
	config, qemu := ownCache(t), spyOnQEMU(t, runtime.GOARCH)
	qemu.install(t, `if [ $how = restore ]; then echo "cannot do that"; exit 1; fi`)
	findings := Diagnose(t.Context(), config)
	// The trial's chamber does not try again what has just failed.
	qemu.wantStarts(t, "template restore boot")
	said := func(f Finding) bool { return f.Subject == "snapshots" && strings.Contains(f.Detail, "cannot do that") }
	if !slices.ContainsFunc(findings, said) || slices.ContainsFunc(findings, func(f Finding) bool { return !f.OK }) {
		t.Errorf("%+v", findings)
	}
}
