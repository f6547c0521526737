package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/emaildrop/emaildrop/sdk"
)

// maxRequests bounds what one call can cost the server.
const maxRequests = 32

// A reading is the state of one call.
type reading struct {
	call   *sdk.Call
	server *server
	topics []topic
	judge  *judge

	requests   int
	amendments []sdk.Amendment
	proposals  []sdk.Proposal
}

// read consults the model where the reader is unsure. Trouble costs a warning, and what was learnt until then is kept.
func read(ctx context.Context, server *server, topics []topic, call *sdk.Call) *sdk.Result {
	if call.Mail.Sent.IsZero() {
		call.Mail.Sent = call.Now
	}
	r := &reading{call: call, server: server, topics: topics, judge: newJudge(call)}
	err := r.consult(ctx)
	result := &sdk.Result{Amendments: r.amendments, Proposals: r.proposals}
	if result.Events, result.Warnings = r.judge.verdict(); err != nil {
		result.Warnings = append(result.Warnings, "the language model did not finish: "+err.Error())
	}
	return result
}

func (r *reading) consult(ctx context.Context) error {
	err := r.weighDoubts(ctx)
	if err != nil && !errors.Is(err, errNonsense) {
		return err
	}
	// Whether a mail needs a tool, only the whole of it can show.
	switch {
	case len(r.call.Callable) > 0:
		return cmp.Or(r.findMissed(ctx, r.call.Mail.Text), err)
	case r.asks(aboutMissed) && len(r.call.Suggestions) > 0:
		return cmp.Or(r.findMissed(ctx, r.judge.source.around(r.call.Suggestions)), err)
	}
	return err
}

func (r *reading) asks(t topic) bool { return slices.Contains(r.topics, t) }
