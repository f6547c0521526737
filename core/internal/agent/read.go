package agent

import (
	"cmp"
	"context"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/core/internal/trust"
	"github.com/emaildrop/emaildrop/sdk"
)

// A Reader is the part of the agent that stores nothing.
type Reader struct {
	Config *config.Config
	Tools  Tools
	// Now gives the time in the user's zone.
	Now func() time.Time
}

// A Reading is what the mail and text tools made of a mail.
type Reading struct {
	ledger.Reading
	Suggestions []sdk.Event
	Links       []sdk.Link
	Warnings    []string
	// Parts are what the mail tools could not read, until the part tools have had them.
	Parts []sdk.Part
	// Link is the address that a part tool is there to fetch, and has not.
	Link string

	// from is the From field, as the host read it.
	from string
}

// Read runs the mail and part tools, and then the text tools. A text tool that
// fails costs a warning, not the mail.
func (r Reader) Read(ctx context.Context, trace string, raw []byte, consent Consent) (Reading, error) {
	var budget tool.Budget
	reading, err := r.ReadParts(ctx, trace, raw, consent, &budget)
	if err != nil {
		return Reading{}, err
	}
	for _, hook := range r.Config.On(sdk.HookText) {
		result, err := r.call(ctx, hook, reading.Facts(), reading.TextCall(trace), &budget)
		if err != nil {
			result = &sdk.Result{Warnings: []string{err.Error()}}
		}
		reading.amend(hook, result)
		reading.add(result, isModel(hook))
	}
	return reading, ctx.Err()
}

// Parse runs only the mail tools.
func (r Reader) Parse(ctx context.Context, call sdk.Call, budget *tool.Budget) (Reading, error) {
	reading := Reading{from: trust.ReadHeader(call.Raw).From}
	for _, hook := range r.Config.On(sdk.HookMail) {
		result, err := r.call(ctx, hook, config.Facts{}, call, budget)
		if err != nil {
			return Reading{}, err
		}
		reading.add(result, isModel(hook))
	}
	return reading, nil
}

// Facts are what a text hook's expressions know of the mail.
func (r Reading) Facts() config.Facts {
	return config.Facts{Mail: config.Mail{From: cmp.Or(r.from, r.claimedSender()), Subject: r.Mail.Subject}}
}

// TextCall is what a text tool is shown.
func (r Reading) TextCall(trace string) sdk.Call {
	return sdk.Call{Trace: trace, Mail: r.Mail, Links: r.Links, Events: r.Events, Suggestions: r.Suggestions}
}

// isModel goes by the configuration, as a tool that a mail has taken over would
// not own up. A text tool that reaches a server may be asking a model.
func isModel(hook *config.Hook) bool {
	return hook.Tool.Plugin == "model" || hook.Name == sdk.HookText && hook.Tool.Online()
}

func (r *Reading) add(result *sdk.Result, byModel bool) {
	mark := func(origin *sdk.Origin, review *string) {
		if byModel || *origin == sdk.FromModel {
			markAsModel(origin, review)
		}
	}
	for i := range result.Events {
		mark(&result.Events[i].Origin, &result.Events[i].Review)
	}
	for i := range result.Changes {
		mark(&result.Changes[i].Origin, &result.Changes[i].Review)
	}
	if r.Mail == (sdk.Mail{}) {
		r.Mail = result.Mail
	}
	r.Events = append(r.Events, result.Events...)
	r.Changes = append(r.Changes, result.Changes...)
	r.Suggestions = append(r.Suggestions, result.Suggestions...)
	r.Suggestions = r.Suggestions[:min(len(r.Suggestions), tool.MaxSuggestions)]
	r.Links, r.Parts = append(r.Links, result.Links...), append(r.Parts, result.Parts...)
	r.Warnings = append(r.Warnings, result.Warnings...)
}

// call runs a hook. One whose `when` is false gives an empty result.
func (r Reader) call(ctx context.Context, hook *config.Hook, facts config.Facts, call sdk.Call, budget *tool.Budget) (*sdk.Result, error) {
	argv, wanted, err := hook.Argv(facts)
	if err != nil || !wanted {
		return &sdk.Result{}, err
	}
	call.Hook, call.Argv = hook.Name, argv
	return r.Call(ctx, hook.Tool, call, budget)
}

// Call calls a tool with the user's clock, zone and date order.
func (r Reader) Call(ctx context.Context, t *config.Tool, call sdk.Call, budget *tool.Budget) (*sdk.Result, error) {
	call.Now, call.Zone, call.DateOrder = r.Now(), r.Config.Zone.String(), r.Config.DateOrder
	return r.Tools.Call(ctx, t, call, budget)
}
