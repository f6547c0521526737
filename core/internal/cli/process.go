package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/inbox"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

func (a *app) process() *cobra.Command {
	var flags readingFlags
	command := &cobra.Command{
		Use:   "process FILE...",
		Short: "Put the events of some mails on the calendar",
		Long: "Read each file, mbox or Maildir (- is standard input) and put its events on the calendar.\n" +
			"Events that are in doubt wait for `emaildrop review`.",
		Args: oneOrMore,
		RunE: a.with(func(ctx context.Context, h *host.Host, paths []string) error {
			if err := cmp.Or(flags.apply(h), h.Config.Require(sdk.HookMail, sdk.HookWrite)); err != nil {
				return err
			}
			return a.changing(ctx, h, func(worker *agent.Agent) error {
				return a.eachMessage(ctx, paths, func(message inbox.Message, turn func()) error {
					if message.Err != nil {
						return message.Err
					}
					mail, err := worker.Accept(ctx, agent.Arrival{Raw: message.Raw, Way: store.Handed, Source: message.Source, Mine: true})
					if err != nil {
						return err
					}
					report, err := worker.Process(ctx, mail, turn)
					if err == nil {
						a.printReport(message.Source, report, h.Config.Zone)
					}
					return err
				})
			})
		}),
	}
	flags.add(command)
	return command
}

// changing runs change, and then brings the calendars up to date with it.
func (a *app) changing(ctx context.Context, h *host.Host, change func(*agent.Agent) error) error {
	worker, err := h.Agent(ctx)
	if err != nil {
		return err
	}
	warn := func(warning string) { a.warn("", []string{warning}) }
	courier, notifier := h.Courier(worker, warn), h.Notifier(worker, warn)
	if err := cmp.Or(courier.Survey(ctx), notifier.Enrol(ctx), worker.Prune(ctx)); err != nil {
		return err
	}
	defer notifier.Flush(ctx)
	changeErr := change(worker)
	if err := courier.Deliver(ctx); err != nil && ctx.Err() == nil {
		a.report(changeErr)
		return fmt.Errorf("the calendar is behind, and the next run will try again: %w", err)
	}
	return cmp.Or(changeErr, ctx.Err())
}

func (a *app) printReport(source string, report agent.Report, zone *time.Location) {
	a.warn(source, report.Warnings)
	if len(report.Outcomes) == 0 {
		a.say("%-9s  %s", "no event", source)
	}
	for _, outcome := range report.Outcomes {
		a.say("%-9s  %s", outcome.Action, summary(outcome.Event, zone))
		if outcome.Reason != "" {
			a.say("%-9s  why: %s", "", outcome.Reason)
		}
	}
}
