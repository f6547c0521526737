package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

const bookFair = `{"events":[{"quote":"October 2 at 3pm","title":"Book Fair"}]}`

func answering(message, finish string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"choices":[{"finish_reason":%q,"message":%s}]}`, finish, message)
	}
}

func TestAnswerIsFoundAmongThoughts(t *testing.T) {
	for _, message := range []string{
		fmt.Sprintf(`{"content":%q}`, "```json\n"+bookFair+"\n```"),
		fmt.Sprintf(`{"content":%q}`, "<think>{hm}</think>\n"+bookFair),
		fmt.Sprintf(`{"content":%q}`, "{hm}</think>\n"+bookFair),
		fmt.Sprintf(`{"content":%q}`, strings.Replace(bookFair, "Book", "</think>", 1)),
		fmt.Sprintf(`{"content":%q,"reasoning":"{\"events\":[]}"}`, bookFair),
		fmt.Sprintf(`{"content":"","reasoning_content":%q}`, bookFair),
		fmt.Sprintf(`{"content":null,"reasoning":%q}`, bookFair),
	} {
		if result := mustCall(t, chamberWith(answering(message, "stop")), textCall(letter)); len(result.Events) != 1 || len(result.Warnings) != 0 {
			t.Errorf("%s gave %+v", message, result)
		}
	}
}

func TestUnfinishedThoughtsAreNoAnswer(t *testing.T) {
	for _, message := range []string{
		fmt.Sprintf(`{"content":"","reasoning":%q}`, "Perhaps "+bookFair+", but wait"),
		fmt.Sprintf(`{"content":%q}`, "<think>Perhaps "+bookFair),
	} {
		wantOnlyWarning(t, mustCall(t, chamberWith(answering(message, "length")), textCall(letter)), "turn thinking off")
	}
}

func TestThinkingIsTurnedOffWhereTheServerAllows(t *testing.T) {
	var bodies []string
	strict := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if bodies = append(bodies, string(body)); strings.Contains(string(body), "reasoning_effort") || strings.Contains(string(body), "kwargs") {
			http.Error(w, `{"error":{"message":"unknown parameter"}}`, http.StatusBadRequest)
			return
		}
		complete(w, bookFair, "stop")
	})
	result := mustCall(t, chamberWith(strict), textCall(letter))
	if len(result.Events) != 1 || len(bodies) != 2 {
		t.Fatalf("got %+v after %d requests", result, len(bodies))
	}
	if want := `"reasoning_effort":"none","chat_template_kwargs":{"enable_thinking":false}`; !strings.Contains(bodies[0], want) {
		t.Errorf("the first request lacks %s: %s", want, bodies[0])
	}
}
