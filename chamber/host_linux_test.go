package chamber

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/chamber/internal/image"
)

// childVariable names the backend on which a copy of this program is to hold a chamber.
const childVariable = "CHAMBER_TEST_CHILD"

// A holder is a copy of this program that holds a busy chamber.
type holder struct {
	*exec.Cmd
	stdout io.Reader
}

func startHolder(t *testing.T, backend, cacheDir string) holder {
	t.Helper()
	cmd := exec.Command(os.Args[0], "-test.run=^TestChambersDieWithTheirParent$")
	cmd.Env, cmd.Stderr = append(os.Environ(), childVariable+"="+backend, cacheVariable+"="+cacheDir), os.Stderr
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return holder{cmd, stdout}
}

func (h holder) await(t *testing.T) {
	t.Helper()
	lines := bufio.NewReader(h.stdout)
	if line, _ := lines.ReadString('\n'); line != "busy\n" {
		rest, _ := io.ReadAll(lines)
		t.Fatalf("the child said %s%s", line, rest)
	}
}

func TestChambersDieWithTheirParent(t *testing.T) {
	if backend := os.Getenv(childVariable); backend != "" {
		cmd := script("setsid sleep 1000 & echo busy; sleep 1000")
		cmd.Stdout = os.Stdout
		process, err := launch(t, launcherFor(t, testConfig(backend)), withProbe()).Start(cmd)
		must(t, err)
		t.Fatal(process.Wait())
	}
	for _, backend := range backends() {
		parent := startHolder(t, backend, os.Getenv(cacheVariable))
		parent.await(t)
		family := descendants(parent.Process.Pid)
		if len(family) < 2 {
			t.Fatalf("%s: the chamber's processes are %v", backend, family)
		}
		must(t, parent.Process.Kill())
		for _, pid := range family {
			eventually(t, fmt.Sprint(backend, "'s process ", pid, " ends"), func() bool {
				fields := stat(pid)
				return fields == nil || fields[0] == "Z"
			})
		}
	}
}

// stat returns the fields of /proc/PID/stat from the state on, or nil.
func stat(pid int) []string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return nil
	}
	return strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
}

func descendants(ancestor int) (found []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		if fields := stat(pid); fields != nil && fields[1] == strconv.Itoa(ancestor) {
			found = append(append(found, pid), descendants(pid)...)
		}
	}
	return found
}

func TestCloseLeavesNothing(t *testing.T) {
	for _, backend := range backends() {
		t.Run(backend, func(t *testing.T) {
			launcher := launcherFor(t, testConfig(backend))
			descriptors := func() int {
				entries, err := os.ReadDir("/proc/self/fd")
				must(t, err)
				return len(entries)
			}
			launch(t, launcher, withProbe()).Close()
			openBefore, goroutines := descriptors(), runtime.NumGoroutine()
			spec := withProbe()
			spec.Egress = true
			chamber := launch(t, launcher, spec)
			dialEcho(t, chamber)
			chamber.Close()
			if left := descendants(os.Getpid()); len(left) > 0 || descriptors() > openBefore {
				t.Errorf("left the processes %v, and %d descriptors", left, descriptors()-openBefore)
			}
			eventually(t, "the goroutines end", func() bool { return runtime.NumGoroutine() <= goroutines })
		})
	}
}

func TestChamberThatIsKilledSaysSo(t *testing.T) {
	for _, backend := range backends() {
		t.Run(backend, func(t *testing.T) {
			launcher := launcherFor(t, testConfig(backend))
			chamber := launch(t, launcher, withProbe())
			process, err := chamber.Start(script("sleep 1000"))
			must(t, err)
			must(t, syscall.Kill(descendants(os.Getpid())[0], syscall.SIGKILL))
			_, err = process.Wait()
			wantError(t, err, "the chamber broke")
		})
	}
}

func TestSyncClockAfterASleep(t *testing.T) {
	chamber := launch(t, launcherFor(t, testConfig("qemu")), withProbe())
	must(t, chamber.setClock(t.Context(), time.Date(2001, 6, 1, 0, 0, 0, 0, time.UTC)))
	if year := output(t, chamber, "date +%Y"); year != "2001" {
		t.Fatalf("the year is %s", year)
	}
	must(t, chamber.SyncClock(t.Context()))
	wantRightTime(t, chamber)
}

