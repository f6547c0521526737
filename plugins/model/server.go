package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

const (
	maxResponse    = 1 << 20
	maxReplyTokens = 4096
)

var (
	errTooLong  = errors.New("the model ran out of context; set context_size to what the server was started with, or give it more")
	errNonsense = errors.New("the model's reply is not the JSON that was asked for; the server must support response_format with a json_schema")
)

// A server answers OpenAI's chat completion requests.
type server struct {
	client               *http.Client
	endpoint, model, key string
	context              int // in tokens
}

// A question is one chat, with the JSON schema of its reply.
type question struct{ system, user, schema string }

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
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// replyTokens is the share of the context that is kept for the reply.
func (s *server) replyTokens() int { return min(s.context/4, maxReplyTokens) }

// ask decodes the model's reply into the struct that reply points to.
func (s *server) ask(ctx context.Context, q question, reply any) error {
	request := chatRequest{Model: s.model, Messages: []message{{"system", q.system}, {"user", q.user}}, MaxTokens: s.replyTokens()}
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
	case status != http.StatusOK:
		return statusError(status, body)
	}
	return decodeCompletion(body, reply)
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
			Message      message
			FinishReason string `json:"finish_reason"`
		}
	}
	if json.Unmarshal(body, &completion) != nil || len(completion.Choices) == 0 {
		return errors.New("the server's answer is no chat completion; check the setting url")
	}
	choice := completion.Choices[0]
	switch {
	case json.NewDecoder(strings.NewReader(unwrap(choice.Message.Content))).Decode(reply) == nil:
		return nil
	case choice.FinishReason == "length":
		return errTooLong
	}
	return errNonsense
}

// unwrap skips the thoughts and the code fence that some models put first.
func unwrap(content string) string {
	if strings.HasPrefix(strings.TrimSpace(content), "<think>") {
		_, content, _ = strings.Cut(content, "</think>")
	}
	return content[max(strings.IndexByte(content, '{'), 0):]
}
