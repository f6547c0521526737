package tool

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/sdk"
)

// Bounds on the parts of a result, within the bound on the whole.
const (
	maxMessage   = 8 << 10
	maxWarnings  = 50
	maxEvents    = 5000
	maxMissed    = 100
	maxChanges   = 100
	maxClash     = 40
	maxNotes     = 10
	maxNote      = 500
	maxOpaque    = 64 << 10 // a cursor or a receipt
	maxProposals = 16
	maxHeader    = 1000
	maxLinks     = 200
	maxLink      = 4000
	maxThread    = 20 // message ids in one header
)

// MaxSuggestions is how many suggestions are kept with a mail.
const MaxSuggestions = 10

// check cuts result down to what call's hook may return, and names what it dropped.
func check(call sdk.Call, result *sdk.Result) (dropped []string) {
	drop := func(what string, present bool, hooks ...sdk.Hook) bool {
		if present && !slices.Contains(hooks, call.Hook) {
			dropped = append(dropped, what)
			return true
		}
		return false
	}
	if drop("mails", len(result.Mails)+len(result.Missed)+len(result.Cursor) > 0, sdk.HookPoll) || drop("an oversized cursor", len(result.Cursor) > maxOpaque) {
		result.Mails, result.Missed, result.Cursor = nil, nil, nil
	}
	if drop("surplus missed mails", len(result.Missed) > maxMissed) {
		result.Missed = result.Missed[:maxMissed]
	}
	if drop("mail", result.Mail != sdk.Mail{}, sdk.HookMail) {
		result.Mail = sdk.Mail{}
	}
	if drop("events", len(result.Events) > 0, sdk.HookMail, sdk.HookText) {
		result.Events = nil
	}
	if drop("changes", len(result.Changes) > 0, sdk.HookMail, sdk.HookText) {
		result.Changes = nil
	}
	if drop("suggestions", len(result.Suggestions) > 0, sdk.HookMail, sdk.HookText) {
		result.Suggestions = nil
	}
	if drop("links", len(result.Links) > 0, sdk.HookMail) {
		result.Links = nil
	}
	if drop("parts", len(result.Parts) > 0, sdk.HookMail) {
		result.Parts = nil
	}
	if drop("a document", result.Document.Type != "" || len(result.Document.Data) > 0, sdk.HookPart) {
		result.Document = sdk.Document{}
	}
	if drop("amendments", len(result.Amendments) > 0, sdk.HookText) {
		result.Amendments = nil
	}
	if drop("surplus amendments", len(result.Amendments) > maxEvents) {
		result.Amendments = result.Amendments[:maxEvents]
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

	for i, w := range result.Written {
		result.Written[i].Clash = plain.Clip(plain.Line(w.Clash), maxClash)
	}

	result.Warnings = clipAll(result.Warnings, maxWarnings, maxMessage)
	result.Notes = clipAll(result.Notes, maxNotes, maxNote)
	for _, field := range []*string{&result.Mail.MessageID, &result.Mail.From, &result.Mail.FromName, &result.Mail.Subject} {
		*field = plain.Clip(*field, maxHeader)
	}
	for i, m := range result.Missed {
		result.Missed[i] = sdk.Missed{ID: m.ID, From: plain.Clip(m.From, maxHeader), Subject: plain.Clip(m.Subject, maxHeader), Reason: plain.Clip(m.Reason, maxMessage)}
	}
	for i, w := range result.Written {
		result.Written[i].Refusal = plain.Clip(w.Refusal, maxMessage)
	}
	for i, a := range result.Amendments {
		result.Amendments[i] = calendar.AdmitAmendment(a)
	}
	result.Links, result.Parts, result.Document = clipLinks(result.Links), clipParts(result.Parts), clipDocument(result.Document)
	result.Mail.InReplyTo, result.Mail.References = clipThread(result.Mail.InReplyTo), clipThread(result.Mail.References)
	return slices.Compact(slices.Concat(dropped, checkEvents(result, call.Now), checkChanges(result), checkSuggestions(result)))
}

func clipLinks(links []sdk.Link) (kept []sdk.Link) {
	for _, link := range links {
		address, err := url.Parse(link.URL)
		if err == nil && len(link.URL) <= maxLink && len(kept) < maxLinks && slices.Contains([]string{"http", "https", "webcal"}, address.Scheme) {
			kept = append(kept, sdk.Link{URL: link.URL, Text: plain.Clip(link.Text, maxNote)})
		}
	}
	return kept
}

// clipThread keeps the first id, which names the thread, and the newest.
func clipThread(header string) string {
	ids := strings.Fields(header)
	if len(ids) > maxThread {
		ids = slices.Delete(ids, 1, len(ids)-maxThread+1)
	}
	return strings.Join(clipAll(ids, maxThread, maxHeader), " ")
}

func checkChanges(result *sdk.Result) (dropped []string) {
	if len(result.Changes) > maxChanges {
		result.Changes = result.Changes[:maxChanges]
		result.Warnings = append(result.Warnings, fmt.Sprintf("only the first %d changes were taken", maxChanges))
		dropped = append(dropped, "surplus changes")
	}
	kept := result.Changes[:0]
	for _, change := range result.Changes {
		change, err := calendar.AdmitChange(change)
		if err == nil {
			kept = append(kept, change)
			continue
		}
		dropped = append(dropped, "an invalid change")
		result.Warnings = append(result.Warnings, fmt.Sprintf("the change %q was left out: %v", plain.Clip(change.Evidence, 80), err))
	}
	result.Changes = kept
	return dropped
}

// checkSuggestions gives no warning, as the user has lost nothing that the tool vouched for.
func checkSuggestions(result *sdk.Result) (dropped []string) {
	kept := result.Suggestions[:0]
	for _, event := range result.Suggestions {
		if len(kept) == MaxSuggestions {
			dropped = append(dropped, "surplus suggestions")
			break
		}
		event.UID = cmp.Or(event.UID, "suggestion")
		event, err := calendar.Admit(event)
		if err != nil || event.Status == sdk.Cancelled || !event.RecurrenceID.IsZero() {
			dropped = append(dropped, "an invalid suggestion")
			continue
		}
		kept = append(kept, event)
	}
	result.Suggestions = kept
	return dropped
}

func checkEvents(result *sdk.Result, now time.Time) (dropped []string) {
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
	if result.Events = kept; len(kept) > maxEvents {
		result.Events = comingFirst(kept, now, maxEvents)
		result.Warnings = append(result.Warnings, fmt.Sprintf("only %d events were taken, those still to come first", len(result.Events)))
		dropped = append(dropped, "surplus events")
	}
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
	for i := range result.Missed {
		texts = append(texts, &result.Missed[i].From, &result.Missed[i].Subject, &result.Missed[i].Reason)
	}
	for i := range result.Written {
		texts = append(texts, &result.Written[i].Refusal, &result.Written[i].Clash)
	}
	for i := range result.Amendments {
		a := &result.Amendments[i]
		texts = append(texts, &a.Title, &a.Location, &a.Hold)
	}
	for i := range result.Links {
		texts = append(texts, &result.Links[i].URL, &result.Links[i].Text)
	}
	for i := range result.Parts {
		texts = append(texts, &result.Parts[i].Name, &result.Parts[i].Reason, &result.Parts[i].URL)
	}
	if data := result.Document.Data; len(data) > 0 {
		result.Document.Data = []byte(secrets.Redact(string(data)))
	}
	addEvent := func(e *sdk.Event) {
		texts = append(texts, &e.Title, &e.Location, &e.Description, &e.URL, &e.Evidence, &e.Review, &e.Reference, &e.FoundIn)
		lists = append(lists, e.People)
	}
	for i := range result.Events {
		addEvent(&result.Events[i])
	}
	for i := range result.Suggestions {
		addEvent(&result.Suggestions[i])
	}
	for i := range result.Changes {
		c := &result.Changes[i]
		texts = append(texts, &c.Target.Words, &c.Target.Place, &c.Target.Reference, &c.New.Location, &c.Evidence, &c.Review)
		lists = append(lists, c.Target.People)
		addEvent(&c.Otherwise)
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
