//go:build interop

package main

import (
	"slices"
	"testing"

	"github.com/emaildrop/emaildrop/plugins/internal/llama/llamatest"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
	"github.com/emaildrop/emaildrop/sdk"
)

// looseMail is vague in several ways, so that the reader doubts something however it is retrained.
const looseMail = `From: kim@example.org
Subject: Odds and ends
Date: Mon, 14 Sep 2026 09:00:00 -0400

The Science Fair is on Thursday, October 8 at 6pm in the gym.

Ana's thing is on Friday at 6pm, I think.

Some of us are heading over on September 26.

Bob is back October 1, so we could talk at 3 that day.
`

func TestMailGoesTheWholeWayThroughATrainedModel(t *testing.T) {
	b, err := newBench(options{emaildrop: "../../../../bin/emaildrop", server: llamatest.Start(t), ask: "event"})
	if err != nil {
		t.Fatal(err)
	}
	defer b.close()

	got, err := b.try(t.Context(), cases.Case{Mail: looseMail, Zone: "America/New_York"})
	if err != nil {
		t.Fatal(err)
	}
	if got.requests == 0 || !slices.Equal(got.withModel.warnings, got.alone.warnings) {
		t.Errorf("%d requests gave the warnings %q", got.requests, got.withModel.warnings)
	}
	unasked := func(r reading) (titles []string) {
		for _, e := range slices.DeleteFunc(r.events, func(e sdk.Event) bool { return e.Review != "" }) {
			titles = append(titles, e.Title)
		}
		return titles
	}
	if before, after := unasked(got.alone), unasked(got.withModel); !slices.Contains(before, "Science Fair") || !slices.Equal(before, after) {
		t.Errorf("without review the reader gives %q, and with the model %q", before, after)
	}
	t.Logf("the model was asked %d questions", got.requests)
}
