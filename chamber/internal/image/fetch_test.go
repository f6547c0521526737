package image

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

func TestFetchTakesWhatAChamberNeeds(t *testing.T) {
	m := newMirror(t)
	var progress strings.Builder
	m.source.Progress = &progress
	m.source.Mirror = strings.Replace(m.source.Mirror, "//", "//me:secret@", 1)
	base, err := m.fetch()
	check(t, err)

	for path, want := range map[string]string{base.Kernel: "kernel 1", base.Busybox: "busybox", base.CARoots: "root A\nroot B\n"} {
		if got := read(t, path); got != want {
			t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
	var modules []string
	for _, path := range base.Modules {
		modules = append(modules, filepath.Base(path))
	}
	want := []string{"virtio.ko", "virtio_pci.ko", "vsock_core.ko", "vmw_vsock_virtio_transport.ko", "virtio_blk.ko", "erofs.ko"}
	if !slices.Equal(modules, want) {
		t.Errorf("modules are %v, want %v", modules, want)
	}
	shown := progress.String()
	if !strings.HasPrefix(shown, "Downloading") || !strings.Contains(shown, "127.0.0.1") || !strings.Contains(shown, "busybox-static.deb") {
		t.Errorf("the download was not announced:\n%s", shown)
	}
	if strings.Contains(shown, "secret") || strings.Contains(shown, "\r") {
		t.Errorf("progress has the mirror's password or a bar:\n%q", shown)
	}
}

func TestSecondFetchMakesNoRequest(t *testing.T) {
	m := newMirror(t)
	first, err := m.fetch()
	check(t, err)
	m.takeRequests()
	second, err := m.fetch()
	check(t, err)
	if requests := m.takeRequests(); len(requests) > 0 || second.Digest != first.Digest {
		t.Errorf("asked for %v, and the digest went from %s to %s", requests, first.Digest, second.Digest)
	}
}

func TestFetchesAtOnceDownloadOnce(t *testing.T) {
	m := newMirror(t)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if _, err := m.fetch(); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if requests := m.takeRequests(); len(requests) != 7 {
		t.Errorf("asked for %v, want two releases, two indexes and three packages", requests)
	}
}

func TestFetchRefusesWhatDebianDidNotSign(t *testing.T) {
	edit := func(path string, change func([]byte) []byte) func(*mirror) {
		return func(m *mirror) { m.edit(path, change) }
	}
	flip := func(b []byte) []byte { b[len(b)/2] ^= 1; return b }
	tests := map[string]struct {
		spoil func(*mirror)
		want  string
	}{
		"another key":     {func(m *mirror) { m.publish(edition{codename, 10, "1", newKey(m.t)}) }, "not signed by Debian"},
		"another release": {func(m *mirror) { m.publish(edition{"bullseye", 10, "1", m.key}) }, `describes "bullseye"`},
		"edited release": {edit(releasePath, func(b []byte) []byte {
			return bytes.Replace(b, []byte("2025"), []byte("2026"), 1)
		}), "not signed by Debian"},
		"login page":     {edit(releasePath, func([]byte) []byte { return []byte("<html>") }), "no signature"},
		"huge release":   {edit(releasePath, func([]byte) []byte { return make([]byte, 5<<20) }), "longer than"},
		"edited index":   {edit(indexPath, flip), "Packages.xz is not the file"},
		"edited package": {edit(busyboxPath, flip), "busybox-static.deb is not the file"},
		"short package":  {edit(busyboxPath, func(b []byte) []byte { return b[:20] }), "busybox-static.deb is not the file"},
		"long package":   {edit(busyboxPath, func(b []byte) []byte { return append(b, 0) }), "longer than"},
		"no package":     {edit(busyboxPath, func([]byte) []byte { return nil }), "404"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			m := newMirror(t)
			test.spoil(m)
			if _, err := m.fetch(); err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), "--mirror") {
				t.Errorf("got %v, want an error with %q and the cure", err, test.want)
			}
			if _, err := Open(m.source.CacheDir, "arm64"); !errors.Is(err, ErrMissing) {
				t.Errorf("Open gave %v, want ErrMissing", err)
			}
		})
	}
}

func TestTextAroundTheSignatureIsIgnored(t *testing.T) {
	m := newMirror(t)
	forged := "Codename: trixie\nSHA256:\n " + hashOf([]byte("x")) + " 1 main/binary-arm64/Packages.xz\n"
	m.edit(indexPath, func([]byte) []byte { return []byte("x") })
	m.edit(releasePath, func(b []byte) []byte { return []byte(forged + string(b) + "\n" + forged) })
	if _, err := m.fetch(); err == nil || !strings.Contains(err.Error(), "is not the file") {
		t.Errorf("got %v, want the forged index refused", err)
	}
}

