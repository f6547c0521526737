package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/wizard"
	"github.com/emaildrop/emaildrop/sdk"
)

type initFlags struct{ print, force, noCheck bool }

func (a *app) init() *cobra.Command {
	var flags initFlags
	command := &cobra.Command{
		Use:   "init",
		Short: "Ask a few questions, write a configuration, and test its connections",
		Long: "Ask for your zone, mailbox, calendar, trusted senders, home, reminders, OCR and language model, and\n" +
			"write a commented emaildrop.hcl to your config folder, or to --config. Passwords go in private files beside it.\n" +
			"From a pipe, give one answer a line; an empty line takes the default.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			builtIn, err := fs.ReadFile(a.files, config.FileName)
			if err != nil {
				return err
			}
			if flags.print {
				_, err = a.stdout.Write(builtIn)
				return err
			}
			logins, err := a.writeConfig(command.Context(), builtIn, flags)
			if err != nil {
				return err
			}
			return a.with(func(ctx context.Context, h *host.Host, _ []string) error {
				return a.finishInit(ctx, h, logins, flags.noCheck)
			})(command, nil)
		},
	}
	command.Flags().BoolVar(&flags.print, "print", false, "print the default configuration, and write nothing")
	command.Flags().BoolVar(&flags.force, "force", false, "replace an existing configuration")
	command.Flags().BoolVar(&flags.noCheck, "no-check", false, "test no connection")
	return command
}

func (a *app) writeConfig(ctx context.Context, builtIn []byte, flags initFlags) (_ []wizard.Login, err error) {
	path := config.Find(a.configPath)
	if path == "" {
		if path, err = config.UserPath(); err != nil {
			return nil, usage(fmt.Errorf("%w; name a file with --config", err))
		}
	}
	if err := wizard.CheckFree(path, flags.force); err != nil {
		return nil, usage(err)
	}
	defaults, err := config.Load("", builtIn)
	if err != nil {
		return nil, err
	}
	w := wizard.Wizard{Console: wizard.NewConsole(a.stdin, a.stdout), Zone: defaults.Zone.String()}
	answers, err := w.Ask(ctx)
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil, errors.New("stopped; nothing was written")
	} else if err != nil {
		return nil, usage(fmt.Errorf("%w\nNothing was written", err))
	}
	if err := answers.Write(path, builtIn, flags.force); err != nil {
		return nil, err
	}
	a.say("")
	a.say("Wrote %s", path)
	logins := answers.Logins(path)
	for _, login := range logins {
		if login.PasswordFile != "" {
			a.say("Wrote %s, which only you can read", login.PasswordFile)
		}
	}
	return logins, nil
}

// finishInit tests each login, and says what to do next.
func (a *app) finishInit(ctx context.Context, h *host.Host, logins []wizard.Login, noCheck bool) error {
	emaildrop := "emaildrop"
	if a.configPath != "" {
		emaildrop += " --config " + a.configPath
	}
	var steps [][2]string
	_, noChamber := h.Runner()
	if noChamber != nil {
		a.warn("", []string{"no tool can run yet: " + noChamber.Error()})
	}
	if len(h.Config.On(sdk.HookPart)) > 0 {
		steps = append(steps, [2]string{emaildrop + " setup", "download what the OCR tool needs"})
	}
	var failure error
	for _, login := range logins {
		check := fmt.Sprintf("%s call %s -- check", emaildrop, login.Tool)
		if login.OAuth {
			steps = append(steps, [2]string{emaildrop + " login " + login.Tool, "log in, in your browser"})
		}
		if noCheck || noChamber != nil || login.OAuth {
			steps = append(steps, [2]string{check, "test the connection"})
		} else if err := a.checkLogin(ctx, h, login.Tool); err != nil {
			other := "start its server"
			if login.PasswordFile != "" {
				other = "the password in " + login.PasswordFile
			}
			a.complain(fmt.Sprintf("%v\nThe configuration is kept. Correct the blocks named %q in it, or %s,\nand try again with `%s`",
				err, login.Tool, other, check))
			failure = exit{status: 1}
		}
	}
	if failure != nil {
		return failure
	}
	a.say("")
	a.say("Next:")
	rows := a.table()
	for _, step := range append(steps,
		[2]string{emaildrop + " process FILE", "put the events of a saved mail on the calendar"},
		[2]string{emaildrop + " serve", "run all day; it prints the address of the review page"},
	) {
		rows.row("", step[0], step[1])
	}
	return rows.Flush()
}

func (a *app) checkLogin(ctx context.Context, h *host.Host, name string) error {
	a.say("Testing %s, from a chamber...", name)
	result, err := callTool(ctx, h, name, sdk.Call{Argv: []string{"check"}})
	if err == nil {
		a.say("  %s", strings.TrimSpace(result.Text))
		a.warn(name, result.Warnings)
	}
	return err
}
