package cli

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
)

func (a *app) mails() *cobra.Command {
	var asJSON, troubled bool
	var limit int
	command := &cobra.Command{
		Use:   "mails",
		Short: "List the newest mails, and what went wrong with any",
		Args:  cobra.NoArgs,
		RunE: a.with(func(ctx context.Context, h *host.Host, _ []string) error {
			if limit < 1 {
				return usage(errors.New("--limit must be above zero"))
			}
			db, err := h.Store(ctx)
			if err != nil {
				return err
			}
			list := db.Read(ctx).RecentMails
			if troubled {
				list = db.Read(ctx).TroubledMails
			}
			mails, err := list(limit)
			if err != nil {
				return err
			}
			return a.printMails(mails, asJSON, h)
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON line for each mail")
	command.Flags().BoolVar(&troubled, "problems", false, "list only mails that failed or had unreadable parts")
	command.Flags().IntVar(&limit, "limit", 50, "how many to list")
	command.AddCommand(&cobra.Command{
		Use:               "retry ID...",
		Short:             "Read stored mails again",
		Args:              oneOrMore,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              a.with(a.retryMails),
	})
	return command
}

func (a *app) printMails(mails []store.Mail, asJSON bool, h *host.Host) (err error) {
	if len(mails) == 0 && !asJSON {
		a.say("No mails.")
	}
	rows := a.table()
	for _, mail := range mails {
		if asJSON {
			err = errors.Join(err, plain.JSON(a.stdout, mail))
			continue
		}
		rows.row(strconv.FormatInt(mail.ID, 10), mail.Received.In(h.Config.Zone).Format("2 Jan 15:04"), string(mail.State), mail.Trace, mail.Name())
		for _, problem := range slices.Concat([]string{mail.Error}, mail.Warnings) {
			if problem != "" {
				rows.row("", "", "", "", "  "+problem)
			}
		}
	}
	return errors.Join(err, rows.Flush())
}

func (a *app) retryMails(ctx context.Context, h *host.Host, args []string) error {
	ids, err := parseIDs(args)
	if err != nil {
		return err
	}
	return a.changing(ctx, h, func(worker *agent.Agent) error {
		for _, id := range ids {
			mail, err := worker.Retry(ctx, id, true)
			if err != nil {
				return err
			}
			report, err := worker.Process(ctx, mail, nil)
			if err != nil {
				return err
			}
			a.printReport(mail.Source, report, h.Config.Zone)
		}
		return nil
	})
}
