// Command plugin-daylight adds the times of sunrise and sunset to outdoor
// events. It works them out offline, and imports nothing of emaildrop's but the
// sdk, as anyone's plugin would.
//
//	CGO_ENABLED=0 GOOS=linux go build -o emaildrop-plugin-daylight ./examples/plugin-daylight
//	emaildrop plugins install ./emaildrop-plugin-daylight
//	emaildrop call daylight -- sun --date 2026-06-21 --lat 51.51 --lon -0.13
//
// The second command prints a block to paste into emaildrop.hcl before the third.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

//go:embed tool.hcl
var toolBlock string

var plugin = sdk.Plugin{
	Run: run,
	Manifest: sdk.Manifest{
		Summary:    "Adds sunrise and sunset to outdoor events",
		Settings:   []sdk.Setting{{Name: "clock", Description: "12 or 24, the default"}},
		Suggestion: toolBlock,
	},
}

func main() { sdk.Serve(plugin) }

func run(_ context.Context, call *sdk.Call) (*sdk.Result, error) {
	layout, err := clockLayout(call.Settings)
	if err != nil {
		return nil, err
	}
	noon, at, err := parseArgv(call.Argv, call.Location())
	if err != nil {
		return nil, fmt.Errorf("%w; usage: sun --date YYYY-MM-DD --lat DEGREES --lon DEGREES", err)
	}
	note := describe(daylightAround(noon, at), call.Location(), layout)
	if call.Hook == sdk.HookEvent {
		return &sdk.Result{Notes: []string{note}}, nil
	}
	return &sdk.Result{Text: note + "\n"}, nil
}

func clockLayout(settings sdk.Settings) (string, error) {
	config := struct {
		Clock int `json:"clock"`
	}{Clock: 24}
	if err := settings.Decode(&config); err != nil {
		return "", err
	}
	switch config.Clock {
	case 12:
		return "3:04 pm", nil
	case 24:
		return "15:04", nil
	}
	return "", fmt.Errorf("the setting clock is %d, and must be 12 or 24", config.Clock)
}

func parseArgv(argv []string, zone *time.Location) (noon time.Time, at place, err error) {
	if len(argv) == 0 || argv[0] != "sun" {
		return noon, at, errors.New("unknown command")
	}
	flags := flag.NewFlagSet("sun", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	date := flags.String("date", "", "")
	flags.Float64Var(&at.latitude, "lat", math.NaN(), "")
	flags.Float64Var(&at.longitude, "lon", math.NaN(), "")
	if err := flags.Parse(argv[1:]); err != nil {
		return noon, at, err
	}
	if onEarth := math.Abs(at.latitude) <= 90 && math.Abs(at.longitude) <= 180; !onEarth {
		return noon, at, errors.New("the place is missing or out of range")
	}
	day, err := time.Parse(time.DateOnly, *date)
	if err != nil {
		return noon, at, fmt.Errorf("%q is not a date", *date)
	}
	return time.Date(day.Year(), day.Month(), day.Day(), 12, 0, 0, 0, zone), at, nil
}

func describe(d daylight, zone *time.Location, layout string) string {
	clock := func(t time.Time) string { return t.Round(time.Minute).In(zone).Format(layout) }
	switch {
	case d.neverRises:
		return "The sun does not rise"
	case d.neverSets:
		return "The sun does not set"
	}
	return fmt.Sprintf("Sunrise %s, sunset %s", clock(d.rise), clock(d.set))
}
