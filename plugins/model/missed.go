package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/sdk"
)

// bytesPerToken is a guess. Where it is too high the server says so, and the piece is halved.
const bytesPerToken = 3

// findMissed asks the model for the events in each piece of text, and keeps those that hold up.
func (r *reading) findMissed(ctx context.Context, text string) error {
	room := (r.server.context - r.server.replyTokens()) * bytesPerToken
	preamble := newQuestion(r.call, room/4)
	pieces := split(text, max(room-len(preamble.system)-len(preamble.user), minPiece))

	for ; len(pieces) > 0 && r.requests < maxRequests; r.requests++ {
		piece, q := pieces[0], preamble
		q.user += piece
		var said reply
		err := r.server.ask(ctx, q, &said)
		if err == nil && said.Events == nil && said.Calls == nil {
			err = errNonsense
		}

		halves := halve(piece)
		if err != nil && (!errors.Is(err, errTooLong) || halves == nil) {
			return err
		}
		if err == nil && len(said.Events) < maxClaims {
			halves = nil // a full list, by contrast, may have had more to say
		}
		pieces = slices.Replace(pieces, 0, 1, halves...)

		for _, claim := range said.Events[:min(len(said.Events), maxClaims)] {
			r.judge.hear(claim)
		}
		r.proposals = addProposals(r.proposals, said.Calls)
	}
	if len(pieces) > 0 {
		return fmt.Errorf("it did not read the end of the mail, as it gets %d requests for one", maxRequests)
	}
	return nil
}

// around returns the parts of a mail that lie near the evidence of some events.
func (s source) around(events []sdk.Event) string {
	const margin = 250 // bytes, enough for a heading above and a time below
	type span struct{ from, to int }
	var spans []span
	for _, e := range events {
		from, to, ok := s.find(e.Evidence)
		if !ok {
			return s.text
		}
		spans = append(spans, span{from - margin, to + margin})
	}
	var text strings.Builder
	copied := -1 // the end of the last word, if that was near
	for _, w := range s.words {
		switch near := slices.ContainsFunc(spans, func(p span) bool { return p.from <= w.from && w.to <= p.to }); {
		case !near:
			copied = -1
		case copied < 0:
			text.WriteString("\n\n" + s.text[w.from:w.to])
			copied = w.to
		default:
			text.WriteString(s.text[copied:w.to])
			copied = w.to
		}
	}
	return strings.TrimSpace(text.String())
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
