package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/trust"
	"github.com/emaildrop/emaildrop/sdk"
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
	Mail    int64  `json:"mail"`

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
		func(st *ledger.Step, id int64) error {
			switch {
			case event == 0:
				return st.Accept(id, fix.edit())
			case fix.edit() != ledger.Edit{}:
				return usage(errors.New("--event takes no corrections; make them afterwards with `emaildrop events edit`"))
			}
			return st.AcceptFor(id, event)
		})
	fix.add(accept)
	accept.Flags().Int64Var(&event, "event", 0, "apply the change to the event with this `ID` instead")
	reject := a.decision("reject", "Turn waiting items down", &asJSON, (*ledger.Step).Reject)
	a.addGroups(accept, &asJSON, (*ledger.Step).AcceptAll)
	a.addGroups(reject, &asJSON, (*ledger.Step).RejectAll)
	command.AddCommand(accept, reject,
		a.decision("keep-both", "Answer a move by keeping the old event and adding the new", &asJSON, (*ledger.Step).KeepBoth))
	return command
}

// addGroups lets a decision take all that waits from a sender or a mail, in place of ids.
func (a *app) addGroups(command *cobra.Command, asJSON *bool, decide func(*ledger.Step, []int64) (int, error)) {
	sender := command.Flags().String("sender", "", "all that waits from this `ADDRESS` or @domain")
	mail := command.Flags().Int64("mail", 0, "all that waits from the mail with this `ID`")
	grouped := func() bool { return *sender != "" || *mail != 0 }
	command.Args = func(command *cobra.Command, args []string) error {
		if !grouped() {
			return oneOrMore(command, args)
		}
		if len(args) > 0 || command.Flags().Changed("event") || (&editFlags{command}).edit() != (ledger.Edit{}) {
			return errors.New("--sender and --mail take no IDs and no corrections")
		}
		return nil
	}
	byID := command.RunE
	byGroup := a.with(func(ctx context.Context, h *host.Host, _ []string) error {
		pattern, err := trust.ParsePattern(*sender)
		if *sender != "" && err != nil {
			return usage(err)
		}
		return a.changing(ctx, h, func(worker *agent.Agent) error {
			items, err := worker.Ledger.Waiting(ctx)
			var ids []int64
			for _, item := range items {
				theirs := *sender == "" || trust.Patterns{pattern}.Match(item.Sender)
				if theirs && (*mail == 0 || item.Mail == *mail) {
					ids = append(ids, item.ID)
				}
			}
			if err != nil || len(ids) == 0 {
				return cmp.Or(err, errors.New("nothing waits from there; `emaildrop review` lists what does"))
			}
			return a.decideEach(ctx, worker.Ledger, command.Name(), *asJSON, ids, func(st *ledger.Step, id int64) error {
				_, err := decide(st, []int64{id}) // which passes over one that an earlier has settled
				return err
			})
		})
	})
	command.RunE = func(command *cobra.Command, args []string) error {
		if grouped() {
			return byGroup(command, args)
		}
		return byID(command, args)
	}
}

func (a *app) printItemsJSON(items []ledger.Item) error {
	for _, item := range items {
		listing := calendar.List(item.Event)
		listing.Review, listing.ReviewReason = true, item.Reason
		line := listedItem{
			ID: item.ID, Change: item.Verb(), Listing: listing, Reason: item.Reason, Sender: item.Sender, Subject: item.Subject, Trace: item.Trace,
			Mail: item.Mail, Codes: append([]store.Code{}, item.Codes...), KeepBoth: item.KeepsBoth,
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
		a.say("%-4d %s  %s", item.ID, item.Verb(), summary(item.Date, h.Config.Zone))
		if repeat := calendar.RepeatWords([]sdk.Event{item.Event}, h.Config.Zone); repeat != "" {
			a.say("     %s", repeat)
		}
		if item.More > 0 {
			a.say("     and %d other occurrences", item.More)
		}
		if item.Current != nil && item.Action == ledger.Updated {
			a.say("     now:  %s", summary(item.Was, h.Config.Zone))
		}
		a.say("     why:  %s", item.Reason)
		a.say("     from: %s, %q", item.Sender, item.Subject)
		if evidence := strings.Join(strings.Fields(item.Event.Evidence), " "); evidence != "" {
			a.say("     says: %s", plain.Clip(evidence, 300))
		}
		if item.Event.FoundIn != "" {
			a.say("     in:   %s", item.Event.FoundIn)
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
