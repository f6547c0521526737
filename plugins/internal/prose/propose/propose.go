// Package propose lists all that a document may announce: its records, and for
// each the possible starts, ends, repeats, titles and places.
//
// It is generous and judges nothing; its measure is recall. It leaves out only
// what was over when the mail was sent.
package propose

import (
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/document"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A Spot is a run of tokens in the At'th sentence.
type Spot struct{ At, From, To int }

// Compare orders spots by where they begin.
func (s Spot) Compare(t Spot) int {
	if s.At != t.At {
		return s.At - t.At
	}
	return s.From - t.From
}

// A Ref is a mention and the index of its sentence. The zero Ref is none.
type Ref struct {
	At int
	*when.Mention
}

// Spot returns where the mention stands.
func (r Ref) Spot() Spot { return Spot{r.At, r.From, r.To} }

// A Sheet holds what is proposed for one document. It serves one goroutine.
type Sheet struct {
	*document.Document
	// Records, Dates and Clocks are in the order of the text.
	Records       []*Record
	Dates, Clocks []Ref

	// days holds the readings of each day of each of Dates.
	days [][][]Day
	// titles and places hold the phrases of each sentence, once they are asked for.
	titles, places [][]*Phrase
}

// New proposes up to so many records of a document, and reports whether those are all.
func New(doc *document.Document, most int) (s *Sheet, whole bool) {
	n := len(doc.Sentences)
	s = &Sheet{Document: doc, titles: make([][]*Phrase, n), places: make([][]*Phrase, n)}
	for at := range doc.Sentences {
		for m := range doc.Sentences[at].All(when.Dates) {
			s.Dates = append(s.Dates, Ref{at, m})
		}
		for m := range doc.Sentences[at].All(when.Times) {
			s.Clocks = append(s.Clocks, Ref{at, m})
		}
	}
	s.resolve()
	s.gather()
	whole, s.Records = len(s.Records) <= most, s.Records[:min(len(s.Records), most)]
	return s, whole
}

// Tokens returns those at a spot.
func (s *Sheet) Tokens(spot Spot) lang.Tokens { return s.Sentences[spot.At].Tokens[spot.From:spot.To] }

// Before counts the refs that begin before a spot.
func Before(refs []Ref, spot Spot) int {
	n, _ := slices.BinarySearchFunc(refs, spot, func(r Ref, spot Spot) int { return r.Spot().Compare(spot) })
	return n
}

// near returns up to so many of the refs before a spot and from it on.
func near(refs []Ref, spot Spot, before, after int) []Ref {
	n := Before(refs, spot)
	return refs[max(n-before, 0):min(n+after, len(refs))]
}
