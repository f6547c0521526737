// Command plugin-punchcard counts the lessons of a prepaid card, and notes on
// each which one it is: "Visit 9 of 10". It is shown only dates, and remembers
// them in its state. A lesson that is announced out of order shifts the later
// ones, whose notes follow when emaildrop asks again, daily in their last 15 days.
//
//	punch DATE    counts a day, once however often it is asked
//	forget DATE   takes back a day that did not take place
//	show          lists the days
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

//go:embed tool.hcl
var toolBlock string

var plugin = sdk.Plugin{
	Run: run,
	Manifest: sdk.Manifest{
		Summary:    "Counts the lessons of a prepaid card",
		Settings:   []sdk.Setting{{Name: "visits", Description: "how many visits a card has; default: 10"}},
		Suggestion: toolBlock,
	},
}

func main() { sdk.Serve(plugin) }

// maxDays keeps the state well within [sdk.MaxState].
const maxDays = 2000

// A tally is the state. Earlier counts the days that have made room for later ones.
type tally struct {
	Earlier int      `json:"earlier"`
	Days    []string `json:"days"`
}

func run(_ context.Context, call *sdk.Call) (_ *sdk.Result, err error) {
	config := struct{ Visits int }{Visits: 10}
	if err := call.Settings.Decode(&config); err != nil {
		return nil, err
	}
	switch {
	case config.Visits < 1:
		return nil, errors.New("the setting visits must be at least 1")
	case !call.KeepsState:
		return nil, errors.New("it cannot count without a memory: add state = true to its block")
	}
	var t tally
	if len(call.State) > 0 {
		if err := json.Unmarshal(call.State, &t); err != nil {
			return nil, fmt.Errorf("its state is damaged (%w); give the tool a new name to start again", err)
		}
	}
	result, err := t.do(call.Argv, config.Visits)
	if err != nil {
		return nil, err
	}
	// The tool's calls come in turn, so nobody has changed the state meanwhile.
	call.State, err = json.Marshal(t)
	return result, err
}

func (t *tally) do(argv []string, visits int) (*sdk.Result, error) {
	var result sdk.Result
	if slices.Equal(argv, []string{"show"}) {
		for i, day := range t.Days {
			result.Text += day + "  " + note(t.Earlier+i, visits) + "\n"
		}
		return &result, nil
	}
	if len(argv) != 2 || argv[0] != "punch" && argv[0] != "forget" {
		return nil, errors.New("usage: punch DATE, forget DATE or show")
	}
	if _, err := time.Parse(time.DateOnly, argv[1]); err != nil {
		return nil, fmt.Errorf("%q is not a date such as 2027-03-09", argv[1])
	}
	at, known := slices.BinarySearch(t.Days, argv[1])
	if argv[0] == "forget" {
		if !known {
			return nil, fmt.Errorf("%s is not on the card", argv[1])
		}
		t.Days = slices.Delete(t.Days, at, at+1)
		return &result, nil
	}
	// emaildrop asks about an event many times as its day nears.
	if !known {
		t.Days = slices.Insert(t.Days, at, argv[1])
	}
	result.Notes = []string{note(t.Earlier+at, visits)}
	if len(t.Days) > maxDays {
		t.Earlier, t.Days = t.Earlier+1, t.Days[1:]
	}
	return &result, nil
}

// note words the visit that has so many before it.
func note(before, visits int) string {
	text := fmt.Sprintf("Visit %d of %d", before%visits+1, visits)
	if before%visits+1 == visits {
		text += ": buy a new card"
	}
	return text
}
