// Package tool calls a configured tool: it vets the argv, takes a fresh
// chamber, starts the plugin in it, makes one call, checks the result and
// destroys the chamber.
package tool

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/argv"
	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/catalog"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/sdk"
)

// The ways in which a call fails, for errors.Is.
var (
	ErrRefused = errors.New("argv refused")
	ErrTimeout = errors.New("timed out")
	ErrChamber = errors.New("broken chamber")
	// ErrFailed is the tool's own verdict, not an accident on the way.
	ErrFailed = errors.New("failed")
)

// A Runner calls the tools of one configuration. It is safe for concurrent use.
type Runner struct {
	Config   *config.Config
	Catalog  catalog.Catalog
	Launcher Launcher
	Audit    *audit.Log
	Log      hclog.Logger
	States   States

	pool pool
	// doubts holds, by credential, the access token with which a call has just failed.
	doubts sync.Map
}

// A Launcher makes chambers, as [chamber.Launcher] does.
type Launcher interface {
	Backend() string
	Launch(context.Context, chamber.Spec) (*chamber.Chamber, error)
}

// NewTrace returns an id for the audit lines of one mail or command.
func NewTrace() string { return strings.ToLower(rand.Text()[:12]) }

// once makes one call in one chamber.
func (r *Runner) once(ctx context.Context, tool *config.Tool, call sdk.Call) (*sdk.Result, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	vetted, err := r.vet(tool, call)
	if err != nil {
		return nil, err
	}
	settings, secrets, err := tool.Settings()
	if err != nil {
		return nil, err
	}
	call.Settings = settings
	release, err := r.takeTurn(ctx, tool, &call)
	if err != nil {
		return nil, err
	}
	defer release()
	key, err := r.fetchKey(ctx, tool, &call, &secrets)
	if err != nil {
		return nil, err
	}

	hidden := stateSecrets(secrets, call.State)
	result, advice, err := r.inChamber(ctx, tool, vetted, call, key, hidden)
	if result != nil {
		hidden = stateSecrets(hidden, result.State)
	}
	unsaved, saveErr := r.keepState(ctx, tool, call.Trace, result)
	if advice = append(advice, unsaved...); saveErr != nil {
		return nil, saveErr
	}
	if err == nil && call.Hook != "" && result.ExitCode != 0 {
		err = fmt.Errorf("%w with status %d: %s", ErrFailed, result.ExitCode, strings.TrimSpace(result.Stderr))
	}
	if err != nil {
		r.doubt(key)
		message := plain.Clip(hidden.Redact(err.Error()), maxMessage)
		return nil, &Error{Tool: tool.Name, Message: message, Advice: advice, cause: err}
	}
	redact(result, secrets)
	for i, warning := range result.Warnings {
		result.Warnings[i] = hidden.Redact(warning) // they are logged
	}
	entry := audit.Entry{Trace: call.Trace, Tool: tool.Name}
	if count := len(result.Warnings); count > 0 {
		// Only the count, as a warning may quote the mail.
		entry.Kind, entry.Reason = audit.KindWarning, fmt.Sprintf("warnings: %d", count)
		err = r.Audit.Append(entry)
	}
	if dropped := check(call, result); len(dropped) > 0 && err == nil {
		entry.Kind, entry.Reason = audit.KindDropped, strings.Join(dropped, ", ")
		err = r.Audit.Append(entry)
	}
	if err != nil {
		return nil, err
	}
	result.Warnings = append(result.Warnings, advice...)
	return result, nil
}

func (r *Runner) vet(tool *config.Tool, call sdk.Call) (argv.Vetted, error) {
	vetted, refusal := tool.Allow.Vet(call.Argv)
	entry := audit.Entry{
		Trace: call.Trace, Kind: audit.KindArgv, Tool: tool.Name,
		Hook: string(call.Hook), Argv: call.Argv, Allowed: new(refusal == nil),
	}
	if refusal != nil {
		entry.Reason = refusal.Error()
		refusal = fmt.Errorf("tool %q: %w: %w", tool.Name, ErrRefused, refusal)
	}
	return vetted, errors.Join(refusal, r.Audit.Append(entry))
}

// inChamber holds one deadline over all that the plugin can stall. The boot
// before it runs only our own code, and has a deadline of its own.
func (r *Runner) inChamber(ctx context.Context, tool *config.Tool, vetted argv.Vetted, call sdk.Call, key *key, secrets config.Secrets) (_ *sdk.Result, advice []string, err error) {
	log := r.Log.With("tool", tool.Name, "trace", call.Trace)
	if err := r.recordChamber(call.Trace, tool.Name); err != nil {
		return nil, nil, err
	}
	if needsKeyChamber(tool) {
		if err := r.recordChamber(call.Trace, keyChamberName(tool.Credential)); err != nil {
			return nil, nil, err
		}
	}
	s, release := r.pool.take(ctx, tool)
	defer release()
	if s == nil {
		if s, err = r.launch(ctx, tool); err != nil {
			return nil, nil, err
		}
		defer s.close()
	}
	ctx, cancel := withTimeout(ctx, tool.Timeout)
	defer cancel()

	s.output.relay(log, secrets)
	detour, closeKeys := r.openKeys(ctx, s.keys, key, tool.Name, call.Trace)
	egress := r.openEgress(ctx, s.chamber, tool, detour, call.Trace, log)
	call.Argv = vetted.Tokens()
	began := time.Now()
	result, err := s.run(ctx, &call)
	log.Debug("call ended", "took", time.Since(began))
	if log.IsDebug() {
		time.Sleep(logLag)
	}
	advice = egress.close()
	refusals, noKey := closeKeys()
	if advice = append(advice, refusals...); noKey != nil && err != nil {
		err = noKey // the cause, of which the tool saw only a 503
	} else if noKey != nil {
		advice = append(advice, noKey.Error())
	}
	return result, advice, err
}

func withTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w after %v", ErrTimeout, limit))
}

func (r *Runner) recordChamber(trace, tool string) error {
	return r.Audit.Append(audit.Entry{Trace: trace, Kind: audit.KindChamber, Tool: tool, Backend: r.Launcher.Backend()})
}

// An Error is a call that was vetted but gave no result.
type Error struct {
	Tool string
	// Message is bounded and holds no secret, but may hold any character.
	Message string
	// Advice has a line for each target that the broker refused, and for state that was not saved.
	Advice []string
	cause  error
}

func (e *Error) Error() string {
	return strings.Join(append([]string{fmt.Sprintf("tool %q: %s", e.Tool, e.Message)}, e.Advice...), "\n")
}

func (e *Error) Unwrap() error { return e.cause }
