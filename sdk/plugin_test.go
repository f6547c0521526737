package sdk_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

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
	call := sdk.Call{Settings: sdk.Settings(`{"password":"hunter2"}`)}
	if printed := fmt.Sprintf("%v %+v %s", call, &call, call.Settings); strings.Contains(printed, "hunter2") || strings.Count(printed, "(settings)") != 3 {
		t.Errorf("got %s", printed)
	}
}
