package itinerary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// house returns the likeliest name of the hotel, or none.
func (r *reading) house(date *fact, facts []*fact) (name string) {
	best := 0
	for _, f := range facts[max(date.index-4*factReach, 0):min(date.index+factReach, len(facts))] {
		if f.kind != isPlace && f.kind != isOther {
			continue
		}
		if score := r.houseScore(f, date); score > best {
			best, name = score, place{name: r.source(f.span)}.town()
		}
	}
	// A house that writes for itself has a word such as Inn in its name, or signs with it.
	isHouse := newPage("", r.mail.FromName).all.has(lodging) || strings.Contains(r.mail.Text, "\n"+r.mail.FromName+",")
	if best < 2 && isHouse && r.mail.FromName != "" {
		return r.mail.FromName
	}
	return name
}

// houseScore rates a name from 4, if it is labelled as that of the hotel, down to 0.
func (r *reading) houseScore(f, date *fact) int {
	before := f.from - 1
	hasColon := r.tokens.At(before).OneOf(":|")
	if hasColon {
		before--
	}
	word, lead := r.tokens.At(before).Word, r.sense(before)
	afterKind := lead.has(lodging) && lead.has(ofName)
	printed := f.cell == date.cell && f.from == date.to && r.sense(date.from-1).has(lodging)
	hasKind := r.sensesIn(f.span).has(lodging) && slices.Contains(r.senses[f.from:f.to], 0)
	bookedAt := slices.Contains([]string{"at", "im", "bei", "au"}, word) && r.sensesIn(span{before - 3, before}).has(lodging|booked|bookable)
	switch {
	case lead.has(houseName), afterKind && hasColon, printed:
		return 4
	case hasKind:
		return 3
	case bookedAt, f.span == f.cell.span && r.addressBelow(f.cell) != "":
		return 2
	case word == "booking" && lead.has(booked), word == "for" && f.from < r.body:
		return 1
	}
	return count(f.from-2 >= f.cell.from && r.sense(f.from-2).has(lodging) && r.sense(f.from-2).has(ofName)) // "hôtel ibis Bordeaux"
}

// address returns what follows a label such as "Address", or else the line below the house's name.
func (r *reading) address(date *fact, house string) (below string) {
	const reach = 80
	at := r.cellIndex(date.cell)
	for i := max(at-reach, 0); i < min(at+reach, len(r.cells)); i++ {
		c := r.cells[i]
		value := c.span
		for value.from < value.to && (r.senses[value.from].has(address) || r.tokens[value.from].OneOf(":")) {
			value.from++
		}
		switch labelled := r.senses[c.from].has(address); {
		case labelled && value.from == value.to:
			return r.addressIn(r.cells[i+1:])
		case labelled && r.tokens[value.from-1].OneOf(":"):
			return r.source(value)
		case below == "" && house != "" && strings.HasSuffix(strings.ToLower(r.source(c.span)), strings.ToLower(house)):
			below = r.addressBelow(c)
		}
	}
	return below
}

func (p *page) cellIndex(c cell) int {
	at, _ := slices.BinarySearchFunc(p.cells, c, func(a, b cell) int { return cmp.Compare(a.from, b.from) })
	return at
}

// addressBelow returns the cell after c if it looks like a street: it has a number, and no time, date or word of booking.
func (r *reading) addressBelow(c cell) string {
	rest := r.cells[r.cellIndex(c)+1:]
	if len(rest) == 0 || r.sensesIn(rest[0].span)&^(brand|qualifier) != 0 || r.isSentence(rest[0]) {
		return ""
	}
	tokens := r.tokens[rest[0].from:rest[0].to]
	hasNumber := slices.ContainsFunc(tokens, func(t lang.Token) bool { return t.Kind == lang.Number })
	if !hasNumber || tokens.Words() == 0 || r.timed[rest[0]] {
		return ""
	}
	return r.addressIn(rest)
}

// addressIn joins the first cell to the next, if that goes on with the town.
func (r *reading) addressIn(cells []cell) string {
	if len(cells) == 0 {
		return ""
	}
	text := r.source(cells[0].span)
	if len(cells) > 1 && !strings.Contains(text, ",") && r.sensesIn(cells[1].span) == 0 && !r.isSentence(cells[1]) {
		text += ", " + r.source(cells[1].span)
	}
	return text
}
