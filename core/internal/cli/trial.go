package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/core/internal/trial"
	"github.com/emaildrop/emaildrop/sdk"
)

// trialFlags say on which hook to try a tool, and with what.
type trialFlags struct {
	hook, mail string
	event      int64
}

// tryHook makes the calls that a hook would, and prints what comes back in place of storing it.
func (a *app) tryHook(ctx context.Context, h *host.Host, flags trialFlags, name string, argv []string) error {
	called, toolErr := h.Config.Tool(name)
	hookName, hookErr := config.ParseHook(flags.hook)
	if err := cmp.Or(toolErr, hookErr); err != nil {
		return usage(err)
	}
	hook := called.On(hookName)
	if hook == nil {
		return usage(fmt.Errorf("tool %q has no block on %q", name, hookName))
	}
	worker, err := h.Agent(ctx)
	if err != nil {
		return err
	}
	t := trial.Trial{Agent: worker, Notifier: h.Notifier(worker, func(warning string) { a.complain(warning) }), Hook: hook, Event: flags.event}
	if flags.mail != "" {
		if t.Raw, err = a.firstMessage(ctx, flags.mail); err != nil {
			return err
		}
	}
	calls, err := t.Calls(ctx)
	if errors.Is(err, trial.ErrInput) {
		return usage(err)
	} else if err != nil {
		return err
	}
	if len(calls) == 0 {
		a.complain("no call was made: there is no event or unread part, or the hook's `when` does not hold")
	}
	for _, call := range calls {
		if call.Trace, call.Hook = tool.NewTrace(), hookName; len(argv) > 0 {
			call.Argv = argv
		}
		result, err := worker.Call(ctx, called, call, &tool.Budget{})
		if err != nil {
			return err
		}
		a.printTrial(h, hookName, result)
	}
	return nil
}

func (a *app) firstMessage(ctx context.Context, path string) ([]byte, error) {
	for message := range a.messages(ctx, path) {
		if message.Err != nil {
			return nil, fmt.Errorf("%s: %w", message.Source, message.Err)
		}
		return message.Raw, nil
	}
	return nil, fmt.Errorf("%s holds no mail", path)
}

func (a *app) printTrial(h *host.Host, hook sdk.Hook, result *sdk.Result) {
	if len(result.Events)+len(result.Changes) > 0 || hook == sdk.HookMail {
		var reading agent.Reading
		reading.Events, reading.Changes = result.Events, result.Changes
		a.printReading("found", reading, h)
	}
	for _, e := range result.Suggestions {
		a.say("suggests %s  %s", calendar.When(e, h.Config.Zone), e.Title)
	}
	for _, amendment := range result.Amendments {
		a.say("amends %s", amendment.UID)
		for _, field := range [][2]string{{"title", amendment.Title}, {"place", amendment.Location}, {"hold", amendment.Hold}} {
			if field[1] != "" {
				a.say("  %s: %s", field[0], field[1])
			}
		}
	}
	for _, part := range result.Parts {
		a.say("leaves %s unread", part.Name)
	}
	if hook == sdk.HookPart {
		a.printDocument(result.Document)
	}
	if hook == sdk.HookPoll {
		a.say("fetched %d, missed %d", len(result.Mails), len(result.Missed))
	}
	for _, written := range result.Written {
		if outcome := cmp.Or(written.Refusal, string(written.Conflict)); outcome != "" {
			a.say("not written %s: %s", written.UID, outcome)
		} else if len(written.File) == 0 {
			a.say("written %s", written.UID)
		}
		_, _ = guarded(a.stdout).Write(written.File)
	}
	_ = a.printResult(result) // on a hook, a status other than 0 was an error already
}

func (a *app) printDocument(document sdk.Document) {
	if document.Type == "" && len(document.Data) == 0 {
		a.say("no document")
		return
	}
	a.say("document of %d bytes, %s", len(document.Data), cmp.Or(document.Type, "of no stated type"))
	if len(document.Unsure) > 0 {
		a.say("unsure of: %s", strings.Join(document.Unsure, " "))
	}
	if len(document.Data) > 0 && utf8.Valid(document.Data) {
		_, _ = fmt.Fprintf(guarded(a.stdout), "%s\n", document.Data)
	}
}
