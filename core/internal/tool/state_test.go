package tool

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/sdk"
)

// A memory does not keep a read and the next save together: that is for the runner.
type memory struct{ states sync.Map }

func (m *memory) State(_ context.Context, tool *config.Tool) (sdk.State, error) {
	stored, _ := m.states.Load(tool.Name)
	state, _ := stored.(sdk.State)
	return state, nil
}

func (m *memory) SaveState(_ context.Context, tool *config.Tool, state sdk.State) error {
	m.states.Store(tool.Name, state)
	return nil
}

func (r *rig) wantState(tool int, want string) {
	r.t.Helper()
	if got, _ := r.States.State(r.t.Context(), r.Config.Tools[tool]); string(got) != want {
		r.t.Errorf("the state is %.80q, want %q", string(got), want)
	}
}

func TestStateIsKeptInTurnAndThroughFailure(t *testing.T) {
	r := newRig(t, block("a", "broken", "state = true"), block("b", "broken", ""))
	r.States = &memory{}
	var calls sync.WaitGroup
	for range 4 {
		calls.Go(func() { _, _ = r.try("a", "", "keep", "x") })
	}
	calls.Wait()
	r.wantState(0, "xxxx")

	_, err := r.try("a", sdk.HookEvent, "keep", "token-fail")
	wantError(t, err, ErrFailed, "failed with (secret)")
	r.wantState(0, "xxxxtoken-fail")
	r.call("a", "", "count", "")
	r.wantState(0, "xxxxtoken-fail")

	wantWords(t, strings.Join(r.call("a", "", "keep", "hoard").Warnings, ""), "larger than 64 KiB")
	r.wantState(0, "xxxxtoken-fail")
	wantWords(t, strings.Join(r.call("b", sdk.HookMail, "keep", "x").Warnings, ""), "does not have state = true")
	r.wantState(1, "")
}

func TestLinksAndAmendmentsBelongToTheirHooks(t *testing.T) {
	for hook, want := range map[sdk.Hook][2]int{sdk.HookMail: {1, 0}, sdk.HookText: {0, 1}, sdk.HookNotify: {0, 0}} {
		result := sdk.Result{Links: []sdk.Link{{URL: "https://a.example/"}, {URL: "file:///etc/passwd"}}, Amendments: []sdk.Amendment{{UID: "a"}}}
		if check(sdk.Call{Hook: hook}, &result); want != [2]int{len(result.Links), len(result.Amendments)} {
			t.Errorf("on %s: got %+v", hook, result)
		}
	}
}