func TestFetchTrustsOnlyDebiansKeys(t *testing.T) {
	if _, err := Fetch(t.Context(), newMirror(t).source); err == nil || !strings.Contains(err.Error(), "not signed by Debian") {
		t.Errorf("got %v, want the test key refused", err)
	}
}

func TestFetchRepairsTheCache(t *testing.T) {
	write := func(path, content string) error { return os.WriteFile(path, []byte(content), 0o600) }
	tests := map[string]struct {
		damage      func(base *Base, manifest string) error
		openNotices bool
	}{
		"file removed":     {func(b *Base, _ string) error { return os.Remove(b.Modules[0]) }, true},
		"folder removed":   {func(b *Base, _ string) error { return os.RemoveAll(filepath.Dir(b.Kernel)) }, true},
		"file cut short":   {func(b *Base, _ string) error { return write(b.Kernel, "ker") }, true},
		"file changed":     {func(b *Base, _ string) error { return write(b.Kernel, "kernel X") }, false},
		"manifest damaged": {func(_ *Base, manifest string) error { return write(manifest, "{") }, true},
		"another recipe": {func(_ *Base, manifest string) error {
			return write(manifest, strings.Replace(read(t, manifest), `"recipe": `, `"recipe": 9`, 1))
		}, true},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			m := newMirror(t)
			before, err := m.fetch()
			check(t, err)
			check(t, test.damage(before, string(baseSlot(m.source.CacheDir, "arm64"))))
			if _, err := Open(m.source.CacheDir, "arm64"); errors.Is(err, ErrMissing) != test.openNotices {
				t.Errorf("Open gave %v", err)
			}
			after, err := m.fetch()
			check(t, err)
			if kernel := read(t, after.Kernel); after.Digest != before.Digest || kernel != "kernel 1" {
				t.Errorf("digest %s, kernel %q; want both as before", after.Digest, kernel)
			}
		})
	}
}

func TestRefresh(t *testing.T) {
	tests := map[string]struct {
		day             int
		version, kernel string
		requests        int
	}{
		"same release":   {10, "1", "kernel 1", 2},
		"older release":  {9, "0", "kernel 1", 2},
		"same packages":  {11, "1", "kernel 1", 4},
		"newer packages": {11, "2", "kernel 2", 7},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			m := newMirror(t)
			before, err := m.fetch()
			check(t, err)
			m.takeRequests()
			m.publish(edition{codename, test.day, test.version, m.key})
			m.source.Refresh = true
			after, err := m.fetch()
			check(t, err)
			if kernel, requests := read(t, after.Kernel), m.takeRequests(); kernel != test.kernel || len(requests) != test.requests {
				t.Errorf("got %q after %v, want %q after %d requests", kernel, requests, test.kernel, test.requests)
			}
			if after.Secured.Day() != max(test.day, 10) {
				t.Errorf("it counts as up to date on %v", after.Secured)
			}
			if read(t, before.Kernel) != "kernel 1" {
				t.Error("the base that a running emaildrop may be using was changed")
			}
		})
	}
}

func TestSupersededBaseGoesOnceUnused(t *testing.T) {
	m := newMirror(t)
	foreign, slot := &manifest{Recipe: recipe}, baseSlot(m.source.CacheDir, "amd64")
	check(t, slot.store(foreign, func(dir string) ([]string, error) {
		return []string{kernelFile}, os.WriteFile(filepath.Join(dir, kernelFile), []byte("another kernel"), 0o600)
	}))
	old, err := m.fetch()
	check(t, err)
	m.publish(edition{codename, 11, "2", m.key})
	m.source.Refresh = true
	current, err := m.fetch()
	check(t, err)
	if read(t, old.Kernel) != "kernel 1" {
		t.Error("a base in use was changed")
	}

	old.held.Release()
	current.held.Release()
	_, err = m.fetch()
	check(t, err)
	left, err := filepath.Glob(filepath.Join(baseDir(m.source.CacheDir), "*", kernelFile))
	check(t, err)
	want := []string{current.Kernel, filepath.Join(slot.dir(foreign), kernelFile)}
	if slices.Sort(want); !slices.Equal(left, want) {
		t.Errorf("left %v, want the current base of each architecture", left)
	}
}

