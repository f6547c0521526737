package sdk_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

func explode(context.Context, *sdk.Call) (*sdk.Result, error) { panic("boom") }

func TestPanicComesBackWithItsStack(t *testing.T) {
	result, err := sdk.Plugin{Run: explode}.Call(t.Context(), &sdk.Call{})
	if result != nil || err == nil || !strings.HasPrefix(err.Error(), "panic: boom") || !strings.Contains(err.Error(), "sdk_test.explode") {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestNoResultIsAnEmptyOne(t *testing.T) {
	quiet := sdk.Plugin{Run: func(context.Context, *sdk.Call) (*sdk.Result, error) { return nil, nil }}
	if result, err := quiet.Call(t.Context(), &sdk.Call{}); result == nil || err != nil {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestPrintedCallHidesItsSettings(t *testing.T) {
	call := sdk.Call{Settings: sdk.Settings(`{"password":"hunter2"}`), State: sdk.State("hunter2")}
	if printed := fmt.Sprintf("%v %+v %s %s", call, &call, call.Settings, call.State); strings.Contains(printed, "hunter2") || strings.Count(printed, "(settings)") != 3 {
		t.Errorf("got %s", printed)
	}
}

func TestOnlyAWritersContextEndsEarly(t *testing.T) {
	deadline := time.Now().Add(time.Hour)
	ctx, cancel := context.WithDeadline(t.Context(), deadline)
	defer cancel()
	for hook, want := range map[sdk.Hook]time.Duration{sdk.HookWrite: 5 * time.Second, sdk.HookMail: 0, "": 0} {
		var seen time.Time
		plugin := sdk.Plugin{Run: func(ctx context.Context, _ *sdk.Call) (*sdk.Result, error) {
			seen, _ = ctx.Deadline()
			return nil, nil
		}}
		if _, err := plugin.Call(ctx, &sdk.Call{Hook: hook}); err != nil || deadline.Sub(seen) != want {
			t.Errorf("on %q the context ends %v early, want %v: %v", hook, deadline.Sub(seen), want, err)
		}
	}
}
