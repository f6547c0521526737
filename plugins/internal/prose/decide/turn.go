package decide

import (
	"cmp"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
)

// Intents are the questions of what a remark does, in the order of its chances.
var Intents = []Question{Moves, MovesOn, Cancels, Ends, Reinstates}

// A Turn is what a mail says has become of an earlier event.
type Turn struct {
	features.Hint
	// Intent is one of Intents, or Reminds.
	Intent     Question
	Confidence float64
	// About names the event, and Place its new one. Either may be nil.
	About, Place *propose.Phrase
}

// WorthTelling is the chance under which a mail is taken to change nothing. A short one gives
// a faint turn from less: it is far likelier if the sender has an event, which only the host knows.
const (
	WorthTelling = 0.2
	worthAHint   = 0.03
)

// Faint reports whether the mail more likely changes nothing, so that its events must not be touched.
func (t Turn) Faint() bool { return t.Chance < WorthTelling }

// Survey returns a mail's turns, the likeliest first, and the mail as the questions of its events are to see it.
// A mail that changes nothing may be a reminder.
func (m *Model) Survey(mail *features.Mail) (_ *features.Mail, turns []Turn) {
	const most, shortMail, plainly = 8, 30, 0.7
	var hints []features.Hint
	samples := mail.Remarks()
	remarks := m.remarks(mail, Alters, samples)
	for i, r := range remarks[:min(len(remarks), most)] {
		if r.Chance < WorthTelling || i > 0 && r.Chance < plainly {
			break
		}
		t := m.turn(mail, m.Interpret(mail, r))
		if !slices.ContainsFunc(turns, func(known Turn) bool { return !t.differs(mail, known) }) {
			turns, hints = append(turns, t), append(hints, t.Hint)
		}
	}
	if len(turns) == 0 && mail.News() <= shortMail {
		if r := m.remarks(mail, Reminds, samples)[0]; r.Chance >= plainly {
			turns = []Turn{{Hint: features.Hint{Remark: r}, Intent: Reminds, Confidence: r.Chance}}
		} else if remarks[0].Chance >= worthAHint {
			turns = []Turn{m.turn(mail, m.Interpret(mail, remarks[0]))}
		}
	}
	return mail.Hinted(hints), turns
}

// remarks returns the sentences in the order in which a question holds of them.
// The first has the chance that it holds of any, and each other its chance against none.
func (m *Model) remarks(mail *features.Mail, q Question, samples []features.Sample) (remarks []features.Remark) {
	chances := m.Chances(q, samples)
	none := chances[len(chances)-1]
	for at, chance := range chances[:len(chances)-1] {
		remarks = append(remarks, features.Remark{Record: mail.Whole(at), Chance: chance / (chance + none)})
	}
	slices.SortStableFunc(remarks, func(a, b features.Remark) int { return cmp.Compare(b.Chance, a.Chance) })
	if remarks[0].To > 0 {
		remarks[0].Chance = 1 - none
	} else {
		remarks[0].Chance = 0
	}
	return remarks
}

// Interpret gives a remark the chances of its intents.
func (m *Model) Interpret(mail *features.Mail, r features.Remark) features.Remark {
	sample, total := mail.Intent(r.At), 0.0
	r.Intents = make([]float64, len(Intents))
	for i, q := range Intents {
		r.Intents[i] = m.Chance(q, sample)
		total += r.Intents[i]
	}
	for i := range r.Intents {
		r.Intents[i] /= total
	}
	return r
}

func (m *Model) turn(mail *features.Mail, r features.Remark) Turn {
	const likely, possible = 0.4, 0.1
	intent := votes(Intents, r.Intents)[0]
	t := Turn{Hint: features.Hint{Remark: r}, Intent: intent.For, Confidence: r.Chance * intent.Chance}
	clues := mail.Sheet.Clues(r.At)
	for i, sample := range mail.Clues(r, clues) {
		switch was, now := m.Chance(Old, sample), m.Chance(New, sample); {
		case max(was, now) < possible, was > now && was < likely:
		case was > now:
			t.Old = append(t.Old, features.Vote[propose.Clue]{For: clues[i], Chance: was})
		default:
			t.New = append(t.New, features.Vote[propose.Clue]{For: clues[i], Chance: now})
		}
	}
	t.Old, t.New = sorted(t.Old), sorted(t.New)
	// A move is to somewhere, so its best new time counts even if the model doubts it.
	first := 0
	if t.Intent == Moves && len(t.New) > 0 && t.New[0].Chance < likely {
		first, t.Confidence = 1, t.Confidence*(0.6+t.New[0].Chance)
	}
	t.New = append(t.New[:first], slices.DeleteFunc(t.New[first:], func(c features.Vote[propose.Clue]) bool { return c.Chance < likely })...)
	t.About = m.name(mail, About, r, Subjects(mail, r))
	if t.Intent == Moves || t.Intent == MovesOn {
		t.Place = m.name(mail, NewPlace, r, mail.Places(r.Record))
	}
	return t
}

// Subjects returns the phrases that may name a remark's event, the first of which is nil.
func Subjects(mail *features.Mail, r features.Remark) []*propose.Phrase {
	phrases := []*propose.Phrase{nil}
	for _, p := range mail.Sheet.Titles(r.Record) {
		if p.Cuts != propose.FromSender { // the host knows who wrote
			phrases = append(phrases, p)
		}
	}
	return phrases
}

func (m *Model) name(mail *features.Mail, q Question, r features.Remark, phrases []*propose.Phrase) *propose.Phrase {
	if len(phrases) == 1 {
		return nil
	}
	chances := m.Chances(q, mail.Names(r, phrases))
	if best := agreedPhrase(votes(phrases[1:], chances[1:])); best.Chance > chances[0] {
		return best.For
	}
	return nil
}

// differs reports whether t is another change than a likelier one, and not that one said again:
// its own sentence gives a time where the other has a different one.
func (t Turn) differs(mail *features.Mail, known Turn) bool {
	unlike := func(own, others []features.Vote[propose.Clue]) bool {
		return slices.ContainsFunc(own, func(c features.Vote[propose.Clue]) bool {
			rival := func(other features.Vote[propose.Clue]) bool { return other.For.Kind == c.For.Kind }
			equal := func(other features.Vote[propose.Clue]) bool { return mail.Equal(other.For, c.For) }
			return c.For.At == t.At && slices.ContainsFunc(others, rival) && !slices.ContainsFunc(others, equal)
		})
	}
	named := t.About != nil && known.About != nil && t.About.At == t.At && known.About.At == known.At
	otherName := named && t.About.Keys.Shared(known.About.Keys) == 0 && !mail.Sentences[t.At].Subject && !mail.Sentences[known.At].Subject
	return unlike(t.Old, known.Old) || unlike(t.New, known.New) || otherName && t.Chance > 0.8 && t.Intent != known.Intent
}
