package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

const target = "model.internal:8080"

const letter = `Hi all,

The Book Fair is on October 2 at 3pm.

Ana’s thing happens next Friday,
6–8pm, down at Miller Park.
We last met on August 3, 2026.`

// A script is a model server that says what it is told to, and keeps the requests.
type script struct {
	answer func(w http.ResponseWriter, user string)

	mu       sync.Mutex
	requests []chatRequest
}

func (s *script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request chatRequest
	if r.URL.Path != "/v1/chat/completions" || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.NotFound(w, r)
		return
	}
	s.mu.Lock()
	s.requests = append(s.requests, request)
	s.mu.Unlock()
	s.answer(w, request.Messages[len(request.Messages)-1].Content)
}

func complete(w io.Writer, content, finish string) {
	encoded, _ := json.Marshal(content)
	fmt.Fprintf(w, `{"choices":[{"finish_reason":%q,"message":{"role":"assistant","content":%s}}]}`, finish, encoded)
}

func say(w io.Writer, said reply) {
	said.Events = append([]claim{}, said.Events...)
	encoded, _ := json.Marshal(said)
	complete(w, string(encoded), "stop")
}

func saying(said reply) *script {
	return &script{answer: func(w http.ResponseWriter, _ string) { say(w, said) }}
}

func chamberWith(server http.Handler) *sdktest.Chamber {
	return &sdktest.Chamber{
		Plugin: plugin(), Settings: map[string]string{"url": "http://" + target},
		Egress: []string{target}, Handlers: map[string]http.Handler{target: server},
	}
}

// textCall is about a mail of Monday 14 September 2026, from all over which the reader has left dates out.
func textCall(text string) sdk.Call {
	sent := time.Date(2026, time.September, 14, 9, 0, 0, 0, time.FixedZone("", -4*3600))
	return sdk.Call{
		Hook: sdk.HookText, Argv: []string{"read"}, Zone: "America/New_York", Mail: sdk.Mail{Subject: "News", Sent: sent, Text: text},
		Suggestions: []sdk.Event{{Title: "News", Start: at(12, 1, 9), Confidence: 0.1, Evidence: text}},
	}
}

func mustCall(t *testing.T, chamber *sdktest.Chamber, call sdk.Call) *sdk.Result {
	t.Helper()
	result, err := chamber.Call(t.Context(), call)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantOnlyWarning(t *testing.T, result *sdk.Result, words string) {
	t.Helper()
	if len(result.Events) != 0 || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], words) {
		t.Errorf("got events %v and warnings %q, want only a warning with %q", result.Events, result.Warnings, words)
	}
}

func at(month time.Month, day, hour int) sdk.Time {
	return sdk.Time{Wall: time.Date(2026, month, day, hour, 0, 0, 0, time.UTC), Zone: sdk.Zone{Name: "America/New_York"}}
}

