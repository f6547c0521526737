package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// A query is a day and a place, spelled as Open-Meteo takes them.
type query struct {
	date, latitude, longitude string
	fahrenheit                bool
}

func parseArgv(argv []string) (query, error) {
	if len(argv) == 0 || argv[0] != "forecast" {
		return query{}, errors.New("unknown command")
	}
	var q query
	flags := flag.NewFlagSet(argv[0], flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&q.date, "date", "", "")
	flags.Func("lat", "", degrees(&q.latitude, 90))
	flags.Func("lon", "", degrees(&q.longitude, 180))
	if err := flags.Parse(argv[1:]); err != nil {
		return query{}, err
	}
	if flags.NArg() > 0 {
		return query{}, fmt.Errorf("unexpected %q", flags.Arg(0))
	}
	if q.latitude == "" || q.longitude == "" {
		return query{}, errors.New("a coordinate is missing")
	}
	if _, err := time.Parse(time.DateOnly, q.date); err != nil {
		return query{}, fmt.Errorf("%q is not a date", q.date)
	}
	return q, nil
}

// degrees returns a flag's parser that stores an angle as a plain decimal.
func degrees(into *string, limit float64) func(string) error {
	return func(text string) error {
		angle, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(angle) || math.Abs(angle) > limit {
			return fmt.Errorf("not a number from %g to %g", -limit, limit)
		}
		*into = strconv.FormatFloat(angle, 'f', -1, 64)
		return nil
	}
}

func wantsFahrenheit(encoded sdk.Settings) (bool, error) {
	var settings struct {
		Units string `json:"units"`
	}
	if err := encoded.Decode(&settings); err != nil {
		return false, err
	}
	switch settings.Units {
	case "", "metric":
		return false, nil
	case "imperial":
		return true, nil
	}
	return false, fmt.Errorf(`the setting units is %q: make it "metric" or "imperial"`, settings.Units)
}
