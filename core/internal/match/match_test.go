package match_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/match"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	office = "office@lincoln.example"
	nurse  = "nurse@mail.lincoln.example"
	other  = "office@alder.example"
)

var now = time.Date(2027, time.March, 1, 12, 0, 0, 0, time.UTC)

func date(day int) sdk.Time { return sdk.Date(2027, time.March, day) }

func at(day, hour int) sdk.Time {
	return sdk.At(time.Date(2027, time.March, day, hour, 0, 0, 0, time.UTC))
}

func event(title string, start sdk.Time, quote string) sdk.Event {
	return sdk.Event{UID: title + quote, Kind: sdk.KindEvent, Title: title, Start: start, AllDay: calendar.IsDate(start), Evidence: quote}
}

// with returns e after an edit.
func with(e sdk.Event, edit func(*sdk.Event)) sdk.Event {
	edit(&e)
	return e
}

// known are the office's events. Each came by the mail whose id is its own.
var known = []sdk.Event{
	with(event("Spring Concert", at(5, 18), "The Spring Concert is on the 5th"), func(e *sdk.Event) { e.End = at(5, 20) }),
	event("Away game", at(6, 9), "Saturday 6th against the Hawks"),
	event("Away game", at(13, 9), "Saturday 13th against the Otters"),
	event("Eye test", at(9, 10), "An eye test for Mason Novak"),
	event("Eye test", at(10, 10), "An eye test for Harper Novak"),
	with(event("Flight out", at(20, 7), ""), func(e *sdk.Event) { e.Reference = "K7PQ2M" }),
	with(event("Flight home", at(27, 19), ""), func(e *sdk.Event) { e.Reference = "K7PQ2M" }),
	with(event("Chess club", at(4, 16), ""), func(e *sdk.Event) { e.RRule = "FREQ=WEEKLY;COUNT=4" }),
	with(event("Bake sale", at(17, 14), ""), func(e *sdk.Event) { e.Status = sdk.Cancelled }),
	event("Grade 3 play", at(23, 11), ""),
	event("Picture Day", date(24), ""),
}

var verdicts = map[match.Verdict]string{
	match.MayReplace: "may replace", match.MayRepeat: "may repeat", match.Unsure: "unsure", match.Repeats: "repeats", match.Sure: "sure",
}

func find(mail match.Mail, mention sdk.Change, order []int) []match.Fit {
	mail.ID, mail.Sender = 100, cmp.Or(mail.Sender, office)
	matcher := match.New(mail, now)
	var candidates []*match.Candidate
	for _, i := range order {
		id := int64(i + 1)
		candidates = append(candidates, matcher.Candidate(match.Known{
			ID: id, Events: known[i : i+1], Owner: office, Sources: []match.Source{{Mail: id, Subject: "Lincoln Lions news"}},
		}))
	}
	return matcher.Find(mention, candidates)
}

