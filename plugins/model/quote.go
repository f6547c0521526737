package main

import (
	"slices"
	"strings"
	"unicode"
)

// maxPassage bounds the bytes of mail that one quote can stand for.
const maxPassage = 4 * maxQuote

// A source is a text in which quotes are looked up. Models respell case,
// spacing and punctuation as they copy, so only the words must agree.
type source struct {
	text   string
	folded string // the words in lower case, each between single spaces
	words  []word
}

type word struct {
	from, to int // in text
	at       int // in folded, of the space before it
}

func newSource(text string) source {
	var folded strings.Builder
	var words []word
	from := -1
	for i, r := range text + " " {
		switch inWord := unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark); {
		case inWord && from < 0:
			from = i
		case !inWord && from >= 0:
			words = append(words, word{from, i, folded.Len()})
			folded.WriteString(" " + strings.ToLower(text[from:i]))
			from = -1
		}
	}
	return source{text, folded.String() + " ", words}
}

// find returns the text's own spelling of quote, from its first word to its last.
func (s source) find(quote string) (from, to int, ok bool) {
	wanted := newSource(quote)
	at := strings.Index(s.folded, wanted.folded)
	if at < 0 || len(wanted.words) == 0 {
		return 0, 0, false
	}
	first, _ := slices.BinarySearchFunc(s.words, at, func(w word, at int) int { return w.at - at })
	from, to = s.words[first].from, s.words[first+len(wanted.words)-1].to
	return from, to, to-from <= maxPassage
}

// passage is like find but goes on to the next white space each way, so that a
// quote cannot make 10/3 of 12/10/3, or 5 of 5:30.
func (s source) passage(quote string) (string, bool) {
	from, to, ok := s.find(quote)
	if !ok {
		return "", false
	}
	inside := func(r rune) bool { return !unicode.IsSpace(r) }
	from = len(strings.TrimRightFunc(s.text[:from], inside))
	to = len(s.text) - len(strings.TrimLeftFunc(s.text[to:], inside))
	return s.text[from:to], to-from <= maxPassage
}
