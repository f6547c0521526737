package tool

import (
	"slices"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

func TestWhatIsToComeSurvivesTheLimit(t *testing.T) {
	on := func(uid string, year int, rule string) sdk.Event {
		return sdk.Event{UID: uid, Start: sdk.Date(year, time.June, 1), AllDay: true, RRule: rule}
	}
	moved := on("yearly", 2001, "")
	moved.RecurrenceID = moved.Start
	events := []sdk.Event{
		on("yearly", 2000, "FREQ=YEARLY"), moved, on("long ago", 2010, ""), on("lately", 2026, ""), on("soon", 2028, ""), on("later", 2040, ""),
	}
	for limit, want := range map[int][]string{
		1: {"soon"},
		3: {"yearly", "yearly", "soon"},
		5: {"yearly", "yearly", "lately", "soon", "later"},
	} {
		var got []string
		for _, event := range comingFirst(slices.Clone(events), time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC), limit) {
			got = append(got, event.UID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("limit %d: %q, want %q", limit, got, want)
		}
	}
}
