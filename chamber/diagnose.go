package chamber

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/chamber/internal/image"
	"github.com/emaildrop/emaildrop/chamber/internal/machine"
)

// A Finding is one thing that [Diagnose] looked at.
type Finding struct {
	Subject, Detail string
	// Cure says how to get what is missing. With OK, it would only make chambers faster or safer.
	Cure string
	// OK is false if chambers cannot work until this is cured.
	OK bool
}

// Diagnose says how chambers work with config on this computer, or why they do
// not. If nothing is missing it starts one, which can take seconds.
func Diagnose(ctx context.Context, config Config) []Finding {
	config, err := config.withDefaults()
	if err != nil {
		return []Finding{finding("cache", "", err)}
	}
	_, backendErr := newBackend(config, runtime.GOARCH)
	findings := []Finding{
		finding("backend", config.Backend, backendErr),
		diagnoseImage(config.CacheDir, time.Now()),
		finding("guest", config.Guest, checkGuest(config.Guest, runtime.GOARCH)),
	}
	launcher, err := NewLauncher(config)
	if err != nil {
		return findings
	}
	root, err := launcher.root(ctx, Spec{})
	if err != nil {
		return append(findings, finding("cache", "", err))
	}
	defer root.Release()
	for _, found := range launcher.backend.Diagnose(ctx, root, DefaultMemory) {
		findings = append(findings, Finding(found))
	}
	return append(findings, finding("trial", "a chamber started and ran a command", launcher.try(ctx)))
}

func diagnoseImage(cacheDir string, now time.Time) Finding {
	base, err := image.Open(cacheDir, runtime.GOARCH)
	found := finding("image", runtime.GOARCH+", in "+cacheDir, err)
	switch {
	case err != nil:
		return found
	case base.Secured.IsZero():
		found.Detail += "; it is old: Debian 12, without security updates"
		found.Cure = "run `emaildrop setup`, which replaces it"
		return found
	}
	return found.dated(base.Secured, now)
}

// DiagnosePackages says whether chambers can have packages as their [Spec.Packages].
func DiagnosePackages(config Config, packages []string) Finding {
	config, err := config.withDefaults()
	if err != nil {
		return finding("cache", "", err)
	}
	layer, err := image.OpenLayer(config.CacheDir, runtime.GOARCH, packages)
	found := finding("packages", strings.Join(packages, ", "), err)
	if err != nil {
		return found
	}
	defer layer.Release()
	return found.dated(layer.Secured, time.Now())
}

// maxAge is how far behind Debian's security updates an image may be before it is called old.
const maxAge = 30 * 24 * time.Hour

func (f Finding) dated(secured, now time.Time) Finding {
	f.Detail += "; Debian 13, with security updates to " + secured.Format("2 Jan 2006")
	if age := now.Sub(secured); age > maxAge {
		f.Detail += fmt.Sprintf(", which is %d days old", age/(24*time.Hour))
		f.Cure = "run `emaildrop setup --refresh`, and restart `serve`"
	}
	return f
}

func finding(subject, detail string, err error) Finding {
	if lack, ok := errors.AsType[*machine.Lack](err); ok {
		return Finding{Subject: subject, Detail: lack.Detail, Cure: lack.Cure}
	}
	switch {
	case errors.Is(err, image.ErrMissing):
		return Finding{Subject: subject, Detail: "missing or damaged: " + detail, Cure: image.ErrMissing.Error()}
	case err != nil:
		return Finding{Subject: subject, Detail: err.Error()}
	}
	return Finding{Subject: subject, Detail: detail, OK: true}
}

func (l *Launcher) try(ctx context.Context) error {
	chamber, err := l.Launch(ctx, Spec{})
	if err != nil {
		return err
	}
	defer chamber.Close()
	defer context.AfterFunc(ctx, func() { chamber.end(context.Cause(ctx)) })()
	process, err := chamber.Start(Command{Argv: []string{"true"}})
	if err != nil {
		return err
	}
	status, err := process.Wait()
	if err == nil && status != 0 {
		return fmt.Errorf("`true` ended with status %d", status)
	}
	return err
}
