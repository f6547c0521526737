// Package daemon is `emaildrop serve`: it runs the ways in, the agent and the
// ways out, and replaces them when the configuration is reloaded.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/plain"
)

// A Daemon serves one data folder.
type Daemon struct {
	// Load reads the configuration again, each time that Reload delivers.
	Load   func() (*config.Config, error)
	Reload <-chan os.Signal
	Log    hclog.Logger
	// Out is told where everything is.
	Out         io.Writer
	RenewTokens bool
}

// Run serves until ctx ends, and then finishes the mails under way.
func (d *Daemon) Run(ctx context.Context, settings *config.Config) error {
	if err := os.MkdirAll(settings.DataDir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(settings.DataDir, "serve.lock"))
	defer lock.Close()
	// A process that a killed daemon was just starting holds the lock for a moment longer.
	moment, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if locked, err := lock.TryLockContext(moment, 50*time.Millisecond); err != nil && moment.Err() == nil {
		return err
	} else if !locked {
		return fmt.Errorf("`emaildrop serve` is running already on %s; stop that one, or send it SIGHUP to reload", settings.DataDir)
	}

	current, err := prepare(ctx, settings, d.Log, d.RenewTokens, nil)
	if err != nil {
		return err
	}
	for {
		current.start(d.Out)
		next := d.awaitReload(ctx, current)
		current.stop()
		if current = next; next == nil {
			d.Log.Info("stopped")
			return nil
		}
		d.Log.Info("reloaded the configuration")
	}
}

// awaitReload returns the service to go on with, or nil once ctx has ended.
// All that can fail is done before the running one is touched.
func (d *Daemon) awaitReload(ctx context.Context, current *service) *service {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-d.Reload:
		}
		var next *service
		settings, err := d.Load()
		if err == nil && settings.DataDir != current.host.Config.DataDir {
			err = errors.New("a change of data_dir needs a restart")
		}
		if err == nil {
			next, err = prepare(ctx, settings, d.Log, false, current.sockets)
		}
		if err == nil {
			return next
		}
		d.Log.Error("keeping the old configuration", "error", plain.Block(err.Error()))
		current.health.set("reload", fmt.Errorf("the old configuration is still in use: %w", err))
	}
}