func TestNoBackendStandsInForAnother(t *testing.T) {
	bubblewrap, err := exec.LookPath("bwrap")
	must(t, err)
	dir := t.TempDir()
	must(t, os.Symlink(bubblewrap, filepath.Join(dir, "bwrap")))
	t.Setenv("PATH", dir)
	_, err = NewLauncher(testConfig("auto"))
	wantError(t, err, "apt install qemu-system")
}

func TestGuestIsInertOutsideAChamber(t *testing.T) {
	said, err := exec.Command(built("guest")).CombinedOutput()
	if err == nil || !strings.Contains(string(said), "only inside a chamber") {
		t.Errorf("%v: %s", err, said)
	}
}

// A Mac boots this very kernel, RAM disk and root. Its only console is virtio's,
// whose driver is loaded late, so QEMU is made to be like that.
func TestARM64ImageBoots(t *testing.T) {
	dir := t.TempDir()
	config := Config{Backend: "qemu", CacheDir: filepath.Join(dir, "cache"), Guest: filepath.Join(dir, "guest")}
	must(t, shareImage(config.CacheDir, "arm64"))
	must(t, build(dir, "arm64", "../guest"))
	spyOnQEMU(t, "arm64").install(t, `
for arg; do
	shift
	case $arg in stdio) arg=none;; *ttyAMA0*) arg="${arg%ttyAMA0*}hvc0${arg#*ttyAMA0}";; esac
	set -- "$@" "$arg"
done
set -- "$@" -device virtio-serial-pci -chardev stdio,id=out -device virtconsole,chardev=out`)
	launcher, err := newLauncher(config, "arm64")
	must(t, err)
	chamber := launch(t, launcher, Spec{Egress: true})
	if got := output(t, chamber, "uname -m; id -u; touch /tmp/x || echo walled"); got != "aarch64\n1000\nwalled" {
		t.Errorf("got %q", got)
	}
}

// Root takes other paths than the rest, so it runs the suite again as nobody.
func TestConformanceAsAnOrdinaryUser(t *testing.T) {
	const nobody = 65534
	if os.Geteuid() != 0 {
		t.Skip("the suite has just run as one")
	}
	dir, err := os.MkdirTemp("", "chamber-user") //nolint:usetesting // The parent of t.TempDir is closed to others.
	must(t, err)
	defer os.RemoveAll(dir)
	const lend = `mkdir "$0/cache" && cp -RL "$1/base" "$0/cache" && cp "$2" "$0/test" && shift 2 && cp "$@" "$0" && chown -R 65534 "$0"`
	must(t, exec.Command("sh", "-c", lend, dir, os.Getenv(cacheVariable), os.Args[0], built("guest"), built("probe"), built("first.jq"), built("rooms.json")).Run())
	lendLayer(t, filepath.Join(dir, "cache", "packages"))
	for _, tests := range []string{"^Test(Conformance[^A]|Close)/bwrap", "^TestConformanceWalls/qemu"} {
		cmd := exec.Command(filepath.Join(dir, "test"), "-test.v", "-test.run="+tests)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), programsVariable + "=" + dir, cacheVariable + "=" + dir + "/cache"}
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		if said, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(said), "--- PASS: TestConformanceWalls/") {
			t.Errorf("%v: %s", err, said)
		}
	}
}

// lendLayer copies the layer of testPackages to dir, without the user's other ones, which may be large.
func lendLayer(t *testing.T, dir string) {
	t.Helper()
	layer, err := image.OpenLayer(os.Getenv(cacheVariable), runtime.GOARCH, testPackages())
	must(t, err)
	defer layer.Release()
	const lend = `mkdir "$0" && cp -R "$1" "$1"/../*.json "$0" && chmod -R a+rX "$0"`
	must(t, exec.Command("sh", "-c", lend, dir, filepath.Dir(layer.Archive)).Run())
}
