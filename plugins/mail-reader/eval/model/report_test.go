package main

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
	"github.com/emaildrop/emaildrop/sdk"
)

func TestPrintedTimesAreThoseOfTheLabels(t *testing.T) {
	var l listing
	if err := json.Unmarshal([]byte(`{"start":"2026-10-02T15:00:00-04:00","end":"2026-10-03"}`), &l); err != nil {
		t.Fatal(err)
	}
	if !cases.Moment("2026-10-02T19:00:00Z", l.Start.Time) || !cases.Moment("2026-10-03", l.End.Time) {
		t.Errorf("got %+v", l)
	}
}

func TestGainInterval(t *testing.T) {
	c := cases.Case{Events: []cases.Want{{Start: "2026-10-02"}}}
	found := reading{events: []sdk.Event{{Start: sdk.Date(2026, 10, 2)}}}
	same, better := trial{Case: c, alone: found, withModel: found}, trial{Case: c, withModel: found}
	if low, high := gainInterval([]trial{same, same}); low != 0 || high != 0 {
		t.Errorf("no change gave %v to %v", low, high)
	}
	// F1 goes from 2/3 to 1.
	if low, high := gainInterval(slices.Repeat([]trial{same, better}, 50)); low < 0.2 || low > 1.0/3 || high < 1.0/3 || high > 0.5 {
		t.Errorf("got %v to %v", low, high)
	}
}
