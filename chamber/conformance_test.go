package chamber

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"
)

func TestConformanceCommands(t *testing.T) {
	for _, backend := range backends() {
		t.Run(backend, func(t *testing.T) {
			launcher := launcherFor(t, testConfig(backend))
			chamber := launch(t, launcher, withProbe())
			for name, c := range map[string]struct {
				cmd  Command
				want outcome
			}{
				"status and both outputs": {script("echo out; echo err >/dev/stderr; exit 3"), outcome{stdout: "out\n", stderr: "err\n", status: 3}},
				"argv is not interpreted": {Command{Argv: []string{"echo", "$HOME", "a;b", "", "\xff*"}}, outcome{stdout: "$HOME a;b  \xff*\n"}},
				"not found":               {Command{Argv: []string{"absent"}}, outcome{stderr: "absent: not found\n", status: 127}},
				"not a program":           {Command{Argv: []string{"/etc/hosts"}}, outcome{stderr: "/etc/hosts: permission denied\n", status: 126}},
				"signal":                  {script("kill -TERM $$"), outcome{status: 143}},
				"input":                   {Command{Argv: []string{"cat"}, Stdin: strings.NewReader("a\x00b")}, outcome{stdout: "a\x00b"}},
				"no input":                {Command{Argv: []string{"cat"}}, outcome{}},
				"unread input":            {Command{Argv: []string{"true"}, Stdin: rand.NewChaCha8([32]byte{})}, outcome{}},
				"late output":             {script("(sleep 0.2; echo late) &"), outcome{stdout: "late\n"}},
				"process 1 stays":         {script("kill 1 2>/dev/null; kill -9 1 2>/dev/null; echo alive"), outcome{stdout: "alive\n"}},
				"environment": {
					Command{Argv: []string{"sh", "-c", "echo $TMPDIR $PWD $HOME $EMAILDROP_TRACE"}, Env: []string{"HOME=/elsewhere"}, Trace: "t1"},
					outcome{stdout: Scratch + " " + Scratch + " /elsewhere t1\n"},
				},
			} {
				if got := run(chamber, c.cmd); got != c.want {
					t.Errorf("%s: got %+v, want %+v", name, got, c.want)
				}
			}

			var together sync.WaitGroup
			for i := range 8 {
				together.Go(func() {
					if got := run(chamber, script("exit "+strconv.Itoa(i))); got != (outcome{status: i}) {
						t.Errorf("command %d of several: %+v", i, got)
					}
				})
			}
			together.Wait()

			broken := Command{Argv: []string{"cat"}, Stdin: iotest.ErrReader(errors.New("bad disk"))}
			wantError(t, run(chamber, broken).err, "bad disk")
		})
	}
}

func TestConformanceWalls(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret")
	must(t, os.WriteFile(secret, nil, 0o644))
	t.Setenv("HOST_SECRET", "hunter2")
	for _, backend := range backends() {
		t.Run(backend, func(t *testing.T) {
			launcher := launcherFor(t, testConfig(backend))
			chamber := launch(t, launcher, withProbe())
			for text, want := range map[string]string{
				"uname -sn":                          "Linux chamber",
				". /etc/os-release; echo $ID":        "emaildrop",
				"id -u":                              "1000",
				"ip -o link | cut -d: -f2":           "lo",
				"ls /proc/self/fd | xargs":           "0 1 2 3", // The last is ls's own.
				"grep CapEff /proc/self/status":      "CapEff:\t0000000000000000",
				"echo kept >$TMPDIR/f && cat f":      "kept",
				"echo x$EMAILDROP_BROKER$http_proxy": "x",
			} {
				if got := output(t, chamber, text); got != want {
					t.Errorf("%s: got %q, want %q", text, got, want)
				}
			}
			for _, text := range []string{
				"test -e " + secret,
				"cat /proc/*/environ | grep hunter2",
				"echo OWNED > /tmp/agent_pwned.txt",
				"touch /new", "touch /bin/probe", "touch /dev/new", "touch /dev/shm/new",
				"ls /proc/1/fd/",
				"unshare -U true",
				"head -c 40000000 /dev/zero >big",
			} {
				if got := run(chamber, script(text)); got.err != nil || got.status == 0 || got.status == 127 {
					t.Errorf("%s should fail: %+v", text, got)
				}
			}
			if _, err := os.Stat("/tmp/agent_pwned.txt"); err == nil {
				t.Error("the guest's file is on the host")
			}
			// The name is looked up only once it is plain that no packet can leave.
			if !t.Failed() {
				if got := run(chamber, script("wget -q -O - http://name.invalid/")); !strings.Contains(got.stderr, "bad address") {
					t.Errorf("a name should not resolve: %+v", got)
				}
			}
			if launcher.Backend() != "bwrap" {
				if cards := output(t, chamber, "ls /sys/class/net"); cards != "lo" {
					t.Errorf("the network interfaces are %q", cards)
				}
			}
			if release := output(t, chamber, "uname -r"); launcher.Backend() != "bwrap" && !strings.Contains(release, "-cloud-") {
				t.Errorf("the kernel is %s, not the image's", release)
			}
		})
	}
}

