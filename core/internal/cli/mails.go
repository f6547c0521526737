package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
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
		RunE:              a.with(a.readAgain((*agent.Agent).Retry)),
	}, &cobra.Command{
		Use:               "fetch ID...",
		Short:             "Fetch the link that waits in a mail, and read the mail again",
		Args:              oneOrMore,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              a.with(a.readAgain((*agent.Agent).FetchLink)),
	}, &cobra.Command{
		Use:               "show ID",
		Short:             "List a mail's events, and the dates that were left out",
		Args:              exactlyOne,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              a.with(a.showMail),
	}, a.decision("dismiss", "Take mails off the list of problems", new(false), (*ledger.Step).Dismiss))
	return command
}

func (a *app) showMail(ctx context.Context, h *host.Host, args []string) error {
	ids, err := parseIDs(args)
	if err != nil {
		return err
	}
	worker, err := h.Agent(ctx)
	if err != nil {
		return err
	}
	mail, mailErr := worker.Store.Read(ctx).Mail(ids[0])
	given, givenErr := worker.Ledger.OfMail(ctx, mail.ID, 0, math.MaxInt32)
	suggestions, err := worker.Ledger.Suggestions(ctx, mail.ID)
	if err := errors.Join(mailErr, givenErr, err); err != nil {
		return err
	}
	if a.say("%s, from %s", mail.Name(), cmp.Or(mail.Sender, "no sender")); len(given) == 0 {
		a.say("No event was found in it.")
	}
	rows := a.table()
	for _, g := range given {
		name := fmt.Sprint("event ", g.ID)
		if g.State == store.Waiting || g.State == store.Rejected {
			name = fmt.Sprint("item ", g.Item)
		}
		rows.row(name, summary(g.Event, h.Config.Zone), g.Fate())
	}
	for _, s := range suggestions {
		rows.row(fmt.Sprint("suggestion ", s.Number), summary(s.Event, h.Config.Zone), "left out")
	}
	return rows.Flush()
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

// A requeue is a way to have a stored mail read again.
type requeue func(worker *agent.Agent, ctx context.Context, id int64, mine bool) (store.Mail, error)

func (a *app) readAgain(queue requeue) func(context.Context, *host.Host, []string) error {
	return func(ctx context.Context, h *host.Host, args []string) error { return a.retryMails(ctx, h, args, queue) }
}

func (a *app) retryMails(ctx context.Context, h *host.Host, args []string, queue requeue) error {
	ids, err := parseIDs(args)
	if err != nil {
		return err
	}
	return a.changing(ctx, h, func(worker *agent.Agent) error {
		for _, id := range ids {
			mail, err := queue(worker, ctx, id, true)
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
