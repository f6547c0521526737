package tool

import (
	"slices"
	"testing"

	"github.com/emaildrop/emaildrop/sdk"
)

func TestSuggestionsAreCheckedAndBounded(t *testing.T) {
	good := sdk.Event{Title: "Bake sale", Start: sdk.Date(2027, 3, 5), AllDay: true}
	offered := func() *sdk.Result {
		return &sdk.Result{Suggestions: append([]sdk.Event{{Title: "No start"}, {Status: sdk.Cancelled}}, slices.Repeat([]sdk.Event{good}, 12)...)}
	}
	result := offered()
	dropped := check(sdk.Call{Hook: sdk.HookMail}, result)
	if len(result.Suggestions) != MaxSuggestions || result.Suggestions[0].Title != good.Title {
		t.Errorf("kept %+v", result.Suggestions)
	}
	if want := []string{"an invalid suggestion", "surplus suggestions"}; !slices.Equal(dropped, want) {
		t.Errorf("dropped %q, want %q", dropped, want)
	}
	result = offered()
	if check(sdk.Call{Hook: sdk.HookEvent}, result); result.Suggestions != nil {
		t.Errorf("an event tool kept %+v", result.Suggestions)
	}
}
