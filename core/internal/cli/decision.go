package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/plain"
)

// decided is the JSON line that a decision prints.
type decided struct {
	ID   int64  `json:"id"`
	Done string `json:"done"`
}

// decision makes a command that applies decide to each id, and updates the calendars.
func (a *app) decision(verb, short string, asJSON *bool, decide func(context.Context, *ledger.Ledger, int64) error) *cobra.Command {
	return &cobra.Command{
		Use:               verb + " ID...",
		Short:             short,
		Args:              oneOrMore,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.with(func(ctx context.Context, h *host.Host, args []string) error {
			ids, err := parseIDs(args)
			if err != nil {
				return err
			}
			return a.changing(ctx, h, func(worker *agent.Agent) error {
				for _, id := range ids {
					if err := decide(ctx, worker.Ledger, id); err != nil {
						return err
					}
					if !*asJSON {
						a.say("%s %d: done", verb, id)
					} else if err := plain.JSON(a.stdout, decided{id, verb}); err != nil {
						return err
					}
				}
				return nil
			})
		}),
	}
}

func parseIDs(args []string) (ids []int64, _ error) {
	for _, arg := range args {
		id, err := strconv.ParseInt(arg, 10, 64)
		if err != nil {
			return nil, usage(fmt.Errorf("%q is not an ID; those are the numbers that the list shows first", arg))
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// editFlags are the fields of a [ledger.Edit].
type editFlags struct{ command *cobra.Command }

func (f *editFlags) add(command *cobra.Command) {
	f.command = command
	command.Flags().String("title", "", "a new title")
	command.Flags().String("location", "", "a new place")
	command.Flags().String("start", "", `a new start: "2027-01-30 15:00", or a date for an all-day event`)
	command.Flags().String("end", "", "a new end, or the last day of an all-day event")
}

func (f *editFlags) edit() ledger.Edit {
	given := func(name string) *string {
		if flag := f.command.Flags().Lookup(name); flag.Changed {
			return new(flag.Value.String())
		}
		return nil
	}
	return ledger.Edit{Title: given("title"), Location: given("location"), Start: given("start"), End: given("end")}
}
