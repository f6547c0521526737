// Package assemble writes what the model found as events: each goes on the
// calendar, or waits with a reason that a person understands.
package assemble

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/meeting"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/decide"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/sdk"
)

// A finding is left out under the confidence Ask, and waits for review under Write.
// A missed deadline costs more than a missed event, so less will do for one.
const (
	Ask         = 0.4
	AskDeadline = 0.3
	Write       = 0.85
)

// Wanted reports whether a finding is to be written or asked about.
func Wanted(f decide.Finding) bool {
	return f.Confidence >= Ask || f.Lead().IsDeadline() && f.Confidence >= AskDeadline
}

// Suggestions returns the first few of the findings that were left out, for a user who adds an event by hand.
func Suggestions(sheet *propose.Sheet, rest []decide.Finding) (events []sdk.Event) {
	const most = 10
	for _, f := range rest[:min(len(rest), most)] {
		if e := Event(sheet, f); !over(e, sheet.Messages[0].Sent) && e.Status != sdk.Cancelled {
			events = append(events, e)
		}
	}
	return events
}

// offered is the chance over which a time counts as only suggested.
const offered = 0.35

const unsureStatus = "The mail does not plainly say whether this is on or called off."

const oneDay = 24 * time.Hour

// All returns a change for each turn, and an event for each finding that is neither over nor overtaken by one.
func All(sheet *propose.Sheet, findings []decide.Finding, turns []decide.Turn) (events []sdk.Event, changes []sdk.Change) {
	const few = 3 // a newsletter's one order number is not that of all its events
	code, seen := reference(sheet), map[string]bool{}
	var answered []sdk.Event
	announces := false
	for _, f := range findings {
		e := Event(sheet, f)
		if len(findings) == 1 && e.URL == "" {
			e.URL = link(sheet, 0, len(sheet.Sentences))
		}
		if e.Status == sdk.Cancelled && !slices.ContainsFunc(turns, callsOff) {
			e.Review = cmp.Or(e.Review, unsureStatus)
		}
		if len(findings) <= few {
			e.Reference = code
		}
		if over(e, sheet.Messages[0].Sent) || seen[e.UID] || len(events) > 0 && partOf(e, events[len(events)-1]) {
			continue
		}
		if events, seen[e.UID] = append(events, e), true; quoted(sheet, f) {
			answered = append(answered, e)
		} else if e.Review == "" {
			announces = true
		}
	}
	for _, turn := range turns {
		if turn.Faint() && announces {
			continue // that is news enough
		}
		for _, c := range changesOf(sheet, turn, answered) {
			if c.Target.Reference = code; c.Intent == sdk.Remind && len(events) != 1 || excepted(events, c) {
				continue
			}
			if !turn.Faint() {
				events, c = reconcile(events, c)
			}
			changes = append(changes, c)
		}
	}
	return events, changes
}

// partOf reports whether e is only the end of an event of several days, as a trip's return is, or a listed date of a series.
func partOf(e, earlier sdk.Event) bool {
	const week = 7 * oneDay
	since := e.Start.Wall.Sub(earlier.Start.Wall)
	ends := !e.AllDay && e.End.IsZero() && e.Start.Wall.Equal(earlier.End.Wall) && since > oneDay
	recurs := earlier.RRule != "" && e.Status == earlier.Status && e.Evidence == earlier.Evidence && since > 0 && since%week == 0
	return e.Title == earlier.Title && (ends || recurs)
}

func callsOff(t decide.Turn) bool {
	return !t.Faint() && (t.Intent == decide.Cancels || t.Intent == decide.Ends)
}

// quoted reports whether all that dates a settled event stands in a message that the mail answers.
func quoted(sheet *propose.Sheet, f decide.Finding) bool {
	start := f.Start.For
	return start.Day.Words.At >= sheet.News() && (start.AllDay() || start.Clock.At >= sheet.News()) && f.Offered <= offered && !f.Lead().IsDeadline()
}

// Event writes one finding.
func Event(sheet *propose.Sheet, f decide.Finding) sdk.Event {
	e := Times(f.Start.For, f.End, f.Series)
	e.Origin, e.Kind, e.Status = sdk.FromProse, sdk.KindEvent, sdk.Confirmed
	e.Title, e.Evidence = title(sheet, f.Title.For), evidence(sheet, f)
	e.Confidence, e.Review = math.Round(100*f.Confidence)/100, review(f)
	e.Stamp = sheet.MessageOf(f.Lead().At).Sent
	if clock := f.Start.For.Clock; clock.Mention != nil && clock.At < f.Lead().At {
		e.Stamp = sheet.MessageOf(clock.At).Sent
	}
	if f.Place != nil {
		e.Location = sheet.Spell(f.Place.Words)
	}
	// Of a series with exceptions it is those that are called off, and of a closure what falls on it.
	stands := len(e.ExDates) > 0 || lang.IsClosure(f.Title.For.Keys)
	switch {
	case f.Lead().IsDeadline():
		e.Kind, e.Title = sdk.KindDeadline, dueTitle(sheet, f)
	case f.Cancelled > 0.5 && !stands:
		e.Status, e.Stamp = sdk.Cancelled, sheet.Messages[0].Sent
	case f.Offered > offered || sheet.Sentences[f.Lead().At].Cues.Has(lang.Tentative):
		e.Status = sdk.Tentative
	}
	if e.Kind == sdk.KindEvent {
		from, to := sheet.Around(f.Lead().At, 0, 3)
		e.URL, e.Outdoor = link(sheet, from, to), lang.IsOutdoor(e.Title, e.Location, e.Evidence)
	}
	e.UID = uid(e)
	return e
}

