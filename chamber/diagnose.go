package chamber

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/emaildrop/emaildrop/chamber/internal/image"
	"github.com/emaildrop/emaildrop/chamber/internal/machine"
)

// A Finding is one thing that [Diagnose] looked at.
type Finding struct {
	Subject, Detail string
	// Cure says how to get what is missing. With OK, it would only make chambers faster.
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
	_, imageErr := image.Open(config.CacheDir, runtime.GOARCH)
	findings := []Finding{
		finding("backend", config.Backend, backendErr),
		finding("image", runtime.GOARCH+", in "+config.CacheDir, imageErr),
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
