package prose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// isAddress reports whether ts has a street and a house number.
func isAddress(ts lang.Tokens) bool {
	number := func(t lang.Token) bool { return t.Kind == lang.Number && !t.Is(lang.Dated) }
	for i := range ts {
		t := &ts[i]
		if !t.Is(lang.Street) {
			continue
		}
		capital := t.Case != lang.Lower
		numberFirst := slices.ContainsFunc(ts.Between(i-4, i), number) && (capital || ts.At(i-1).Kind != lang.Word)
		numberLast := slices.ContainsFunc(ts.Between(i, i+5), number) && (capital || ts.At(i+2).Case != lang.Lower)
		if numberFirst || numberLast && !t.Is(lang.Numbered|lang.Occasion) && !ts.At(i-1).Is(lang.Numbered) {
			return true
		}
	}
	return false
}

// addressIn returns the first house number and street in a sentence.
func addressIn(ts lang.Tokens) lang.Tokens {
	for from, t := range ts {
		if t.Kind != lang.Number || t.Is(lang.Dated) {
			continue
		}
		for to := from + 1; to <= from+4 && ts.At(to).Case != lang.Lower; to++ {
			if to > from+1 && ts[to].Is(lang.Street) {
				if ts.At(from-1).Word == "/" && t.Gap == lang.Joined && ts.At(from-2).Kind == lang.Number {
					from -= 2 // a flat: "3/18 Hope St"
				}
				return ts[from : to+1]
			}
		}
	}
	return nil
}

// endsInState reports whether ts ends as "Royale, Boston, MA" does.
func endsInState(ts lang.Tokens) bool {
	n := len(ts)
	return ts.At(n-1).Case == lang.Upper && len(ts[n-1].Word) == 2 && ts.At(n-2).Word == "," && ts.At(n-4).Word == ","
}

