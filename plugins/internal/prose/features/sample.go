// Package features describes each proposal to a trained model, by named facts and by its words.
//
// A word list is a fact here, and never a verdict. Every sample of one question
// has the same facts in the same order, so no fact is added under a condition.
package features

import (
	"math"
	"strconv"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// A Sample is all that a model is told of one proposal.
type Sample struct {
	Facts []int32
	// Names are those of the facts, if the Mail is Naming.
	Names []string
	Words []Word

	naming bool
}

// A Word is one in a role, such as "the word before the date".
type Word struct {
	Role Role
	Text string
	// Next is the word after it, if the two count as a pair.
	Next string
}

// A Role says where a word stands.
type Role uint8

// Words in the roles before Meaningful count by their meaning too, and the others by their spelling alone.
const (
	Inside Role = iota
	Head
	Before
	After
	Sentence
	Subject
	Around
	Meaningful
	First
	JustBefore
	JustAfter
	Reply
	Stem
	Denied
	Class
)

func (s *Sample) count(name string, n int) {
	if s.naming {
		s.Names = append(s.Names, name)
	}
	s.Facts = append(s.Facts, int32(n))
}

func (s *Sample) is(name string, fact bool) { s.count(name, bit(fact)) }

// share adds a number from 0 to 1, in thousandths.
func (s *Sample) share(name string, share float64) { s.count(name, int(math.Round(1000*share))) }

// cues adds a fact for each of the cues asked about.
func (s *Sample) cues(name string, has, asked lang.Cue) {
	for ; asked != 0; asked &= asked - 1 {
		cue := asked & -asked
		if s.naming {
			s.Names = append(s.Names, name+" "+cue.String())
		}
		s.Facts = append(s.Facts, int32(bit(has.Has(cue))))
	}
}

// flags adds a fact for each of the first n bits of a set.
func (s *Sample) flags(name string, set uint16, n int) {
	for i := range n {
		if s.naming {
			s.Names = append(s.Names, name+" "+strconv.Itoa(i))
		}
		s.Facts = append(s.Facts, int32(set>>i&1))
	}
}

// under puts a word before the names of the facts that add gives.
func (s *Sample) under(word string, add func()) {
	first := len(s.Names)
	add()
	for i := first; i < len(s.Names); i++ {
		s.Names[i] = word + " " + s.Names[i]
	}
}

func bit(fact bool) int {
	if fact {
		return 1
	}
	return 0
}

// words adds the words among some tokens.
func (s *Sample) words(role Role, ts lang.Tokens) {
	for _, t := range ts {
		if t.Kind == lang.Word && !t.Is(lang.Dated) {
			s.Words = append(s.Words, Word{Role: role, Text: t.Word})
		}
	}
}

// edges adds the tokens next to a run of them, singly and in pairs.
func (s *Sample) edges(ts lang.Tokens, from, to int) {
	before, after := spelling(ts, from-1), spelling(ts, to)
	s.Words = append(s.Words,
		Word{Role: JustBefore, Text: before}, Word{JustBefore, spelling(ts, from-2), before},
		Word{Role: JustAfter, Text: after}, Word{JustAfter, after, spelling(ts, to+1)})
}

// pairs adds each two tokens that follow each other.
func (s *Sample) pairs(role Role, ts lang.Tokens) {
	for i := 1; i < len(ts); i++ {
		if !ts[i].Is(lang.Dated) || !ts[i-1].Is(lang.Dated) {
			s.Words = append(s.Words, Word{role, spelling(ts, i-1), spelling(ts, i)})
		}
	}
}

// sense adds what holds across wordings: the stems of words, those that are denied or only supposed, and the order of the cues.
func (s *Sample) sense(ts lang.Tokens) {
	const stem, scope = 5, 5
	const telling = turning | lang.Former | lang.Dated | lang.Past | lang.Deadline | lang.Latest | lang.Occasion | lang.Announce | lang.Clause | lang.Clerical
	last, denied := lang.Cue(0), 0
	for _, t := range ts {
		if t.Kind == lang.Word && len(t.Word) > stem && !t.Is(lang.Dated) {
			s.Words = append(s.Words, Word{Role: Stem, Text: t.Word[:stem]})
		}
		if denied--; denied >= 0 && t.Kind == lang.Word && !t.Is(lang.Dated) {
			s.Words = append(s.Words, Word{Role: Denied, Text: t.Word[:min(len(t.Word), stem)]})
		}
		if t.Is(lang.Deny | lang.Condition) {
			denied = scope
		} else if t.Kind == lang.Punct {
			denied = 0
		}
		if cue := t.Cues & telling; cue != 0 && cue != last {
			s.Words, last = append(s.Words, Word{Class, last.String(), cue.String()}), cue
		}
	}
}

// spelling returns the i'th token's word, or its class where the word would tell nothing.
func spelling(ts lang.Tokens, i int) string {
	switch t := ts.At(i); {
	case t.Word == "":
		return "<edge>"
	case t.Is(lang.Dated):
		return "<when>"
	case t.Kind == lang.Number:
		return "<number>"
	case t.Kind == lang.Link:
		return "<link>"
	case t.Kind == lang.Symbol:
		return "<symbol>"
	default:
		return t.Word
	}
}