func TestConformanceNothingCarriesOver(t *testing.T) {
	for _, backend := range backends() {
		t.Run(backend, func(t *testing.T) {
			launcher := launcherFor(t, testConfig(backend))
			seen := map[string]bool{}
			for range 3 {
				chamber := launch(t, launcher, withProbe())
				random := output(t, chamber, "head -c 16 /dev/urandom | xxd -p")
				if seen[random] {
					t.Errorf("two chambers gave the random bytes %s", random)
				}
				seen[random] = true
				wantRightTime(t, chamber)
				if left := output(t, chamber, "ls -A $TMPDIR; pidof sleep; true"); left != "" {
					t.Errorf("an earlier chamber left %q", left)
				}
				output(t, chamber, "echo mail >$TMPDIR/left; /bin/sleep 1000 >/dev/null 2>&1 &")
				must(t, chamber.Close())
			}
		})
	}
}

func wantRightTime(t *testing.T, chamber *Chamber) {
	t.Helper()
	before := time.Now().Unix()
	now, err := strconv.ParseInt(output(t, chamber, "date +%s"), 10, 64)
	must(t, err)
	// The guest is behind by as long as the host's message took to reach it.
	if after := time.Now().Unix(); now < before-5 || now > after+1 {
		t.Errorf("the guest's time is %d, the host's between %d and %d", now, before, after)
	}
}

func TestConformanceDialCarriesALargeMail(t *testing.T) {
	mail := make([]byte, 25<<20)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(mail)
	for _, backend := range backends() {
		t.Run(backend, func(t *testing.T) {
			launcher := launcherFor(t, testConfig(backend))
			chamber := launch(t, launcher, withProbe())
			_, err := chamber.Dial(t.Context(), Scratch+"/absent")
			wantError(t, err, "no such file")
			_, err = chamber.Dial(t.Context(), Scratch+"/../dev/log")
			wantError(t, err, "is not under")
			if got := echo(t, dialEcho(t, chamber), mail); !bytes.Equal(got, mail) {
				t.Errorf("%d bytes came back, which differ from the %d sent", len(got), len(mail))
			}
		})
	}
}

func dialEcho(tb testing.TB, chamber *Chamber) net.Conn {
	tb.Helper()
	lines, stdout := io.Pipe()
	process, err := chamber.Start(Command{Argv: []string{"probe", "echo", Scratch + "/socket"}, Stdout: stdout})
	must(tb, err)
	go func() {
		_, err := process.Wait()
		stdout.CloseWithError(err)
	}()
	_, err = bufio.NewReader(lines).ReadString('\n')
	must(tb, err)
	conn, err := chamber.Dial(tb.Context(), Scratch+"/socket")
	must(tb, err)
	return conn
}

