package main

import (
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/decide"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/document"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
)

// intents gives the question that each mark of an intent answers.
var intents = map[string]decide.Question{
	"move": decide.Moves, "onward": decide.MovesOn, "cancel": decide.Cancels, "end": decide.Ends, "on": decide.Reinstates, "remind": decide.Reminds,
}

// intentAt returns the mark that says what the at'th sentence does, if there is one.
func (l *lesson) intentAt(at int) (mark, bool) {
	for _, m := range l.marks {
		if intents[m.name] != "" && slices.ContainsFunc(l.mail.Sentences[at].Tokens, m.covers) {
			return m, true
		}
	}
	return mark{}, false
}

// teachRemarks shows which sentence of a marked mail speaks of an earlier event, and what it does to it.
func (l *lesson) teachRemarks(_ *decide.Model, e *examples) {
	said := make([]mark, l.mail.News())
	var changes []string
	for at := range said {
		said[at], _ = l.intentAt(at)
		if name := said[at].name; name == "" || name == "remind" {
			continue
		}
		changes = append(changes, said[at].change)
		for _, q := range decide.Intents {
			e.answer(q, l.mail.Intent(at), intents[said[at].name] == q, 1)
		}
	}
	if len(changes) == 0 {
		l.teachWhich(e, decide.Alters, func(int) bool { return false })
		l.teachWhich(e, decide.Reminds, func(at int) bool { return said[at].name == "remind" })
	}
	slices.Sort(changes)
	for _, change := range slices.Compact(changes) {
		l.teachWhich(e, decide.Alters, func(at int) bool { return said[at].name != "" && said[at].change == change })
	}
}

// teachNoChange uses a mail whose labels give only events: one that cancels nothing and speaks of no change tells of none.
func (l *lesson) teachNoChange(_ *decide.Model, e *examples) {
	cancels := func(at int) bool { return l.mail.Sentences[at].Cues.Has(lang.Cancel) }
	switch {
	case slices.ContainsFunc(l.Events, cases.Want.Cancelled):
		if slices.ContainsFunc(l.mail.Sentences[:l.mail.News()], func(s document.Sentence) bool { return s.Cues.Has(lang.Cancel) }) {
			l.teachWhich(e, decide.Alters, cancels)
		}
	case !l.mayTellOfChange():
		l.teachWhich(e, decide.Alters, func(int) bool { return false })
	}
}

// teachWhich shows of which sentences a question holds, or that it holds of none.
func (l *lesson) teachWhich(e *examples, q decide.Question, holds func(at int) bool) {
	n, none := l.mail.News(), true
	for at := range n {
		none = none && !holds(at)
	}
	e.choice(q, l.mail.Remarks(), func(at int) float64 { return gain(at == n && none || at < n && holds(at)) }, 1)
}

// mayTellOfChange reports whether a mail whose labels give only events is unfit to show what is no change.
func (l *lesson) mayTellOfChange() bool {
	const turning = lang.Move | lang.Cancel | lang.Delay | lang.Decline | lang.Except
	const brief = 12
	turns := func(s document.Sentence) bool { return s.Cues.Has(turning) }
	for r := range l.targets {
		if from, to := l.mail.Around(r.At, 1, 1); slices.ContainsFunc(l.mail.Sentences[from:to], turns) {
			return true
		}
	}
	own := l.mail.Sentences[:l.mail.News()]
	return turns(own[0]) || len(own) <= brief && slices.ContainsFunc(own, turns)
}

// teachStatus shows which dates of a marked mail are called off, and which only offered.
func (l *lesson) teachStatus(_ *decide.Model, e *examples) {
	for _, r := range l.mail.Records {
		ts := l.mail.Tokens(r.Spot)
		at := slices.IndexFunc(l.marks, func(m mark) bool { return (m.name == "old" || m.name == "new") && slices.ContainsFunc(ts, m.covers) })
		switch {
		case len(l.marks) == 0:
			e.answer(decide.Cancelled, l.mail.Record(r), false, inventedWeight)
			// A mail that changes nothing can speak of moving to a day only as a possibility.
			if l.proposes(r.At) || l.mail.Sentences[r.At].Cues.Has(lang.Move|lang.Delay) {
				e.answer(decide.Offered, l.mail.Record(r), true, inventedWeight)
			}
		case at >= 0 && l.marks[at].name == "new":
			e.answer(decide.Cancelled, l.mail.Record(r), false, inventedWeight)
			e.answer(decide.Offered, l.mail.Record(r), false, inventedWeight)
		case at >= 0 && !l.has("move", l.marks[at].change):
			e.answer(decide.Cancelled, l.mail.Record(r), l.has("cancel", l.marks[at].change), inventedWeight)
		}
	}
}

func (l *lesson) has(name, change string) bool { return len(l.marksOf(change, name)) > 0 }

func (l *lesson) marksOf(change string, names ...string) []mark {
	return slices.DeleteFunc(slices.Clone(l.marks), func(m mark) bool { return m.change != change || !slices.Contains(names, m.name) })
}

// teachClues shows, for each sentence that changes an event, the old time, the new one, the event's name and its new place.
func (l *lesson) teachClues(model *decide.Model, e *examples) {
	for at := range l.mail.News() {
		m, marked := l.intentAt(at)
		if !marked || m.name == "remind" {
			continue
		}
		r := model.Interpret(l.mail, features.Remark{Record: l.mail.Whole(at)})
		clues := l.mail.Sheet.Clues(at)
		for i, sample := range l.mail.Clues(r, clues) {
			news := l.marksOf(m.change, "new", "last")
			if clues[i].Kind == when.Amount {
				news = l.marksOf(m.change, "by")
			}
			e.answer(decide.Old, sample, clues[i].Kind != when.Amount && l.gives(l.marksOf(m.change, "old"), clues[i]), 1)
			e.answer(decide.New, sample, l.gives(news, clues[i]), 1)
		}
		l.teachName(e, decide.About, r, decide.Subjects(l.mail, r), l.marksOf(m.change, "what"))
		if m.name == "move" || m.name == "onward" {
			l.teachName(e, decide.NewPlace, r, l.mail.Places(r.Record), l.marksOf(m.change, "where"))
		}
	}
}

// gives reports whether one of the marks holds a clue. One that holds a range whole does not hold its end alone.
func (l *lesson) gives(marks []mark, c propose.Clue) bool {
	ts := l.mail.Tokens(c.Spot())
	return slices.ContainsFunc(marks, func(m mark) bool {
		early := slices.ContainsFunc(ts[:(len(ts)+1)/2], m.covers)
		switch {
		case c.Late:
			return m.covers(ts[len(ts)-1]) && !slices.ContainsFunc(ts[:min(len(ts)-1, 2)], m.covers)
		case c.Ranged:
			return early && slices.ContainsFunc(ts[:min(len(ts), 2)], m.covers)
		}
		return slices.ContainsFunc(ts, m.covers)
	})
}

func (l *lesson) teachName(e *examples, q decide.Question, r features.Remark, phrases []*propose.Phrase, marks []mark) {
	if len(phrases) == 1 {
		return
	}
	var want cases.Want
	for _, m := range marks {
		want.Title = append(want.Title, m.text)
	}
	e.choice(q, l.mail.Names(r, phrases), func(n int) float64 {
		if n == 0 || len(marks) == 0 {
			return gain(n == 0 && len(marks) == 0)
		}
		fit := want.TitleFit(l.mail.Spell(phrases[n].Words))
		return fit * fit
	}, 1)
}
