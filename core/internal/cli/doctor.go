package cli

import (
	"context"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/sdk/protocol"
)

func (a *app) doctor() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say how chambers run here, and how to get what is missing",
		Args:  cobra.NoArgs,
		RunE: a.with(func(ctx context.Context, h *host.Host, _ []string) (failure error) {
			rows := a.table()
			for _, finding := range diagnose(ctx, h) {
				mark := "ok"
				if !finding.OK {
					mark, failure = "MISSING", exit{status: 1}
				}
				rows.row(mark, finding.Subject, finding.Detail)
				if finding.Cure != "" {
					rows.row("", "", "-> "+finding.Cure)
				}
			}
			if err := rows.Flush(); err != nil {
				return err
			}
			return failure
		}),
	}
}

func diagnose(ctx context.Context, h *host.Host) []chamber.Finding {
	findings := []chamber.Finding{
		{OK: true, Subject: "configuration", Detail: h.Config.Name()},
		{OK: true, Subject: "data", Detail: h.Config.DataDir},
		{OK: true, Subject: "dates", Detail: fmt.Sprintf("zone %s, date order %s", h.Config.Zone, h.Config.DateOrder)},
	}
	chambers, err := h.Chambers()
	findings = append(findings, chamber.Diagnose(ctx, chambers)...)
	if err != nil {
		return findings // without the guest, the bundled plugins are missing for the same reason
	}
	for _, t := range h.Config.Tools {
		if _, err := h.Catalog().Find(t.Plugin); err != nil {
			findings = append(findings, chamber.Finding{Subject: "tool " + t.Name, Detail: err.Error()})
		}
	}
	return findings
}

func (a *app) version() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { a.say("%s", versionLine()) },
	}
}

func versionLine() string {
	return fmt.Sprintf("emaildrop %s (%s, %s/%s, plugin protocol %d)", host.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, protocol.Version)
}
