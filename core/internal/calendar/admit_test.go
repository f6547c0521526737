package calendar_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/sdk"
)

func TestMalformedChangesAreRefused(t *testing.T) {
	nine := sdk.Clock{Hour: 9, Zone: "Europe/Berlin"}
	move := func(n sdk.Revision) sdk.Change { return sdk.Change{Intent: sdk.Move, New: n} }
	for want, change := range map[string]sdk.Change{
		"intent is unknown":  {Intent: "erase"},
		"origin is unknown":  {Intent: sdk.Cancel, Origin: "me"},
		"confidence":         {Intent: sdk.Cancel, Confidence: math.NaN()},
		"more than one of":   move(sdk.Revision{Clock: nine, ShiftDays: 1}),
		"more than 3660":     move(sdk.Revision{Shift: math.MinInt64}),
		"new end":            move(sdk.Revision{Start: sydney(time.May, 2, 9), End: sydney(time.May, 2, 8)}),
		"time of day is mal": move(sdk.Revision{Clock: sdk.Clock{Hour: 24, Zone: "UTC"}}),
		"not an IANA":        move(sdk.Revision{Clock: sdk.Clock{Hour: 9}}),
		"last day":           {Intent: sdk.Skip, Target: sdk.Target{Through: sdk.Date(2027, 5, 2)}},
		"in its place":       {Intent: sdk.Move, Otherwise: sdk.Event{Start: sydney(time.May, 2, 9)}},
	} {
		if _, err := calendar.AdmitChange(change); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := calendar.AdmitChange(move(sdk.Revision{Clock: nine})); err != nil {
		t.Error(err)
	}
}

func TestKindAndConfidence(t *testing.T) {
	old := sdk.Event{UID: "u", Start: sydney(time.May, 2, 9)}
	admitted, err := calendar.Admit(old)
	if old.Status = sdk.Confirmed; err != nil || !calendar.Same(old, admitted) {
		t.Errorf("an event without a kind differs from itself with one (%v)", err)
	}
	if got := calendar.List(old); got.Kind != sdk.KindEvent || got.Confidence != 1 {
		t.Errorf("listed as %+v", got)
	}
	old.Kind = sdk.KindDeadline
	if due, err := calendar.Admit(old); err != nil || calendar.List(due).Start != "2027-05-02" || !due.AllDay {
		t.Errorf("a deadline with a time gave %+v, %v", due, err)
	}
}