type halfCloser interface{ CloseWrite() error }

func echo(tb testing.TB, conn net.Conn, data []byte) []byte {
	tb.Helper()
	var writer sync.WaitGroup
	defer writer.Wait()
	writer.Go(func() {
		_, _ = conn.Write(data)
		_ = conn.(halfCloser).CloseWrite()
	})
	got, err := io.ReadAll(conn)
	must(tb, err)
	return got
}

func TestConformanceEgress(t *testing.T) {
	for _, backend := range backends() {
		t.Run(backend, func(t *testing.T) {
			launcher := launcherFor(t, testConfig(backend))
			spec := withProbe()
			spec.Egress = true
			chamber := launch(t, launcher, spec)
			result := make(chan outcome)
			go func() {
				result <- run(chamber, Command{Argv: []string{"probe", "broker"}, Stdin: strings.NewReader("name.invalid:443\nping")})
			}()
			conn, err := chamber.Egress().Accept()
			must(t, err)
			if got := echo(t, conn, []byte("OK\npong")); string(got) != "name.invalid:443\nping" {
				t.Errorf("the host read %q", got)
			}
			conn.Close()
			if got := <-result; got != (outcome{stdout: "OK\npong"}) {
				t.Errorf("the guest read %+v", got)
			}
			chamber.Close()
			if _, err := chamber.Egress().Accept(); !errors.Is(err, net.ErrClosed) {
				t.Errorf("Accept after the end: %v", err)
			}
		})
	}
}

func TestConformanceLimits(t *testing.T) {
	for _, backend := range backends() {
		t.Run(backend, func(t *testing.T) {
			launcher := launcherFor(t, testConfig(backend))
			spec := furnished()
			if got := output(t, launch(t, launcher, spec), "probe hold 24"); got != "24" {
				t.Fatalf("a command within its memory printed %q", got)
			}
			// Each endless case runs only after a bounded one has shown that its limit holds.
			for _, c := range []struct{ text, want string }{
				{"probe hold 200", "out of memory"},
				{"exec probe hold 1000000", "out of memory"},
				{"tail /dev/zero", "out of memory"},
				{"for i in $(seq 400); do sleep 100 & done", "too many processes"},
				{"f() { f | f & }; f", "too many processes"},
				{"yes", "too much output"},
				{"yes >&2", "too much output"},
			} {
				chamber := launch(t, launcher, spec)
				cmd := script(c.text)
				cmd.MaxOutput = 1 << 20
				got := run(chamber, cmd)
				if got.err == nil || !strings.Contains(got.err.Error(), c.want) || len(got.stdout)+len(got.stderr) > 1<<20 {
					t.Fatalf("%s: status %d, error %v, stderr %.300q; want %q", c.text, got.status, got.err, got.stderr, c.want)
				}
				wantError(t, chamber.Err(), c.want)
			}
		})
	}
}

func TestConformanceCloseEndsAnEndlessLoop(t *testing.T) {
	for _, backend := range backends() {
		t.Run(backend, func(t *testing.T) {
			launcher := launcherFor(t, testConfig(backend))
			ctx, cancel := context.WithCancel(t.Context())
			chamber, err := launcher.Launch(ctx, withProbe())
			must(t, err)
			cancel() // It bounds only the start.
			process, err := chamber.Start(script("while :; do :; done"))
			must(t, err)
			must(t, chamber.SyncClock(t.Context()))
			must(t, chamber.Err())

			must(t, chamber.Close())
			must(t, chamber.Close())
			<-chamber.Done()
			_, err = process.Wait()
			wantError(t, err, "closed")
			wantError(t, run(chamber, script("true")).err, "closed")
			wantError(t, chamber.SyncClock(t.Context()), "closed")

			if _, err := launcher.Launch(ctx, withProbe()); !errors.Is(err, context.Canceled) {
				t.Errorf("a cancelled launch: %v", err)
			}
		})
	}
}
