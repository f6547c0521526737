package tool

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/catalog"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/sdk"
)

// BenchmarkCall times a whole call on a newsletter, from vetting to the checked
// result. It needs `make build`.
func BenchmarkCall(b *testing.B) {
	const root = "../../../"
	raw, err := os.ReadFile(root + "plugins/mail-reader/testdata/cases/everyday/newsletter-prose-time-far-from-date.eml")
	bin, absErr := filepath.Abs(root + "bin")
	// At a steady path, so that chamber roots and snapshots are cached between runs.
	idle := filepath.Join(bin, ".bench", catalog.Prefix+"idle")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", idle, root+"test/bench/idle")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux")
	if err := cmp.Or(err, absErr, build.Run()); err != nil {
		b.Fatal(err)
	}
	guest := filepath.Join(bin, catalog.GuestName)
	_ = os.Symlink(guest, filepath.Join(filepath.Dir(idle), catalog.GuestName)) // there from an earlier run

	for _, bench := range []struct {
		name, backend, bundle, plugin string
		pooled                        bool
	}{
		{"vm-waiting", "auto", bin, "mail-reader", true},
		{"vm-new", "auto", bin, "mail-reader", false},
		{"bwrap-new", "bwrap", bin, "mail-reader", false},
		{"vm-idle", "auto", filepath.Dir(idle), "idle", true},
		{"bwrap-idle", "bwrap", filepath.Dir(idle), "idle", false},
	} {
		b.Run(bench.name, func(b *testing.B) {
			r := benchRunner(b, chamber.Config{Backend: bench.backend, Guest: guest, Snapshot: true}, bench.bundle, bench.plugin)
			call := func() {
				_, err := r.Call(b.Context(), r.Config.Tools[0], sdk.Call{
					Hook: sdk.HookMail, Argv: []string{"read"}, Raw: raw, Now: time.Now(), Zone: "America/New_York",
				}, &Budget{})
				if err != nil {
					b.Fatal(err)
				}
			}
			call()
			if bench.pooled {
				ctx, cancel := context.WithCancel(b.Context())
				var keeper sync.WaitGroup
				keeper.Go(func() { r.KeepWarm(ctx) })
				defer keeper.Wait()
				defer cancel()
			}
			for b.Loop() {
				b.StopTimer()
				for bench.pooled && r.Waiting() == 0 {
					time.Sleep(50 * time.Millisecond)
				}
				time.Sleep(50 * time.Millisecond) // for the last chamber to be gone
				b.StartTimer()
				call()
			}
		})
	}
}

func benchRunner(b *testing.B, chambers chamber.Config, bundle, plugin string) *Runner {
	b.Helper()
	c, err := config.Parse("", []byte(`tool "reader" {
		plugin = "`+plugin+`"
		memory = "512MiB"
		allow { argv = ["read"] }
		on "mail" { argv = ["read"] }
	}`))
	launcher, launcherErr := chamber.NewLauncher(chambers)
	log, logErr := audit.Open(b.TempDir())
	if err := cmp.Or(err, launcherErr, logErr); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { log.Close() })
	return &Runner{Config: c, Catalog: catalog.Catalog{Bundles: []string{bundle}, DataDir: b.TempDir()}, Launcher: launcher, Audit: log, Log: hclog.NewNullLogger()}
}
