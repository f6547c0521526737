package agent

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

// A Consent says which link of a mail may be fetched. A fetch tells the sender
// that the mail was opened, so the zero Consent allows none.
type Consent struct {
	// Trusted is set for a mail that the user handed in, or whose sender they trust.
	Trusted bool
	// Link is the address that the user has asked for.
	Link string
}

func (c Consent) allows(part sdk.Part) bool { return part.URL == "" || c.Trusted || part.URL == c.Link }

const awaitsConsent = "its sender is not trusted; to fetch it, use the button on the mail's page, or `emaildrop mails fetch ID`"

// A partsRound is one mail's visit to the part tools.
type partsRound struct {
	Reader
	trace   string
	mail    config.Facts
	consent Consent
	budget  *tool.Budget

	documents []sdk.Document
	// unread are the parts that gave no document, each with the reason why.
	unread   []sdk.Part
	warnings []string
	// link is the address that a tool is there to fetch, and has not.
	link string
	// byServer is set once an attachment was read by a tool that may be asking a model.
	byServer bool
}

// ReadParts runs the mail tools, the part tools on what those could not read, and
// then the mail tools again with the documents. A part that stays unread costs a
// warning, not the mail.
func (r Reader) ReadParts(ctx context.Context, trace string, raw []byte, consent Consent, budget *tool.Budget) (Reading, error) {
	first, err := r.Parse(ctx, sdk.Call{Trace: trace, Raw: raw, WantsParts: len(r.Config.On(sdk.HookPart)) > 0}, budget)
	if err != nil {
		return Reading{}, err
	}
	round := partsRound{Reader: r, trace: trace, mail: first.Facts(), consent: consent, budget: budget}
	for _, part := range first.Parts {
		if err := round.offer(ctx, part); err != nil {
			return Reading{}, err
		}
	}
	reading := first
	if len(round.documents) > 0 {
		reading = round.readAgain(ctx, raw, first)
	}
	reading.Parts, reading.Link = nil, round.link
	reading.Warnings = slices.Concat(reading.Warnings, round.warnings, unreadWarnings(round.unread))
	return reading, nil
}

// PartCall returns the call that a hook makes for a part, if it takes that part.
func PartCall(hook *config.Hook, mail config.Facts, part sdk.Part) (call sdk.Call, takes bool, err error) {
	canRead := len(part.Data) > 0 || part.URL != "" && hook.Tool.Online()
	if !canRead {
		return call, false, nil
	}
	mail.Part = config.Part{Type: part.Type, URL: part.URL, Size: len(part.Data)}
	call = sdk.Call{Hook: sdk.HookPart, Part: sdk.Part{Name: part.Name, Type: part.Type, Data: part.Data, Pages: part.Pages, URL: part.URL}}
	call.Argv, takes, err = hook.Argv(mail)
	return call, takes, err
}

// offer gives a part to each tool in turn, until one returns a document.
func (p *partsRound) offer(ctx context.Context, part sdk.Part) error {
	var failure error
	waits := false
	for _, hook := range p.Config.On(sdk.HookPart) {
		call, takes, err := PartCall(hook, p.mail, part)
		if err != nil {
			failure = err
		}
		if !takes {
			continue
		}
		if waits = part.URL != ""; !p.consent.allows(part) {
			part.Reason = awaitsConsent
			break
		}
		call.Trace = p.trace
		result, err := p.Call(ctx, hook.Tool, call, p.budget)
		if err != nil {
			failure = err
		} else if p.keep(hook.Tool, part, result) {
			return nil
		}
	}
	if failure != nil {
		part.Reason = failure.Error()
	}
	switch {
	case part.Whole && failure != nil:
		return fmt.Errorf("%s was not read: %w", part.Name, failure)
	case part.Whole:
		return unreadError{part}
	case waits:
		p.link = part.URL
	}
	p.unread = append(p.unread, part)
	return nil
}

// keep takes what a tool made of a part, and reports whether that was a document.
func (p *partsRound) keep(by *config.Tool, part sdk.Part, result *sdk.Result) bool {
	for _, warning := range result.Warnings {
		p.warnings = append(p.warnings, part.Name+": "+warning)
	}
	document := result.Document
	if document.Type == "" && len(document.Data) == 0 {
		return false
	}
	document.Part, document.Source = part.ID, fmt.Sprintf("%s, read by %s", part.Name, by.Name)
	p.documents = append(p.documents, document)
	p.byServer = p.byServer || part.URL == "" && by.Online()
	return true
}

// readAgain keeps the first reading if a document makes a mail tool fail.
func (p *partsRound) readAgain(ctx context.Context, raw []byte, first Reading) Reading {
	second, err := p.Parse(ctx, sdk.Call{Trace: p.trace, Raw: raw, Documents: p.documents}, p.budget)
	if err != nil {
		p.warnings = append(p.warnings, fmt.Sprintf("the mail was read without %s: %v", p.documents[0].Source, err))
		return first
	}
	for _, part := range second.Parts {
		if !slices.ContainsFunc(first.Parts, func(offered sdk.Part) bool { return offered.ID == part.ID }) {
			part.Reason = "it came from a tool, and is not handed to another; look at it for dates"
			p.unread = append(p.unread, part)
		}
	}
	if p.byServer {
		second.markNewAsModel(first)
	}
	return second
}

// markNewAsModel goes by comparison, as the host cannot tell which words gave an event.
func (r *Reading) markNewAsModel(before Reading) {
	for i, e := range r.Events {
		if !slices.ContainsFunc(before.Events, func(known sdk.Event) bool { return known.UID == e.UID && calendar.Same(known, e) }) {
			markAsModel(&r.Events[i].Origin, &r.Events[i].Review)
		}
	}
	for i, c := range r.Changes {
		if !slices.ContainsFunc(before.Changes, func(known sdk.Change) bool { return reflect.DeepEqual(known, c) }) {
			markAsModel(&r.Changes[i].Origin, &r.Changes[i].Review)
		}
	}
}

func markAsModel(origin *sdk.Origin, review *string) {
	*origin, *review = sdk.FromModel, cmp.Or(*review, ledger.ModelReason)
}

// unreadWarnings gives one warning for all the parts that share a reason.
func unreadWarnings(parts []sdk.Part) (warnings []string) {
	counts := map[string]int{}
	for _, part := range parts {
		counts[part.Reason]++
	}
	for _, part := range parts {
		switch count := counts[part.Reason]; {
		case part.Reason == "":
		case count == 1:
			warnings = append(warnings, unreadError{part}.Error())
		case count > 1:
			warnings = append(warnings, fmt.Sprintf("%s and %d more were not read: %s", part.Name, count-1, part.Reason))
		}
		delete(counts, part.Reason)
	}
	return warnings
}

// An unreadError is the mail tool's own verdict, so that the mail is not tried again.
type unreadError struct{ part sdk.Part }

func (e unreadError) Error() string { return e.part.Name + " was not read: " + e.part.Reason }

func (unreadError) Unwrap() error { return tool.ErrFailed }
