package tool

import (
	"context"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/sdk"
)

// What proposed calls may cost within one [Budget].
const (
	maxProposedCalls = 8
	maxRounds        = 3
	maxAnswer        = 16 << 10
)

// A Budget counts the proposed calls of one job: the reading of a mail, a round
// of notes for an event, or any other one call. The zero Budget is a full one.
// It is not for concurrent use.
type Budget struct{ calls, rounds int }

// Call calls tool. If the result proposes calls, it makes those that policy and
// budget allow and calls tool again with the answers. call's Settings are
// filled in here, and the Result has been checked for call's hook.
func (r *Runner) Call(ctx context.Context, tool *config.Tool, call sdk.Call, budget *Budget) (*sdk.Result, error) {
	for _, name := range tool.MayCall {
		callee, err := r.Config.Tool(name)
		if err != nil {
			return nil, err
		}
		callable := sdk.Callable{Tool: name}
		for _, form := range callee.Allow {
			callable.Forms = append(callable.Forms, form.String())
		}
		call.Callable = append(call.Callable, callable)
	}
	for {
		result, err := r.once(ctx, tool, call)
		if err != nil || len(result.Proposals) == 0 {
			return result, err
		}
		budget.rounds++
		for _, proposal := range result.Proposals {
			answer, err := r.answer(ctx, tool, call, proposal, budget)
			if err != nil {
				return nil, err
			}
			call.Answers = append(call.Answers, answer)
		}
		if budget.rounds > maxRounds {
			result.Warnings = append(result.Warnings, fmt.Sprintf("tool %q still proposed calls after %d rounds, and was stopped", tool.Name, maxRounds))
			return result, nil
		}
	}
}

// answer fails only if the audit log does. Other failures are the answer.
func (r *Runner) answer(ctx context.Context, proposer *config.Tool, call sdk.Call, proposal sdk.Proposal, budget *Budget) (sdk.Answer, error) {
	answer := sdk.Answer{Proposal: proposal}
	callee, refusal := r.admit(proposer, proposal, budget)
	entry := audit.Entry{
		Trace: call.Trace, Kind: audit.KindProposal, Tool: proposer.Name,
		Target: proposal.Tool, Argv: proposal.Argv, Allowed: new(refusal == nil),
	}
	if refusal != nil {
		entry.Reason, answer.Error = refusal.Error(), "refused: "+refusal.Error()
	}
	if err := r.Audit.Append(entry); err != nil || refusal != nil {
		return answer, err
	}

	result, err := r.once(ctx, callee, sdk.Call{
		Trace: call.Trace, Argv: proposal.Argv, Now: call.Now, Zone: call.Zone, DateOrder: call.DateOrder,
	})
	if err != nil {
		// The details, such as addresses that the broker resolved, are the user's.
		r.Log.Warn("a proposed call failed", "trace", call.Trace, "error", plain.Line(err.Error()))
		answer.Error = "the call failed"
		return answer, nil
	}
	for _, warning := range result.Warnings {
		r.Log.Warn(plain.Line(warning), "tool", callee.Name, "trace", call.Trace)
	}
	answer.Text = plain.Clip(result.Text, maxAnswer)
	if result.ExitCode != 0 {
		answer.Error = fmt.Sprintf("status %d: %s", result.ExitCode, plain.Clip(result.Stderr, maxMessage))
	}
	if len(result.Proposals) > 0 {
		err = r.Audit.Append(audit.Entry{Trace: call.Trace, Kind: audit.KindDropped, Tool: callee.Name, Reason: "proposals: a callee cannot propose"})
	}
	return answer, err
}

func (r *Runner) admit(proposer *config.Tool, proposal sdk.Proposal, budget *Budget) (*config.Tool, error) {
	if !slices.Contains(proposer.MayCall, proposal.Tool) {
		return nil, fmt.Errorf("may_call does not name %q", plain.Clip(proposal.Tool, 80))
	}
	callee, err := r.Config.Tool(proposal.Tool)
	if err != nil {
		return nil, err
	}
	if _, err := callee.Allow.Vet(proposal.Argv); err != nil {
		return nil, err
	}
	if budget.rounds > maxRounds || budget.calls == maxProposedCalls {
		return nil, fmt.Errorf("the budget of %d calls in %d rounds is used up", maxProposedCalls, maxRounds)
	}
	budget.calls++
	return callee, nil
}
