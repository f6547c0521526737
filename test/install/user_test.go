//go:build interop

package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

const nobody = 65534

// A user runs commands in their home. The zero user is whoever runs the tests.
type user struct {
	home       string
	env        []string
	credential *syscall.Credential
}

// newUser returns an ordinary user with an empty home, whose PATH has QEMU and
// the named programs and nothing else.
func newUser(t *testing.T, programs ...string) user {
	t.Helper()
	switch runtime.GOOS + "/" + runtime.GOARCH {
	case "linux/amd64":
		programs = append(programs, "qemu-system-x86_64")
	case "linux/arm64":
		programs = append(programs, "qemu-system-aarch64")
	case "darwin/arm64":
		programs = append(programs, "clang")
	}
	path := publicDir(t)
	for _, program := range programs {
		found, err := exec.LookPath(program)
		check(t, err)
		check(t, os.Symlink(found, filepath.Join(path, program)))
	}

	u := user{home: publicDir(t)}
	u.env = []string{"HOME=" + u.home, "PATH=" + path}
	// A machine behind a proxy reaches Debian's mirror no other way.
	for _, name := range []string{"http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"} {
		u.env = append(u.env, name+"="+os.Getenv(name))
	}
	if os.Getuid() == 0 {
		u.credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		check(t, os.Chown(u.home, nobody, nobody))
	}
	return u
}

func (u user) try(argv []string) (string, error) {
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir, command.Env = u.home, u.env
	command.SysProcAttr = &syscall.SysProcAttr{Credential: u.credential}
	said, err := command.CombinedOutput()
	return string(said), err
}

// run returns what a command that must succeed printed.
func (u user) run(t *testing.T, argv ...string) string {
	t.Helper()
	said, err := u.try(argv)
	if err != nil {
		t.Fatalf("%q: %v\n%s", argv, err, said)
	}
	return said
}

// fail returns what a command that must fail printed.
func (u user) fail(t *testing.T, argv ...string) string {
	t.Helper()
	said, err := u.try(argv)
	if err == nil {
		t.Fatalf("%q succeeded:\n%s", argv, said)
	}
	return said
}

// publicDir is like [testing.T.TempDir], but another user can reach it.
func publicDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "emaildrop-install") //nolint:usetesting // see above
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(dir)) })
	check(t, os.Chmod(dir, 0o755))
	return dir
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func contains(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Fatalf("no %q in:\n%s", want, text)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
