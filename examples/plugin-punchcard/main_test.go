package main

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

func say(t *testing.T, chamber *sdktest.Chamber, argv string) string {
	t.Helper()
	result, err := chamber.Call(t.Context(), sdk.Call{Argv: strings.Fields(argv)})
	if err != nil {
		return err.Error()
	}
	return result.Text + strings.Join(result.Notes, "\n")
}

func TestDaysAreCountedOnceAndInOrder(t *testing.T) {
	chamber := &sdktest.Chamber{Plugin: plugin, KeepsState: true, Settings: map[string]int{"visits": 2}}
	for _, step := range [][2]string{
		{"punch 2027-03-09", "Visit 1 of 2"},
		{"punch 2027-03-23", "Visit 2 of 2: buy a new card"},
		{"punch 2027-03-09", "Visit 1 of 2"},
		{"punch 2027-03-16", "Visit 2 of 2: buy a new card"},
		{"punch 2027-03-23", "Visit 1 of 2"},
		{"forget 2027-03-09", ""},
		{"forget 2027-03-09", "2027-03-09 is not on the card"},
		{"punch tomorrow", `"tomorrow" is not a date such as 2027-03-09`},
		{"show", "2027-03-16  Visit 1 of 2\n2027-03-23  Visit 2 of 2: buy a new card\n"},
	} {
		if got := say(t, chamber, step[0]); got != step[1] {
			t.Errorf("%s: got %q, want %q", step[0], got, step[1])
		}
	}
}

func TestTheCountOutlastsAFullState(t *testing.T) {
	var full tally
	for i := range maxDays {
		full.Days = append(full.Days, time.Date(2020, time.January, i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
	}
	state, _ := json.Marshal(full)
	chamber := &sdktest.Chamber{Plugin: plugin, KeepsState: true, State: state}
	if got := say(t, chamber, "punch 2030-01-01") + ", " + say(t, chamber, "punch 2030-01-02"); got != "Visit 1 of 10, Visit 2 of 10" {
		t.Errorf("got %q", got)
	}
}

func TestWithoutStateItNamesTheCure(t *testing.T) {
	if got := say(t, &sdktest.Chamber{Plugin: plugin}, "show"); !strings.Contains(got, "add state = true") {
		t.Errorf("got %q", got)
	}
}