// wantFirst checks the likeliest fit, as "verdict: Title DAY", in several orders of the candidates.
func wantFirst(t *testing.T, mail match.Mail, mention sdk.Change, want string) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for range 5 {
		got := ""
		if fits := find(mail, mention, random.Perm(len(known))); len(fits) > 0 {
			got = fmt.Sprintf("%s: %s %d", verdicts[fits[0].Verdict], fits[0].Event.Title, fits[0].Event.Start.Wall.Day())
		}
		if got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func TestWhichEventAChangeMeans(t *testing.T) {
	type (
		target = sdk.Target
		mail   = match.Mail
	)
	cancel := func(t target) sdk.Change { return sdk.Change{Intent: sdk.Cancel, Target: t} }
	move := func(t target, to sdk.Time, quote string) sdk.Change {
		return sdk.Change{Intent: sdk.Move, Target: t, New: sdk.Revision{Start: to}, Evidence: quote}
	}
	for name, c := range map[string]struct {
		mail   mail
		change sdk.Change
		want   string
	}{
		"the day":                   {mail{}, cancel(target{Start: date(5)}), "sure: Spring Concert 5"},
		"the clock":                 {mail{}, cancel(target{Clock: sdk.Clock{Hour: 18, Zone: "UTC"}}), "sure: Spring Concert 5"},
		"a word, by a colleague":    {mail{Sender: nurse}, cancel(target{Words: "our concerts"}), "sure: Spring Concert 5"},
		"the day, in other words":   {mail{}, cancel(target{Start: date(5), Words: "swimming"}), "unsure: Spring Concert 5"},
		"the words, on another day": {mail{}, cancel(target{Start: date(8), Words: "concert"}), ""},
		"a title that two have":     {mail{}, cancel(target{Words: "the game"}), "unsure: Away game 6"},
		"the thread":                {mail{Thread: []int64{3}}, cancel(target{Words: "the game"}), "sure: Away game 13"},
		"the opponent":              {mail{}, move(target{}, at(14, 14), "We now meet the Otters on Sunday"), "unsure: Away game 13"},
		"the child":                 {mail{}, move(target{People: []string{"Harper"}}, at(16, 9), ""), "sure: Eye test 10"},
		"a third child":             {mail{}, cancel(target{Words: "Ava's eye test", Start: date(9)}), "unsure: Eye test 9"},
		"another grade":             {mail{}, cancel(target{Words: "Grade 4 play", Start: date(23)}), "unsure: Grade 3 play 23"},
		"a leg of a booking":        {mail{}, move(target{Reference: "k7pq2m"}, at(27, 21), ""), "sure: Flight home 27"},
		"either leg":                {mail{}, cancel(target{Reference: "K7PQ2M"}), "unsure: Flight out 20"},
		"another booking":           {mail{}, cancel(target{Reference: "ZZ91XA", Start: date(20)}), ""},
		"a date of a series":        {mail{}, sdk.Change{Intent: sdk.Skip, Target: target{Start: date(18)}}, "sure: Chess club 18"},
		"no date of a series":       {mail{}, sdk.Change{Intent: sdk.Skip, Target: target{Words: "chess"}}, "unsure: Chess club 4"},
		"the end of the one series": {mail{}, sdk.Change{Intent: sdk.EndSeries, New: sdk.Revision{Start: date(11)}}, "sure: Chess club 18"},
		"back on":                   {mail{}, sdk.Change{Intent: sdk.Reinstate}, "unsure: Bake sale 17"},
		"postponed":                 {mail{}, move(target{Words: "concert"}, sdk.Time{}, ""), "unsure: Spring Concert 5"},
		"a stranger, plainly":       {mail{Sender: other}, cancel(target{Start: at(5, 18), Words: "Spring Concert"}), "unsure: Spring Concert 5"},
		"a stranger, by the team":   {mail{Sender: other}, cancel(target{Start: at(6, 9), Words: "Lions, round 4"}), "unsure: Away game 6"},
		"a stranger's own affair":   {mail{Sender: other}, cancel(target{Start: at(5, 18), Words: "Quiz"}), ""},
	} {
		t.Run(name, func(t *testing.T) { wantFirst(t, c.mail, c.change, c.want) })
	}
}

func TestWhetherAnEventIsKnown(t *testing.T) {
	stranger, forward := match.Mail{Sender: other}, match.Mail{Sender: "me@gmail.com", Text: "From: Office <" + office + ">"}
	for name, c := range map[string]struct {
		mail match.Mail
		told sdk.Event
		want string
	}{
		"a shorter title":       {match.Mail{}, event("the concert", date(5), ""), "sure: Spring Concert 5"},
		"another title":         {match.Mail{Sender: nurse}, event("An evening of song", at(5, 18), ""), "repeats: Spring Concert 5"},
		"another title and end": {match.Mail{}, with(event("Quiz", at(5, 18), ""), func(e *sdk.Event) { e.End = at(5, 19) }), ""},
		"only the day":          {match.Mail{}, event("Quiz", date(5), ""), ""},
		"another hour":          {match.Mail{}, event("Spring Concert", at(5, 19), ""), "may replace: Spring Concert 5"},
		"another day":           {match.Mail{}, event("Spring Concert", at(12, 18), ""), ""},
		"an occurrence":         {match.Mail{}, event("Chess", at(11, 16), ""), "sure: Chess club 11"},
		"what was called off":   {match.Mail{}, event("Bake sale", at(17, 14), ""), "unsure: Bake sale 17"},
		"a sibling":             {match.Mail{}, event("Eye test", at(9, 10), "An eye test for Ava Novak"), ""},
		"another grade":         {match.Mail{}, event("Grade 4 play", at(23, 11), ""), ""},
		"a deadline":            {match.Mail{}, with(event("Picture Day", date(24), ""), func(e *sdk.Event) { e.Kind = sdk.KindDeadline }), ""},
		"another school's day":  {stranger, event("Picture Day", date(24), ""), ""},
		"another school's hour": {stranger, event("Spring Concert", at(5, 18), ""), "may repeat: Spring Concert 5"},
		"a forward":             {forward, event("Picture Day", date(24), ""), "sure: Picture Day 24"},
	} {
		t.Run(name, func(t *testing.T) { wantFirst(t, c.mail, match.Announcement(c.told), c.want) })
	}
}

func TestOnlyOneOwnEventIsEverSure(t *testing.T) {
	random, sure := rand.New(rand.NewPCG(3, 4)), 0
	for range 2000 {
		e := known[random.IntN(len(known))]
		maybe := func(text string) string { return strings.Repeat(text, random.IntN(2)) }
		mail := match.Mail{Sender: cmp.Or(maybe(other), office), Text: maybe(office), Thread: []int64{random.Int64N(20)}}
		change := sdk.Change{
			Intent: []sdk.Intent{sdk.Cancel, sdk.Skip, sdk.EndSeries, sdk.Reinstate}[random.IntN(4)], Evidence: maybe(e.Evidence),
			Target: sdk.Target{Words: maybe(e.Title), Reference: maybe(e.Reference), Start: []sdk.Time{{}, e.Start}[random.IntN(2)]},
		}
		for i, fit := range find(mail, change, random.Perm(len(known))) {
			if fit.Verdict != match.Sure {
				continue
			}
			if sure++; i > 0 || mail.Sender == other {
				t.Fatalf("fit %d of %+v from %s is sure", i, change, mail.Sender)
			}
		}
	}
	if sure < 100 {
		t.Errorf("only %d fits were sure", sure)
	}
}

func TestAMailSaysEachThingOnce(t *testing.T) {
	off := with(event("Quiz", at(8, 19), ""), func(e *sdk.Event) { e.Status = sdk.Cancelled })
	mentions := match.Mentions(
		[]sdk.Event{event("Concert", at(6, 18), ""), event("Fair", date(6), ""), off},
		[]sdk.Change{
			{Intent: sdk.Cancel, Target: sdk.Target{Start: date(8)}},
			{Intent: sdk.Move, Target: sdk.Target{Words: "concert", Start: date(5)}, New: sdk.Revision{Start: date(6)}},
			{Intent: sdk.Skip, Target: sdk.Target{Words: "chess"}},
			{Intent: sdk.Remind},
		}, time.UTC)
	var got []string
	for _, m := range mentions {
		got = append(got, fmt.Sprintf("%s %s, or else %s", m.Intent, m.Target.Words, cmp.Or(m.Otherwise.Title, "nothing")))
	}
	want := []string{"move concert, or else Concert", "announce Fair, or else Fair", "cancel Quiz, or else Quiz", "skip chess, or else nothing"}
	if !slices.Equal(got, want) || !mentions[0].New.Start.Wall.Equal(at(6, 18).Wall) {
		t.Errorf("got %q, moving to %v", got, mentions[0].New.Start)
	}
}
