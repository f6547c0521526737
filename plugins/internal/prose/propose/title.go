package propose

import (
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// maxTitles bounds the work for one record. The nearest come first.
const maxTitles = 90

// Titles returns the phrases that may name a record's event: all those beside
// it, and from further off those that look like names.
func (s *Sheet) Titles(r *Record) []*Phrase {
	var titles []*Phrase
	var seen []int
	take := func(at int, far bool) {
		if slices.Contains(seen, at) {
			return
		}
		seen = append(seen, at)
		for _, p := range s.titlesIn(at) {
			if !far || s.looksLikeName(p) {
				titles = append(titles, p)
			}
		}
	}
	message, heading := s.MessageOf(r.At), s.Sentences[r.At].Heading
	for _, at := range []int{r.At, heading, s.Sentences[heading].Heading, message.Subject} {
		take(at, false)
	}
	if s.Sender.Words() > 0 {
		titles = append(titles, &Phrase{Words: s.Sender, Keys: s.Sender.Keys(), Cuts: FromSender})
	}
	from, to := s.Around(r.At, 10, 8)
	for distance := 1; distance <= 10; distance++ {
		for _, at := range []int{r.At - distance, r.At + distance} {
			if from <= at && at < to {
				take(at, distance > 1)
			}
		}
	}
	take(0, false)
	// A message says at its top what it is about, and so does the one that it answers.
	for _, top := range []int{message.Subject, message.End} {
		for at := top; at < min(top+5, len(s.Sentences)); at++ {
			take(at, true)
		}
	}
	return titles[:min(len(titles), maxTitles)]
}

func (s *Sheet) looksLikeName(p *Phrase) bool {
	sentence := &s.Sentences[p.At]
	if !sentence.Prose || sentence.Line.Heading {
		return p.Cuts&(AtMarks|AtColumns) != 0 || p.Words.Has(lang.Occasion)
	}
	quoted := sentence.Tokens.At(p.From-1).Word == `"`
	leads := p.From == 0 && p.Cuts&AtMarks != 0 && sentence.Tokens.At(p.To).OneOf(":-")
	named := p.Cuts&Capitals != 0 && len(p.Words) > 1
	return quoted || leads || named || p.Cuts&(AtSmall|ToOccasion) != 0 && p.Words.Has(lang.Occasion)
}

func (s *Sheet) titlesIn(at int) []*Phrase {
	if s.titles[at] != nil {
		return s.titles[at]
	}
	c := s.cutter(at)
	for cut := AtColumns; cut <= AtSmall; cut <<= 1 {
		for _, piece := range c.pieces(cut, c.sentence.Value) {
			c.add(cut, piece)
		}
	}
	if c.sentence.Label.Has(lang.LabelWhat) { // "Workshop: Soldering"
		for _, piece := range c.pieces(AtColumns, 0) {
			c.add(Pair, piece)
		}
	}
	runs := c.pieces(AtSmall, c.sentence.Value)
	for i, run := range runs {
		c.addOccasions(run)
		if i > 0 {
			c.addJoined(runs[i-1], run)
		}
	}
	c.addCapitals()
	s.titles[at] = c.phrases
	return c.phrases
}

// addOccasions finds "spring concert" in "annual spring concert tickets".
func (c *cutter) addOccasions(run Spot) {
	ts := c.sentence.Tokens
	for to := run.From + 1; to <= run.To; to++ {
		if ts[to-1].Is(lang.Occasion) && !ts[:run.To].At(to).Is(lang.Occasion) {
			c.add(ToOccasion, Spot{c.at, run.From, to})
		}
	}
}

// addJoined makes one phrase of two runs that a few small words tie together.
func (c *cutter) addJoined(a, b Spot) {
	ts := c.sentence.Tokens
	between, whole := ts[a.To:b.From], Spot{c.at, a.From, b.To}
	small := func(t lang.Token) bool { return t.Is(lang.Function) && !t.Is(lang.Pronoun|lang.Clause) }
	if len(between) == 0 || len(between) > 3 || slices.ContainsFunc(between, func(t lang.Token) bool { return !small(t) }) {
		return
	}
	if between.Has(lang.Verb) {
		c.keep(Statement, whole, slices.Concat(ts[a.From:a.To], ts[b.From:b.To]))
	} else {
		c.add(Pair, whole)
	}
}

// addCapitals finds names, which may have small words inside.
func (c *cutter) addCapitals() {
	ts := c.sentence.Tokens
	for _, piece := range c.pieces(AtMarks, c.sentence.Value) {
		name := Spot{At: c.at, From: -1}
		for i := piece.From; i <= piece.To; i++ {
			t := ts[:piece.To].At(i)
			inside := i < piece.To && (c.parts[i] == AtSmall || c.parts[i] == never && t.Kind != lang.Word)
			switch {
			case t.Case != lang.Lower && !t.Is(lang.Dated):
				if name.To = i + 1; name.From < 0 {
					name.From = i
				}
			case name.From >= 0 && !inside:
				c.add(Capitals, name)
				name.From = -1
			}
		}
	}
}
