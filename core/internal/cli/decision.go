package cli

import (
	"context"
	"errors"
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

// decided is the JSON line that a decision prints.
type decided struct {
	ID   int64  `json:"id"`
	Done string `json:"done"`
}

// decision makes a command that applies decide to each id, and updates the calendars.
func (a *app) decision(verb, short string, asJSON *bool, decide func(*ledger.Step, int64) error) *cobra.Command {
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
			return a.changing(ctx, h, func(worker *agent.Agent) error { return a.decideEach(ctx, worker.Ledger, verb, *asJSON, ids, decide) })
		}),
	}
}

func (a *app) decideEach(ctx context.Context, l *ledger.Ledger, verb string, asJSON bool, ids []int64, decide func(*ledger.Step, int64) error) error {
	for _, id := range ids {
		if _, err := l.Do(ctx, func(st *ledger.Step) error { return decide(st, id) }); err != nil {
			return err
		}
		if !asJSON {
			a.say("%s %d: done", verb, id)
		} else if err := plain.JSON(a.stdout, decided{id, verb}); err != nil {
			return err
		}
	}
	return nil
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
	command.Flags().String("title", "", "the title")
	command.Flags().String("location", "", "the place")
	command.Flags().String("start", "", `the start: "2027-01-30 15:00", or a date for an all-day event`)
	command.Flags().String("end", "", "the end, or the last day of an all-day event")
	command.Flags().Bool("deadline", false, "make it a deadline; --deadline=false makes it an event")
	var patterns []string
	for _, p := range calendar.Patterns() {
		patterns = append(patterns, string(p))
	}
	command.Flags().String("repeat", "", "how it repeats: "+strings.Join(patterns, ", "))
	command.Flags().String("days", "", `the weekdays of a weekly or fortnightly repeat, as in "mon,thu"`)
	command.Flags().String("until", "", `the last date of a series, or "" for none`)
	offer(command, "repeat", patterns...)
}

func (f *editFlags) edit() ledger.Edit {
	given := func(name string) *string {
		if flag := f.command.Flags().Lookup(name); flag != nil && flag.Changed {
			return new(flag.Value.String())
		}
		return nil
	}
	edit := ledger.Edit{
		Title: given("title"), Location: given("location"), Start: given("start"), End: given("end"),
		Repeat: given("repeat"), Days: given("days"), Until: given("until"),
	}
	if deadline := given("deadline"); deadline != nil {
		edit.Deadline = new(*deadline == "true")
	}
	return edit
}

// dateFlags are the fields of [ledger.Dates].
type dateFlags struct {
	on         string
	later, all bool
}

func (f *dateFlags) add(command *cobra.Command) {
	command.Flags().StringVar(&f.on, "on", "", "only the occurrence on this `DATE`")
	command.Flags().BoolVar(&f.later, "later", false, "with --on: that occurrence and the later ones")
	command.Flags().BoolVar(&f.all, "all", false, "with --on: every occurrence, changed as that one is")
	command.MarkFlagsMutuallyExclusive("later", "all")
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		if f.on == "" && (f.later || command.Flags().Changed("on")) {
			return usage(errors.New("name the occurrence with --on DATE"))
		}
		return nil
	}
}

func (f *dateFlags) dates() ledger.Dates {
	switch {
	case f.later:
		return ledger.Dates{On: f.on, Scope: ledger.LaterDates}
	case f.all:
		return ledger.Dates{On: f.on, Scope: ledger.AllDates}
	}
	return ledger.Dates{On: f.on}
}
