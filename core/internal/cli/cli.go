// Package cli is the command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/plain"
)

// An app is one run of the command line.
type app struct {
	files          fs.FS
	stdin          io.Reader
	stdout, stderr io.Writer

	configPath string
	logLevel   string
	logJSON    bool
	running    bool // past the parsing of the command line
}

// Run runs one command and returns its exit status.
func Run(files fs.FS, args []string) int {
	a := &app{files: files, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills

	root := a.root()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err != nil && !a.running {
		err = misuse(command, err)
	}
	return a.report(err)
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "emaildrop",
		Short: "Turn email into calendar events, with every tool in a fresh virtual machine",
		Example: "  emaildrop setup                   # once: make the chamber's image\n" +
			"  emaildrop process invitation.eml  # put a saved mail on the calendar\n" +
			"  emaildrop init                    # connect your mailbox and calendar\n" +
			"  emaildrop serve                   # run all day",
		Version:          versionLine(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { a.running = true },
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.configPath, "config", "", "the configuration `FILE` (default: $EMAILDROP_CONFIG, then your config folder)")
	flags.StringVar(&a.logLevel, "log-level", "info", "debug, info, warn or error")
	flags.BoolVar(&a.logJSON, "log-json", false, "log JSON lines")
	offer(root, "log-level", "debug", "info", "warn", "error")
	root.Flags().Bool("version", false, "print the version")
	root.SetVersionTemplate("{{.Version}}\n")

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Mail in, events out:", a.process(), a.extract(), a.serve())
	group("See and decide:", a.review(), a.events(), a.mails(), a.senders(), a.audit())
	group("Run things in a chamber:", a.call(), a.exec())
	group("Set-up and upkeep:", a.setup(), a.init(), a.login(), a.doctor(), a.validate(), a.format(), a.plugins(), a.backup(), a.restore(), a.version())
	addHelp(root)
	return root
}

// An exit is an error with its own exit status. With no cause, all has been said already.
type exit struct {
	status int
	cause  error
}

func (e exit) Error() string { return fmt.Sprint(e.cause) }
func (e exit) Unwrap() error { return e.cause }

func usage(err error) error { return exit{2, err} }

// report prints err and returns the exit status for it.
func (a *app) report(err error) int {
	if err == nil {
		return 0
	}
	status := 1
	if e, ok := errors.AsType[exit](err); ok {
		if status = e.status; e.cause == nil {
			return status
		}
	}
	if mistakes, ok := errors.AsType[*config.Error](err); ok {
		fmt.Fprintln(a.stderr, plain.Block(mistakes.Error()))
		return 2
	}
	a.complain(err.Error())
	return status
}
