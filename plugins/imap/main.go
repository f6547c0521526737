// The imap plugin fetches new mail from folders of an IMAP account.
//
//	poll   return new mail, waiting for some until shortly before the time-out
//	check  log in, examine the folders and print one line
//
// It never changes the mailbox: a folder is opened with EXAMINE, and mail is
// read with BODY.PEEK, so not even a seen flag is set.
package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

func main() { sdk.Serve(plugin(defaultLimits())) }

// limits are the sizes and paces of a poll.
type limits struct {
	// A batch stays within batchMails and batchBytes, but for a single mail,
	// which may have up to mailBytes.
	batchMails            int
	batchBytes, mailBytes int64
	// idleFor is the longest IDLE. Looking again after it keeps routers from
	// forgetting the connection, and makes up for a notice that never came.
	idleFor time.Duration
	// pollEvery is the time between looks where the server has no IDLE.
	pollEvery time.Duration
	// silence is how long the server may say nothing in a download. Other
	// commands, such as a search of a large folder, get twice that.
	silence time.Duration
}

func defaultLimits() limits {
	return limits{
		batchMails: 50, batchBytes: 32 << 20, mailBytes: 64 << 20,
		idleFor: 90 * time.Second, pollEvery: 30 * time.Second, silence: 30 * time.Second,
	}
}

func plugin(limits limits) sdk.Plugin {
	return sdk.Plugin{
		Run: func(ctx context.Context, call *sdk.Call) (*sdk.Result, error) { return run(ctx, call, limits) },
		Manifest: sdk.Manifest{
			Summary: "Fetches new mail from IMAP folders, and never changes the mailbox",
			Settings: []sdk.Setting{
				{Name: "server", Description: "host:port, such as imap.example.com:993", Required: true},
				{Name: "username", Description: "the account's name, most often its address", Required: true},
				{Name: "password", Description: "an app password; use env() or file()"},
				{Name: "access_token", Description: "in place of a password, for XOAUTH2; the tool's credential fills it in"},
				{Name: "security", Description: `"tls", the default, or "starttls"`},
				{Name: "folder", Description: "the folder to watch; default INBOX"},
				{Name: "folders", Description: "in place of folder, a list of up to 8"},
				{Name: "first_sync_days", Description: "how many days back a first sync goes; default 14, and 0 for new mail only"},
			},
			Suggestion: suggestion,
		},
	}
}

const suggestion = `tool "imap" {
  plugin  = "imap"
  egress  = ["imap.example.com:993"]
  timeout = "10m"
  memory  = "512MiB"

  settings = {
    server   = "imap.example.com:993"
    username = "you@example.com"
    password = env("IMAP_PASSWORD")
  }

  allow { argv = [one_of("poll", "check")] }
  on "poll" { argv = ["poll"] }
}
`

func run(ctx context.Context, call *sdk.Call, limits limits) (*sdk.Result, error) {
	if len(call.Argv) != 1 || (call.Argv[0] != "poll" && call.Argv[0] != "check") {
		return nil, fmt.Errorf(`argv is %q: make it ["poll"] or ["check"]`, call.Argv)
	}
	settings, err := parseSettings(call.Settings)
	if err != nil {
		return nil, err
	}
	// The connection is cut while there is still time to hand over what it brought.
	ctx, cancel := endEarly(ctx)
	defer cancel()
	var folders []*folder
	var counts []string
	for _, name := range settings.Folders { // each on a connection of its own, as IDLE tells of only one
		f, err := openFolder(ctx, settings, name, limits.silence)
		if err != nil {
			return nil, err
		}
		defer f.close()
		folders, counts = append(folders, f), append(counts, fmt.Sprintf("in %s: %d", name, f.status.NumMessages))
	}
	if call.Argv[0] == "check" {
		return &sdk.Result{Text: fmt.Sprintf("Logged in to %s as %s; mails %s\n", settings.Server, settings.Username, strings.Join(counts, ", "))}, nil
	}
	return poll(ctx, folders, call, settings, limits)
}

// endEarly returns a context that ends a few seconds before ctx's deadline.
func endEarly(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline.Add(-min(5*time.Second, time.Until(deadline)/4)))
}
