package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

func (a *app) call() *cobra.Command {
	var verbose, waitForStdin bool
	var trial trialFlags
	command := &cobra.Command{
		Use:   "call TOOL -- ARGV...",
		Short: "Make one vetted call to a tool, and print its text",
		Long: "Make one vetted call to a tool, with standard input, and print its text.\n" +
			"With --hook, call it as that hook would, and print what it returns. emaildrop stores none\n" +
			"of that, but what the tool sends or uploads is real.",
		Example: "  emaildrop call weather -- forecast --date 2027-06-05 --lat 40.71 --lon -74.01\n" +
			"  emaildrop call calendar-writer --hook write --mail invitation.eml",
		Args:              oneOrMore,
		ValidArgsFunction: a.completeTool,
		RunE: a.with(func(ctx context.Context, h *host.Host, args []string) error {
			if verbose {
				h.Log.SetLevel(hclog.Debug)
			}
			switch {
			case trial.hook != "":
				return callStatus(a.tryHook(ctx, h, trial, args[0], args[1:]))
			case trial != trialFlags{}:
				return usage(errors.New("--mail and --event go with --hook"))
			}
			stdin, err := a.readStdin(ctx, waitForStdin)
			if err != nil {
				return err
			}
			result, err := callTool(ctx, h, args[0], sdk.Call{Argv: args[1:], Stdin: stdin})
			if err != nil {
				return callStatus(err)
			}
			return a.printResult(result)
		}),
	}
	flags := command.Flags()
	flags.BoolVarP(&verbose, "verbose", "v", false, "show the plugin's logs and the broker's decisions as they happen")
	flags.BoolVar(&waitForStdin, "stdin", false, "wait for standard input, even from a terminal or a slow pipe")
	flags.StringVar(&trial.hook, "hook", "", "try the tool on this `HOOK`, with the argv of its on block")
	flags.StringVar(&trial.mail, "mail", "", "with --hook: the mail in `FILE`, or its events")
	flags.Int64Var(&trial.event, "event", 0, "with --hook: the event with this `ID`")
	offer(command, "hook", hookNames()...)
	offer(command, "event")
	return command
}

func hookNames() (names []string) {
	for _, hook := range config.Hooks() {
		names = append(names, string(hook))
	}
	return names
}

func callTool(ctx context.Context, h *host.Host, name string, call sdk.Call) (*sdk.Result, error) {
	called, err := h.Config.Tool(name)
	if err != nil {
		return nil, usage(err)
	}
	reader, err := h.Reader()
	if err != nil {
		return nil, err
	}
	call.Trace = tool.NewTrace()
	return reader.Call(ctx, called, call, &tool.Budget{})
}

func (a *app) printResult(result *sdk.Result) error {
	text := result.Text
	if text == "" && len(result.Notes) > 0 {
		text = strings.Join(result.Notes, "\n") + "\n"
	}
	if isTerminal(a.stdout) && text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if _, err := io.WriteString(guarded(a.stdout), text); err != nil {
		return err
	}
	_, _ = io.WriteString(guarded(a.stderr), result.Stderr)
	for _, warning := range result.Warnings {
		a.complain(warning)
	}
	if result.ExitCode < 0 || result.ExitCode > 255 {
		return exit{status: 1}
	}
	return exit{status: result.ExitCode}
}

func (a *app) completeTool(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if loaded, err := a.load(); err == nil && len(args) == 0 {
		for _, t := range loaded.Tools {
			names = append(names, t.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) exec() *cobra.Command {
	var timeout time.Duration
	command := &cobra.Command{
		Use:     "exec [--timeout D] -- ARGV...",
		Short:   "Run any command in an empty chamber: no allowlist, no egress, no secrets",
		Example: "  emaildrop exec -- uname -a",
		Args:    oneOrMore,
		RunE: a.with(func(ctx context.Context, h *host.Host, argv []string) error {
			if timeout <= 0 {
				return usage(errors.New("--timeout must be above zero"))
			}
			runner, err := h.Runner()
			if err != nil {
				return callStatus(err)
			}
			run := tool.Command{Argv: argv, Timeout: timeout, Stdout: guarded(a.stdout), Stderr: guarded(a.stderr)}
			if !isTerminal(os.Stdin) {
				run.Stdin = a.stdin
			}
			status, err := runner.Exec(ctx, run)
			if err != nil {
				return callStatus(err)
			}
			return exit{status: status}
		}),
	}
	command.Flags().DurationVar(&timeout, "timeout", time.Minute, "how long the command may run")
	command.Flags().SetInterspersed(false)
	return command
}

// callStatus gives a failed call the exit status that timeout(1) and env(1) would.
func callStatus(err error) error {
	switch {
	case errors.Is(err, tool.ErrTimeout):
		return exit{124, err}
	case errors.Is(err, tool.ErrChamber):
		return exit{125, err}
	case errors.Is(err, tool.ErrRefused):
		return exit{126, err}
	}
	return err
}
