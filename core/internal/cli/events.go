package cli

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/plain"
)

// listedEvent is a line of `events --json`.
type listedEvent struct {
	ID int64 `json:"id"`
	calendar.Listing
	// Changes are the occurrences of a series that differ from it.
	Changes  []calendar.Listing `json:"changes,omitempty"`
	Sender   string             `json:"sender"`
	Subject  string             `json:"subject"`
	Trace    string             `json:"trace"`
	Problems []string           `json:"problems,omitempty"`
}

func (a *app) events() *cobra.Command {
	var asJSON, all, coming bool
	var search, from, to string
	command := &cobra.Command{
		Use:   "events",
		Short: "List what is on the calendar",
		Args:  cobra.NoArgs,
		RunE: a.with(func(ctx context.Context, h *host.Host, _ []string) error {
			events, err := h.Ledger(ctx)
			if err != nil {
				return err
			}
			if from != "" || to != "" {
				return a.listDates(ctx, events, from, to, asJSON)
			}
			list := events.Entries
			if search != "" {
				list = func(ctx context.Context) ([]ledger.Entry, error) { return events.Search(ctx, search, 0, math.MaxInt32) }
			} else if coming {
				list = events.Coming
			}
			entries, err := list(ctx)
			if err != nil {
				return err
			}
			entries = slices.DeleteFunc(entries, func(e ledger.Entry) bool { return !all && len(e.Events) == 0 || coming && !e.Coming })
			if asJSON {
				return a.printEntriesJSON(entries)
			}
			return a.printEntries(entries, h)
		}),
	}
	command.PersistentFlags().BoolVar(&asJSON, "json", false, "print a JSON line for each event")
	command.Flags().BoolVar(&all, "all", false, "also list what was cancelled or deleted")
	command.Flags().BoolVar(&coming, "coming", false, "list only what is not over")
	command.Flags().StringVar(&search, "search", "", "list only events with these `WORDS` in their title, place, sender or subject")
	command.Flags().StringVar(&from, "from", "", "list each occurrence from this `DATE` on, with clashes")
	command.Flags().StringVar(&to, "to", "", "and up to this `DATE`; the default is a month")
	for _, other := range []string{"search", "all", "coming"} {
		command.MarkFlagsMutuallyExclusive("from", other)
		command.MarkFlagsMutuallyExclusive("to", other)
	}

	var fix editFlags
	var dates dateFlags
	edit := a.decision("edit", "Correct events; mail then changes them only through review", &asJSON, func(st *ledger.Step, id int64) error {
		_, err := st.Edit(id, dates.dates(), fix.edit())
		return err
	})
	remove := a.decision("delete", "Take events off the calendar; no mail brings them back", &asJSON,
		func(st *ledger.Step, id int64) error { return st.Delete(id, dates.dates()) })
	restore := a.decision("restore", "Put a cancelled date of a series back on", &asJSON,
		func(st *ledger.Step, id int64) error { return st.Restore(id, dates.on) })
	fix.add(edit)
	dates.add(edit)
	dates.add(remove)
	restore.Flags().StringVar(&dates.on, "on", "", "the cancelled `DATE`")
	_ = restore.MarkFlagRequired("on") // it has just been declared
	command.AddCommand(a.addEvent(&asJSON), edit, remove, restore,
		a.decision("undo", "Take back the last change to events", &asJSON, func(st *ledger.Step, id int64) error { return st.Undo(id, 0) }))
	return command
}

func (a *app) printEntriesJSON(entries []ledger.Entry) error {
	for _, entry := range entries {
		line := listedEvent{
			ID: entry.ID, Listing: calendar.List(entry.Event),
			Sender: entry.Event.Sender, Subject: entry.Event.Subject, Trace: entry.Trace, Problems: entry.Problems,
		}
		for _, change := range entry.Events[min(1, len(entry.Events)):] {
			line.Changes = append(line.Changes, calendar.List(change))
		}
		if err := plain.JSON(a.stdout, line); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) printEntries(entries []ledger.Entry, h *host.Host) error {
	if len(entries) == 0 {
		a.say("No events. `emaildrop process FILE` reads a mail.")
	}
	rows := a.table()
	for _, entry := range entries {
		what := headline(entry.Next)
		if len(entry.Events) == 0 {
			what += " (removed)"
		} else if calendar.Repeats(entry.Event) && !calendar.Repeats(entry.Next) {
			what += " (repeats)"
		}
		rows.row(strconv.FormatInt(entry.ID, 10), calendar.When(entry.Next, h.Config.Zone), what)
		for _, line := range slices.Concat(entry.Event.Notes, entry.Problems) {
			rows.row("", "", "  "+line)
		}
	}
	return rows.Flush()
}
