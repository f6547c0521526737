package propose

import (
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

const maxPlaces = 50

// Places returns the phrases that may say where a record's event is, the first of which is nil.
func (s *Sheet) Places(r *Record) []*Phrase {
	const reach = 14
	places := []*Phrase{nil}
	from, to := s.Around(r.At, reach/2, reach)
	places = append(places, s.placesIn(r.At)...)
	for distance := 1; distance <= reach; distance++ {
		for _, at := range []int{r.At + distance, r.At - distance} {
			if from <= at && at < to {
				places = append(places, s.placesIn(at)...)
			}
		}
	}
	// A reply leaves the place to the message that it answers.
	for at, end := s.MessageOf(r.At).End, len(s.Sentences); at < min(end, s.MessageOf(r.At).End+reach/2); at++ {
		places = append(places, s.placesIn(at)...)
	}
	return places[:min(len(places), maxPlaces)]
}

func (s *Sheet) placesIn(at int) []*Phrase {
	if s.places[at] != nil {
		return s.places[at]
	}
	c := s.cutter(at)
	ts := c.sentence.Tokens
	if !c.sentence.Prose || c.sentence.Label.Has(lang.LabelWhere) {
		for _, cut := range []Cut{AtColumns, AtMarks} {
			for _, piece := range c.pieces(cut, c.sentence.Value) {
				c.add(cut, piece)
			}
		}
	}
	for _, piece := range c.pieces(AtCommas, c.sentence.Value) {
		led := ts.At(piece.From - 1).Is(lang.At)
		if !led && c.sentence.Prose && !ts[piece.From:piece.To].Has(lang.Venue|lang.Street) {
			continue
		}
		cut := AtCommas
		if led {
			cut = AfterAt
		}
		c.addPlace(cut, piece.From)
	}
	for _, run := range c.pieces(AtSmall, c.sentence.Value) {
		if ts[run.From:run.To].Has(lang.Venue | lang.Street) {
			c.addPlace(AtSmall, run.From)
		}
	}
	s.places[at] = c.phrases
	return c.phrases
}

// addPlace takes the name that begins at a token, and the same with the address after it.
func (c *cutter) addPlace(cut Cut, from int) {
	ts := c.sentence.Tokens
	for from < len(ts) && ts[from].Is(lang.Article) {
		from++
	}
	goesOn := func(i int) bool {
		next := ts.At(i + 1)
		return (next.Case != lang.Lower || next.Kind == lang.Number) && c.parts[i+1] == never
	}
	end := func(i int) int {
		for i < len(ts) && (c.parts[i] == never || c.parts[i] == AtSmall && goesOn(i)) {
			i++
		}
		return i
	}
	name := end(from)
	c.add(cut, Spot{c.at, from, name})
	whole := name
	for whole < len(ts) && (ts[whole].OneOf(",(") || ts[whole].Is(lang.At)) && goesOn(whole) {
		whole = end(whole + 1)
	}
	if whole > name && !slices.Contains(c.parts[from:whole], AtColumns) {
		c.add(cut|Pair, Spot{c.at, from, whole})
	}
}
