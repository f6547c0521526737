package tool

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/sdk"
)

// A plan tells testdata/broken what to propose.
type plan struct {
	Proposals []sdk.Proposal
	Endless   bool
}

func proposalRig(t *testing.T, calleeGrant string) *rig {
	t.Helper()
	return newRig(t, block("proposer", "broken", `may_call = ["callee"]`),
		block("callee", "broken", "may_call = [\"other\"]\n"+calleeGrant), block("other", "broken", ""))
}

// lastCall returns the call that a tool was shown, from its answer to "propose".
func lastCall(t *testing.T, text string) (call sdk.Call) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &call))
	return call
}

func (r *rig) chambersOf(tool string) int {
	return len(slices.DeleteFunc(r.audited(audit.KindChamber), func(e audit.Entry) bool { return e.Tool != tool }))
}

func TestProposalsAreVettedAnsweredAndAudited(t *testing.T) {
	grant, hits := site(t)
	r := proposalRig(t, grant)
	tests := []struct {
		proposal      sdk.Proposal
		text, problem string
		refused       bool
	}{
		{sdk.Proposal{Tool: "callee", Argv: []string{"get", "http://site.example/"}}, "the page", "", false},
		{sdk.Proposal{Tool: "callee", Argv: []string{"get", "http://unlisted.example/"}}, "", "status 1", false},
		{sdk.Proposal{Tool: "callee", Argv: []string{"panic", "details"}}, "", "the call failed", false},
		{sdk.Proposal{Tool: "callee", Argv: []string{"get", "http://site.example/", "--extra"}}, "", "--extra", true},
		{sdk.Proposal{Tool: "other", Argv: []string{"count", "calls"}}, "", `may_call does not name "other"`, true},
		{sdk.Proposal{Tool: "undeclared"}, "", "may_call", true},
	}
	var p plan
	for _, test := range tests {
		p.Proposals = append(p.Proposals, test.proposal)
	}
	seen := lastCall(t, r.call("proposer", sdk.HookText, "propose", encode(t, p)).Text)
	audited := r.audited(audit.KindProposal)
	if len(seen.Answers) != len(tests) || len(audited) != len(tests) {
		t.Fatalf("got %+v, and audited %+v", seen.Answers, audited)
	}
	for i, test := range tests {
		answer := seen.Answers[i]
		if answer.Text != test.text || !strings.Contains(answer.Error, test.problem) || audited[i].Denied() != test.refused {
			t.Errorf("%q: got %+v, and audited %+v", test.proposal, answer, audited[i])
		}
	}
	wantWords(t, encode(t, seen.Callable), "callee", "text(4000)")
	wantWords(t, r.log.String(), "[WARN]", "may not reach unlisted.example:80")
	if got := []int{r.chambersOf("proposer"), r.chambersOf("callee"), r.chambersOf("other"), int(hits.Load())}; !slices.Equal(got, []int{2, 3, 0, 1}) {
		t.Errorf("got %v chambers and hits", got)
	}
}

func TestEndlessProposalsUseUpTheBudget(t *testing.T) {
	count := sdk.Proposal{Tool: "callee", Argv: []string{"count", "calls"}}
	for perRound, want := range map[int]int{1: maxRounds, 40: maxProposedCalls} {
		r := proposalRig(t, "")
		result := r.call("proposer", sdk.HookText, "propose", encode(t, plan{slices.Repeat([]sdk.Proposal{count}, perRound), true}))
		wantWords(t, strings.Join(result.Warnings, "\n"), "was stopped")
		if r.chambersOf("callee") != want || r.chambersOf("proposer") != maxRounds+1 {
			t.Errorf("%d a round: %d calls in %d rounds", perRound, r.chambersOf("callee"), r.chambersOf("proposer"))
		}
		audited := r.audited(audit.KindProposal)
		if len(audited) != (maxRounds+1)*min(perRound, maxProposals) {
			t.Fatalf("%d a round: %d were audited", perRound, len(audited))
		}
		wantWords(t, audited[len(audited)-1].Reason, "budget")
	}
}

func TestCalleeCannotPropose(t *testing.T) {
	r := proposalRig(t, "")
	inner := encode(t, plan{Proposals: []sdk.Proposal{{Tool: "other", Argv: []string{"count", "calls"}}}})
	outer := encode(t, plan{Proposals: []sdk.Proposal{{Tool: "callee", Argv: []string{"propose", inner}}}})
	call := sdk.Call{Hook: sdk.HookText, Argv: []string{"propose", outer}, Mail: sdk.Mail{Text: "private"}}
	result, err := r.Call(t.Context(), r.Config.Tools[0], call, &Budget{})
	must(t, err)

	if seen := lastCall(t, lastCall(t, result.Text).Answers[0].Text); seen.Mail.Text != "" || len(seen.Callable) != 0 {
		t.Errorf("the callee was shown %+v", seen)
	}
	if dropped := r.audited(audit.KindDropped); r.chambersOf("other") != 0 || len(dropped) != 1 || dropped[0].Tool != "callee" {
		t.Errorf("got %d calls, and audited %+v", r.chambersOf("other"), dropped)
	}
}
