package match

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/words"
	"github.com/emaildrop/emaildrop/sdk"
)

// Announce is the intent of a mention that tells of an event, its Otherwise, and of no change.
const Announce sdk.Intent = "announce"

// Announces reports whether a mention is an event that may or may not be known yet.
func Announces(mention sdk.Change) bool {
	return mention.Intent == Announce || mention.Intent == sdk.Remind && !mention.Otherwise.Start.IsZero()
}

// Keyed reports whether e is placed by its UID, whatever it says.
func Keyed(e sdk.Event) bool { return calendar.Structured(e) || !e.RecurrenceID.IsZero() }

// Mentions returns all that a mail says, each thing once. Prose that is
// cancelled or has a former start becomes the change that it tells of.
func Mentions(events []sdk.Event, changes []sdk.Change, zone *time.Location) (mentions []sdk.Change) {
	for _, e := range events {
		mentions = append(mentions, mentionOf(e))
	}
	merged := make([]bool, len(events))
	for _, c := range changes {
		best, bestFit := -1, 0.0
		for i := range events {
			if fit := agreement(c, mentions[i], zone); !merged[i] && fit > bestFit {
				best, bestFit = i, fit
			}
		}
		if best >= 0 {
			c, merged[best] = merge(c, mentions[best]), true
		} else if !c.Otherwise.Start.IsZero() {
			c.Otherwise.Review = cmp.Or(c.Otherwise.Review, c.Review) // it has no other ground than the change
		}
		if Announces(c) {
			c.Target = completed(Announcement(c.Otherwise).Target, c.Target)
		}
		switch idle := c.Intent == sdk.Remind && !Announces(c); {
		case best >= 0:
			mentions[best] = c
		case !idle || len(mentions) == 0:
			mentions = append(mentions, c)
		}
	}
	return mentions
}

// Announcement returns the mention that only tells of e.
func Announcement(e sdk.Event) sdk.Change {
	return sdk.Change{
		Intent: Announce, Otherwise: e,
		Target: sdk.Target{Start: e.Start, Words: e.Title, Place: e.Location, People: e.People, Reference: e.Reference},
		Stamp:  e.Stamp, Origin: e.Origin, Evidence: e.Evidence, Confidence: e.Confidence, Review: e.Review,
	}
}

func mentionOf(e sdk.Event) sdk.Change {
	c := Announcement(e)
	switch {
	case Keyed(e):
	case e.Status == sdk.Cancelled:
		if c.Intent = sdk.Cancel; calendar.Repeats(e) {
			c.Intent = sdk.EndSeries
		} else if last := e.End.Wall.AddDate(0, 0, -1); e.AllDay && last.After(e.Start.Wall) {
			c.Target.Through = sdk.Time{Wall: last}
		}
	case !e.MovedFrom.IsZero():
		c = AsMove(c)
		c.Target.Start = e.MovedFrom
	}
	return c
}

// AsMove returns an announcement as the move, from no stated time, that it may stand for.
func AsMove(c sdk.Change) sdk.Change {
	e := c.Otherwise
	c.Intent, c.Target.Start, c.Target.Place = sdk.Move, sdk.Time{}, ""
	c.New = sdk.Revision{Start: e.Start, End: e.End, Onward: calendar.Repeats(e), Location: e.Location}
	return c
}

// agreement is above 0 if a change says the same as an event of its mail, and higher the surer that is.
func agreement(c, told sdk.Change, zone *time.Location) float64 {
	e := told.Otherwise
	at, cancels := c.Target.Start, c.Intent == sdk.Cancel || c.Intent == sdk.Skip || calendar.Postpones(c)
	if c.Intent == sdk.Move && !cancels {
		at = c.New.Start
	}
	if c.Intent == sdk.Remind || c.Intent == sdk.Reinstate {
		at = firstGiven(at, c.Otherwise.Start)
	}
	if Keyed(e) || c.Intent == sdk.EndSeries || cancels != (e.Status == sdk.Cancelled) {
		return 0
	}
	named, title := words.Of(c.Target.Words), words.Of(e.Title)
	overlap := max(named.Share(title), title.Share(named))
	quoted := c.Evidence != "" && e.Evidence != "" && (strings.Contains(c.Evidence, e.Evidence) || strings.Contains(e.Evidence, c.Evidence))
	switch when := compareTimes(e.Start, at, zone); {
	case when == sameStart:
		return 2 + overlap
	case when >= sameDay && (overlap > 0 || quoted || len(named) == 0):
		return 1 + overlap
	case when == untold && cancels && quoted && (overlap > 0 || len(named) == 0):
		return 0.5 + overlap
	}
	return 0
}

// merge completes a change from the event that says the same.
func merge(c, told sdk.Change) sdk.Change {
	if told.Intent == Announce && c.Intent == sdk.Move {
		told = AsMove(told)
	}
	if c.Confidence > 0 && told.Review != "" {
		told.Target.Words = "" // a guessed title would only mislead
	}
	c.Target = completed(c.Target, told.Target)
	if c.Intent == sdk.Move && !calendar.Postpones(c) {
		if calendar.IsDate(c.New.Start) || c.New.End.IsZero() && !calendar.IsDate(told.New.Start) {
			c.New.Start, c.New.End = told.New.Start, told.New.End
		}
		c.New.Location = cmp.Or(c.New.Location, told.New.Location)
	}
	if c.Otherwise = told.Otherwise; c.Stamp.IsZero() {
		c.Stamp = told.Stamp
	}
	// A change that weighs itself leaves the event's doubts, such as of its title, for when the event is added.
	if c.Confidence == 0 {
		c.Review = cmp.Or(c.Review, told.Review)
	}
	if told.Origin == sdk.FromModel {
		c.Origin = told.Origin
	}
	return c
}

// completed fills what one target lacks from another.
func completed(t, other sdk.Target) sdk.Target {
	if t.Start.IsZero() || calendar.IsDate(t.Start) && calendar.Day(t.Start).Equal(calendar.Day(other.Start)) {
		t.Start = other.Start
	}
	t.Through = firstGiven(t.Through, other.Through)
	t.Words, t.Place, t.Reference = cmp.Or(t.Words, other.Words), cmp.Or(t.Place, other.Place), cmp.Or(t.Reference, other.Reference)
	t.People = slices.Concat(t.People, other.People)
	return t
}

func firstGiven(t, otherwise sdk.Time) sdk.Time {
	if t.IsZero() {
		return otherwise
	}
	return t
}

// Echoes reports whether an announcement only tells where a change of the same mail put e.
func Echoes(mention sdk.Change, e sdk.Event, zone *time.Location) bool {
	told := mention.Otherwise
	when := compareTimes(e.Start, told.Start, zone)
	return !Keyed(told) && e.Status != sdk.Cancelled && calendar.KindOf(e) == calendar.KindOf(told) &&
		(when == sameStart || when >= sameDay && words.Of(told.Title).Share(words.Of(e.Title)) > 0)
}
