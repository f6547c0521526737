package tool

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/sdk"
)

// States keeps what the tools with state = true leave.
type States interface {
	State(ctx context.Context, tool *config.Tool) (sdk.State, error)
	SaveState(ctx context.Context, tool *config.Tool, state sdk.State) error
}

// takeTurn waits until no other call of a tool with state is under way, in any
// process, and gives call the state. The turn lasts until release.
func (r *Runner) takeTurn(ctx context.Context, tool *config.Tool, call *sdk.Call) (release func(), err error) {
	if call.KeepsState, call.State = tool.State, nil; !tool.State {
		return func() {}, nil
	}
	turn := flock.New(filepath.Join(r.Catalog.DataDir, ".state-"+tool.Name+".lock"))
	if _, err = turn.TryLockContext(ctx, 20*time.Millisecond); err == nil {
		call.State, err = r.States.State(ctx, tool)
	}
	if err != nil {
		turn.Close()
		return nil, fmt.Errorf("tool %q: getting its state: %w", tool.Name, err)
	}
	return func() { turn.Close() }, nil
}

// keepState takes the state out of a result, and saves it or warns why not.
func (r *Runner) keepState(ctx context.Context, tool *config.Tool, trace string, result *sdk.Result) (warnings []string, _ error) {
	if result == nil || result.State == nil {
		return nil, nil
	}
	state := result.State
	result.State = nil
	var refusal error
	switch {
	case !tool.State:
		refusal = errors.New("its block does not have state = true")
	case len(state) > sdk.MaxState:
		refusal = fmt.Errorf("it is larger than %d KiB", sdk.MaxState>>10)
	default:
		// The tool may have traded a token for this one, so an interrupt must not lose it.
		if err := r.States.SaveState(context.WithoutCancel(ctx), tool, state); err != nil {
			return nil, fmt.Errorf("tool %q: saving its state: %w", tool.Name, err)
		}
		return nil, nil
	}
	return []string{fmt.Sprintf("the state of tool %q was not saved: %v", tool.Name, refusal)},
		r.Audit.Append(audit.Entry{Trace: trace, Kind: audit.KindDropped, Tool: tool.Name, Reason: "state"})
}

// stateSecrets adds a state to the secrets that logs and errors must not repeat.
func stateSecrets(secrets config.Secrets, state sdk.State) config.Secrets {
	if len(state) == 0 {
		return secrets
	}
	return append(config.Secrets{string(state)}, secrets...)
}
