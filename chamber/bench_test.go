package chamber

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkLaunch times a chamber's whole life: start, one command, end.
func BenchmarkLaunch(b *testing.B) {
	for _, backend := range backends() {
		cold := testConfig(backend)
		cold.Snapshot = false
		b.Run(backend+"/cold", func(b *testing.B) { benchmarkLaunch(b, cold, Spec{}, "true") })
		if backend == "qemu" {
			b.Run(backend+"/snapshot", func(b *testing.B) { benchmarkLaunch(b, testConfig(backend), Spec{}, "true") })
			b.Run(backend+"/snapshot-2GiB", func(b *testing.B) { benchmarkLaunch(b, testConfig(backend), Spec{Memory: 2 << 30}, "true") })
		}
		for _, size := range []int64{12, 20} {
			b.Run(fmt.Sprintf("%s/program-%dMB", backend, size), func(b *testing.B) {
				program := copyOfProbe(b)
				must(b, os.Truncate(program, size<<20))
				benchmarkLaunch(b, testConfig(backend), Spec{Programs: []Program{{Name: "probe", Path: program}}}, "probe", "hold", "0")
			})
		}
	}
}

func benchmarkLaunch(b *testing.B, config Config, spec Spec, argv ...string) {
	b.Helper()
	launcher := launcherFor(b, config)
	launch(b, launcher, spec).Close()
	for b.Loop() {
		chamber := launch(b, launcher, spec)
		if got := run(chamber, Command{Argv: argv}); got.err != nil || got.status != 0 {
			b.Fatalf("%+v", got)
		}
		chamber.Close()
	}
}

// BenchmarkStream times a large mail into a new chamber and back.
func BenchmarkStream(b *testing.B) {
	mail := make([]byte, 25<<20)
	for _, backend := range backends() {
		b.Run(backend, func(b *testing.B) {
			launcher := launcherFor(b, testConfig(backend))
			b.SetBytes(int64(len(mail)))
			for b.Loop() {
				b.StopTimer()
				chamber := launch(b, launcher, withProbe())
				conn := dialEcho(b, chamber)
				b.StartTimer()
				echo(b, conn, mail)
				chamber.Close()
			}
		})
	}
}

func copyOfProbe(tb testing.TB) string {
	tb.Helper()
	content, err := os.ReadFile(built("probe"))
	must(tb, err)
	path := filepath.Join(tb.TempDir(), "probe")
	must(tb, os.WriteFile(path, content, 0o755))
	return path
}