// isPlace reports whether ts, taken whole, reads as the name of a place.
func isPlace(ts lang.Tokens) bool {
	if ts.Words() > 12 || slices.ContainsFunc(ts, versus) {
		return false
	}
	if isAddress(ts) || endsInState(ts) || len(ts) == 2 && ts[0].Word == "camp" && ts[1].Case == lang.Capital && ts[1].Cues == 0 {
		return true
	}
	venue := false
	for i, t := range ts {
		switch {
		case t.Is(lang.Venue), t.Is(lang.Street) && i > 0 && t.Case != lang.Lower && !t.Is(lang.Occasion):
			ofEvent := ts.At(i-1).Word == "to" || ts[:i].Has(lang.Occasion) && ts[:i].Has(lang.Joins|lang.At) // "Bike to School"
			venue = venue || !ofEvent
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

func leadsToPlace(ts lang.Tokens, i int) bool {
	t := &ts[i]
	return t.Is(lang.At) || t.Word == "on" || t.Word == "by" || t.Word == "from" && ts.At(i-1).Is(lang.Depart|lang.Begin)
}

// placeAfter returns the place that the preposition at i leads to, if it does.
func (p *page) placeAfter(ts lang.Tokens, i int) lang.Tokens {
	if !leadsToPlace(ts, i) {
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
	head, afterDate, atName := core[len(core)-1], ts.At(i-1).Is(lang.Dated), ts[i].Is(lang.At) && proper
	eventNamed := ts.Between(i-4, i).Has(lang.Dated) && ts[:i].Has(lang.Occasion)
	switch {
	case atName && (eventNamed || ts[:i].Has(lang.Future) && ts[i:].Has(lang.Move)) && len(core) > 1 && !article: // "at Otterden Rugby Club"
	case atName && ts.At(to).Word == "," && isAddress(ts.Between(to, to+6)):
	case len(core) == 1 && head.Word == "home" && !afterDate:
		return nil // "leave toys at home"
	case head.Is(lang.Occasion) && !head.Is(lang.Venue|lang.Street), head.Kind == lang.Number && core.At(len(core)-2).Is(lang.Occasion) && !core.Has(lang.Venue):
		return nil
	case core.Has(lang.Venue), core.Has(lang.Street) && (proper || p.language.Clock24):
	case proper && article && len(core) > 1 && ts[i].Word == "on" && ts[:i].Has(lang.Occasion):
	case atName && (ts[i].Word != "in" || len(core) > 1 || afterDate):
	case (afterDate || ts.At(i-1).Word == "meet" || ts.At(i-1).Cues == lang.Announce) && (article || p.language.Compounds) && !core.Has(lang.Generic|lang.Measure):
	default:
		return nil
	}
	return ts[from:p.placeEnd(ts, to)]
}

// placeEnd extends a place over what narrows it down: "of Millrace Taproom", ", 14 Cedar Row".
func (p *page) placeEnd(ts lang.Tokens, end int) int {
	for range 4 {
		if ts.At(end).Word == "." && ts.At(end-1).Is(lang.Abbrev) {
			end++
		}
		from := end + 1
		for ts.At(from).Is(lang.Article) {
			from++
		}
		to := p.phraseEnd(ts, from)
		if to == from || !p.narrows(ts[end], ts[from:to], ts.At(to)) {
			break
		}
		end = to
	}
	return end
}

// narrows reports whether a phrase, between a joint and the token after it, says more of the place before.
func (p *page) narrows(joint lang.Token, part lang.Tokens, after lang.Token) bool {
	proper := part[0].Case != lang.Lower && !part.Has(lang.Occasion|lang.Person)
	switch {
	case joint.OneOf(",(-"):
		closed := after.Kind != lang.Word
		known := part.Has(lang.Venue|lang.Street|lang.Numbered) && (len(part) > 1 || proper || closed || after.Is(lang.Joins))
		town := proper && len(part) <= 3 && (closed || after.Is(lang.Prep|lang.At))
		return known || town || len(part) == 1 && part[0].Kind == lang.Number
	case joint.Is(lang.At), joint.Word == "on", joint.Word == "of", joint.Is(lang.Joins) && p.language.Clock24 && joint.Word[0] == 'd': // de, du, der
		return proper || part.Has(lang.Venue|lang.Street) || joint.Is(lang.Joins) || joint.Word == "at" && len(part) > 1 && headline(part)
	}
	return false
}

// placeStart returns where the place begins in "Book Fair in the Gym", or -1.
func (p *page) placeStart(ts lang.Tokens) int {
	for i := range ts {
		if place := p.placeAfter(ts, i); place != nil && (i == 0 || place.Has(lang.Venue|lang.Street) && (ts[i].Word != "@" || i > 1)) {
			return i
		}
	}
	return -1
}

// placeIn returns the place that part of a sentence names, other than its title.
func (p *page) placeIn(s *sentence, from, to int, title string) string {
	ts := s.tokens[:to]
	plainLine := !s.prose && s.label == 0 && len(s.mentions) == 0
	switch {
	case s.label == lang.LabelWhere && s.value > 0 && s.tokens[0].Is(lang.Numbered):
		return p.place(s.tokens[:1]) + " " + p.place(s.tokens[s.value:])
	case s.label == lang.LabelWhere:
		return p.place(s.tokens[s.value:])
	case s.label == lang.LabelOther && s.columns == nil:
		return ""
	case plainLine && isPlace(ts) && !ts.Has(lang.Move) && !similar(title, p.spell(ts)) && !ts[0].Is(lang.Function|lang.Depart):
		return p.place(ts)
	}
	found := p.placeByPreposition(ts, from)
	if found == nil || s.columns != nil && !found.Has(lang.Venue) {
		return p.placeByCell(s, from, to, title)
	}
	if s.columns != nil {
		return cmp.Or(p.placeByCell(s, from, to, title), p.place(found))
	}
	place := p.place(found)
	if !s.prose && strings.Contains(title, place) {
		return cmp.Or(p.placeByCell(s, from, to, title), place) // "Giants @ Cubs   Mitchell Park"
	}
	if address := addressIn(ts[from:]); address != nil && found[0].Case == lang.Lower && !isAddress(found) {
		return place + ", " + p.place(address) // "at our place on Saturday, 218 Hickory Ln"
	}
	return place
}

// placeByPreposition returns the first place after an "at" or an "in", unless that is vague and a known one follows.
func (p *page) placeByPreposition(ts lang.Tokens, from int) (found lang.Tokens) {
	const known = lang.Venue | lang.Street
	for i := from; i < len(ts); i++ {
		place := p.placeAfter(ts, i)
		if place != nil && (found == nil || place.Has(known) && !found.Has(known) && found[0].Case == lang.Lower) {
			found = place
		}
	}
	return found
}

// placeByCell joins the parts of a line that name a place.
func (p *page) placeByCell(s *sentence, from, to int, title string) string {
	ts := s.tokens[:to]
	var parts []string
	for _, c := range cells(ts, max(from, min(s.value, to)), to) {
		part, afterComma, afterDate := ts[c.from:c.to], ts.At(c.from-1).Word == ",", ts.At(c.from-2).Is(lang.Dated)
		departure := ts.Between(c.from-1, c.from+1).Has(lang.Depart) || ts.At(c.from-2).Is(lang.Depart) && c.set
		if part[0].Is(lang.Depart) {
			part = part[1:]
		}
		if s.prose && (part.Has(lang.Verb|lang.Pronoun) || !c.set && !afterDate && !isAddress(part)) {
			continue
		}
		text := p.place(part)
		switch {
		case text == "", !s.prose && title != "" && strings.Contains(lang.Fold(title), lang.Fold(text)):
		case s.column(c.from).Has(lang.LabelWhere), isPlace(part), departure && !s.prose:
			if named := afterComma && from == 0 && c.from > 1 && !s.prose && !ts[:c.from].Has(lang.Dated); named && parts == nil && isAddress(part) {
				text = p.place(ts[s.value:c.to]) // "Shear Joy, 4 Elm Street"
			}
			parts = append(parts, text)
		case s.prose && afterDate && afterComma && c.to >= to-1 && len(part) > 1 && len(part) <= 4 && headline(part) && !part.Has(lang.Occasion|lang.Person):
			parts = append(parts, text)
		case c.aside || s.prose || s.columns != nil:
		case parts != nil:
			if afterComma && part[0].Case != lang.Lower && len(part) <= 3 {
				parts = append(parts, text)
			}
		case title != "" && (c.to >= to-1 || ts.At(c.to).Word == "(") && (afterDate || c.set && s.bars() > 1) && s.has(when.Times) && len(part) > 1 && len(part) <= 4 && headline(part) && !part.Has(lang.Cancel|lang.Aside|lang.Generic):
			parts = append(parts, text)
		case title != "" && c.to >= to-1 && shortName(part) && (afterDate || afterComma && len(part) > 1 && s.has(when.Times)):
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
	for len(ts) > 1 && ts[0].Case == lang.Lower && ts[0].Is(lang.At|lang.Article|lang.LabelFrom) {
		ts = ts[1:]
	}
	if len(ts) == 1 && ts[0].Is(lang.At) {
		return ""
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
		towards := ts[i].Is(lang.Joins) && ts[i].Word != "for" && ts[i].Word != "with"
		travels := i == 1 || ts[i-1].Is(lang.Occasion|lang.Verb) || ts[i].Word == "to" && ts.At(i+1).Is(lang.Article)
		if !towards || !travels {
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
	return ts[0].Case != lang.Lower && len(ts[0].Word) > 1 && len(ts) <= 4 && !ts.Has(lang.Occasion|lang.Cancel|lang.Function&^lang.Article)
}

func versus(t lang.Token) bool { return t.Word == "vs" || t.Word == "v" || t.Word == "versus" }

// namesPlace reports whether a line under a date may be a place that no table knows.
func (s *sentence) namesPlace() bool {
	return s.whole() && !s.line.Bullet && s.label == 0 && len(s.mentions) == 0 && shortName(s.tokens) && titleCase(s.tokens) && !s.cues.Has(lang.Person)
}
