package main

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/sdk"
)

func fair(confidence float64) sdk.Event {
	return sdk.Event{UID: "fair", Title: "Hi all", Start: at(10, 2, 15), Confidence: confidence, Evidence: "The Book Fair is on October 2 at 3pm."}
}

// consult has a model that always says the same asked about some topics.
func consult(t *testing.T, said string, events, leftOut []sdk.Event, topics ...topic) (*sdk.Result, []chatRequest) {
	t.Helper()
	server := &script{answer: func(w http.ResponseWriter, _ string) { complete(w, said, "stop") }}
	chamber, call := chamberWith(server), textCall(letter)
	chamber.Settings = settings{URL: "http://" + target, Ask: topics}
	call.Events, call.Suggestions = events, leftOut
	return mustCall(t, chamber, call), server.requests
}

func TestNothingIsAskedWhereTheReaderIsSure(t *testing.T) {
	invited, due := fair(0.5), fair(0.5)
	invited.Origin, due.Kind = sdk.FromInvitation, sdk.KindDeadline
	for _, events := range [][]sdk.Event{nil, {fair(0.9), fair(0), invited, due}} {
		if result, requests := consult(t, "", events, nil, aboutEvent, aboutTitle, aboutMissed); len(requests)+len(result.Warnings) > 0 {
			t.Errorf("%+v cost %d requests, and gave %q", events, len(requests), result.Warnings)
		}
	}
}

func TestDoubtfulEventIsAmended(t *testing.T) {
	both := []topic{aboutEvent, aboutTitle}
	for name, test := range map[string]struct {
		said   string
		topics []topic
		want   []sdk.Amendment
	}{
		"named":          {`{"event":true,"name":"book fair"}`, both, []sdk.Amendment{{UID: "fair", Title: "Book Fair"}}},
		"denied":         {`{"event":false,"name":"book fair"}`, both, []sdk.Amendment{{UID: "fair", Hold: deniedReason}}},
		"invented name":  {`{"event":true,"name":"Visit evil.example"}`, both, nil},
		"the same name":  {`{"event":true,"name":"hi"}`, both, nil},
		"no name":        {`{"event":true}`, both, nil},
		"name unasked":   {`{"event":true,"name":"book fair"}`, []topic{aboutEvent}, nil},
		"denial unasked": {`{"event":false}`, []topic{aboutTitle}, nil},
	} {
		result, requests := consult(t, test.said, []sdk.Event{fair(0.6)}, nil, test.topics...)
		if !slices.Equal(result.Amendments, test.want) || len(result.Events)+len(result.Warnings) > 0 || len(requests) != 1 {
			t.Fatalf("%s: got %+v after %d requests", name, result, len(requests))
		}
		const want = "Subject: News\nText: The Book Fair is on October 2 at 3pm.\nTime: Friday October 2, 3:00pm"
		if got := requests[0].Messages[len(requests[0].Messages)-1].Content; got != want {
			t.Errorf("%s: the model was shown %q", name, got)
		}
	}
}

func TestNearMissWaitsIfTheModelConfirmsIt(t *testing.T) {
	const yes, no = `{"event":true,"name":"Book Fair"}`, `{"event":false,"name":""}`
	result, _ := consult(t, yes, nil, []sdk.Event{fair(nearMiss)}, aboutEvent, aboutTitle)
	if e := result.Events; len(e) != 1 || e[0].Title != "Book Fair" || e[0].Start.Wall != at(10, 2, 15).Wall || e[0].Origin != sdk.FromModel || e[0].Review != confirmedReason {
		t.Errorf("got %+v", e)
	}
	for name, test := range map[string]struct {
		said     string
		known    []sdk.Event
		leftOut  sdk.Event
		requests int
	}{
		"denied":   {no, nil, fair(nearMiss), 1},
		"unlikely": {yes, nil, fair(0.1), 0},
		"known":    {yes, []sdk.Event{fair(0.9)}, fair(nearMiss), 0},
	} {
		if result, requests := consult(t, test.said, test.known, []sdk.Event{test.leftOut}, aboutEvent); len(result.Events) > 0 || len(requests) != test.requests {
			t.Errorf("%s: got %+v after %d requests", name, result.Events, len(requests))
		}
	}
}

func TestDoubtsLeaveRequestsForWhatWasMissed(t *testing.T) {
	_, requests := consult(t, `{"event":true,"events":[]}`, slices.Repeat([]sdk.Event{fair(0.6)}, 100), []sdk.Event{fair(0.1)}, aboutEvent, aboutMissed)
	if len(requests) != maxDoubts+1 {
		t.Errorf("got %d requests", len(requests))
	}
}

func TestOneQuestionMisunderstoodDoesNotSpoilTheOther(t *testing.T) {
	result, _ := consult(t, bookFair, nil, []sdk.Event{fair(nearMiss)}, aboutEvent, aboutMissed)
	if len(result.Events) != 1 || len(result.Warnings) != 1 {
		t.Errorf("got %+v", result)
	}
}

func TestOnlyTheTextAroundLeftOutDatesIsShown(t *testing.T) {
	filler := strings.Repeat(" Filler.", 100)
	server, call := saying(reply{}), textCall("Private."+filler+" Fair,\nOctober 2. Bring cake!"+filler+" Secret."+filler+" Swim on May 3.")
	call.Suggestions = []sdk.Event{{Evidence: "Swim on May 3."}, {Evidence: "October 2"}}
	mustCall(t, chamberWith(server), call)
	if schema := string(server.requests[0].ResponseFormat.JSONSchema.Schema); !strings.Contains(schema, `"maxItems":3`) {
		t.Errorf("two dates allow more than three events: %s", schema)
	}
	shown := server.requests[0].Messages[1].Content
	for words, want := range map[string]bool{"Fair,\nOctober 2. Bring cake!": true, "Swim on May 3": true, "Private": false, "Secret": false} {
		if strings.Contains(shown, words) != want {
			t.Errorf("%q is shown: %v", words, !want)
		}
	}
}
