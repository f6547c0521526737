package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/plain"
)

// listedItem is a line of `review --json`.
type listedItem struct {
	ID     int64  `json:"id"`
	Change string `json:"change"`
	calendar.Listing
	Reason  string `json:"reason"`
	Sender  string `json:"sender"`
	Subject string `json:"subject"`
	Trace   string `json:"trace"`
}

func (a *app) review() *cobra.Command {
	var asJSON, rejected bool
	command := &cobra.Command{
		Use:   "review",
		Short: "List what waits for your decision",
		Args:  cobra.NoArgs,
		RunE: a.with(func(ctx context.Context, h *host.Host, _ []string) error {
			events, err := h.Ledger(ctx)
			if err != nil {
				return err
			}
			items, err := events.Waiting(ctx)
			if rejected {
				items, err = events.Rejected(ctx, 100)
			}
			if err != nil {
				return err
			}
			if asJSON {
				return a.printItemsJSON(items)
			}
			a.printItems(items, rejected, h)
			return nil
		}),
	}
	command.PersistentFlags().BoolVar(&asJSON, "json", false, "print a JSON line for each item")
	command.Flags().BoolVar(&rejected, "rejected", false, "list what you rejected, which accept takes back")

	var fix editFlags
	accept := a.decision("accept", "Put waiting items on the calendar, corrected if you like", &asJSON,
		func(ctx context.Context, l *ledger.Ledger, id int64) error { return l.Accept(ctx, id, fix.edit()) })
	fix.add(accept)
	command.AddCommand(accept, a.decision("reject", "Turn waiting items down", &asJSON,
		func(ctx context.Context, l *ledger.Ledger, id int64) error { return l.Reject(ctx, id) }))
	return command
}

func (a *app) printItemsJSON(items []ledger.Item) error {
	for _, item := range items {
		listing := calendar.List(item.Event)
		listing.Review, listing.ReviewReason = true, item.Reason
		if err := plain.JSON(a.stdout, listedItem{item.ID, item.Verb(), listing, item.Reason, item.Sender, item.Subject, item.Trace}); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) printItems(items []ledger.Item, rejected bool, h *host.Host) {
	none, next := "Nothing waits for review.", "Decide with `emaildrop review accept ID` or `emaildrop review reject ID`."
	if rejected {
		none, next = "Nothing was rejected.", "`emaildrop review accept ID` takes a rejection back."
	}
	if len(items) == 0 {
		a.say("%s", none)
		return
	}
	for _, item := range items {
		a.say("%-4d %s  %s", item.ID, item.Verb(), summary(item.Event, h.Config.Zone))
		if item.More > 0 {
			a.say("     and %d other occurrences", item.More)
		}
		if item.Current != nil && item.Action == ledger.Updated {
			a.say("     now:  %s", summary(*item.Current, h.Config.Zone))
		}
		a.say("     why:  %s", item.Reason)
		a.say("     from: %s, %q", item.Sender, item.Subject)
		if evidence := strings.Join(strings.Fields(item.Event.Evidence), " "); evidence != "" {
			a.say("     says: %s", plain.Clip(evidence, 300))
		}
	}
	a.say("")
	a.say("%s", next)
}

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
