package features

import (
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A Remark is a sentence that may change an earlier event, with the chances that it moves
// one, moves a series, cancels one, ends a series and puts one back on.
type Remark struct {
	*propose.Record
	Chance  float64
	Intents []float64
}

// Remarks describes each sentence of the mail's news, for the question which speaks of an earlier event. The last stands for none.
func (m *Mail) Remarks() []Sample {
	n := m.News()
	return m.samples(n+1, func(at int, s *Sample) {
		s.is("given", true)
		if m.remark(s, at%n); at == n || len(m.Sentences[at].Tokens) == 0 {
			clear(s.Facts)
			s.Words = s.Words[:0]
		}
		if at == n {
			m.gist(s)
		}
		s.is("empty", at < n && len(m.Sentences[at].Tokens) == 0)
		s.count("sentences", n)
		s.cues("mail", m.messages[0].cues, turning|lang.Former|lang.Sale|lang.Parcel|lang.Announce)
		s.cues("mail's subject", m.Sentences[0].Cues, turning|lang.Generic)
		s.is("prefixed subject", m.Messages[0].Prefixed)
	})
}

// gist adds all the words of a short mail, as "That is false" may stand anywhere in it.
func (m *Mail) gist(s *Sample) {
	const short, reach = 12, 40
	if m.News() > short {
		return
	}
	for _, sentence := range m.Sentences[:m.News()] {
		s.words(Around, sentence.Tokens.Between(0, reach))
		s.pairs(Around, sentence.Tokens.Between(0, reach))
	}
}

func (m *Mail) remark(s *Sample, at int) {
	const reach, asked = 40, turning | lang.Former | lang.Occasion | lang.Announce | lang.Past | lang.Clerical
	sentence, message := &m.Sentences[at], m.MessageOf(at)
	from, to := m.Around(at, 1, 1)
	m.shape(s, "own", at, at)
	s.cues("sentence", sentence.Cues, turning|urging|dull|lang.Former|lang.None|lang.Occasion|lang.Venue|lang.End|lang.Greeting)
	s.cues("above", m.cuesOf(from, at), asked)
	s.cues("below", m.cuesOf(at+1, to), asked)
	s.is("asks", sentence.EndsIn("?"))
	s.is("holds a question", sentence.Asks())
	s.is("asked above", at > 0 && m.Sentences[at-1].EndsIn("?"))
	s.is("asks below", to > at+1 && m.Sentences[at+1].EndsIn("?"))
	s.is("repeats", sentence.Has(when.Repeat))
	s.is("has week", sentence.Has(when.Week))
	s.count("mentions", len(sentence.Mentions))
	s.count("sentences before", min(at-message.Subject, 8))
	s.count("days ahead", m.soonest(at))

	ts := sentence.Tokens.Between(0, reach)
	s.Words = append(s.Words, Word{Role: Class, Text: "<sentence>"}) // what any sentence counts for against none
	s.words(Sentence, ts)
	s.pairs(Sentence, ts)
	s.sense(ts)
	s.words(First, ts.Between(0, 1))
	if from < at {
		s.words(Before, m.Sentences[at-1].Tokens.Between(0, reach))
	}
	if to > at+1 {
		s.words(After, m.Sentences[at+1].Tokens.Between(0, reach))
	}
}

// soonest counts the days to the first date of the at'th sentence.
func (m *Mail) soonest(at int) int {
	const none = 999
	date := m.Sentences[at].Find(when.Dates)
	if date == nil {
		return none
	}
	return max(days(m.DayOf(propose.Ref{At: at, Mention: date}).Sub(m.Today())), -1)
}

// Intent describes the at'th sentence with all the words around it, for the questions of what it does.
func (m *Mail) Intent(at int) Sample {
	s := &Sample{naming: m.Naming}
	m.remark(s, at)
	s.cues("message", m.messages[m.Sentences[at].Message].cues, turning|lang.Former|lang.Until)
	s.count("dated sentences", m.messages[m.Sentences[at].Message].dates)
	s.count("timed sentences", m.messages[m.Sentences[at].Message].clocks)
	s.words(Subject, m.Sentences[m.MessageOf(at).Subject].Tokens.Between(0, 20))
	for near, to := m.Around(at, 4, 5); near < to; near++ {
		ts := m.Sentences[near].Tokens.Between(0, 40)
		s.words(Around, ts)
		s.pairs(Around, ts)
	}
	return *s
}

// Clues describes each mention that may give the old or the new time of a remark's event.
func (m *Mail) Clues(r Remark, clues []propose.Clue) []Sample {
	return m.samples(len(clues), func(i int, s *Sample) {
		c := clues[i]
		spot, ts := c.Spot(), m.Sentences[c.At].Tokens
		var day propose.Day
		if named := m.Days(c, time.Time{}); len(named) > 0 && c.Kind != when.Repeat {
			day = named[0]
		}
		for _, chance := range r.Intents {
			s.share("intent", chance)
		}
		s.flags("kind", 1<<c.Kind, int(when.Amount)+1)
		s.is("late", c.Late)
		s.count("changes before", changesIn(ts[:c.From]))
		s.is("ranged", c.Ranged)
		s.is("weak", c.Weak)
		m.day(s, day)
		m.context(s, spot)
		m.shape(s, "sentence", c.At, c.At)
		m.apart(s, propose.Spot{At: r.At}, spot)
		s.cues("remark", m.Sentences[r.At].Cues, turning|lang.Former|lang.Dated)
		s.cues("before", ts[:c.From].Cues(), turning|lang.Former)
		s.cues("after", ts[c.To:].Cues(), turning|lang.Former)
		m.fellows(s, c, clues)

		// A time takes its part from the date beside it: "from Monday at 3".
		whole := m.run(spot)
		s.edges(ts, spot.From, spot.To)
		s.words(Inside, ts.Between(whole.From-2, whole.From))
		s.words(Head, ts.Between(whole.To, whole.To+2))
		s.words(Before, ts.Between(whole.From-7, whole.From))
		s.pairs(Before, ts.Between(whole.From-5, whole.From+1))
		s.words(After, ts.Between(whole.To, whole.To+5))
		s.pairs(After, ts.Between(whole.To-1, whole.To+4))
		s.words(Sentence, ts.Between(spot.From-20, spot.To+20))
		s.Words = append(s.Words, Word{Role: First, Text: ts[c.From].Word}, Word{Role: Reply, Text: ts[c.To-1].Word})
	})
}

// run widens a mention's spot over its neighbours of another kind.
func (m *Mail) run(spot propose.Spot) propose.Spot {
	mentions, whole := m.Sentences[spot.At].Mentions, spot
	for i := 1; i < len(mentions); i++ {
		a, b := mentions[i-1], mentions[i]
		if adjoin := a.Kind != b.Kind && b.From-a.To <= 1; adjoin && b.From == spot.From {
			whole.From = a.From
		} else if adjoin && a.From == spot.From && whole.From == spot.From {
			whole.To = b.To
		}
	}
	return whole
}

// fellows describes how a clue stands to the others of its kind.
func (m *Mail) fellows(s *Sample, c propose.Clue, all []propose.Clue) {
	var before, after, beforeHere, afterHere, sooner, later, same int
	for _, other := range all {
		if other.Kind != c.Kind || other.Mention == c.Mention || other.Late {
			continue
		}
		precedes, here := other.Spot().Compare(c.Spot()) < 0, other.At == c.At
		before, after = before+bit(precedes), after+bit(!precedes)
		beforeHere, afterHere = beforeHere+bit(precedes && here), afterHere+bit(!precedes && here)
		order := other.Start.Hour*60 + other.Start.Minute - c.Start.Hour*60 - c.Start.Minute
		if c.Kind == when.Dates {
			order = m.DayOf(other.Ref).Compare(m.DayOf(c.Ref).Time)
		}
		sooner, later, same = sooner+bit(order < 0), later+bit(order > 0), same+bit(order == 0)
	}
	s.count("fellows before", before)
	s.count("fellows after", after)
	s.count("fellows before in sentence", beforeHere)
	s.count("fellows after in sentence", afterHere)
	s.count("sooner fellows", sooner)
	s.count("later fellows", later)
	s.count("equal fellows", same)
	s.count("clues", len(all))
}

// Names describes each phrase that may name a remark's event, or its new place. The first is nil, for none.
func (m *Mail) Names(r Remark, phrases []*propose.Phrase) []Sample {
	subject := m.keys[m.MessageOf(r.At).Subject]
	return m.samples(len(phrases), func(i int, s *Sample) {
		p := phrases[max(i, 1)]
		s.is("given", true)
		m.phrase(s, r.Record, p)
		m.echoes(s, p, phrases[1:])
		s.share("in subject", shareIn(p.Keys, subject))
		s.share("in remark", shareIn(p.Keys, m.keys[r.At]))
		s.cues("lead", lead(m.Sentences[p.At].Tokens, p.From, 6).Cues(), turning|lang.Former|lang.Joins)
		s.cues("trail", m.Sentences[p.At].Tokens.Between(p.To, p.To+6).Cues(), turning|lang.Former)
		if i == 0 {
			clear(s.Facts)
			s.Words = s.Words[:0]
		}
		s.share("moves", r.Intents[0])
		s.is("remark has time", len(m.Sentences[r.At].Mentions) > 0)
	})
}

// changesIn counts the dates among some tokens that another clause follows, as in "A is now on Monday, and B".
func changesIn(ts lang.Tokens) (n int) {
	for i := 1; i < len(ts); i++ {
		n += bit(ts[i].Is(lang.And) && ts.Between(i-2, i).Has(lang.Dated))
	}
	return n
}
