package itinerary

import (
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// A page is a text cut into cells. Tickets are tables, whether they come as
// rows, as columns set apart by spaces, or with each cell on a line of its own.
type page struct {
	text   string
	tokens lang.Tokens
	// senses holds, for each token, the sense of the phrase that it is part of.
	senses []sense
	cells  []cell
	// all is every sense on the page.
	all sense
	// body is the first token after the subject.
	body int
	// timed holds the cells with a time or a date, once the facts are read.
	timed map[cell]bool
	// number is the booking's reference, if it has one.
	number string
}

// A span is a run of tokens.
type span struct{ from, to int }

// A cell is the text between two bars, wide gaps or line ends.
type cell struct {
	span
	// line counts the lines above that have text, column the cells to its left,
	// and indent the bytes.
	line, column, indent int
}

func newPage(subject, body string) *page {
	text := subject + "\n" + body
	p := &page{text: text, timed: make(map[cell]bool)}
	start, number := 0, 0
	for line := range strings.Lines(text) {
		first, cells := len(p.tokens), len(p.cells)
		marks := len(line) - len(strings.TrimLeft(line, "> #"))
		p.tokens = lang.Tokenize(p.tokens, text, start+marks, start+len(line))
		if p.addCells(first, number, start); len(p.cells) > cells {
			number++
		}
		if start <= len(subject) {
			p.body = len(p.tokens)
		}
		start += len(line)
	}
	p.senses = make([]sense, len(p.tokens))
	for _, c := range p.cells {
		p.mark(c)
	}
	p.number = p.reference()
	return p
}

// addCells cuts up the tokens from first on, which are a line that begins at an offset in the text.
func (p *page) addCells(first, line, offset int) {
	c := cell{span: span{first, first}, line: line}
	for i := first; i <= len(p.tokens); i++ {
		t := p.tokens.At(i)
		isBar := t.Word == "|"
		if !isBar && t.Gap != lang.Wide && (i == first || t.Start-p.tokens[i-1].End < 2) {
			continue
		}
		if c.to = i; strings.Trim(p.source(c.span), "-=_*. ") != "" {
			c.indent = p.tokens[c.from].Start - offset
			p.cells = append(p.cells, c)
		}
		if c.from < i || isBar {
			c.column++
		}
		if c.from = i; isBar {
			c.from++
		}
	}
}

// mark sets the senses of the tokens in c.
func (p *page) mark(c cell) {
	for i := c.from; i < c.to; {
		found, length := senseAt(p.tokens[:c.to], i)
		if p.isLookalike(i, found) {
			found = 0
		}
		for end := i + max(length, 1); i < end; i++ {
			p.senses[i] = found
			if length > 1 { // "your flight" still speaks of a flight
				own, _ := senseAt(p.tokens[:i+1], i)
				p.senses[i] |= own & (modes | numbered | lodging | travel)
			}
			p.all |= p.senses[i]
		}
	}
}

// isLookalike reports whether a short word lacks its sense here, as in "AB7392", "Re:" and "5th Ave".
func (p *page) isLookalike(i int, found sense) bool {
	word, next := p.tokens[i], p.tokens.At(i+1)
	switch {
	case found.has(terse):
		return next.Kind != lang.Number || len(next.Word) > 2
	case found.has(brand) && len(word.Word) <= 3:
		return word.Case != lang.Upper || next.OneOf(":")
	}
	return found.has(brand) && word.Case == lang.Lower
}

// source returns the text of s as it was written.
func (p *page) source(s span) string {
	if s.from >= s.to {
		return ""
	}
	return p.text[p.tokens[s.from].Start:p.tokens[s.to-1].End]
}

// sense returns the sense of a token, or none outside the page.
func (p *page) sense(i int) sense {
	if i < 0 || i >= len(p.senses) {
		return 0
	}
	return p.senses[i]
}

// sensesIn returns every sense in s.
func (p *page) sensesIn(s span) (all sense) {
	for i := s.from; i < s.to; i++ {
		all |= p.sense(i)
	}
	return all
}

// isSentence tells running text from a label or a value.
func (p *page) isSentence(c cell) bool {
	const enough, longestValue = 5, 60
	words, plain := 0, 0
	for _, t := range p.tokens[c.from:min(c.to, c.from+longestValue)] {
		if t.Kind == lang.Word && len(t.Word) > 2 {
			if words++; t.Case == lang.Lower {
				plain++
			}
		}
	}
	return plain >= enough || words >= enough-1 && p.tokens[c.to-1].OneOf(".!?")
}

// joined returns the run of letters and digits that begins at a token, such as "K7PX2M".
func (p *page) joined(i int) span {
	s := span{i, i}
	for p.tokens.At(s.to).Kind <= lang.Number && (s.to == i || p.tokens[s.to].Gap == lang.Joined) {
		s.to++
	}
	return s
}