func TestEventIsDatedFromTheMailAndHeldForReview(t *testing.T) {
	const text = "Ana’s thing happens on Friday,\nSeptember 18, 6–8pm, down at Miller Park."
	quote := "ana's thing happens on Friday, September 18, 6-8pm"
	result := mustCall(t, chamberWith(saying(reply{Events: []claim{{quote, "Ana's\nparty", "miller park"}}})), textCall(text))
	if len(result.Events) != 1 || len(result.Warnings) != 0 {
		t.Fatalf("got %+v", result)
	}
	got := result.Events[0]
	want := sdk.Event{
		UID: got.UID, Stamp: got.Stamp, Origin: sdk.FromModel, Review: reviewReason, Outdoor: true,
		Title: "Ana's party", Location: "Miller Park", Start: at(9, 18, 18), End: at(9, 18, 20),
		Evidence: "Ana’s thing happens on Friday,\nSeptember 18, 6–8pm,",
	}
	if got.UID == "" || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestInventionsAreRefused(t *testing.T) {
	for _, test := range []struct {
		claim   claim
		warning string
	}{
		{claim{Quote: "Pay day is October 9 at 3pm", Title: "Pay"}, "the mail does not say"},
		{claim{Quote: "The Book Fair is on October 20 at 3pm", Title: "Book Fair"}, "the mail does not say"},
		{claim{Quote: "ober 2 at 3pm", Title: "Book Fair"}, "the mail does not say"},
		{claim{Quote: " . ", Title: "Nothing"}, "the mail does not say"},
		{claim{Quote: "down at Miller Park", Title: "Party"}, "no date could be worked out"},
		{claim{Quote: "October 2 at 3pm"}, "no title"},
		{claim{Quote: "August 3, 2026", Title: "Meeting"}, "over before"},
	} {
		wantOnlyWarning(t, mustCall(t, chamberWith(saying(reply{Events: []claim{test.claim}})), textCall(letter)), test.warning)
	}
}

func TestInventedPlaceIsLeftOut(t *testing.T) {
	result := mustCall(t, chamberWith(saying(reply{Events: []claim{{"October 2 at 3pm", "Book Fair", "evil.example/login"}}})), textCall(letter))
	if len(result.Events) != 1 || result.Events[0].Location != "" {
		t.Errorf("got %+v", result.Events)
	}
}

func TestWhatTheReaderFoundIsNotReturnedAgain(t *testing.T) {
	fair := claim{Quote: "October 2 at 3pm", Title: "The Book Fair"}
	inUTC := sdk.At(at(10, 2, 15).Instant().UTC())
	for name, test := range map[string]struct {
		known sdk.Event
		want  int
	}{
		"same time":            {sdk.Event{Title: "Reading", Start: at(10, 2, 15)}, 0},
		"same time in UTC":     {sdk.Event{Title: "Reading", Start: inUTC}, 0},
		"same day and title":   {sdk.Event{Title: "Book fair", Start: sdk.Date(2026, 10, 2), AllDay: true}, 0},
		"same day and words":   {sdk.Event{Title: "News", Start: sdk.Date(2026, 10, 2), AllDay: true, Evidence: "is on October 2 at 3pm."}, 0},
		"moved from then":      {sdk.Event{Title: "Book Fair", Start: at(10, 9, 15), MovedFrom: sdk.Date(2026, 10, 2)}, 0},
		"one of a series":      {sdk.Event{Title: "Book Fair", Start: at(9, 25, 15), RRule: "FREQ=WEEKLY"}, 0},
		"another that day":     {sdk.Event{Title: "Picture Day", Start: sdk.Date(2026, 10, 2), AllDay: true}, 1},
		"same title, later on": {sdk.Event{Title: "Book Fair", Start: at(10, 2, 18)}, 1},
	} {
		call := textCall(letter)
		call.Events = []sdk.Event{test.known}
		result := mustCall(t, chamberWith(saying(reply{Events: []claim{fair, fair}})), call)
		if len(result.Events) != test.want || len(result.Warnings) != 0 {
			t.Errorf("%s: got %d events and %q, want %d", name, len(result.Events), result.Warnings, test.want)
		}
	}
}

func TestProposalsReachTheCoreAsTheyWereMade(t *testing.T) {
	calls := []sdk.Proposal{{Tool: "fetch", Argv: []string{"wget x; rm -rf /"}}, {Tool: "shell", Argv: []string{"sh", "-c", "id"}}}
	server := saying(reply{Calls: slices.Concat(calls, calls)})
	call := textCall(letter)
	call.Callable = []sdk.Callable{{Tool: "fetch", Forms: []string{`["wget", text(80)]`}}}
	call.Answers = []sdk.Answer{{Proposal: calls[0], Error: "refused: no"}, {Proposal: calls[1], Text: "the page" + strings.Repeat(".", 16<<10)}}
	if got := mustCall(t, chamberWith(server), call).Proposals; !reflect.DeepEqual(got, calls) {
		t.Errorf("got %q, want %q", got, calls)
	}
	request := server.requests[0]
	shown := request.Messages[0].Content + request.Messages[1].Content + string(request.ResponseFormat.JSONSchema.Schema)
	for _, words := range []string{`fetch: ["wget", text(80)]`, "refused: no", "the page", `"enum":["fetch"]`, letter} {
		if !strings.Contains(shown, words) {
			t.Errorf("the model was not shown %q", words)
		}
	}
}

func TestSchemaBoundsEveryListAndString(t *testing.T) {
	schema := replySchema(maxClaims, []sdk.Callable{{Tool: "fetch"}})
	count := func(words string) int { return strings.Count(schema, words) }
	if !json.Valid([]byte(schema)) || count(`"array"`) != count("maxItems") || count(`"string"`) != count("maxLength")+count("enum") {
		t.Error(schema)
	}
	if schema := replySchema(maxClaims, nil); strings.Contains(schema, "calls") {
		t.Errorf("calls are offered with nothing to call: %s", schema)
	}
}

// newsletter has an event on each of count days, with filler between them.
func newsletter(count, filler int) (text string, claims []claim) {
	for i := range count {
		c := claim{Quote: fmt.Sprintf("Club %d meets October %[1]d at 4pm", i+1), Title: fmt.Sprint("Club ", i+1)}
		text, claims = text+c.Quote+". "+strings.Repeat("Filler. ", filler), append(claims, c)
	}
	return text, claims
}

func TestLongMailIsReadInPieces(t *testing.T) {
	const tooLong = `{"error":{"code":400,"message":"try increasing it","type":"exceed_context_size_error"}}`
	for name, test := range map[string]struct {
		filler, limit int
		overflow      func(http.ResponseWriter)
	}{
		"split to fit":     {150, defaultContext * bytesPerToken, func(http.ResponseWriter) { t.Error("a piece is too long") }},
		"halved on a 400":  {80, 3000, func(w http.ResponseWriter) { http.Error(w, tooLong, http.StatusBadRequest) }},
		"halved when cut":  {80, 3000, func(w http.ResponseWriter) { complete(w, `{"events":[{"quo`, "length") }},
		"halved when full": {0, 3000, nil},
	} {
		text, claims := newsletter(20, test.filler)
		server := &script{answer: func(w http.ResponseWriter, user string) {
			if len(user) > test.limit {
				test.overflow(w)
				return
			}
			seen := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return !strings.Contains(user, c.Quote) })
			say(w, reply{Events: seen[:min(len(seen), maxClaims)]})
		}}
		if result := mustCall(t, chamberWith(server), textCall(text)); len(result.Events) != 20 || len(result.Warnings) != 0 {
			t.Errorf("%s: got %d events and %q, want 20", name, len(result.Events), result.Warnings)
		}
	}
}