func TestFailedRefreshKeepsTheBase(t *testing.T) {
	m := newMirror(t)
	before, err := m.fetch()
	check(t, err)
	m.publish(edition{codename, 11, "2", m.key})
	m.edit(busyboxPath, func([]byte) []byte { return nil })
	m.source.Refresh = true
	if _, err := m.fetch(); err == nil {
		t.Fatal("a refresh with a package missing succeeded")
	}
	if after, err := Open(m.source.CacheDir, "arm64"); err != nil || after.Digest != before.Digest {
		t.Errorf("Open gave %v, %v; want the base from before", after, err)
	}
}

func TestNewerOfTheTwoArchivesWins(t *testing.T) {
	for version, want := range map[string]string{"1+deb13u1": "fixed", "1~early": "busybox"} {
		m := newMirror(t)
		m.fixes = []testPackage{{name: "busybox-static", version: version, entries: files(map[string]string{"./usr/bin/busybox": "fixed"})}}
		m.publish(edition{codename, 10, "1", m.key})
		base, err := m.fetch()
		check(t, err)
		if got := read(t, base.Busybox); got != want {
			t.Errorf("with %s in the security archive, got %q", version, got)
		}
	}
}

func TestSecurityArchiveMustBeSigned(t *testing.T) {
	m := newMirror(t)
	m.edit("/security/dists/trixie-security/InRelease", func(b []byte) []byte { return bytes.Replace(b, []byte("2025"), []byte("2026"), 1) })
	if _, err := m.fetch(); err == nil || !strings.Contains(err.Error(), "not signed") || !strings.Contains(err.Error(), "--security-mirror") {
		t.Errorf("got %v", err)
	}
}

func TestExpiredSecurityArchiveNeverPassesForCurrent(t *testing.T) {
	m := newMirror(t)
	var progress strings.Builder
	m.source.Progress, m.expiry = &progress, time.Date(2025, 1, 17, 0, 0, 0, 0, time.UTC)
	m.publish(edition{codename, 10, "1", m.key})
	if _, err := m.fetch(); err != nil || !strings.Contains(progress.String(), "expired on 2025-01-17") {
		t.Errorf("a first image: %v, after %s", err, &progress)
	}
	m.source.Refresh = true
	if _, err := m.fetch(); err == nil || !strings.Contains(err.Error(), "expired on 2025-01-17") {
		t.Errorf("a refresh: %v", err)
	}
}

func TestDebian12BaseWorksUntilItIsReplaced(t *testing.T) {
	m := newMirror(t)
	kernel := hashOf([]byte("old"))
	dir := filepath.Join(m.source.CacheDir, "base", hashOf([]byte(kernel+"  vmlinuz\n")))
	check(t, os.MkdirAll(dir, 0o755))
	check(t, os.WriteFile(filepath.Join(dir, "vmlinuz"), []byte("old"), 0o600))
	check(t, os.WriteFile(filepath.Join(m.source.CacheDir, "base", "arm64.json"), []byte(`{"recipe": 1, "released": "2026-05-16T10:00:00Z",
		"packages": ["linux-image-6.1.0-47-cloud-arm64 6.1.170-3"], "files": [{"name": "vmlinuz", "size": 3, "sha256": "`+kernel+`"}]}`), 0o600))
	old, err := Open(m.source.CacheDir, "arm64")
	check(t, err)
	replaced, err := m.fetch()
	check(t, err)
	if read(t, old.Kernel) != "old" || !old.Secured.IsZero() || read(t, replaced.Kernel) != "kernel 1" || replaced.Secured.IsZero() {
		t.Errorf("went from %+v to %+v", old, replaced)
	}
}

func TestErrorsNameTheCure(t *testing.T) {
	m := newMirror(t)
	if _, err := Open(m.source.CacheDir, "arm64"); err == nil || !strings.Contains(err.Error(), "run `emaildrop setup`") {
		t.Errorf("empty cache: %v", err)
	}
	m.source.CacheDir = os.DevNull
	if _, err := m.fetch(); err == nil || !strings.Contains(err.Error(), "$EMAILDROP_CACHE_DIR") {
		t.Errorf("unwritable cache: %v", err)
	}
	m.source.Arch = "riscv64"
	if _, err := m.fetch(); err == nil || !strings.Contains(err.Error(), "amd64 or arm64") {
		t.Errorf("unknown architecture: %v", err)
	}
}

func FuzzDependencies(f *testing.F) {
	f.Add([]byte(module("a-b,c")))
	f.Fuzz(func(t *testing.T, module []byte) {
		names, _ := dependencies(module)
		for _, name := range names {
			if strings.ContainsAny(name, ",-\x00") {
				t.Errorf("%q is not a module's name", name)
			}
		}
	})
}
