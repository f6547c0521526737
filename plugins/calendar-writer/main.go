// Calendar-writer is the emaildrop plugin that puts events on calendars.
//
//	render   returns an iCalendar file for each series
//	caldav   uploads each series to a CalDAV server
//	check    tests the CalDAV settings and prints the calendar that they lead to
package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

func main() { sdk.Serve(plugin()) }

func plugin() sdk.Plugin {
	return sdk.Plugin{
		Run: run,
		Manifest: sdk.Manifest{
			Summary: "Writes events as iCalendar files, or to a CalDAV server",
			Settings: []sdk.Setting{
				{Name: "reminder", Description: `how long before an event its alarm goes off, such as "30m" or "1d"; all-day events ring at 18:00; default: no alarm`},
				{Name: "url", Description: "for caldav: the address of the server, the account or the calendar"},
				{Name: "username", Description: "for caldav: the account's name"},
				{Name: "password", Description: "for caldav: its password, which with most providers is an app password"},
				{Name: "calendar", Description: "for caldav: the calendar's name; default: the first that takes events"},
			},
			Suggestion: suggestion,
		},
		WarmUp: warmUp(),
	}
}

const suggestion = `tool "caldav" {
  plugin = "calendar-writer"
  egress = ["dav.example.org:443"]
  settings = {
    url      = "https://dav.example.org/"
    username = "me@example.org"
    password = env("CALDAV_PASSWORD")
  }
  allow { argv = [one_of("caldav", "check")] }
  on "write" { argv = ["caldav"] }
}
`

func warmUp() *sdk.Call {
	start := sdk.Time{Wall: time.Date(2027, time.March, 9, 9, 0, 0, 0, time.UTC), Zone: sdk.Zone{Name: "Europe/Berlin"}}
	event := sdk.Event{UID: "warm-up", Title: "Swimming, lane 3", Start: start, RRule: "FREQ=WEEKLY;COUNT=4", Subject: "Lessons"}
	return &sdk.Call{Hook: sdk.HookWrite, Argv: []string{"render"}, Series: []sdk.Series{{UID: event.UID, Events: []sdk.Event{event}}}}
}

func run(ctx context.Context, call *sdk.Call) (*sdk.Result, error) {
	s, err := readSettings(call.Settings)
	if err != nil {
		return nil, err
	}
	switch command := strings.Join(call.Argv, " "); command {
	case "render":
		return render(call.Series, s.style), nil
	case "caldav":
		return upload(ctx, call.Series, s)
	case "check":
		return check(ctx, s)
	default:
		return nil, fmt.Errorf("unknown command %q: use render, caldav or check", command)
	}
}
