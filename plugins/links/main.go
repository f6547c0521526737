// Links is the emaildrop plugin that fetches the page or file that a mail only links to.
package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/sdk"
)

const suggestion = `tool "links" {
  plugin = "links"
  egress = ["school.example:443"]

  allow { argv = ["fetch"] }
  on "part" {
    when = part.url != ""
    argv = ["fetch"]
  }
}
`

func main() { sdk.Serve(plugin()) }

func plugin() sdk.Plugin {
	return sdk.Plugin{
		Run:      run,
		Manifest: sdk.Manifest{Summary: "Fetches a newsletter, PDF or calendar that a mail only links to", Suggestion: suggestion},
	}
}

func run(ctx context.Context, call *sdk.Call) (*sdk.Result, error) {
	switch {
	case !slices.Equal(call.Argv, []string{"fetch"}):
		return nil, fmt.Errorf(`links takes the argv ["fetch"], not %q`, call.Argv)
	case call.Hook != sdk.HookPart:
		return nil, fmt.Errorf("links runs on the %q hook only; to try it, add: --hook part --mail FILE", sdk.HookPart)
	case call.Part.URL == "":
		return &sdk.Result{}, nil
	}
	document, err := fetch(ctx, call.Part.URL)
	return &sdk.Result{Document: document}, err
}
