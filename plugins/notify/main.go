// Notify is the emaildrop plugin that tells the user what needs them: by ntfy,
// a Slack-style or a plain JSON webhook, or mail.
//
//	send    sends the call's notices, or its digest, as one message
//	check   sends a test message
package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/emaildrop/emaildrop/sdk"
)

func main() { sdk.Serve(plugin()) }

func plugin() sdk.Plugin {
	return sdk.Plugin{
		Run: run,
		Manifest: sdk.Manifest{
			Summary: "Sends notices and a daily digest by ntfy, webhook or mail",
			Settings: []sdk.Setting{
				{Name: "url", Required: true, Description: "the ntfy topic, the webhook, or for mail smtps://HOST:465 or smtp://HOST:587"},
				{Name: "format", Required: true, Description: `"ntfy", "slack", "json" or "mail"`},
				{Name: "token", Description: "for ntfy and webhooks: a bearer token"},
				{Name: "username", Description: "the account's name, if the server wants a login"},
				{Name: "password", Description: "its password"},
				{Name: "to", Description: "for mail: the recipients, parted by commas"},
				{Name: "from", Description: "for mail: the sender; default: the username if it is an address, else the first recipient"},
				{Name: "cleartext", Description: "for mail: true uses smtp:// without STARTTLS, for a relay of your own that wants no login"},
				{Name: "links", Description: "false leaves out the links to your page, which hold its secret"},
			},
			Suggestion: suggestion,
		},
	}
}

const suggestion = `tool "push" {
  plugin   = "notify"
  egress   = ["ntfy.example:443"]
  settings = { url = "https://ntfy.example/family", format = "ntfy" }

  allow { argv = [one_of("send", "check")] }
  on "notify" {
    when = !notice.by_user
    argv = ["send"]
  }
  on "digest" {
    at   = "07:00"
    argv = ["send"]
  }
}
`

func run(ctx context.Context, call *sdk.Call) (*sdk.Result, error) {
	s, err := readSettings(call.Settings)
	if err != nil {
		return nil, err
	}
	if !s.Links {
		call.Page = ""
		for i := range call.Notices {
			call.Notices[i].URL = ""
		}
	}
	var m message
	switch command := strings.Join(call.Argv, " "); {
	case command == "check":
		m = message{title: "emaildrop can reach you", lines: []string{"This is the test that you asked for."}}
	case command != "send":
		return nil, fmt.Errorf("unknown command %q: use send or check", command)
	case call.Hook == sdk.HookNotify:
		m = news(call)
	case call.Hook == sdk.HookDigest:
		m = digest(call)
	default:
		return nil, fmt.Errorf("send runs on the %s and %s hooks; to try the settings, use check", sdk.HookNotify, sdk.HookDigest)
	}
	if s.Format == formatMail {
		err = submit(ctx, s, m, call.Now)
	} else {
		err = post(ctx, s, m, call)
	}
	if err != nil {
		return nil, err
	}
	return &sdk.Result{Text: fmt.Sprintf("Sent to %s: %s\n", s.address.Host, m.title)}, nil
}
