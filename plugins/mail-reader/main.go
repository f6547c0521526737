// Mail-reader is the emaildrop plugin that reads one mail or file, with no
// network and no model, and returns its headers, visible text and events.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/reader"
	"github.com/emaildrop/emaildrop/sdk"
)

// warmUpMail takes the usual paths: plain text, HTML and an attached calendar.
//
//go:embed warmup.eml
var warmUpMail []byte

const suggestion = `tool "mail-reader" {
  plugin = "mail-reader"
  allow { argv = ["read"] }
  on "mail" { argv = ["read"] }
}
`

func main() { sdk.Serve(plugin()) }

func plugin() sdk.Plugin {
	return sdk.Plugin{
		Run: run,
		Manifest: sdk.Manifest{
			Summary:    "Finds the events in a mail: invitations, bookings and prose, attachments included",
			Settings:   []sdk.Setting{{Name: "deadlines", Description: "false leaves out the days by which something is due"}},
			Suggestion: suggestion,
		},
		WarmUp: &sdk.Call{
			Hook:      sdk.HookMail,
			Argv:      []string{"read"},
			Now:       time.Date(2027, time.March, 1, 15, 0, 0, 0, time.UTC),
			Zone:      "America/New_York",
			DateOrder: sdk.MonthFirst,
			Raw:       warmUpMail,
		},
	}
}

func run(ctx context.Context, call *sdk.Call) (*sdk.Result, error) {
	if !slices.Equal(call.Argv, []string{"read"}) {
		return nil, fmt.Errorf(`mail-reader takes the argv ["read"], not %q`, call.Argv)
	}
	if call.Hook != sdk.HookMail {
		return nil, fmt.Errorf("mail-reader runs on the %q hook only; to try it on a file, run: emaildrop extract FILE", sdk.HookMail)
	}
	settings := struct{ Deadlines bool }{Deadlines: true}
	// Not Settings.Decode: configurations in use may hold other settings, which mean nothing here.
	if len(call.Settings) > 0 && json.Unmarshal(call.Settings, &settings) != nil {
		return nil, errors.New("the setting deadlines in emaildrop.hcl must be true or false")
	}
	result, err := reader.Read(ctx, call)
	if err == nil && !settings.Deadlines {
		result.Events = slices.DeleteFunc(result.Events, func(e sdk.Event) bool { return e.Kind == sdk.KindDeadline })
	}
	return result, err
}
