package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"

	"github.com/hashicorp/go-hclog"
	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/host"
)

// An action is a command that needs the configuration.
type action func(ctx context.Context, h *host.Host, args []string) error

// with loads the configuration for run.
func (a *app) with(run action) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		level := hclog.LevelFromString(a.logLevel)
		if level == hclog.NoLevel {
			return usage(fmt.Errorf("--log-level %q is not debug, info, warn or error", a.logLevel))
		}
		a.mentionUnusedConfig()
		loaded, err := a.load()
		if err != nil {
			return err
		}
		h := &host.Host{Config: loaded, Log: hclog.New(&hclog.LoggerOptions{Level: level, JSONFormat: a.logJSON, Output: a.stderr})}
		defer h.Close()
		return run(command.Context(), h, args)
	}
}

func (a *app) load() (*config.Config, error) {
	builtIn, err := fs.ReadFile(a.files, config.FileName)
	if err != nil {
		return nil, err
	}
	return config.Load(config.Find(a.configPath), builtIn)
}

func (a *app) mentionUnusedConfig() {
	here, err := os.Stat(config.FileName)
	if err != nil || a.configPath != "" || a.logJSON {
		return
	}
	if used, err := os.Stat(config.Find("")); err != nil || !os.SameFile(here, used) {
		a.complain("./emaildrop.hcl is not used; if it is yours, pass --config emaildrop.hcl")
	}
}
