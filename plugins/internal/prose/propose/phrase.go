package propose

import (
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/document"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A Phrase is a run of words that may be a title or a place.
type Phrase struct {
	Spot
	// Words are the tokens at Spot, less any that a title does without.
	Words lang.Tokens
	// Keys are its telling words.
	Keys lang.Keys
	Cuts Cut
}

// A Cut is a way to divide a sentence into phrases. A set of them says which gave one.
type Cut uint16

// The first five cuts go from coarse to fine: each parts the words wherever those before it do.
const (
	AtColumns  Cut = 1 << iota // and at dates, times and links
	AtMarks                    // colons, dashes, brackets, quotes
	AtCommas                   // and at "at", "on" and weekdays
	AtVerbs                    // and at pronouns and fillers
	AtSmall                    // all small words
	Capitals                   // a run of words with capitals
	ToOccasion                 // a run of words up to one that names an occasion
	Pair                       // two runs and the small words between them
	Statement                  // "Schools closed", of "schools will be closed"
	AfterAt                    // what follows "at" or "in"
	FromSender                 // the name in the From header, which stands in no sentence
	Cuts       = iota

	never = AtSmall << 1
)

const longestPhrase = 12

// A cutter collects the phrases of one sentence.
type cutter struct {
	at       int
	sentence *document.Sentence
	// parts holds the coarsest cut that falls on each token.
	parts   []Cut
	phrases []*Phrase
}

func (s *Sheet) cutter(at int) *cutter {
	sentence := &s.Sentences[at]
	c := &cutter{at: at, sentence: sentence, parts: make([]Cut, len(sentence.Tokens)), phrases: []*Phrase{}}
	for i := range c.parts {
		c.parts[i] = coarsest(sentence.Tokens, i)
	}
	for _, m := range sentence.Mentions {
		cut := AtColumns
		if inName(m) {
			cut = AtCommas
		}
		for i := m.From; i < m.To; i++ {
			c.parts[i] = cut
		}
	}
	return c
}

// inName reports whether a mention may be part of a name, as in "Friday Night Chess" and "Grades 3-5".
func inName(m when.Mention) bool {
	switch m.Kind {
	case when.Times:
		return m.Weak
	case when.Dates:
		return m.Days[0].Day == 0 || m.Holiday
	}
	return true
}

func coarsest(ts lang.Tokens, i int) Cut {
	t := ts[i]
	joined := t.Gap == lang.Joined && ts.At(i+1).Gap == lang.Joined
	switch {
	case t.Kind == lang.Link, t.Kind == lang.Symbol, t.OneOf("|<>"):
		return AtColumns
	case joined && t.OneOf("-/.&'") && t.End-t.Start == 1 && ts.At(i+1).Kind <= lang.Number:
		return never
	case t.Word == "." && (ts.At(i-1).Is(lang.Abbrev) || len(ts.At(i-1).Word) == 1):
		return never
	case t.OneOf(`:-/()[]!?;"*_.~=¡¿`):
		return AtMarks
	case t.Word == ",", t.Is(lang.Prep | lang.At | lang.Clause | lang.Until):
		return AtCommas
	case t.Is(lang.Verb | lang.Pronoun | lang.Filler):
		return AtVerbs
	case t.Is(lang.Function):
		return AtSmall
	}
	return never
}

// pieces returns the runs of tokens, from the first on, that a cut leaves.
func (c *cutter) pieces(cut Cut, first int) (spots []Spot) {
	from := first
	for i := first; i <= len(c.parts); i++ {
		parted := i == len(c.parts) || c.parts[i] <= cut
		if !parted && !c.sentence.BeginsColumn(i) {
			continue
		}
		if i > from {
			spots = append(spots, Spot{c.at, from, i})
		}
		if from = i; parted {
			from++
		}
	}
	return spots
}

// add keeps the words at a spot as a phrase, without the marks and small words at their ends.
func (c *cutter) add(cut Cut, spot Spot) {
	ts := c.sentence.Tokens
	for spot.From < spot.To && c.spare(ts[spot.From]) {
		spot.From++
	}
	for spot.From < spot.To && c.spare(ts[spot.To-1]) {
		spot.To--
	}
	if closes(ts[spot.From:spot.To], ts.At(spot.To)) {
		spot.To++
	}
	c.keep(cut, spot, ts[spot.From:spot.To])
}

func (c *cutter) keep(cut Cut, spot Spot, words lang.Tokens) {
	if n := words.Words(); n == 0 || n > longestPhrase || len(words) > 2*longestPhrase {
		return
	}
	same := func(p *Phrase) bool { return p.Spot == spot && len(p.Words) == len(words) }
	if i := slices.IndexFunc(c.phrases, same); i >= 0 {
		c.phrases[i].Cuts |= cut
		return
	}
	c.phrases = append(c.phrases, &Phrase{Spot: spot, Words: words, Keys: words.Keys(), Cuts: cut})
}

// spare reports whether a name would neither begin nor end with t. A headline may, with a verb.
func (c *cutter) spare(t lang.Token) bool {
	headline := !c.sentence.Prose && t.Case != lang.Lower
	if headline && !t.Is(lang.Prep|lang.At|lang.And|lang.Until) {
		return false
	}
	return t.Kind > lang.Number || t.Is(lang.Function)
}

// closes reports whether next closes a bracket that ts leaves open.
func closes(ts lang.Tokens, next lang.Token) bool {
	return next.Word == ")" && slices.ContainsFunc(ts, func(t lang.Token) bool { return t.Word == "(" })
}
