// The model plugin gives a language model a second look where the reader is unsure.
// It speaks to any server with OpenAI's chat API, such as llama.cpp or Ollama.
//
//	read    on the text hook
//	check   tries the server
//
// The model is taken to obey whoever wrote the mail, so it only points at
// words. Code finds them in the mail and dates them, and the user has the last say.
package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

func main() { sdk.Serve(plugin()) }

func plugin() sdk.Plugin {
	return sdk.Plugin{
		Run: run,
		Manifest: sdk.Manifest{
			Summary: "Asks a language model where the reader is unsure, and holds what it finds for review",
			Settings: []sdk.Setting{
				{Name: "url", Required: true, Description: `the server's OpenAI-compatible API, such as "http://model.internal:8080/v1"`},
				{Name: "model", Description: "the model's name, which Ollama always needs"},
				{Name: "ask", Description: `what to ask about: some of "event", "title" and "missed"; default ["event", "missed"]`},
				{Name: "api_key", Description: "a bearer token; give it with env() or file()"},
				{Name: "context_size", Description: fmt.Sprintf("the tokens that the server takes in one request; default %d", defaultContext)},
			},
			Suggestion: suggestion,
		},
	}
}

const suggestion = `tool "model" {
  plugin   = "model"
  egress   = ["model.internal:8080"]
  pin      = { "model.internal:8080" = "127.0.0.1:8080" } # its whole API is then in this tool's reach
  timeout  = "5m"
  settings = { url = "http://model.internal:8080/v1", ask = ["event"] }

  allow { argv = [one_of("read", "check")] }
  on "text" { argv = ["read"] }
}
`

func run(ctx context.Context, call *sdk.Call) (*sdk.Result, error) {
	settings, err := readSettings(call.Settings)
	if err != nil {
		return nil, err
	}
	server, err := newServer(settings)
	if err != nil {
		return nil, err
	}
	if deadline, ok := ctx.Deadline(); ok {
		// The last tenth is for saying that the server was slow.
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-time.Until(deadline)/10))
		defer cancel()
	}
	switch {
	case slices.Equal(call.Argv, []string{"check"}):
		return check(ctx, server)
	case !slices.Equal(call.Argv, []string{"read"}):
		return nil, fmt.Errorf(`the argv is ["read"] or ["check"], not %q`, call.Argv)
	case call.Hook != sdk.HookText:
		return nil, fmt.Errorf("read is for the %q hook; to try it on a file, run: emaildrop extract FILE", sdk.HookText)
	}
	return read(ctx, server, settings.Ask, call), nil
}

// check asks for the smallest reply that shows that the server keeps to a schema.
func check(ctx context.Context, server *server) (*sdk.Result, error) {
	const schema = `{"type":"object","properties":{"ok":{"type":"boolean"}},"required":["ok"],"additionalProperties":false}`
	var reply struct{ OK *bool }
	if err := server.ask(ctx, question{system: "Answer in JSON.", user: `Say {"ok": true}.`, schema: schema}, &reply); err != nil {
		return nil, err
	}
	if reply.OK == nil {
		return nil, errNonsense
	}
	return &sdk.Result{Text: "The model server answers, and keeps to a JSON schema.\n"}, nil
}
