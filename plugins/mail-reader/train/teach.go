package main

import (
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/assemble"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/decide"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
	"github.com/emaildrop/emaildrop/sdk"
)

// optionalWeight is what an optional want counts for, where it teaches anything.
const optionalWeight = 0.4

func (t *target) weight() float64 {
	if t.Optional {
		return optionalWeight
	}
	return 1
}

// teachRecords shows which records announce something. An optional event is neither a yes nor a no;
// deadlines are so few that an optional one is a weak yes.
func (l *lesson) teachRecords(_ *decide.Model, e *examples) {
	for _, r := range l.mail.Records {
		if l.unsure[r] {
			continue
		}
		t, sample := l.targets[r], l.mail.Record(r)
		event, deadline := t != nil && !t.deadline, t != nil && t.deadline
		if !event || !t.Optional {
			e.answer(decide.Event, sample, event, 1)
		}
		switch {
		case deadline:
			e.answer(decide.Deadline, sample, true, t.weight())
		case l.Deadlines != nil && (t == nil || !t.Optional):
			e.answer(decide.Deadline, sample, false, 1)
		}
		if event {
			e.answer(decide.Cancelled, sample, t.Cancelled(), t.weight())
		}
		// Labels leave a time that is only proposed optional.
		if proposed := event && t.Optional && l.proposes(r.At); proposed || event && !t.Optional && r.Days[0].Doubt == "" {
			e.answer(decide.Offered, sample, t.Review || proposed, 1)
		}
	}
}

func (l *lesson) proposes(at int) bool {
	s := &l.mail.Sentences[at]
	return s.Cues.Has(lang.Propose) || s.Prose && s.EndsIn("?")
}

func (l *lesson) teachReadings(model *decide.Model, e *examples) {
	records := model.Weigh(l.mail)
	for i, r := range records {
		t := l.targets[r.Record]
		if t == nil {
			continue
		}
		// A record that the model doubts is often on its event's day by chance.
		weight := t.weight() * min(1, 0.2+r.Chance())
		starts, titles := l.mail.Sheet.Starts(r.Record), l.mail.Sheet.Titles(r.Record)
		e.choice(decide.Start, l.mail.Starts(r, starts), func(n int) float64 { return t.startGain(starts[n]) }, weight)
		e.choice(decide.Title, l.mail.Titles(records, i, titles), func(n int) float64 {
			fit := t.TitleFit(l.mail.Spell(titles[n].Words))
			return fit * fit
		}, weight)
	}
}

func (t *target) startGain(start propose.Start) float64 {
	switch {
	case t.deadline:
		return gain(t.on(start.Day))
	case cases.Moment(t.Start, start.Time):
		return 1
	}
	return gain(t.StartsAt(start.Time)) / 2
}

func (l *lesson) teachDetails(model *decide.Model, e *examples) {
	slots := map[decide.Slot][]*features.Reading{}
	for _, r := range model.Read(l.mail, model.Weigh(l.mail)) {
		t, slot := l.targets[r.Record], decide.SlotOf(r)
		for _, stronger := range slots[slot][:min(len(slots[slot]), 8)] {
			// What is no event does least harm as a part of one.
			if other := l.targets[stronger.Record]; other != nil && (!l.unsure[r.Record] || l.aloneOn(slot.Day)) {
				e.answer(decide.Same, l.mail.Pair(stronger, r), t == nil || t == other, r.Chance()*(0.5+0.5*gain(t != nil)))
			}
		}
		slots[slot] = append(slots[slot], r)
		if t != nil && !t.deadline && !t.Optional && t.Title != nil && r.Chance() > 0.3 && cases.Moment(t.Start, r.Start().Time) {
			l.teachEvent(r, t, e)
		}
	}
}

// aloneOn reports whether just one event is wanted on a day, so that all which falls on that day is about it.
func (l *lesson) aloneOn(day time.Time) bool {
	n := 0
	for _, want := range l.Events {
		n += int(gain(strings.HasPrefix(want.Start, day.Format(time.DateOnly))))
	}
	return n == 1
}

// teachEvent shows the place, the end and the repeats of an event whose start was read right.
func (l *lesson) teachEvent(r *features.Reading, t *target, e *examples) {
	start := r.Start()
	places, ends, series := l.mail.Places(r.Record), l.mail.Sheet.Ends(r.Record, start), l.mail.Series(r.Record, start)
	e.choice(decide.Place, l.mail.Venues(r.Record, r.Title(), places), func(n int) float64 {
		if places[n] == nil || t.Location == "" {
			return gain(places[n] == nil && t.Location == "")
		}
		return gain(t.PlacedAt(l.mail.Spell(places[n].Words)))
	}, 1)
	e.choice(decide.End, l.mail.Ends(r.Record, start, ends), func(n int) float64 {
		unstated := t.End == "" && ends[n].Words == start.Clock && ends[n].Date == propose.Ref{} // labels often leave out a plain range
		return gain(cases.Moment(t.End, ends[n].Time) || t.End == "" && ends[n].IsZero() || unstated)
	}, 1)
	e.choice(decide.Series, l.mail.Repeats(r.Record, start, series), func(n int) float64 {
		rule := series[n].RRule(start)
		return gain((rule == "") == (t.RRule == "")) * (0.5 + 0.5*gain(t.RepeatsBy(rule)))
	}, 1)
}

// teachConfidence shows which groups the scorer would count as right.
func (l *lesson) teachConfidence(model *decide.Model, e *examples) {
	weight := 1.0
	if l.invented {
		weight = 0.4 // the model is surer of such mail than it should be of real mail
	}
	groups := model.Group(l.mail, model.Read(l.mail, model.Weigh(l.mail)))
	for kind, wants := range [][]cases.Want{l.Events, l.Deadlines} {
		var events []sdk.Event
		var at []int
		for i, g := range groups {
			if g.Lead().IsDeadline() == (kind == 1) && wants != nil {
				events, at = append(events, assemble.Event(l.mail.Sheet, decide.Finding{Group: g})), append(at, i)
			}
		}
		for n, want := range slices.All(cases.Match(wants, events)) {
			if want < 0 || !wants[want].Optional {
				e.answer(decide.Right, l.mail.Group(groups, at[n]), want >= 0, weight)
			}
		}
	}
}
