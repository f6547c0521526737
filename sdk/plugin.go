package sdk

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"github.com/hashicorp/go-hclog"
)

// A Plugin is a tool's function and what it says of itself.
type Plugin struct {
	// Run does one call. ctx ends at the tool's time-out. On [HookWrite] and for a
	// tool that keeps state it ends a little before, so that what was done by then
	// can still be returned. An error reaches the user as it is worded, so let it
	// name the cause and the cure.
	Run func(ctx context.Context, call *Call) (*Result, error)

	Manifest Manifest

	// WarmUp, if set, is run and its result thrown away while the plugin waits
	// for its real call. Under emulation code is slow the first time it runs.
	// It must need no egress.
	WarmUp *Call
}

// A Manifest is what `emaildrop plugins install` and `validate` learn of a plugin.
type Manifest struct {
	// Summary is one line on what the plugin does.
	Summary string
	// Settings declares every setting that the plugin reads.
	Settings []Setting
	// Suggestion is a tool block for the user to paste into emaildrop.hcl.
	Suggestion string
}

// A Setting is one key of a tool's settings object.
type Setting struct {
	Name        string
	Description string
	Required    bool
}

// timeToReturn is how long a result may need to get out of a chamber.
const timeToReturn = 5 * time.Second

// Call runs the plugin's function as [Serve] does: with a logger in ctx, a
// panic turned into an error that has the stack, and never a nil Result without
// an error. If the function changed call.State, even an error has a Result with it.
func (p Plugin) Call(ctx context.Context, call *Call) (result *Result, err error) {
	before := bytes.Clone(call.State)
	defer func() {
		if cause := recover(); cause != nil {
			result, err = nil, fmt.Errorf("panic: %v\n\n%s", cause, debug.Stack())
		}
		if !bytes.Equal(before, call.State) {
			if result == nil {
				result = &Result{}
			}
			result.State = append(State{}, call.State...)
		}
	}()
	if deadline, ok := ctx.Deadline(); ok && (call.Hook == HookWrite || call.KeepsState) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-min(timeToReturn, time.Until(deadline)/4)))
		defer cancel()
	}
	log := hclog.New(&hclog.LoggerOptions{Level: hclog.Debug, Output: logOutput, JSONFormat: true})
	result, err = p.Run(hclog.WithContext(ctx, log, "trace", call.Trace), call)
	if result == nil && err == nil {
		result = &Result{}
	}
	return result, err
}

// logOutput is the real standard error: go-plugin replaces os.Stderr with a pipe.
var logOutput = os.Stderr

// Logger returns the call's logger. Its lines carry the trace id, and are shown
// by `emaildrop call --verbose` and at --log-level debug.
func Logger(ctx context.Context) hclog.Logger { return hclog.FromContext(ctx) }
