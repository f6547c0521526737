//go:build interop

// Package install_test installs emaildrop in each way that the manual offers.
package install_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const (
	module  = "github.com/emaildrop/emaildrop"
	version = "v0.0.1"
)

func TestInstall(t *testing.T) {
	shelf := release(t)

	t.Run("archive", func(t *testing.T) {
		t.Parallel()
		name := fmt.Sprintf("emaildrop-%s-%s-%s", version, runtime.GOOS, runtime.GOARCH)
		archive := filepath.Join(shelf, "dist", name+".tar.gz")
		sum := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(read(t, archive)), name)
		contains(t, string(read(t, filepath.Join(shelf, "dist", "SHA256SUMS"))), sum)

		u := newUser(t, "tar", "gzip")
		u.run(t, "tar", "-xzf", archive)
		contains(t, string(read(t, filepath.Join(u.home, name, "LICENSE"))), "Copyright")
		link := filepath.Join(u.home, "emaildrop")
		check(t, os.Symlink(filepath.Join(u.home, name, "bin", "emaildrop"), link))
		u.run(t, link, "setup")
		u.processesAnInvitation(t, link)
	})

	t.Run("make install", func(t *testing.T) {
		t.Parallel()
		u, binary := newUser(t), filepath.Join(shelf, "opt", "bin", "emaildrop")
		u.run(t, binary, "setup")
		u.processesAnInvitation(t, binary)
	})

	t.Run("go install", func(t *testing.T) {
		t.Parallel()
		u := newUser(t, "go", "git")
		u.getsModulesLocally(t, filepath.Join(shelf, "repository"))
		u.run(t, "env", "GOPRIVATE=github.com/emaildrop", "go", "install", module+"@latest")
		check(t, os.RemoveAll(filepath.Join(u.home, "repository")))
		binary := filepath.Join(u.home, "go", "bin", "emaildrop")

		contains(t, u.fail(t, "env", "PATH=/nowhere", binary, "setup"), "building it needs Go")
		contains(t, u.fail(t, "env", "GOMODCACHE=/nowhere", binary, "setup"), "repeat the `go install`")
		said := u.run(t, binary, "setup")
		contains(t, said, "Building the guest")
		if _, options, told := strings.Cut(said, "codesign "); told {
			u.run(t, "/bin/sh", "-c", "/usr/bin/codesign "+options)
		}
		u.processesAnInvitation(t, binary)
		u.run(t, "env", "PATH=/nowhere", binary, "setup") // All is there, so Go is not needed again.

		t.Run("a clone's parts do not go stale", func(t *testing.T) {
			clone := filepath.Join(u.home, "clone")
			u.run(t, "git", "clone", "-q", filepath.Join(shelf, "repository"), clone)
			u.run(t, "go", "install", "-C", clone, "-buildvcs=false", ".")
			u.run(t, binary, "setup")
			contains(t, u.run(t, binary, "plugins", "list"), "weather")

			check(t, os.RemoveAll(filepath.Join(clone, "plugins", "weather")))
			u.run(t, binary, "setup")
			if list := u.run(t, binary, "plugins", "list"); strings.Contains(list, "weather") {
				t.Errorf("a plugin outlived its source:\n%s", list)
			}
		})
	})
}

// release returns a folder that anyone can read, with the working tree as a
// tagged repository, and what `make dist` and `make install` made of a clone
// that is gone.
func release(t *testing.T) string {
	t.Helper()
	shelf, clone := publicDir(t), filepath.Join(t.TempDir(), "clone")
	repository := filepath.Join(shelf, "repository")
	me := user{home: "../..", env: append(os.Environ(), "MAKEFLAGS=", "GIT_CONFIG_GLOBAL=/dev/null")}
	git := func(args ...string) {
		me.run(t, append([]string{"git", "--git-dir", repository, "--work-tree", ".",
			"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	}
	me.run(t, "git", "init", "-q", "--bare", "--shared=0644", repository)
	git("add", "-A")
	git("commit", "-q", "-m", "Release")
	git("tag", version)
	me.run(t, "git", "clone", "-q", repository, clone)
	me.run(t, "make", "-C", clone, "dist", "install", "VERSION="+version, "DESTDIR="+shelf, "PREFIX=/opt")
	me.run(t, "cp", "-R", filepath.Join(clone, "dist"), shelf)
	me.run(t, "chmod", "-R", "a+rX", filepath.Join(shelf, "dist"))
	check(t, os.RemoveAll(clone))
	return shelf
}

// getsModulesLocally points the user's Go at a copy of repository for this
// module, and for all others at the tester's own module cache, over loopback.
func (u *user) getsModulesLocally(t *testing.T, repository string) {
	t.Helper()
	cache := strings.TrimSpace(user{}.run(t, "go", "env", "GOMODCACHE"))
	proxy := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(cache, "cache", "download"))))
	t.Cleanup(proxy.Close)
	u.env = append(u.env, "GOPROXY="+proxy.URL, "GOSUMDB=off", "GOTOOLCHAIN=local", "GOFLAGS=-modcacherw", "GIT_ALLOW_PROTOCOL=file")
	if runtime.GOOS != "darwin" {
		u.env = append(u.env, "CGO_ENABLED=0")
	}
	u.run(t, "go", "telemetry", "off")
	u.run(t, "git", "config", "--global", "safe.directory", "*")
	u.run(t, "git", "clone", "-q", "--bare", "--no-hardlinks", repository, "repository")
	u.run(t, "git", "config", "--global", "url.file://"+u.home+"/repository.insteadOf", "https://"+module)
}

func (u user) processesAnInvitation(t *testing.T, binary string) {
	t.Helper()
	contains(t, u.run(t, binary, "version"), "emaildrop "+version+" ")
	check(t, os.WriteFile(filepath.Join(u.home, "mail.eml"), read(t, "../../examples/mail/2-invitation.eml"), 0o644))
	u.run(t, binary, "process", "--now", "2027-05-04T09:00:00Z", "mail.eml")

	data := filepath.Join(u.home, ".local", "share", "emaildrop")
	files, err := filepath.Glob(filepath.Join(data, "calendar", "*.ics"))
	if err != nil || len(files) != 1 {
		t.Fatalf("the calendar holds %q (%v), want one event", files, err)
	}
	contains(t, string(read(t, files[0])), "DTSTART;TZID=Europe/Lisbon:20270509T200000")
	backend := "qemu"
	if runtime.GOOS == "darwin" {
		backend = "vz"
	}
	contains(t, string(read(t, filepath.Join(data, "audit.jsonl"))), `"backend":"`+backend+`"`)
}
