package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/trust"
)

func (a *app) senders() *cobra.Command {
	command := &cobra.Command{
		Use:   "senders",
		Short: "List the senders that are trusted or ignored",
		Args:  cobra.NoArgs,
		RunE:  a.with(a.listSenders),
	}
	command.AddCommand(
		a.setStanding("trust", "Write sure events from these senders unasked, once your provider confirms who sent them", store.TrustedSender),
		a.setStanding("ignore", "Do not read mail that arrives from these senders", store.IgnoredSender),
		a.setStanding("forget", "Take back trust or ignore", store.UnknownSender))
	return command
}

func (a *app) listSenders(ctx context.Context, h *host.Host, _ []string) error {
	db, err := h.Store(ctx)
	if err != nil {
		return err
	}
	rows, count := a.table(), 0
	list := func(standing store.Standing, configured trust.Patterns) {
		for _, pattern := range configured {
			rows.row(string(standing), string(pattern), "in "+h.Config.Name())
		}
		stored, readErr := db.Read(ctx).Senders(standing)
		for _, pattern := range stored {
			rows.row(string(standing), string(pattern))
		}
		count += len(configured) + len(stored)
		err = errors.Join(err, readErr)
	}
	list(store.TrustedSender, h.Config.Senders.Trusted)
	list(store.IgnoredSender, h.Config.Senders.Ignored)
	if count == 0 && err == nil {
		a.say("No sender is trusted or ignored. `emaildrop senders trust ADDRESS` adds one.")
	}
	return errors.Join(err, rows.Flush())
}

func (a *app) setStanding(verb, short string, standing store.Standing) *cobra.Command {
	return &cobra.Command{
		Use:               verb + " ADDRESS|@DOMAIN...",
		Short:             short,
		Args:              oneOrMore,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.with(func(ctx context.Context, h *host.Host, args []string) error {
			patterns, err := trust.ParsePatterns(args)
			if err != nil {
				return usage(err)
			}
			db, err := h.Store(ctx)
			if err != nil {
				return err
			}
			err = db.Update(ctx, func(tx store.Tx) (err error) {
				for _, pattern := range patterns {
					err = errors.Join(err, tx.SetStanding(pattern, standing))
				}
				return err
			})
			if err != nil {
				return err
			}
			return a.listSenders(ctx, h, nil)
		}),
	}
}
