package cases

import (
	"slices"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

func TestEachKindOfFaultIsNoticed(t *testing.T) {
	c := Case{Events: []Want{{Title: []string{"Spring Concert"}, Start: "2027-05-04", Location: "gym"}}, Deadlines: []Want{}}
	right := sdk.Event{Title: "Concert", Start: sdk.Time{Wall: time.Date(2027, 5, 4, 0, 0, 0, 0, time.UTC)}, AllDay: true, Location: "The Gym"}
	const missed = `missed "Spring Concert" at 2027-05-04`
	for _, tt := range []struct {
		change func(*sdk.Event)
		want   []string
	}{
		{func(*sdk.Event) {}, nil},
		{func(e *sdk.Event) { e.Review = "why" }, []string{`needless review of "Concert"`}},
		{func(e *sdk.Event) { e.Location = "Hall" }, []string{`wrong location of "Concert"`}},
		{func(e *sdk.Event) { e.Title, e.Review = "Gym", "why" }, []string{missed, `extra "Gym" at 2027-05-04`}},
		{func(e *sdk.Event) { e.Status = sdk.Cancelled }, []string{missed, `extra "Concert" at 2027-05-04, cancelled, not flagged`}},
		{func(e *sdk.Event) { e.Kind = sdk.KindDeadline }, []string{missed, `extra deadline "Concert" at 2027-05-04, not flagged`}},
	} {
		e := right
		tt.change(&e)
		verdict := new(Score).Add(c, []sdk.Event{e})
		if got := slices.Concat(verdict.Faults, verdict.Needless); !slices.Equal(got, tt.want) {
			t.Errorf("got %q, want %q", got, tt.want)
		}
	}
}

func TestASourceStaysInOnePart(t *testing.T) {
	var all []Case
	for _, source := range []string{"a", "b", "a", "c", "d", "a"} {
		all = append(all, Case{Set: "set", Source: source})
	}
	folds := Divide(all)
	if got := []int{folds["a"], folds["b"], folds["c"], folds["d"]}; !slices.Equal(got, []int{0, 1, 2, 3}) {
		t.Errorf("got parts %v", got)
	}
}
