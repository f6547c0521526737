package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/delivery"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/inbox"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

// extracted is a line of `extract --json`.
type extracted struct {
	Source   string                   `json:"source"`
	Warnings []string                 `json:"warnings"`
	Error    string                   `json:"error"`
	Events   []calendar.Listing       `json:"events"`
	Changes  []calendar.ChangeListing `json:"changes"`
}

func (a *app) extract() *cobra.Command {
	var flags readingFlags
	var asJSON, asICS bool
	command := &cobra.Command{
		Use:   "extract [--json | --ics] FILE...",
		Short: "Print the events of some mails, and store none",
		Args:  oneOrMore,
		RunE: a.with(func(ctx context.Context, h *host.Host, paths []string) error {
			if asJSON && asICS {
				return usage(errors.New("choose one of --json and --ics"))
			}
			if err := cmp.Or(flags.apply(h), h.Config.Require(sdk.HookMail)); err != nil {
				return err
			}
			reader, err := h.Reader()
			if err != nil {
				return err
			}
			var all []sdk.Event
			failure := a.eachMessage(ctx, paths, func(message inbox.Message, turn func()) error {
				reading, err := agent.Reading{}, message.Err
				if err == nil {
					reading, err = reader.Read(ctx, tool.NewTrace(), message.Raw, agent.Consent{Trusted: true})
				}
				reading.Events = reading.Shown()
				turn()
				switch {
				case asJSON:
					return errors.Join(err, plain.JSON(a.stdout, extractedFrom(message.Source, reading, err)))
				case asICS:
					all = append(all, reading.Events...)
				case err == nil:
					a.printReading(message.Source, reading, h)
				}
				a.warn(message.Source, reading.Warnings)
				return err
			})
			if asICS {
				return cmp.Or(a.printCalendar(ctx, reader, all), failure)
			}
			return failure
		}),
	}
	flags.add(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON line for each message")
	command.Flags().BoolVar(&asICS, "ics", false, "print one calendar with every event")
	return command
}

func extractedFrom(source string, reading agent.Reading, err error) extracted {
	line := extracted{Source: source, Warnings: append([]string{}, reading.Warnings...), Events: []calendar.Listing{}, Changes: []calendar.ChangeListing{}}
	if err != nil {
		line.Error = err.Error()
	}
	for _, event := range reading.Events {
		line.Events = append(line.Events, calendar.List(event))
	}
	for _, change := range reading.Changes {
		line.Changes = append(line.Changes, calendar.ListChange(change))
	}
	return line
}

func (a *app) printReading(source string, reading agent.Reading, h *host.Host) {
	a.say("%s", source)
	if len(reading.Events)+len(reading.Changes) == 0 {
		a.say("  no event")
	}
	for _, event := range reading.Events {
		line := summary(event, h.Config.Zone)
		if event.Status != sdk.Confirmed {
			line += " (" + string(event.Status) + ")"
		}
		a.say("  %s", line)
		if event.Review != "" {
			a.say("    check this: %s", event.Review)
		}
	}
	for _, change := range reading.Changes {
		a.say("  change: %s", calendar.Tell(change, h.Config.Zone))
		if change.Review != "" {
			a.say("    check this: %s", change.Review)
		}
	}
}

func (a *app) printCalendar(ctx context.Context, reader agent.Reader, events []sdk.Event) error {
	file, warnings, err := delivery.Render(ctx, reader.Config, reader, events)
	if a.warn("", warnings); err != nil {
		return err
	}
	_, err = a.stdout.Write(file)
	return err
}
