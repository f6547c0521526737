package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/sdk"
)

func (a *app) validate() *cobra.Command {
	return &cobra.Command{
		Use:   "validate [FILE]",
		Short: "Check the configuration, and show what each tool can reach",
		Args:  cobra.MaximumNArgs(1),
		PreRun: func(_ *cobra.Command, args []string) {
			if len(args) > 0 {
				a.configPath = args[0]
			}
		},
		RunE: a.with(func(ctx context.Context, h *host.Host, _ []string) error {
			if err := a.checkTools(ctx, h); err != nil {
				return err
			}
			a.warn("", h.Config.Warnings(h.Commands))
			if err := a.checkKeys(h); err != nil {
				return err
			}
			rows := a.table()
			rows.row("TOOL", "PLUGIN", "HOOKS", "REACHES")
			for _, t := range h.Config.Tools {
				var hooks []string
				for _, hook := range t.Hooks {
					hooks = append(hooks, string(hook.Name))
				}
				if t.State {
					hooks = append(hooks, "keeps state")
				}
				rows.row(t.Name, t.Plugin, strings.Join(hooks, ", "), reach(h.Config, t))
			}
			err := errors.Join(rows.Flush(), a.showKeys(h.Config))
			a.say("Valid: %s", h.Config.Name())
			return err
		}),
	}
}

// reach words a tool's own egress, and what it gains through may_call.
func reach(c *config.Config, t *config.Tool) string {
	parts := []string{ownReach(t)}
	for _, name := range t.MayCall {
		if callee, err := c.Tool(name); err == nil {
			parts = append(parts, fmt.Sprintf("through %s: %s", name, ownReach(callee)))
		}
	}
	return strings.Join(parts, "; ")
}

func ownReach(t *config.Tool) string {
	targets := slices.DeleteFunc(slices.Clone(t.EgressList), func(target string) bool { return t.Pins[target] != "" })
	for _, target := range slices.Sorted(maps.Keys(t.Pins)) {
		targets = append(targets, target+" pinned to "+t.Pins[target])
	}
	if t.Credential != nil {
		targets = append(targets, "the credential "+t.Credential.Name)
	}
	return cmp.Or(strings.Join(targets, ", "), "no host")
}

// checkTools finds what the file alone cannot show: missing plugins, programs
// and secrets, and settings that a plugin does not declare.
func (a *app) checkTools(ctx context.Context, h *host.Host) error {
	runner, err := h.Runner()
	if err != nil {
		a.warn("", []string{"settings are not checked against their plugins, as no chamber can start: " + err.Error()})
	}
	var mistakes hcl.Diagnostics
	manifests := map[string]sdk.Manifest{}
	for _, t := range h.Config.Tools {
		note := func(summary string, err error) {
			if err != nil {
				mistakes = append(mistakes, config.Mistake(t.Range, summary, err))
			}
		}
		if _, _, err := t.Settings(); err != nil {
			return err
		}
		for _, program := range t.Programs {
			if chamber.Interpreter(program) == "" {
				note("Unusable program", chamber.CheckProgram(program))
			}
		}
		note("Unusable file", checkFiles(t))
		if runner != nil && len(t.Packages) > 0 && h.Commands(t.Packages) == nil {
			a.warn("", []string{fmt.Sprintf("the packages of the tool %q are not fetched yet: run `emaildrop setup`", t.Name)})
		}
		plugin, err := h.Catalog().Find(t.Plugin)
		if note("Missing plugin", err); err != nil || runner == nil {
			continue
		}
		if _, known := manifests[t.Plugin]; !known {
			manifest, err := runner.Describe(ctx, plugin)
			if note("Unusable plugin", err); err != nil {
				continue
			}
			manifests[t.Plugin] = manifest
		}
		note("Invalid settings", checkSettings(t, manifests[t.Plugin]))
		note("Invalid credential", checkHandOver(t, manifests[t.Plugin]))
	}
	return h.Config.Explain(mistakes)
}

func checkFiles(t *config.Tool) error {
	for _, source := range slices.Sorted(maps.Values(t.Files)) {
		info, err := os.Stat(source)
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a file; name each file of a folder by itself", source)
		}
	}
	return nil
}

func checkSettings(t *config.Tool, manifest sdk.Manifest) (err error) {
	var declared []string
	for _, setting := range manifest.Settings {
		declared = append(declared, setting.Name)
		if setting.Required && !slices.Contains(t.SettingNames, setting.Name) {
			err = errors.Join(err, fmt.Errorf("the plugin needs the setting %q: %s", setting.Name, setting.Description))
		}
	}
	for _, name := range t.SettingNames {
		if !slices.Contains(declared, name) {
			err = errors.Join(err, fmt.Errorf("the plugin %s has no setting %q; it declares %q", t.Plugin, name, declared))
		}
	}
	return err
}
