package sdktest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

// scribe adds its first argument to its state, and then ends as that says.
var scribe = sdk.Plugin{Run: func(_ context.Context, call *sdk.Call) (*sdk.Result, error) {
	call.State = append(call.State, call.Argv[0]+" "...)
	switch call.Argv[0] {
	case "fail":
		return nil, errors.New("it failed")
	case "panic":
		panic("boom")
	case "clear":
		call.State = nil
	case "hoard":
		call.State = make([]byte, sdk.MaxState+1)
	}
	return nil, nil
}}

func TestStateOutlastsAnyEndOfACall(t *testing.T) {
	chamber := sdktest.Chamber{Plugin: scribe, KeepsState: true}
	for _, step := range []struct{ verb, failure, state string }{
		{"note", "", "note "},
		{"fail", "it failed", "note fail "},
		{"panic", "boom", "note fail panic "},
		{"hoard", "the limit is 65536", "note fail panic "},
		{"clear", "", ""},
	} {
		_, err := chamber.Call(t.Context(), sdk.Call{Argv: []string{step.verb}})
		if (err != nil) != (step.failure != "") || !strings.Contains(fmt.Sprint(err), step.failure) || string(chamber.State) != step.state {
			t.Errorf("after %s: the state is %q, and the error %v", step.verb, string(chamber.State), err)
		}
	}
}

func TestStateIsRefusedWhereEmaildropRefusesIt(t *testing.T) {
	for hook, chamber := range map[sdk.Hook]*sdktest.Chamber{
		sdk.HookEvent: {Plugin: scribe},
		sdk.HookMail:  {Plugin: scribe, KeepsState: true},
		sdk.HookPart:  {Plugin: scribe, KeepsState: true},
		sdk.HookText:  {Plugin: scribe, KeepsState: true},
	} {
		if _, err := chamber.Call(t.Context(), sdk.Call{Hook: hook, Argv: []string{"note"}}); err == nil || chamber.State != nil {
			t.Errorf("on %s: the state is %q, and the error %v", hook, string(chamber.State), err)
		}
	}
}
