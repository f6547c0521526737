package cli

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/daemon"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/vdir"
	"github.com/emaildrop/emaildrop/core/internal/web"
	"github.com/emaildrop/emaildrop/sdk/protocol"
)

func (a *app) doctor() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say how chambers run here, what fails, and how to get what is missing",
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
			for _, trouble := range troubles(ctx, h) {
				if rows.row(trouble.mark, trouble.part, trouble.detail); trouble.mark == markFailing {
					failure = exit{status: 1}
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
		if err := h.Catalog().Check(t.Plugin); err != nil {
			findings = append(findings, chamber.Finding{Subject: "tool " + t.Name, Detail: err.Error()})
		}
		if err := checkFiles(t); err != nil {
			findings = append(findings, chamber.Finding{Subject: "tool " + t.Name, Detail: err.Error()})
		}
	}
	for _, packages := range h.Config.PackageSets() {
		findings = append(findings, chamber.DiagnosePackages(chambers, packages))
	}
	return findings
}

// The marks of troubles.
const (
	markFailing = "FAILING"
	markNote    = "note"
)

type trouble struct{ mark, part, detail string }

// troubles returns what is wrong with the data, and what serve last saw fail:
// doctor itself talks to no server.
func troubles(ctx context.Context, h *host.Host) (found []trouble) {
	when := func(t time.Time) string { return t.In(h.Config.Zone).Format("2 Jan 15:04") }
	seen, err := daemon.LastSeen(h.Config)
	if err != nil {
		found = append(found, trouble{markFailing, "serve", err.Error()})
	}
	for _, s := range seen {
		found = append(found, trouble{markFailing, s.Part, fmt.Sprintf("as serve last saw it, since %s: %s", when(s.Since), s.Detail)})
	}
	stored, err := checkStore(ctx, h)
	if err != nil {
		found = append(found, trouble{markFailing, "database", err.Error()})
	}
	for _, problem := range stored.Problems {
		if !slices.ContainsFunc(found, func(t trouble) bool { return t.part == problem.Part }) {
			found = append(found, trouble{markFailing, problem.Part, problem.Detail})
		}
	}
	for _, mishap := range stored.Mishaps {
		found = append(found, trouble{markNote, when(mishap.Time), mishap.Text})
	}
	return found
}

// checkStore makes no database where there has never been one.
func checkStore(ctx context.Context, h *host.Host) (web.Health, error) {
	if filed, err := vdir.In(h.Config.DataDir).HasFiles(); err != nil || !filed && !store.Exists(h.Config.DataDir) {
		return web.Health{}, err
	}
	db, err := h.Store(ctx)
	if err == nil {
		err = db.Check(ctx)
	}
	if err != nil {
		return web.Health{}, err
	}
	return daemon.StoredHealth(db.Read(ctx), h.Config)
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
