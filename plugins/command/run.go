package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/protocol"
)

// Together these stay under the 8 MiB that emaildrop accepts as a result.
const (
	maxStdout = 7 << 20
	maxStderr = 512 << 10
)

// lingerLimit is how long a program's children may keep its output open after it has ended.
const lingerLimit = 2 * time.Second

// The exit statuses that a shell would report.
const (
	cannotRun  = 126
	notFound   = 127
	signalBase = 128
)

func run(ctx context.Context, call *sdk.Call) (*sdk.Result, error) {
	if err := call.Settings.Decode(&struct{}{}); err != nil {
		return nil, fmt.Errorf("%w; the command plugin has none", err)
	}
	if len(call.Argv) == 0 {
		return nil, errors.New("argv is empty: its first word names the program to run")
	}
	if call.Hook == sdk.HookPart {
		call.Stdin = call.Part.Data
	}
	result, err := execute(ctx, call.Argv[0], call.Argv[1:], call.Stdin)
	if err == nil && call.Hook == sdk.HookPart && result.ExitCode == 0 {
		result.Document, result.Text = sdk.Document{Data: []byte(result.Text)}, ""
	}
	if err == nil && call.Hook == sdk.HookEvent && result.ExitCode == 0 {
		result.Notes, result.Text = notes(result.Text), ""
	}
	return result, err
}

func execute(ctx context.Context, program string, arguments []string, stdin []byte) (*sdk.Result, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stdout := &capture{name: "standard output", limit: maxStdout, stop: stop}
	stderr := &capture{name: "standard error", limit: maxStderr, stop: stop}

	command := exec.CommandContext(ctx, program, arguments...)
	command.Env = slices.DeleteFunc(os.Environ(), isHandshake)
	command.Stdout, command.Stderr = stdout, stderr
	if len(stdin) > 0 {
		command.Stdin = bytes.NewReader(stdin)
	}
	command.WaitDelay = lingerLimit
	err := command.Run()

	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s was stopped: %w", program, context.Cause(ctx))
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		return &sdk.Result{ExitCode: notFound, Stderr: program +
			": not found; a chamber has busybox's applets, and the tool's packages and programs\n"}, nil
	case command.ProcessState == nil:
		return &sdk.Result{ExitCode: cannotRun, Stderr: err.Error() + "\n"}, nil
	}
	return &sdk.Result{Text: stdout.text.String(), Stderr: stderr.text.String(), ExitCode: exitCode(command.ProcessState)}, nil
}

// isHandshake reports whether a NAME=value is meant for this process alone, as a plugin.
func isHandshake(variable string) bool {
	return strings.HasPrefix(variable, "PLUGIN_") || strings.HasPrefix(variable, protocol.CookieKey+"=")
}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return signalBase + int(status.Signal())
	}
	return state.ExitCode()
}

// notes returns the lines of output that are not blank.
func notes(output string) []string {
	var lines []string
	for line := range strings.Lines(strings.ToValidUTF8(output, "\uFFFD")) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// A capture keeps one output of a program, and stops the program at a limit.
type capture struct {
	name  string
	limit int
	stop  context.CancelCauseFunc
	text  strings.Builder
}

func (c *capture) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > c.limit {
		err := fmt.Errorf("it wrote more than %g MiB to %s, which is all that a tool may return", float64(c.limit)/(1<<20), c.name)
		c.stop(err)
		return 0, err
	}
	return c.text.Write(p)
}