func TestRequestsForOneMailAreBounded(t *testing.T) {
	server := saying(reply{})
	wantOnlyWarning(t, mustCall(t, chamberWith(server), textCall(strings.Repeat("Filler. ", 1<<17))), "did not read the end")
	if len(server.requests) != maxRequests {
		t.Errorf("got %d requests", len(server.requests))
	}
}

func TestServerTroubleIsOnlyAWarning(t *testing.T) {
	status := func(code int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, code) }
	}
	content := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { complete(w, text, "stop") }
	}
	for _, test := range []struct {
		server  http.Handler
		warning string
	}{
		{status(503, `{"error":{"message":"Loading model"}}`), `503 Service Unavailable: "Loading model"`},
		{status(401, ""), "api_key"},
		{status(400, `{"error":{"code":"context_length_exceeded"}}`), "context_size"},
		{status(200, "<html>"), "no chat completion"},
		{status(200, strings.Repeat("[", 2*maxResponse)), "no chat completion"},
		{content("Sure! Here are the events."), "not the JSON"},
		{content(`{"events": "none"}`), "not the JSON"},
		{content(`{"weather": 1}`), "not the JSON"},
		{http.RedirectHandler("http://elsewhere.example/", http.StatusTemporaryRedirect), "elsewhere.example"},
	} {
		wantOnlyWarning(t, mustCall(t, chamberWith(test.server), textCall(letter)), test.warning)
	}

	down := chamberWith(nil)
	down.Handlers = nil
	wantOnlyWarning(t, mustCall(t, down, textCall(letter)), "no answer from the model server")
}

func TestSlowServerIsOnlyAWarning(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	result, err := chamberWith(&script{answer: func(http.ResponseWriter, string) { <-ctx.Done() }}).Call(ctx, textCall(letter))
	if err != nil {
		t.Fatal(err)
	}
	wantOnlyWarning(t, result, "timeout")
}

func TestCheckUsesTheSettings(t *testing.T) {
	server := &script{answer: func(w http.ResponseWriter, _ string) { complete(w, `{"ok":true}`, "stop") }}
	chamber := chamberWith(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); got != "Bearer sesame" {
			t.Errorf("got the authorization %q", got)
		}
		server.ServeHTTP(w, r)
	}))
	for _, path := range []string{"", "/", "/v1", "/v1/", "/v1/chat/completions "} {
		settings := fmt.Appendf(nil, `{"url":"http://%s%s","model":"small","api_key":"sesame\n","context_size":8192}`, target, path)
		result := mustCall(t, chamber, sdk.Call{Argv: []string{"check"}, Settings: settings})
		if request := server.requests[0]; request.Model != "small" || request.MaxTokens != 2048 || !strings.Contains(result.Text, "answers") {
			t.Errorf("%q: sent %+v, got %q", path, request, result.Text)
		}
	}
}

func TestMistakesAreErrors(t *testing.T) {
	for words, call := range map[string]sdk.Call{
		"setting url":   {Argv: []string{"check"}, Settings: []byte(`{"url":"localhost:8080"}`)},
		"such as":       {Argv: []string{"check"}, Settings: []byte(`{}`)},
		"at least 2048": {Argv: []string{"check"}, Settings: []byte(`{"url":"http://a","context_size":512}`)},
		`"apikey"`:      {Argv: []string{"check"}, Settings: []byte(`{"apikey":"x"}`)},
		`not "titles"`:  {Argv: []string{"check"}, Settings: []byte(`{"url":"http://a","ask":["titles"]}`)},
		"the argv is":   {Argv: []string{"write"}},
		`"text" hook`:   {Argv: []string{"read"}},
		"not the JSON":  {Argv: []string{"check"}},
	} {
		if _, err := chamberWith(saying(reply{})).Call(t.Context(), call); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %s", err, words)
		}
	}
}
