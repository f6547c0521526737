package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/sdk"
)

// listedDate is a line of `events --from DATE --json`.
type listedDate struct {
	ID int64 `json:"id"`
	calendar.Listing
	Repeat  string   `json:"repeat,omitempty"`
	Clashes []string `json:"clashes,omitempty"`
}

const maxListedYears = 10

func (a *app) listDates(ctx context.Context, events *ledger.Ledger, from, to string, asJSON bool) error {
	first, err := parseDay("--from", from, calendar.Day(sdk.At(events.Now())))
	if err != nil {
		return err
	}
	last, err := parseDay("--to", to, first.AddDate(0, 1, -1))
	if err != nil {
		return err
	}
	if last.Before(first) || last.After(first.AddDate(maxListedYears, 0, 0)) {
		return usage(fmt.Errorf("--to must lie within %d years after --from", maxListedYears))
	}
	found, err := events.Between(ctx, first, last)
	if err != nil {
		return err
	}
	if len(found) == 0 && !asJSON {
		a.say("Nothing on those days.")
	}
	rows := a.table()
	for _, o := range found {
		if asJSON {
			err = errors.Join(err, plain.JSON(a.stdout, listedDate{o.ID, calendar.List(o.Event), o.Repeat, o.Clashes}))
			continue
		}
		rows.row(strconv.FormatInt(o.ID, 10), calendar.When(o.Event, events.Now().Location()), headline(o.Event)+strings.TrimSuffix(" ("+o.Repeat+")", " ()"))
		if len(o.Clashes) > 0 {
			rows.row("", "", "  clashes with "+strings.Join(o.Clashes, ", "))
		}
	}
	return errors.Join(err, rows.Flush())
}

func parseDay(flag, text string, otherwise time.Time) (time.Time, error) {
	if text == "" {
		return otherwise, nil
	}
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return day, usage(fmt.Errorf(`%s %q is not a date such as "2027-01-30"`, flag, text))
	}
	return day, nil
}

func (a *app) addEvent(asJSON *bool) *cobra.Command {
	var fields editFlags
	var mail int64
	var suggestion int
	command := &cobra.Command{
		Use:   "add --title TITLE --start START",
		Short: "Put an event of your own on the calendar",
		Args:  cobra.NoArgs,
		RunE: a.with(func(ctx context.Context, h *host.Host, _ []string) error {
			edit := fields.edit()
			if suggestion == 0 && (edit.Title == nil || edit.Start == nil) || suggestion != 0 && mail == 0 {
				return usage(errors.New("give --title and --start, or --mail and --suggestion"))
			}
			return a.changing(ctx, h, func(worker *agent.Agent) error {
				draft, err := draftOf(ctx, worker.Ledger, mail, suggestion)
				if err != nil {
					return err
				}
				var added ledger.Occurrence
				_, err = worker.Ledger.Do(ctx, func(st *ledger.Step) (err error) {
					added, err = st.Add(draft, edit)
					return err
				})
				if err != nil {
					return err
				} else if *asJSON {
					return plain.JSON(a.stdout, decided{added.ID, "add"})
				}
				a.say("add %d: %s", added.ID, summary(added.Event, h.Config.Zone))
				return nil
			})
		}),
	}
	fields.add(command)
	command.Flags().Int64Var(&mail, "mail", 0, "the `ID` of the mail that told of it, so that its sender's later mail finds it")
	command.Flags().IntVar(&suggestion, "suggestion", 0, "begin from the mail's suggestion with this `NUMBER`, as mails show lists them")
	return command
}

func draftOf(ctx context.Context, events *ledger.Ledger, mail int64, suggestion int) (ledger.Draft, error) {
	if suggestion == 0 {
		return ledger.Draft{Key: ledger.NewKey(), Mail: mail}, nil
	}
	suggestions, err := events.Suggestions(ctx, mail)
	for _, s := range suggestions {
		if s.Number == suggestion {
			return s.Draft, err
		}
	}
	return ledger.Draft{}, errors.Join(err, fmt.Errorf("mail %d offers no suggestion %d; see `emaildrop mails show %[1]d`", mail, suggestion))
}
