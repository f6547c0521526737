// The weather plugin adds one day's forecast from Open-Meteo to an event.
//
//	forecast --date 2026-09-19 --lat 40.71 --lon -74.01
//
// It is shown a date and coordinates, and so that is all it can send.
package main

import (
	"context"
	"fmt"

	"github.com/emaildrop/emaildrop/sdk"
)

func main() { sdk.Serve(plugin()) }

func plugin() sdk.Plugin {
	return sdk.Plugin{
		Run: run,
		Manifest: sdk.Manifest{
			Summary: "Adds the day's forecast from Open-Meteo to an event",
			Settings: []sdk.Setting{
				{Name: "units", Description: `"metric" for °C, the default, or "imperial" for °F`},
			},
			Suggestion: suggestion,
		},
	}
}

const suggestion = `tool "weather" {
  plugin   = "weather"
  egress   = ["api.open-meteo.com:443"]
  timeout  = "20s"
  settings = { units = "metric" }

  allow {
    argv = ["forecast", "--date", date(), "--lat", number(-90, 90), "--lon", number(-180, 180)]
  }

  on "event" {
    when = home != null && event.outdoor && event.days_away >= 0 && event.days_away < 16
    argv = ["forecast", "--date", event.date, "--lat", home.lat, "--lon", home.lon]
  }
}
`

func run(ctx context.Context, call *sdk.Call) (*sdk.Result, error) {
	query, err := parseArgv(call.Argv)
	if err != nil {
		return nil, fmt.Errorf("%w; the form is: forecast --date YYYY-MM-DD --lat DEGREES --lon DEGREES", err)
	}
	if query.fahrenheit, err = wantsFahrenheit(call.Settings); err != nil {
		return nil, err
	}
	if call.Hook == sdk.HookEvent && query.date > lastDay(call.Now) {
		return nil, nil // emaildrop asks again tomorrow
	}
	forecast, err := fetch(ctx, query)
	if err != nil {
		return nil, err
	}
	note := forecast.note()
	return &sdk.Result{Text: note + "\n", Notes: []string{note}}, nil
}
