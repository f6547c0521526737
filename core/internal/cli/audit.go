package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/plain"
)

// verified is the line of `audit verify --json`.
type verified struct {
	OK    bool   `json:"ok"`
	Lines int    `json:"lines"`
	Torn  bool   `json:"torn"`
	Head  string `json:"head"`
	Error string `json:"error"`
}

func (a *app) audit() *cobra.Command {
	var filter audit.Filter
	var asJSON, follow bool
	command := &cobra.Command{
		Use:   "audit",
		Short: "Show what emaildrop and its tools did",
		Args:  cobra.NoArgs,
		RunE: a.with(func(ctx context.Context, h *host.Host, _ []string) (failure error) {
			entries := audit.Read(h.Config.DataDir, filter)
			if follow {
				entries = audit.Follow(ctx, h.Config.DataDir, filter)
			}
			for entry, err := range entries {
				switch {
				case ctx.Err() != nil:
					return failure
				case err != nil:
					a.complain(err.Error())
					failure = exit{status: 1}
				case asJSON:
					if err := plain.JSON(a.stdout, entry); err != nil {
						return err
					}
				default:
					a.say("%s  %s  %-8s  %-15s  %s", entry.Time.In(h.Config.Zone).Format(time.DateTime), entry.Trace, entry.Kind, entry.Tool, entry.Summary())
				}
			}
			return failure
		}),
	}
	command.PersistentFlags().BoolVar(&asJSON, "json", false, "print JSON lines")
	command.Flags().StringVar(&filter.Trace, "trace", "", "only the lines of this trace `ID`")
	command.Flags().StringVar(&filter.Tool, "tool", "", "only the lines of this `TOOL`")
	command.Flags().BoolVar(&filter.Denied, "denied", false, "only what was refused")
	command.Flags().BoolVarP(&follow, "follow", "f", false, "go on printing new lines")
	command.AddCommand(&cobra.Command{
		Use:   "verify",
		Short: "Check that no line was edited, removed or reordered",
		Args:  cobra.NoArgs,
		RunE: a.with(func(_ context.Context, h *host.Host, _ []string) error {
			report, err := audit.Verify(h.Config.DataDir)
			return a.printVerified(report, err, asJSON)
		}),
	})
	return command
}

func (a *app) printVerified(report audit.Report, fault error, asJSON bool) error {
	if asJSON {
		line := verified{OK: fault == nil, Lines: report.Lines, Torn: report.Torn, Head: report.Head}
		if fault != nil {
			line.Error = fault.Error()
		}
		if err := plain.JSON(a.stdout, line); err != nil {
			return err
		}
	} else if fault == nil {
		a.say("The chain of %d lines is intact. Its head is %s", report.Lines, report.Head)
		if report.Torn {
			a.say("After it comes part of a line, as a crash leaves it.")
		}
	}
	return fault
}
