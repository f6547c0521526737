package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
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

	Codes    []store.Code      `json:"reason_codes"`
	Current  *calendar.Listing `json:"current,omitempty"`
	Others   []listedOther     `json:"others,omitempty"`
	KeepBoth bool              `json:"keep_both"`
}

type listedOther struct {
	ID int64 `json:"id"`
	calendar.Listing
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
	var event int64
	accept := a.decision("accept", "Put waiting items on the calendar, corrected if you like", &asJSON,
		func(ctx context.Context, l *ledger.Ledger, id int64) error {
			switch {
			case event == 0:
				return l.Accept(ctx, id, fix.edit())
			case fix.edit() != ledger.Edit{}:
				return usage(errors.New("--event takes no corrections; make them afterwards with `emaildrop events edit`"))
			}
			return l.AcceptFor(ctx, id, event)
		})
	fix.add(accept)
	accept.Flags().Int64Var(&event, "event", 0, "apply the change to the event with this `ID` instead")
	command.AddCommand(accept,
		a.decision("keep-both", "Answer a move by keeping the old event and adding the new", &asJSON,
			func(ctx context.Context, l *ledger.Ledger, id int64) error { return l.KeepBoth(ctx, id) }),
		a.decision("reject", "Turn waiting items down", &asJSON,
			func(ctx context.Context, l *ledger.Ledger, id int64) error { return l.Reject(ctx, id) }))
	return command
}

func (a *app) printItemsJSON(items []ledger.Item) error {
	for _, item := range items {
		listing := calendar.List(item.Event)
		listing.Review, listing.ReviewReason = true, item.Reason
		line := listedItem{
			ID: item.ID, Change: item.Verb(), Listing: listing, Reason: item.Reason, Sender: item.Sender, Subject: item.Subject, Trace: item.Trace,
			Codes: append([]store.Code{}, item.Codes...), KeepBoth: item.KeepsBoth,
		}
		if item.Current != nil {
			line.Current = new(calendar.List(*item.Current))
		}
		for _, other := range item.Others {
			line.Others = append(line.Others, listedOther{other.ID, calendar.List(other.Event)})
		}
		if err := plain.JSON(a.stdout, line); err != nil {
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
		for _, other := range item.Others {
			a.say("     or:   %s  (`review accept %d --event %d`)", summary(other.Event, h.Config.Zone), item.ID, other.ID)
		}
		if item.KeepsBoth && !rejected {
			a.say("     or:   keep both  (`review keep-both %d`)", item.ID)
		}
	}
	a.say("")
	a.say("%s", next)
}
