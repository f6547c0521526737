package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

func plugin() sdk.Plugin {
	calls := 0
	return sdk.Plugin{
		Manifest: sdk.Manifest{Summary: "Misbehaves"},
		WarmUp:   &sdk.Call{Argv: []string{"count", ""}},
		Run: func(ctx context.Context, call *sdk.Call) (*sdk.Result, error) {
			calls++
			return run(ctx, call, calls)
		},
	}
}

func run(ctx context.Context, call *sdk.Call, calls int) (*sdk.Result, error) {
	var result sdk.Result
	switch verb, object := call.Argv[0], call.Argv[1]; verb {
	case "count":
		result.Text = fmt.Sprint(calls)
	case "return":
		return &result, json.Unmarshal([]byte(object), &result)
	case "propose":
		return propose(call, object)
	case "get":
		return get(object)
	case "leak":
		return leak(ctx, call, object)
	case "forge":
		sdk.Logger(ctx).Info("one\n[ERROR] forged \x1b[2J", "key", "two\n[ERROR] forged")
		fmt.Fprint(os.Stderr, "three\r[ERROR] forged \x1b[2J\n")
		linger()
	case "keep":
		time.Sleep(100 * time.Millisecond) // so that calls would overlap
		if call.State = append(call.State, object...); object == "hoard" {
			call.State = make([]byte, sdk.MaxState+1)
		} else if strings.HasSuffix(object, "fail") {
			return nil, fmt.Errorf("failed with %s", []byte(call.State))
		}
	case "flood":
		result.Text = strings.Repeat("x", 9<<20)
	case "panic":
		panic(object)
	case "die":
		go panic(object)
		fallthrough
	case "hang":
		time.Sleep(time.Hour)
	}
	return &result, nil
}

// linger marks the end of what was printed, and waits to be stopped.
func linger() {
	fmt.Fprintln(os.Stderr, "that is all")
	time.Sleep(time.Hour)
}

// propose makes its plan's proposals, and then returns the call that has the answers.
func propose(call *sdk.Call, encoded string) (*sdk.Result, error) {
	var plan struct {
		Proposals []sdk.Proposal
		Endless   bool
	}
	if err := json.Unmarshal([]byte(encoded), &plan); err != nil {
		return nil, err
	}
	if len(call.Answers) > 0 && !plan.Endless {
		plan.Proposals = nil
	}
	seen, err := json.Marshal(call)
	return &sdk.Result{Text: string(seen), Proposals: plan.Proposals}, err
}

func get(url string) (*sdk.Result, error) {
	response, err := sdk.HTTPClient().Get(url)
	if err != nil {
		return &sdk.Result{ExitCode: 1, Stderr: err.Error()}, nil
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	return &sdk.Result{Text: string(page)}, err
}

func leak(ctx context.Context, call *sdk.Call, how string) (*sdk.Result, error) {
	var settings struct{ Short, Long string }
	if err := call.Settings.Decode(&settings); err != nil {
		return nil, err
	}
	both := settings.Short + " " + settings.Long
	sdk.Logger(ctx).Info("entry "+both, "value", both)
	fmt.Fprintln(os.Stderr, "line", both)
	switch how {
	case "log":
		linger()
	case "error":
		return nil, errors.New(both)
	}
	event := sdk.Event{UID: "1", Title: both, Location: both, Description: both, Evidence: both, Review: both, Start: sdk.Date(2027, 1, 1), AllDay: true}
	return &sdk.Result{
		Text: both, Stderr: both, Warnings: []string{both}, Events: []sdk.Event{event, {Title: both}},
		Proposals: []sdk.Proposal{{Tool: both, Argv: []string{both}}},
	}, nil
}
