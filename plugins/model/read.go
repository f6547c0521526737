package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/sdk"
)

const (
	// maxRequests bounds what one call can cost the server.
	maxRequests = 32
	// bytesPerToken is a guess. Where it is too high the server says so, and the piece is halved.
	bytesPerToken = 3
)

// read asks the model about each piece of the mail, and keeps what holds up.
func read(ctx context.Context, server *server, call *sdk.Call) (*sdk.Result, error) {
	if call.Mail.Sent.IsZero() {
		call.Mail.Sent = call.Now
	}
	room := (server.context - server.replyTokens()) * bytesPerToken
	preamble := newQuestion(call, room/4)
	pieces := split(call.Mail.Text, max(room-len(preamble.system)-len(preamble.user), minPiece))

	var result sdk.Result
	judge := newJudge(call)
	for asked := 0; len(pieces) > 0 && asked < maxRequests; asked++ {
		piece, q := pieces[0], preamble
		q.user += piece
		var said reply
		err := server.ask(ctx, q, &said)
		if err == nil && said.Events == nil && said.Calls == nil {
			err = errNonsense
		}

		halves := halve(piece)
		if err != nil && (!errors.Is(err, errTooLong) || halves == nil) {
			return nil, err
		}
		if err == nil && len(said.Events) < maxClaims {
			halves = nil // a full list, by contrast, may have had more to say
		}
		pieces = slices.Replace(pieces, 0, 1, halves...)

		for _, claim := range said.Events[:min(len(said.Events), maxClaims)] {
			judge.hear(claim)
		}
		result.Proposals = addProposals(result.Proposals, said.Calls)
	}
	result.Events, result.Warnings = judge.verdict()
	if len(pieces) > 0 {
		result.Warnings = append(result.Warnings, fmt.Sprintf("the model did not read the end of the mail: it gets %d requests for one mail", maxRequests))
	}
	return &result, nil
}

// addProposals passes calls on as the model made them, however wrong, since it
// is for emaildrop to refuse and record them. It only leaves out repeats.
func addProposals(proposals, calls []sdk.Proposal) []sdk.Proposal {
	const most = 64 // more than emaildrop looks at, so that it records the flood
	for _, call := range calls {
		same := func(p sdk.Proposal) bool { return p.Tool == call.Tool && slices.Equal(p.Argv, call.Argv) }
		if len(proposals) < most && !slices.ContainsFunc(proposals, same) {
			proposals = append(proposals, call)
		}
	}
	return proposals
}
