// Package trial prepares the calls that a hook would make for one mail or
// event, so that an author can try a tool without changing the ledger.
package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/delivery"
	"github.com/emaildrop/emaildrop/core/internal/notify"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

// ErrInput is wrapped by the error for a hook that was not given what it takes.
var ErrInput = errors.New("this hook cannot be tried so")

// A Trial is a hook with a mail, an event of the calendar, or neither.
type Trial struct {
	*agent.Agent
	Notifier *notify.Notifier
	Hook     *config.Hook
	Raw      []byte
	Event    int64
}

// Calls returns the calls, with their argv, that the hook's `when` lets through.
func (t Trial) Calls(ctx context.Context) ([]sdk.Call, error) {
	hasMail, hasEvent := t.Raw != nil, t.Event != 0
	switch name := t.Hook.Name; {
	case hasMail && hasEvent:
		return nil, fmt.Errorf("%w: give --mail or --event, not both", ErrInput)
	case name == sdk.HookPoll && (hasMail || hasEvent):
		return nil, fmt.Errorf("%w: it takes no mail or event", ErrInput)
	case name == sdk.HookPoll:
		return t.call(config.Facts{}, sdk.Call{NoWait: true})
	case (name == sdk.HookMail || name == sdk.HookPart || name == sdk.HookText) && !hasMail:
		return nil, fmt.Errorf("%w: it needs --mail FILE", ErrInput)
	case name == sdk.HookMail:
		return t.call(config.Facts{}, sdk.Call{Raw: t.Raw})
	case name == sdk.HookPart:
		return t.forParts(ctx)
	case name == sdk.HookText:
		reading, err := t.ReadParts(ctx, tool.NewTrace(), t.Raw, agent.Consent{Trusted: true}, &tool.Budget{})
		if err != nil {
			return nil, err
		}
		return t.call(reading.Facts(), reading.TextCall(""))
	case hasMail || hasEvent:
		return t.forEvents(ctx)
	case name == sdk.HookDigest:
		call, err := t.Notifier.Digest(ctx, t.Hook)
		if err != nil {
			return nil, err
		}
		return t.call(config.Facts{}, call)
	}
	return nil, fmt.Errorf("%w: it needs --mail FILE or --event ID", ErrInput)
}

func (t Trial) call(facts config.Facts, call sdk.Call) (_ []sdk.Call, err error) {
	var wanted bool
	if call.Argv, wanted, err = t.Hook.Argv(facts); !wanted {
		return nil, err
	}
	return []sdk.Call{call}, nil
}

func (t Trial) forParts(ctx context.Context) (calls []sdk.Call, _ error) {
	reading, err := t.Parse(ctx, sdk.Call{Trace: tool.NewTrace(), Raw: t.Raw, WantsParts: true}, &tool.Budget{})
	if err != nil {
		return nil, err
	}
	for _, part := range reading.Parts {
		if call, takes, err := agent.PartCall(t.Hook, reading.Facts(), part); err != nil {
			return nil, err
		} else if takes {
			calls = append(calls, call)
		}
	}
	return calls, nil
}

func (t Trial) forEvents(ctx context.Context) ([]sdk.Call, error) {
	all, err := t.series(ctx)
	if err != nil {
		return nil, err
	}
	page, err := t.Store.Read(ctx).PageURL()
	if err != nil {
		return nil, err
	}
	switch t.Hook.Name {
	case sdk.HookEvent:
		return t.annotating(all)
	case sdk.HookWrite:
		return t.writing(all)
	case sdk.HookNotify:
		return t.notifying(all, page), nil
	default:
		return t.digesting(all, page)
	}
}

// series returns the event, or those of the mail, labelled and with their sender.
func (t Trial) series(ctx context.Context) ([]sdk.Series, error) {
	if t.Raw == nil {
		stored, err := t.Store.Read(ctx).Series(t.Event)
		if err != nil {
			return nil, err
		}
		if entry := t.Ledger.Labelled(stored); len(entry.Events) > 0 {
			return []sdk.Series{{UID: stored.UID, Events: entry.Events}}, nil
		}
		return nil, fmt.Errorf("event %d is not on the calendar", t.Event)
	}
	reading, err := t.Read(ctx, tool.NewTrace(), t.Raw, agent.Consent{Trusted: true})
	events, mail := reading.Shown(), reading.Facts().Mail
	for i := range events {
		e := &events[i]
		e.Sender, e.Subject = mail.From, mail.Subject
		e.Label = t.Config.Rules.Label(config.FactsOf(*e, t.Now()))
	}
	return delivery.BySeries(events), err
}

func (t Trial) next(series sdk.Series) sdk.Event {
	if next, coming := calendar.Next(series.Events, t.Now()); coming {
		return next
	}
	return series.Events[0]
}

func (t Trial) annotating(all []sdk.Series) (calls []sdk.Call, _ error) {
	for _, series := range all {
		next, call := t.next(series), sdk.Call{}
		if t.Hook.ShowEvent {
			call.Events = []sdk.Event{next}
		}
		more, err := t.call(config.FactsOf(next, t.Now()), call)
		if err != nil {
			return nil, err
		}
		calls = append(calls, more...)
	}
	return calls, nil
}

func (t Trial) writing(all []sdk.Series) ([]sdk.Call, error) {
	var call sdk.Call
	for _, series := range all {
		if wanted, err := delivery.Wants(t.Hook, series.Events, t.Now()); err != nil {
			return nil, err
		} else if wanted {
			call.Series = append(call.Series, delivery.Shown(series.UID, series.Events))
		}
	}
	if len(call.Series) == 0 {
		return nil, nil
	}
	return t.call(config.Facts{}, call)
}

// notifying tells of each event as waiting or, if the hook does not want that, as added.
func (t Trial) notifying(all []sdk.Series, page string) (calls []sdk.Call) {
	var notices []sdk.Notice
	for i, series := range all {
		notice := sdk.Notice{ID: int64(i + 1), Time: t.Now(), Event: calendar.Brief(t.next(series)), URL: page}
		waiting := notice
		notice.Kind, waiting.Kind, waiting.Verb, waiting.Reason = sdk.NoticeAdded, sdk.NoticeWaiting, "add", "this is a trial"
		if wanted, _ := t.Hook.Wants(config.FactsOfNotice(waiting, t.Now())); wanted {
			notice = waiting
		}
		notices = append(notices, notice)
	}
	for _, batch := range t.Notifier.Batches(t.Hook, notices) {
		calls = append(calls, sdk.Call{Argv: batch.Argv, Notices: batch.Notices, Page: page})
	}
	return calls
}

func (t Trial) digesting(all []sdk.Series, page string) ([]sdk.Call, error) {
	var week []sdk.Event
	for _, series := range all {
		week = slices.Concat(week, notify.Week(series.Events, t.Now()))
	}
	events, err := t.Notifier.Choose(t.Hook, week)
	if err != nil {
		return nil, err
	}
	return t.call(config.Facts{}, sdk.Call{Events: events, Page: page})
}
