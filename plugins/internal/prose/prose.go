// Package prose finds the events, deadlines and changes that a mail announces in words.
// Rules propose, and a trained model decides. Each stage is a package that knows only those before it:
//
//	document   messages, sentences and their shape (with lang, layout and when)
//	propose    records, and the starts, titles and places that each may have
//	features   named facts about each proposal, and its words
//	decide     the model's answers
//	assemble   events and changes, each with a confidence
package prose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/assemble"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/decide"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/document"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
	"github.com/emaildrop/emaildrop/sdk"
)

// Limits on one mail. Passing one gives a warning.
const (
	maxText    = 1 << 20
	maxRecords = 1000
	maxEvents  = 200

	tooLong = "only the first MiB of the text was searched for events"
	tooMany = "the text names too many dates, so the later ones were left out"
)

// A Reader is the person for whom a mail is read.
type Reader struct {
	// Zone places every time that names no zone of its own.
	Zone *time.Location
	// DateOrder says how to read 3/4.
	DateOrder sdk.DateOrder
}

// A Result is what one text gives.
type Result struct {
	Events  []sdk.Event
	Changes []sdk.Change
	// Suggestions are the likeliest of the dates that were weighed and left out.
	Suggestions []sdk.Event
	// Warnings name what seems to be announced but could not be dated, and the limits that were passed.
	Warnings []string
}

// Read returns what a mail announces. mail.Sent must not be zero.
func Read(mail sdk.Mail, reader Reader, model *decide.Model) Result {
	sheet, warnings := Propose(mail, reader)
	surveyed, turns := model.Survey(features.Of(sheet))
	findings, rest := model.Find(surveyed, assemble.Wanted)
	events, changes := assemble.All(sheet, findings, turns)
	if len(events) > maxEvents {
		events, warnings = events[:maxEvents], append(warnings, tooMany)
	}
	if Blank(events, changes) {
		warnings = append(warnings, undated(sheet)...)
	}
	return Result{
		Events: events, Changes: changes, Suggestions: assemble.Suggestions(sheet, rest),
		Warnings: slices.Compact(append(warnings, impossible(sheet)...)),
	}
}

// Blank reports whether nothing was found but for guesses at a change, which must not silence a warning.
func Blank(events []sdk.Event, changes []sdk.Change) bool {
	return len(events) == 0 && !slices.ContainsFunc(changes, func(c sdk.Change) bool { return c.Confidence >= decide.WorthTelling })
}

// Propose runs the stages that need no model, within the limits.
func Propose(mail sdk.Mail, reader Reader) (sheet *propose.Sheet, warnings []string) {
	if len(mail.Text) > maxText {
		mail.Text, warnings = strings.ToValidUTF8(mail.Text[:maxText], ""), append(warnings, tooLong)
	}
	sheet, whole := propose.New(document.Parse(mail, reader.Zone, reader.DateOrder), maxRecords)
	if !whole {
		warnings = append(warnings, tooMany)
	}
	return sheet, warnings
}

// impossible warns of the first date that no calendar has, such as 30 February.
func impossible(sheet *propose.Sheet) []string {
	for _, date := range sheet.Dates {
		if day := date.Days[0]; !date.Weak && !day.Swappable && sheet.DayOf(date).IsZero() {
			return []string{fmt.Sprintf("%q is not a day of the calendar", sheet.Spell(sheet.Tokens(date.Spot())))}
		}
	}
	return nil
}

// undated warns of a sentence that gives an occasion its time, in a message that names no day.
func undated(sheet *propose.Sheet) []string {
	own := sheet.Sentences[:sheet.Messages[0].End]
	if slices.ContainsFunc(own, func(s document.Sentence) bool { return s.Has(when.Dates) || s.Cues.Has(lang.AutoReply) }) {
		return nil
	}
	for _, s := range own[1:] {
		announces := s.Cues.Has(lang.Announce|lang.Begin) && (s.Cues | own[0].Cues).Has(lang.Occasion)
		if announces && (s.Has(when.Times) || s.Has(when.Week)) && !s.Cues.Has(lang.Past|lang.Routine|lang.Hours|lang.Condition) {
			return []string{fmt.Sprintf("the mail seems to announce an event, but its date could not be worked out: %q", sheet.Spell(s.Tokens))}
		}
	}
	return nil
}
