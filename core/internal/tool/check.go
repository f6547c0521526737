package tool

import (
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/sdk"
)

// Bounds on the parts of a result, within the bound on the whole.
const (
	maxMessage   = 8 << 10
	maxWarnings  = 50
	maxEvents    = 1000
	maxNotes     = 10
	maxNote      = 500
	maxOpaque    = 64 << 10 // a cursor or a receipt
	maxProposals = 16
	maxHeader    = 1000
)

// check cuts result down to what call's hook may return, and names what it dropped.
func check(call sdk.Call, result *sdk.Result) (dropped []string) {
	drop := func(what string, present bool, hooks ...sdk.Hook) bool {
		if present && !slices.Contains(hooks, call.Hook) {
			dropped = append(dropped, what)
			return true
		}
		return false
	}
	if drop("mails", len(result.Mails)+len(result.Cursor) > 0, sdk.HookPoll) || drop("an oversized cursor", len(result.Cursor) > maxOpaque) {
		result.Mails, result.Cursor = nil, nil
	}
	if drop("mail", result.Mail != sdk.Mail{}, sdk.HookMail) {
		result.Mail = sdk.Mail{}
	}
	if drop("events", len(result.Events) > 0, sdk.HookMail, sdk.HookText) {
		result.Events = nil
	}
	// A direct call only prints, and a tool need not know which of the two it serves.
	if drop("notes", len(result.Notes) > 0, sdk.HookEvent, "") {
		result.Notes = nil
	}
	if drop("calendar entries", len(result.Written) > 0, sdk.HookWrite) {
		result.Written = nil
	}
	if drop("surplus proposals", len(result.Proposals) > maxProposals) {
		result.Proposals = result.Proposals[:maxProposals]
	}
	result.Written = slices.DeleteFunc(result.Written, func(w sdk.Written) bool {
		asked := slices.ContainsFunc(call.Series, func(s sdk.Series) bool { return s.UID == w.UID })
		known := w.Conflict == "" || w.Conflict == sdk.UserEdited || w.Conflict == sdk.UserDeleted
		return drop("a calendar entry that was not asked for or is malformed", !asked || !known || len(w.Receipt) > maxOpaque)
	})

	result.Warnings = clipAll(result.Warnings, maxWarnings, maxMessage)
	result.Notes = clipAll(result.Notes, maxNotes, maxNote)
	for _, field := range []*string{&result.Mail.MessageID, &result.Mail.From, &result.Mail.FromName, &result.Mail.Subject} {
		*field = plain.Clip(*field, maxHeader)
	}
	return slices.Compact(append(dropped, checkEvents(result)...))
}

func checkEvents(result *sdk.Result) (dropped []string) {
	if len(result.Events) > maxEvents {
		result.Events = result.Events[:maxEvents]
		result.Warnings = append(result.Warnings, fmt.Sprintf("only the first %d events were taken", maxEvents))
		dropped = append(dropped, "surplus events")
	}
	kept := result.Events[:0]
	for _, event := range result.Events {
		event, err := calendar.Admit(event)
		if err == nil {
			kept = append(kept, event)
			continue
		}
		dropped = append(dropped, "an invalid event")
		if len(result.Warnings) < 2*maxWarnings {
			result.Warnings = append(result.Warnings, fmt.Sprintf("%q was left out: %v", plain.Clip(event.Title, 80), err))
		}
	}
	result.Events = kept
	return dropped
}

func clipAll(lines []string, count, length int) []string {
	lines = lines[:min(len(lines), count)]
	for i, line := range lines {
		lines[i] = plain.Clip(line, length)
	}
	return lines
}

// redact catches a tool that repeats a secret by mistake, as error messages
// do. One that means to leak a secret can always encode it.
func redact(result *sdk.Result, secrets config.Secrets) {
	if len(secrets) == 0 {
		return
	}
	texts := []*string{&result.Text, &result.Stderr}
	lists := [][]string{result.Warnings, result.Notes}
	for i := range result.Proposals {
		texts, lists = append(texts, &result.Proposals[i].Tool), append(lists, result.Proposals[i].Argv)
	}
	for i := range result.Events {
		e := &result.Events[i]
		texts = append(texts, &e.Title, &e.Location, &e.Description, &e.URL, &e.Evidence, &e.Review)
	}
	for _, list := range lists {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	for _, text := range texts {
		*text = secrets.Redact(*text)
	}
}
