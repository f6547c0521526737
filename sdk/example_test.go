package sdk_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

// This is the whole main function of a plugin.
func ExampleServe() {
	sdk.Serve(sdk.Plugin{
		Manifest: sdk.Manifest{Summary: "Says its arguments louder"},
		Run: func(_ context.Context, call *sdk.Call) (*sdk.Result, error) {
			return &sdk.Result{Text: strings.ToUpper(strings.Join(call.Argv, " ")) + "\n"}, nil
		},
	})
}

func ExampleHTTPClient() {
	lunch := func(ctx context.Context, _ *sdk.Call) (*sdk.Result, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://school.example/lunch", nil)
		if err != nil {
			return nil, err
		}
		response, err := sdk.HTTPClient().Do(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		menu, err := io.ReadAll(io.LimitReader(response.Body, 200))
		return &sdk.Result{Notes: []string{"Lunch: " + string(menu)}}, err
	}

	chamber := sdktest.Chamber{
		Plugin: sdk.Plugin{Run: lunch},
		Egress: []string{"school.example:443"},
		Handlers: map[string]http.Handler{
			"school.example:443": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "soup") }),
		},
	}
	result, err := chamber.Call(context.Background(), sdk.Call{Hook: sdk.HookEvent})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Notes)
	// Output: [Lunch: soup]
}

func ExampleDial() {
	run := func(ctx context.Context, _ *sdk.Call) (*sdk.Result, error) {
		conn, err := sdk.Dial(ctx, "mail.example:143")
		if denied, ok := errors.AsType[*sdk.DeniedError](err); ok {
			return &sdk.Result{Warnings: []string{denied.Target + " is " + denied.Reason}}, nil
		} else if err != nil {
			return nil, err
		}
		return &sdk.Result{}, conn.Close()
	}

	chamber := sdktest.Chamber{Plugin: sdk.Plugin{Run: run}, Egress: []string{"mail.example:993"}}
	result, err := chamber.Call(context.Background(), sdk.Call{})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Warnings)
	// Output: [mail.example:143 is not in the tool's egress list]
}

func ExampleSettings_Decode() {
	config := struct {
		Units string `json:"units"`
	}{Units: "metric"}

	fmt.Println(sdk.Settings(`{"units": "us"}`).Decode(&config), config.Units)
	fmt.Println(sdk.Settings(`{"unit": "us"}`).Decode(&config))
	// Output:
	// <nil> us
	// settings in emaildrop.hcl: json: unknown field "unit"
}

func ExampleTime_Instant() {
	start := sdk.Time{
		Wall: time.Date(2026, time.September, 29, 17, 30, 0, 0, time.UTC),
		Zone: sdk.Zone{Name: "America/New_York"},
	}
	fmt.Println(start.Instant().Format(time.RFC3339))
	// Output: 2026-09-29T17:30:00-04:00
}
