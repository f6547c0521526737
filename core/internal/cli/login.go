package cli

import (
	"bufio"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/login"
	"github.com/emaildrop/emaildrop/core/internal/tool"
)

const loginPatience = 15 * time.Minute

func (a *app) login() *cobra.Command {
	return &cobra.Command{
		Use:   "login CREDENTIAL",
		Short: "Log in to an OAuth account in your browser",
		Long: "Print an address at which to log in, and keep the tokens of that login in the data folder.\n" +
			"If the browser is on another machine, paste the address at which it ends up.",
		Args: cobra.ExactArgs(1),
		RunE: a.with(func(ctx context.Context, h *host.Host, args []string) error { return a.logIn(ctx, h, args[0]) }),
	}
}

func (a *app) logIn(ctx context.Context, h *host.Host, name string) error {
	credential, err := h.Config.Credential(name)
	if err != nil {
		return usage(err)
	}
	if credential.OAuth == nil {
		return usage(fmt.Errorf("the credential %q has no oauth block, so it needs no login", name))
	}
	// What would fail after the user's trouble fails before it.
	if _, err := credential.OAuth.ClientSecret(); err != nil {
		return err
	}
	runner, err := h.Runner()
	if err != nil {
		return err
	}
	flow, err := login.Start(credential.OAuth)
	if err != nil {
		return err
	}
	defer flow.Close()
	fmt.Fprintf(a.stdout, "Open this address, and log in:\n\n  %s\n\n"+
		"A browser on another machine ends at a page that does not load. Paste that page's address here.\n", flow.URL)
	go a.readPasted(flow) // a read cannot be cancelled, only left behind

	waiting, cancel := context.WithTimeoutCause(ctx, loginPatience, fmt.Errorf("nobody logged in within %v", loginPatience))
	defer cancel()
	grant, err := flow.Wait(waiting)
	if err == nil {
		err = runner.Keyring(tool.NewTrace()).LogIn(ctx, credential, grant)
	}
	if err == nil {
		a.say("Logged in: %s", name)
	}
	return err
}

func (a *app) readPasted(flow *login.Flow) {
	for lines := bufio.NewScanner(a.stdin); lines.Scan(); {
		if strings.TrimSpace(lines.Text()) == "" {
			continue
		}
		err := flow.Offer(lines.Text())
		if err == nil {
			return
		}
		a.complain(err.Error())
	}
}
