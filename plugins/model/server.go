package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const (
	maxResponse    = 1 << 20
	maxReplyTokens = 4096
)

var (
	errTooLong  = errors.New("the model ran out of context; set context_size to what the server was started with, or give it more")
	errThoughts = errors.New("the model spent its whole reply on thinking; turn thinking off on the server, or raise context_size")
	errNonsense = errors.New("the model's reply is not the JSON that was asked for; the server must support response_format with a json_schema")
)

// A server answers OpenAI's chat completion requests.
type server struct {
	client               *http.Client
	endpoint, model, key string
	context              int // in tokens
	// strict is set once the server has refused a request that turns thinking off.
	strict bool
}

// A question is one chat, with the JSON schema of its reply.
type question struct {
	system, user, schema string
	// examples come before the user's words. They never change, so a server reads them only once.
	examples []message
}

type chatRequest struct {
	Model          string    `json:"model,omitempty"`
	Messages       []message `json:"messages"`
	Temperature    float64   `json:"temperature"`
	MaxTokens      int       `json:"max_tokens"`
	ResponseFormat struct {
		Type       string `json:"type"`
		JSONSchema struct {
			Name   string          `json:"name"`
			Strict bool            `json:"strict"`
			Schema json.RawMessage `json:"schema"`
		} `json:"json_schema"`
	} `json:"response_format"`
	// These turn thinking off: the first on Ollama, the second on llama-server.
	Effort   string           `json:"reasoning_effort,omitempty"`
	Template *templateOptions `json:"chat_template_kwargs,omitempty"`
}

type templateOptions struct {
	Think bool `json:"enable_thinking"`
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// replyTokens is the share of the context that is kept for the reply.
func (s *server) replyTokens() int { return min(s.context/4, maxReplyTokens) }

// ask decodes the model's reply into the struct that reply points to.
func (s *server) ask(ctx context.Context, q question, reply any) error {
	messages := slices.Concat([]message{{"system", q.system}}, q.examples, []message{{"user", q.user}})
	request := chatRequest{Model: s.model, Messages: messages, MaxTokens: s.replyTokens()}
	if !s.strict {
		request.Effort, request.Template = "none", &templateOptions{Think: false}
	}
	request.ResponseFormat.Type = "json_schema"
	format := &request.ResponseFormat.JSONSchema
	format.Name, format.Strict, format.Schema = "reply", true, json.RawMessage(q.schema)

	status, body, err := s.post(ctx, request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // the address may hold a key
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return errors.New("the model did not finish within the tool's timeout")
	case err != nil:
		return fmt.Errorf("no answer from the model server: %w", err)
	case status == http.StatusOK:
		return decodeCompletion(body, reply)
	}
	err = statusError(status, body)
	malformed := status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
	if malformed && !s.strict && !errors.Is(err, errTooLong) {
		s.strict = true
		return s.ask(ctx, q, reply)
	}
	return err
}

func (s *server) post(ctx context.Context, chat chatRequest) (status int, body []byte, err error) {
	encoded, err := json.Marshal(chat)
	if err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.endpoint, bytes.NewReader(encoded))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if s.key != "" {
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxResponse))
	return response.StatusCode, body, err
}

func statusError(status int, body []byte) error {
	// Servers agree on neither a status nor a code for this, only on its words.
	lower := strings.NewReplacer("_", " ").Replace(strings.ToLower(string(body)))
	for _, words := range []string{"context size", "context length", "context window"} {
		if strings.Contains(lower, words) {
			return errTooLong
		}
	}
	if status == http.StatusRequestEntityTooLarge {
		return errTooLong
	}

	text := fmt.Sprintf("the model server answered %d %s", status, http.StatusText(status))
	var reply struct{ Error struct{ Message string } }
	if json.Unmarshal(body, &reply) == nil && reply.Error.Message != "" {
		text += fmt.Sprintf(": %.200q", reply.Error.Message)
	}
	switch status {
	case http.StatusUnauthorized:
		text += "; check the setting api_key"
	case http.StatusNotFound:
		text += "; check the settings url and model"
	}
	return errors.New(text)
}

func decodeCompletion(body []byte, reply any) error {
	var completion struct {
		Choices []struct {
			Message struct {
				Content, Reasoning string
				ReasoningContent   string `json:"reasoning_content"`
			}
			FinishReason string `json:"finish_reason"`
		}
	}
	if json.Unmarshal(body, &completion) != nil || len(completion.Choices) == 0 {
		return errors.New("the server's answer is no chat completion; check the setting url")
	}
	said, cutOff := completion.Choices[0].Message, completion.Choices[0].FinishReason == "length"
	thoughts, answer := splitThoughts(said.Content)
	thoughts = cmp.Or(thoughts, said.ReasoningContent, said.Reasoning)
	if answer == "" && thoughts != "" {
		if cutOff {
			return errThoughts
		}
		answer = thoughts // LM Studio holds the thoughts to the schema, and then stops
	}
	answer = answer[max(strings.IndexByte(answer, '{'), 0):] // past any code fence
	switch {
	case json.NewDecoder(strings.NewReader(answer)).Decode(reply) == nil:
		return nil
	case cutOff:
		return errTooLong
	}
	return errNonsense
}

// splitThoughts parts a reply whose server has left the thoughts in it. Their opening tag may have been in the prompt.
func splitThoughts(content string) (thoughts, answer string) {
	content = strings.TrimSpace(content)
	thoughts, answer, closed := strings.Cut(content, "</think>")
	if json.Valid([]byte(content)) || !closed && !strings.HasPrefix(content, "<think>") {
		return "", content
	}
	return thoughts, strings.TrimSpace(answer)
}
