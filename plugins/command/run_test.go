package main

import (
	"context"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/protocol"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

func call(ctx context.Context, hook sdk.Hook, argv ...string) (*sdk.Result, error) {
	chamber := sdktest.Chamber{Plugin: plugin()}
	return chamber.Call(ctx, sdk.Call{Hook: hook, Argv: argv})
}

func shell(script string) []string { return []string{"sh", "-c", script} }

func TestOnThePartHookAProgramTurnsThePartIntoADocument(t *testing.T) {
	result, err := run(t.Context(), &sdk.Call{Hook: sdk.HookPart, Argv: []string{"tr", "a", "o"}, Part: sdk.Part{Data: []byte("fair")}})
	if err != nil || string(result.Document.Data) != "foir" || result.Text != "" {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestRun(t *testing.T) {
	tests := map[string]struct {
		hook sdk.Hook
		argv []string
		want sdk.Result
	}{
		"no shell":      {"", []string{"echo", "$HOME; *", "`id`"}, sdk.Result{Text: "$HOME; * `id`\n"}},
		"both outputs":  {"", shell("echo out; echo err >&2; exit 3"), sdk.Result{Text: "out\n", Stderr: "err\n", ExitCode: 3}},
		"binary output": {"", []string{"printf", `\377\000`}, sdk.Result{Text: "\xff\x00"}},
		"no input":      {"", []string{"cat"}, sdk.Result{}},
		"signal":        {"", shell("kill -TERM $$"), sdk.Result{ExitCode: 143}},
		"notes":         {sdk.HookEvent, []string{"printf", `one\r\n\n two \n\377`}, sdk.Result{Notes: []string{"one", "two", "\uFFFD"}}},
		"failed notes":  {sdk.HookEvent, shell("echo half; exit 1"), sdk.Result{Text: "half\n", ExitCode: 1}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			if got, err := call(t.Context(), test.hook, test.argv...); err != nil || !reflect.DeepEqual(*got, test.want) {
				t.Errorf("got %+v, %v; want %+v", got, err, test.want)
			}
		})
	}
}

func TestProgramThatCannotStart(t *testing.T) {
	for program, want := range map[string]int{"no-such-program": 127, "/no/such/program": 127, t.TempDir(): 126} {
		got, err := call(t.Context(), "", program)
		if err != nil || got.ExitCode != want || !strings.Contains(got.Stderr, program) {
			t.Errorf("%s: got %+v, %v; want status %d and its name", program, got, err, want)
		}
	}
}

func TestEnvironmentIsTheChambersWithoutTheHandshake(t *testing.T) {
	t.Setenv("https_proxy", "kept")
	t.Setenv("PLUGIN_UNIX_SOCKET_DIR", "leaked")
	t.Setenv(protocol.CookieKey, "leaked")
	got, err := call(t.Context(), "", shell("echo $https_proxy $PLUGIN_UNIX_SOCKET_DIR $"+protocol.CookieKey)...)
	if err != nil || got.Text != "kept\n" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestOutputIsBounded(t *testing.T) {
	zeros := func(count int) string { return "head -c " + strconv.Itoa(count) + " /dev/zero" }
	got, err := call(t.Context(), "", shell(zeros(maxStdout)+"; "+zeros(maxStderr)+" >&2")...)
	if err != nil {
		t.Fatal(err)
	}
	if wire, _ := got.MarshalBinary(); len(got.Text) != maxStdout || len(got.Stderr) != maxStderr || len(wire) > 8<<20 {
		t.Errorf("at the limits: got %d and %d bytes in a result of %d", len(got.Text), len(got.Stderr), len(wire))
	}
	for script, want := range map[string]string{
		zeros(maxStdout + 1): "7 MiB to standard output",
		"exec yes":           "7 MiB to standard output",
		"exec yes >&2":       "0.5 MiB to standard error",
	} {
		if _, err := call(t.Context(), "", shell(script)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", script, err, want)
		}
	}
}

func TestProgramEndsAtTheTimeOut(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := call(ctx, "", "sleep", "3600"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the time-out", err)
	}
}

func TestChildLeftBehindDoesNotHoldTheCall(t *testing.T) {
	// The child ends once nobody reads what it writes.
	got, err := call(t.Context(), "", shell("echo done; while echo >&2; do sleep 1; done &")...)
	if err != nil || got.Text != "done\n" || got.ExitCode != 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadCalls(t *testing.T) {
	if _, err := call(t.Context(), ""); err == nil || !strings.Contains(err.Error(), "argv is empty") {
		t.Errorf("empty argv: %v", err)
	}
	chamber := sdktest.Chamber{Plugin: plugin(), Settings: map[string]string{"shell": "sh"}}
	if _, err := chamber.Call(t.Context(), sdk.Call{Argv: []string{"true"}}); err == nil || !strings.Contains(err.Error(), `"shell"`) {
		t.Errorf("unknown setting: %v", err)
	}
}
