package cli

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/catalog"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/scaffold"
)

func (a *app) plugins() *cobra.Command {
	command := &cobra.Command{
		Use:   "plugins",
		Short: "Write, install, list and remove plugins",
		Args:  cobra.NoArgs,
		RunE:  a.with(a.listPlugins),
	}
	command.AddCommand(
		a.newPlugin(),
		&cobra.Command{Use: "install PATH", Short: "Add a plugin; this runs it only in a chamber, and grants it nothing", Args: exactlyOne, RunE: a.with(a.installPlugin)},
		&cobra.Command{Use: "list", Short: "List the bundled and the installed plugins", Args: cobra.NoArgs, RunE: a.with(a.listPlugins)},
		&cobra.Command{Use: "remove NAME", Short: "Remove an installed plugin", Args: exactlyOne, RunE: a.with(a.removePlugin)},
	)
	return command
}

func (a *app) newPlugin() *cobra.Command {
	var hook string
	command := &cobra.Command{
		Use: "new NAME", Short: "Write a plugin's module in the folder NAME", Args: exactlyOne,
		RunE: func(_ *cobra.Command, args []string) error { return a.writePlugin(args[0], hook) },
	}
	command.Flags().StringVar(&hook, "hook", "event", "the `HOOK` to start from: "+strings.Join(hookNames(), ", "))
	offer(command, "hook", hookNames()...)
	return command
}

func (a *app) writePlugin(name, hookName string) error {
	hook, err := config.ParseHook(hookName)
	if err := cmp.Or(catalog.CheckName(name), err); err != nil {
		return usage(err)
	}
	if err := scaffold.Write(name, name, hook, a.files); err != nil {
		return err
	}
	a.say("Wrote %s/. Next:", name)
	a.say("  cd %s && make test && make", name)
	a.say("  emaildrop plugins install %s%s", catalog.Prefix, name)
	return nil
}

func (a *app) installPlugin(ctx context.Context, h *host.Host, args []string) error {
	plugins := h.Catalog()
	plugin, err := plugins.Inspect(args[0])
	if err != nil {
		return err
	}
	interpreter := chamber.Interpreter(plugin.Path)
	needsPackages := interpreter != "" && !slices.Contains(h.Commands(nil), path.Base(interpreter))
	if needsPackages && h.Config.ToolFor(plugin.Name) == nil {
		return a.installScript(plugins, plugin, interpreter)
	}
	runner, err := h.Runner()
	if err != nil {
		return err
	}
	manifest, err := runner.Describe(ctx, plugin)
	if err != nil && interpreter != "" && !needsPackages {
		err = fmt.Errorf("%w; a shell script runs through the command plugin, and a plugin in Go is built with `CGO_ENABLED=0 GOOS=linux GOARCH=%s go build`", err, runtime.GOARCH)
	}
	if err != nil {
		return fmt.Errorf("%s did not describe itself: %w", plugin.Path, err)
	}
	if err := plugins.Install(plugin); err != nil {
		return err
	}
	// As comments, so that the whole output can be appended to the configuration.
	a.say("# Installed %s, sha256 %s", plugin.Name, plugin.SHA256)
	a.say("# It says: %s", manifest.Summary)
	for _, setting := range manifest.Settings {
		a.say("#   setting %s: %s", setting.Name, setting.Description)
	}
	a.say("# It can do nothing until your emaildrop.hcl declares it. The plugin suggests this")
	a.say("# block; read what it asks for (egress, pin, settings, hooks) before you paste it.")
	suggestion := cmp.Or(manifest.Suggestion, fmt.Sprintf("tool %[1]q {\n  plugin = %[1]q\n}", plugin.Name))
	_, err = fmt.Fprintln(a.stdout, plain.Block(strings.TrimSpace(suggestion)))
	return err
}

// installScript does not ask the plugin what it is, as no tool says yet which packages it runs on.
func (a *app) installScript(plugins catalog.Catalog, plugin catalog.Plugin, interpreter string) error {
	if err := plugins.Install(plugin); err != nil {
		return err
	}
	a.say("# Installed %s, sha256 %s", plugin.Name, plugin.SHA256)
	a.say("# It is a script for %q, and has not been run. Declare it with the Debian packages", interpreter)
	a.say("# that it needs; then run `emaildrop setup` and `emaildrop validate`.")
	_, err := fmt.Fprintf(a.stdout, "tool %[1]q {\n  plugin   = %[1]q\n  packages = []\n}\n", plugin.Name)
	return err
}

func (a *app) listPlugins(_ context.Context, h *host.Host, _ []string) error {
	plugins, err := h.Catalog().List()
	if err != nil {
		return err
	}
	rows := a.table()
	for _, plugin := range plugins {
		rows.row(plugin.Name, cmp.Or(plugin.SHA256, "bundled"))
	}
	return rows.Flush()
}

func (a *app) removePlugin(_ context.Context, h *host.Host, args []string) error {
	if err := h.Catalog().Remove(args[0]); err != nil {
		return err
	}
	a.say("Removed %s.", args[0])
	for _, t := range h.Config.Tools {
		if t.Plugin == args[0] {
			a.warn("", []string{fmt.Sprintf("%s still declares the tool %q", h.Config.Name(), t.Name)})
		}
	}
	return nil
}
