package prose

import (
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// isAddress reports whether ts has a street and a house number.
func isAddress(ts lang.Tokens) bool {
	for i, t := range ts {
		if !t.Is(lang.Street) {
			continue
		}
		number := func(t lang.Token) bool { return t.Kind == lang.Number && !t.Is(lang.Dated) }
		if slices.ContainsFunc(ts[max(i-4, 0):i], number) && (t.Case != lang.Lower || ts.At(i-1).Kind != lang.Word) ||
			!t.Is(lang.Numbered|lang.Occasion) && slices.ContainsFunc(ts[i:min(i+5, len(ts))], number) && (t.Case != lang.Lower || ts.At(i+2).Case != lang.Lower) {
			return true
		}
	}
	return false
}

// isPlace reports whether ts, taken whole, reads as the name of a place.
func isPlace(ts lang.Tokens) bool {
	if ts.Words() > 12 {
		return false
	}
	state := ts.At(len(ts) - 1) // "Royale, Boston, MA"
	if isAddress(ts) || state.Case == lang.Upper && len(state.Word) == 2 && ts.At(len(ts)-2).Word == "," && ts.At(len(ts)-4).Word == "," {
		return true
	}
	venue := false
	for i, t := range ts {
		switch {
		case t.Is(lang.Venue), t.Is(lang.Street) && i > 0 && t.Case != lang.Lower && !t.Is(lang.Occasion):
			venue = venue || i == 0 || !ts[:i].Has(lang.Occasion) || !ts[:i].Has(lang.Joins|lang.At)
		case venue && (t.Word == "," || t.Word == "(" || t.Is(lang.Joins)):
			return true
		case t.Is(lang.Occasion), t.Is(lang.Verb) && t.Case == lang.Lower:
			venue = false
		case venue && t.Kind == lang.Word && len(t.Word) > 3 && !t.Is(lang.Dated) && (t.Case == lang.Lower || i > 1 || ts[0].Word == "school"):
			venue = false
		}
	}
	return venue
}

// placeAfter returns the place that the preposition at i leads to, if it does.
func (p *page) placeAfter(ts lang.Tokens, i int) lang.Tokens {
	if !ts[i].Is(lang.At) && ts[i].Word != "on" && ts[i].Word != "by" && (ts[i].Word != "from" || !ts.At(i-1).Is(lang.Depart)) {
		return nil
	}
	from := i + 1
	article := ts.At(from).Is(lang.Article) && (ts.At(from).Case == lang.Lower || ts.At(from+1).Case == lang.Lower)
	if article {
		from++
	}
	to := p.phraseEnd(ts, from)
	if to == from {
		return nil
	}
	core := ts[from:to]
	numbered := core[0].Kind == lang.Number && core.At(1).Case != lang.Lower
	proper := numbered || core[0].Case != lang.Lower && !p.language.Compounds && !core.Has(lang.Person) && !p.finder.Names(core[0])
	switch {
	case core[len(core)-1].Is(lang.Occasion) && !core[len(core)-1].Is(lang.Venue|lang.Street):
		return nil
	case core.Has(lang.Venue), core.Has(lang.Street) && (proper || p.language.Clock24):
	case ts[i].Is(lang.At) && proper && (ts[i].Word != "in" || len(core) > 1 || ts.At(i-1).Is(lang.Dated)):
	case ts.At(i-1).Is(lang.Dated) && (article || p.language.Compounds) && !core.Has(lang.Generic|lang.Measure):
	default:
		return nil
	}
	return ts[from:p.placeEnd(ts, to)]
}

// placeEnd extends a place over what narrows it down: "of Millrace Taproom", ", 14 Cedar Row".
func (p *page) placeEnd(ts lang.Tokens, end int) int {
	for range 4 {
		from := end + 1
		if ts.At(end).Word == "." && ts.At(end-1).Is(lang.Abbrev) {
			end, from = end+1, from+1
		}
		joint := ts.At(end)
		for ts.At(from).Is(lang.Article) {
			from++
		}
		to := p.phraseEnd(ts, from)
		if to == from {
			break
		}
		part := ts[from:to]
		proper := part[0].Case != lang.Lower && !part.Has(lang.Occasion|lang.Person)
		switch {
		case joint.Word == "," || joint.Word == "(" || joint.Word == "-":
			known := part.Has(lang.Venue|lang.Street|lang.Numbered) && (len(part) > 1 || proper || ts.At(to).Is(lang.Joins) || ts.At(to).Kind != lang.Word)
			town := proper && len(part) <= 3 && (ts.At(to).Kind != lang.Word || ts.At(to).Is(lang.Prep|lang.At))
			if number := part[0].Kind == lang.Number && len(part) == 1; !known && !town && !number {
				return end
			}
		case joint.Is(lang.At) || joint.Word == "on" || joint.Word == "of" || joint.Is(lang.Joins) && p.language.Clock24 && joint.Word[0] == 'd':
			if !proper && !part.Has(lang.Venue|lang.Street) && !joint.Is(lang.Joins) {
				return end
			}
		default:
			return end
		}
		end = to
	}
	return end
}

// placeStart returns where the place begins in "Book Fair in the Gym", or -1.
func (p *page) placeStart(ts lang.Tokens) int {
	for i := range ts {
		if place := p.placeAfter(ts, i); place != nil && (i == 0 || ts[i].Word != "@" && place.Has(lang.Venue|lang.Street)) {
			return i
		}
	}
	return -1
}

// placeIn returns the place that part of a sentence names, other than its title.
func (p *page) placeIn(s *sentence, from, to int, title string) string {
	ts := s.tokens[:to]
	if s.label == lang.LabelWhere {
		value := s.tokens[s.value:]
		if s.value > 0 && s.tokens[0].Is(lang.Numbered) {
			return p.place(s.tokens[:1]) + " " + p.place(value)
		}
		return p.place(value)
	}
	if s.label == lang.LabelOther && s.columns == nil {
		return ""
	}
	if !s.prose && s.label == 0 && len(s.mentions) == 0 && isPlace(ts) && !similar(title, p.spell(ts)) && !ts[0].Is(lang.Function|lang.Depart) {
		return p.place(ts)
	}
	var found lang.Tokens
	for i := from; i < to && s.columns == nil; i++ {
		if place := p.placeAfter(ts, i); place != nil && (found == nil || !found.Has(lang.Venue|lang.Street) && place.Has(lang.Venue|lang.Street) && found[0].Case == lang.Lower) {
			found = place
		}
	}
	if found != nil {
		return p.place(found)
	}
	var parts []string
	for _, c := range cells(ts, max(from, min(s.value, to)), to) {
		part := ts[c.from:c.to]
		travel := part[0].Is(lang.Depart) || ts.At(c.from-1).Is(lang.Depart) || ts.At(c.from-2).Is(lang.Depart) && c.set
		if part[0].Is(lang.Depart) {
			part = part[1:]
		}
		text := p.place(part)
		switch {
		case text == "" || s.prose && (part.Has(lang.Verb|lang.Pronoun) || !c.set && !isAddress(part) && !ts.At(c.from-2).Is(lang.Dated)):
		case title != "" && strings.Contains(lang.Fold(title), lang.Fold(text)) && !s.prose:
		case s.column(c.from).Has(lang.LabelWhere), isPlace(part), travel && !s.prose:
			if n := c.from - 2; len(parts) == 0 && isAddress(part) && n >= from && ts[n+1].Word == "," && from == 0 && !s.prose && !ts[:n+1].Has(lang.Dated) {
				text = p.place(ts[s.value:c.to])
			}
			parts = append(parts, text)
		case c.aside || s.prose || s.columns != nil:
		case len(parts) > 0 && ts[c.from-1].Word == "," && part[0].Case != lang.Lower && len(part) <= 3:
			parts = append(parts, text)
		case len(parts) == 0 && title != "" && ts.At(c.from-2).Is(lang.Dated) && c.to >= to-1 && shortName(part):
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, ", ")
}

// place spells a place, with its brackets closed.
func (p *page) place(ts lang.Tokens) string {
	for len(ts) > 0 && (ts[len(ts)-1].Kind == lang.Link || ts[len(ts)-1].Kind == lang.Punct && ts[len(ts)-1].Word != ")") {
		ts = ts[:len(ts)-1]
	}
	for len(ts) > 1 && ts[0].Case == lang.Lower && ts[0].Is(lang.At|lang.Article) {
		ts = ts[1:]
	}
	text := p.spell(ts)
	if strings.Count(text, "(") > strings.Count(text, ")") {
		text += ")"
	}
	return text
}

// destination returns the place in "our trip to the Science Museum".
func (p *page) destination(ts lang.Tokens) string {
	for i := 1; i < len(ts); i++ {
		if !ts[i].Is(lang.Joins) || i > 1 && !ts[i-1].Is(lang.Occasion|lang.Verb) && (ts[i].Word != "to" || !ts.At(i+1).Is(lang.Article)) || ts[i].Word == "for" || ts[i].Word == "with" {
			continue
		}
		from := i + 1
		if ts.At(from).Is(lang.Article) {
			from++
		}
		if to := p.phraseEnd(ts, from); to > from && (isPlace(ts[from:to]) || ts[i-1].Is(lang.Move) && ts[from].Case != lang.Lower) {
			return p.place(ts[from:p.placeEnd(ts, to)])
		}
	}
	return ""
}

// shortName reports whether ts may be a place that no table knows, such as "LMC".
func shortName(ts lang.Tokens) bool {
	return ts[0].Case != lang.Lower && len(ts) <= 4 && !ts.Has(lang.Occasion|lang.Function|lang.Cancel)
}
