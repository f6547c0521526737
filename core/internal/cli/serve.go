package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/daemon"
	"github.com/emaildrop/emaildrop/core/internal/host"
)

func (a *app) serve() *cobra.Command {
	var renew bool
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run all day: take mail in, keep the calendar, and offer the review page",
		Long:  "Run the daemon. SIGHUP reloads the configuration; SIGTERM finishes the mails under way and stops.",
		Args:  cobra.NoArgs,
		RunE: a.with(func(ctx context.Context, h *host.Host, _ []string) error {
			hangups := make(chan os.Signal, 1)
			signal.Notify(hangups, syscall.SIGHUP)
			defer signal.Stop(hangups)
			d := daemon.Daemon{Load: a.load, Reload: hangups, Log: h.Log, Out: a.stdout, RenewTokens: renew}
			return d.Run(ctx, h.Config)
		}),
	}
	command.Flags().BoolVar(&renew, "new-tokens", false, "replace the secrets in the page's and the feed's addresses")
	return command
}
