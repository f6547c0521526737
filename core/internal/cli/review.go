package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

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
