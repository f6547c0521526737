package itinerary

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/airport"
)

// A place is a name that may be that of an airport, a station or a town.
type place struct {
	// name is as written, without its code.
	name string
	// code is written as an airport's is. The table may lack it.
	code string
}

// longestPlace is in tokens.
const longestPlace = 20

// placeAt reads a run of capitalised words that mean nothing else.
func (p *page) placeAt(c cell, s span) *fact {
	if !p.isNameWord(s.from) || p.tokens[s.from].Gap == lang.Joined && p.tokens.At(s.from-1).Kind == lang.Number {
		return nil
	}
	if p.isCode(s.from) && p.isCodePair(s) {
		return &fact{span: span{s.from, s.from + 1}, kind: isPlace, place: place{code: p.source(span{s.from, s.from + 1})}}
	}
	name := p.nameFrom(s)
	found := place{name: p.source(name)}
	if at, ok := p.codeIn(name); ok {
		found.code = p.source(span{at, at + 1})
		found.name = cmp.Or(p.source(span{name.from, at}), p.source(span{at + 1, name.to}))
	}
	found.name = strings.Trim(found.name, " ,(-/")
	if !strings.Contains(found.name, "(") {
		found.name = strings.Trim(found.name, " ,)")
	}
	f := &fact{span: name, kind: isPlace, place: found}
	if p.sensesIn(name).has(carrier) || found.code == "" && (len(found.name) < 3 || p.isDetail(c, name)) {
		f.kind = isOther
	}
	return f
}

func (p *page) isNameWord(i int) bool {
	t, canBeName := p.tokens.At(i), p.sense(i)&^qualifier == 0 || p.sense(i).has(ofName|carrier)
	return t.Kind == lang.Word && t.Case != lang.Lower && canBeName
}

// nameFrom returns the name that begins s. It may have commas, brackets and small words within.
func (p *page) nameFrom(s span) span {
	ts := p.tokens[:min(s.to, s.from+longestPlace)]
	name, open := span{s.from, s.from + 1}, false
	for at := name.to; at < len(ts); at++ {
		t := ts[at]
		switch {
		case t.Word == "(":
			open = true
		case t.Word == ")" && open:
			name.to, open = at+1, false
			if !ts.At(at + 1).OneOf(",(") {
				return name
			}
		case p.isNameWord(at), t.Word == "terminal" && at == name.to && ts.At(at+1).Kind == lang.Punct, open && t.Kind == lang.Word:
			if !open {
				name.to = at + 1
			}
		case t.OneOf(",/'&+"), t.OneOf(".") && len(ts[at-1].Word) <= 3, t.Word == "-" && t.Gap == lang.Joined:
		case slices.Contains(smallWords, t.Word):
		default:
			return name
		}
	}
	return name
}

func (p *page) isCode(i int) bool {
	t := p.tokens.At(i)
	return t.Kind == lang.Word && t.Case == lang.Upper && t.End-t.Start == 3
}

// isCodePair reports whether s begins "BOS MCO" or "BOS-MCO".
func (p *page) isCodePair(s span) bool {
	second := s.from + 1
	if p.tokens.At(second).OneOf("-/") {
		second++
	}
	return second < s.to && p.isCode(second) && p.tokens[:s.to].At(second+1).Kind != lang.Word
}

// codeIn finds a code in brackets, or else a known one that stands out from the
// words around it, as the SAN of SAN DIEGO does not.
func (p *page) codeIn(name span) (at int, ok bool) {
	for i := name.from; i < name.to; i++ {
		if p.isCode(i) && p.tokens.At(i-1).Word == "(" && p.tokens.At(i+1).Word == ")" {
			return i, true
		}
	}
	for _, i := range [...]int{name.from, name.to - 1} {
		if !p.isCode(i) {
			continue
		}
		a, known := airport.ByCode(p.source(span{i, i + 1}))
		rest := strings.Trim(p.source(span{name.from, i})+p.source(span{i + 1, name.to}), " ,-")
		namesIt := func(m airport.Match) bool { return m.Zone == a.Zone }
		if known && (rest == "" || slices.ContainsFunc(airport.Named(rest), namesIt)) {
			return i, true
		}
	}
	return 0, false
}

// isDetail reports whether a name is a label, or follows one such as "Passenger:" or "Operated by".
func (p *page) isDetail(c cell, name span) bool {
	const reach = 3
	if p.tokens.At(name.to).OneOf(":") && name.from == c.from && name.to+1 == c.to {
		return true
	}
	before := span{max(name.from-reach, c.from), name.from}
	if before.from == before.to && p.tokens.At(name.from-1).OneOf(":") {
		before.from -= 2
	}
	senses := p.sensesIn(before)
	return senses.has(detail|reference) && !senses.has(roles)
}

// town returns the first part of the name, without the state or country after it.
func (pl place) town() string {
	town, _, _ := strings.Cut(pl.name, ",")
	return titled(town)
}

// titled undoes the capitals of a printout, but for a state or a country after a comma.
func titled(name string) string {
	if name != strings.ToUpper(name) {
		return name
	}
	var out strings.Builder
	tokens, written := lang.Tokenize(nil, name, 0, len(name)), 0
	for i, t := range tokens {
		if isRegion := len(t.Word) == 2 && (tokens.At(i-1).OneOf(",") || i == len(tokens)-1); !isRegion {
			_, size := utf8.DecodeRuneInString(name[t.Start:])
			out.WriteString(name[written:t.Start+size] + strings.ToLower(name[t.Start+size:t.End]))
			written = t.End
		}
	}
	return out.String() + name[written:]
}

// isSame reports whether two names are of one place, as "AUS" and "Austin" are.
func (pl place) isSame(other place) bool {
	if pl.code != "" && other.code != "" {
		return pl.code == other.code
	}
	if pl.code == "" {
		pl, other = other, pl
	}
	if strings.EqualFold(pl.name, other.name) {
		return true
	}
	a, known := airport.ByCode(pl.code)
	return known && slices.ContainsFunc(airport.Named(other.name), func(m airport.Match) bool { return m.City == a.City })
}
