package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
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
			if err := a.settle(ctx, h, patterns, standing); err != nil {
				return err
			}
			return a.listSenders(ctx, h, nil)
		}),
	}
}

// settle starts no chamber unless that has decided something.
func (a *app) settle(ctx context.Context, h *host.Host, patterns trust.Patterns, standing store.Standing) error {
	events, err := h.Ledger(ctx)
	if err != nil {
		return err
	}
	var said []string
	_, err = events.Do(ctx, func(st *ledger.Step) error {
		for _, pattern := range patterns {
			if count, err := st.Settle(pattern, standing, h.Config.Senders, 0); err != nil {
				return err
			} else if count > 0 {
				said = append(said, st.Summary)
			}
		}
		return nil
	})
	if err != nil || len(said) == 0 {
		return err
	}
	a.say("%s.", strings.Join(said, ". "))
	return a.changing(ctx, h, func(*agent.Agent) error { return nil })
}