// Times returns an event with all that says when it is.
func Times(start propose.Start, end propose.End, series propose.Series) sdk.Event {
	e := sdk.Event{Start: start.Time, End: end.Time, AllDay: start.AllDay(), RRule: series.RRule(start)}
	for _, day := range series.Except {
		e.ExDates = append(e.ExDates, sdk.Time{Wall: day.Add(start.Hours.Start), Zone: start.Zone})
	}
	laterDay := end.Date.Mention != nil
	switch run := start.Day.Last.Sub(start.Day.Time); {
	case e.RRule != "" && laterDay:
		e.End = sdk.Time{}
	case e.RRule == "" && run > 0 && !laterDay && !end.IsZero(): // the same hours on each of several days
		e.RRule = "FREQ=DAILY;COUNT=" + strconv.Itoa(int(run/oneDay)+1)
	}
	return e
}

// review gives the weightiest reason for a person to look at a finding, if there is one.
func review(f decide.Finding) string {
	start := f.Start.For
	switch {
	case start.Day.Doubt != "":
		return start.Day.Doubt
	case f.Offered > offered:
		return "This time may be only a suggestion, and not agreed yet."
	case f.Confidence >= Write:
		return ""
	}
	weakest := min(f.Lead().Chance(), f.Start.Chance, f.Title.Chance, max(f.Cancelled, 1-f.Cancelled))
	switch weakest {
	case f.Start.Chance:
		return cmp.Or(start.Hours.Doubt, "The mail does not plainly say when this begins.")
	case f.Title.Chance:
		return "The mail does not plainly name this, so the title is a guess."
	case f.Lead().Deadline:
		return "This may not be a deadline of yours."
	case f.Lead().Event:
		return "This may not be an event of yours."
	}
	return unsureStatus
}

// evidence quotes the sentence of a finding's record, widened to its date, time and title where those are near.
func evidence(sheet *propose.Sheet, f decide.Finding) string {
	return quote(sheet, decide.Teller(f.Group).At, f.Start.For.Day.Words.At, f.Start.For.Clock.At, f.Title.For.At)
}

// quote returns one sentence, and as many of the others as fit, with all that lies between.
func quote(sheet *propose.Sheet, own int, others ...int) string {
	const longest = 600
	first, last := own, own
	for _, at := range others {
		a, b := &sheet.Sentences[at], &sheet.Sentences[own]
		if a.Message == b.Message && !a.Subject && !b.Subject && len(sheet.Quote(min(first, at), max(last, at))) <= longest {
			first, last = min(first, at), max(last, at)
		}
	}
	return sheet.Quote(first, last)
}

// link returns the first link among some sentences that joins a call.
func link(sheet *propose.Sheet, from, to int) string {
	for _, s := range sheet.Sentences[from:to] {
		for _, t := range s.Tokens {
			if t.Kind != lang.Link {
				continue
			}
			if link := meeting.Link(t.Word); link != "" {
				return link
			}
			if strings.HasPrefix(t.Word, "https://meet.") { // as servers of one's own are usually named
				return t.Word
			}
		}
	}
	return ""
}

func uid(e sdk.Event) string {
	start := e.Start.Wall.Format(time.DateOnly)
	if !e.AllDay {
		start = e.Start.Instant().UTC().Format(time.RFC3339)
	}
	if e.Kind == sdk.KindDeadline {
		start = "by " + start
	}
	sum := sha256.Sum256([]byte(strings.Join(lang.KeysOf(e.Title), " ") + "\n" + start))
	return hex.EncodeToString(sum[:12]) + "@emaildrop"
}

// over reports whether e had passed when the mail was sent. Whole days that had were never proposed.
func over(e sdk.Event, sent time.Time) bool {
	if e.AllDay || e.RRule != "" {
		return false
	}
	if !e.End.IsZero() {
		return !e.End.Instant().After(sent)
	}
	return !e.Start.Instant().After(sent.Add(time.Minute)) // a start at that very minute is a time stamp
}
