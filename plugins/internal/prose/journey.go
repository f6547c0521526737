package prose

import (
	"cmp"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A route is where a leg of a journey begins and ends.
type route struct{ from, to lang.Tokens }

// departure returns the line under d's, if that gives the time at which it leaves.
func (d *draft) departure() *sentence {
	below := d.page.sentences[d.at+1:]
	i := slices.IndexFunc(below[:min(len(below), 3)], func(s sentence) bool { return s.first })
	if i < 0 || d.clock != nil || d.sentence().prose {
		return nil
	}
	if s := &below[i]; !s.prose && (s.cues | d.cues).Has(lang.Depart) && s.has(when.Times) && !s.has(when.Dates) {
		return s
	}
	return nil
}

// nameJourney names a departure after its route, unless its own line names it well.
func (d *draft) nameJourney() {
	p := d.page
	words := keywords(d.title.text)
	counted := len(words) == 2 && len(words[1]) == 1 // "Trip 2"
	if d.title.rank >= named && !d.title.borrowed && !counted {
		return
	}
	r, ok := d.sentence().routeInColumns()
	if !ok {
		r, ok = d.routeAbove()
	}
	if !ok {
		r, ok = d.routeBelow()
	}
	if !ok {
		return
	}
	origin, destination := p.place(r.from), p.place(r.to)
	text := origin + " – " + destination
	if d.title.rank >= named && similar(d.title.text, text) {
		return
	}
	if service := d.title; service.rank >= named && !counted && p.headingAbove(d.at) != nil && service.cues.Has(lang.Occasion) && !service.cues.Has(lang.Generic) {
		text = service.text + ": " + text
	}
	if d.place == destination {
		d.place = ""
	}
	d.title, d.place = name{text: text, rank: labelled}, cmp.Or(d.place, origin)
}

// routeInColumns reads a row under the heads From and To.
func (s *sentence) routeInColumns() (route, bool) {
	under := func(head lang.Cue) lang.Tokens {
		return trim(s.tokens.Between(s.cell(slices.IndexFunc(s.columns, func(c lang.Cue) bool { return c.Has(head) }))))
	}
	r := route{under(lang.LabelFrom), under(lang.LabelTo)}
	return r, isStop(r.from) && isStop(r.to)
}

// routeAbove reads From and To fields, or "Dover to Calais", in the lines that lead up to d.
func (d *draft) routeAbove() (route, bool) {
	p := d.page
	for at := d.at - 1; at > max(d.at-reach/2, 0); at-- {
		s, from := &p.sentences[at], p.sentences[at-1].tokens
		if at > 1 && from[0].Is(lang.LabelFrom) && s.tokens[0].Is(lang.LabelTo) && hardBreak(from, 1) && hardBreak(s.tokens, 1) {
			return route{trim(from[1:]), trim(s.tokens[1:])}, true
		}
		if s.prose || s.paragraph != d.sentence().paragraph || s.has(when.Dates) {
			continue
		}
		if r, ok := routeIn(s.tokens); ok {
			return r, true
		}
		for _, c := range cells(s.tokens, s.value, len(s.tokens)) {
			if r, ok := routeIn(s.tokens[c.from:c.to]); ok {
				return r, true
			}
		}
	}
	return route{}, false
}

func routeIn(ts lang.Tokens) (route, bool) {
	to := slices.IndexFunc(ts, func(t lang.Token) bool { return t.Is(lang.LabelTo) && t.Case == lang.Lower || t.OneOf("→>") })
	r := route{ts.Between(0, to), ts[to+1:]}
	return r, isStop(r.from) && isStop(r.to) && len(cells(r.from, 0, len(r.from))) == 1
}

// routeBelow reads the two lines under d that each give a time and a stop.
func (d *draft) routeBelow() (route, bool) {
	p := d.page
	if d.at+2 >= len(p.sentences) {
		return route{}, false
	}
	r := route{p.sentences[d.at+1].stop(), p.sentences[d.at+2].stop()}
	return r, r.from != nil && r.to != nil
}

// stop returns the name in a line such as "Departs 09:40 Inverness".
func (s *sentence) stop() lang.Tokens {
	if s.prose || !s.has(when.Times) {
		return nil
	}
	for _, c := range cells(s.tokens, 0, len(s.tokens)) {
		ts := s.tokens[c.from:c.to]
		if ts[0].Is(lang.Depart | lang.Arrive) {
			ts = ts[1:]
		}
		if isStop(ts) {
			return ts
		}
	}
	return nil
}

func isStop(ts lang.Tokens) bool {
	return len(ts) > 0 && len(ts) <= 5 && ts[0].Case != lang.Lower && headline(ts) && !ts.Has(lang.Occasion|lang.Depart|lang.Arrive|lang.Generic|lang.Aside)
}

// flies reports whether d is a flight.
func (d *draft) flies() bool {
	return slices.ContainsFunc(keywords(d.title.text), func(word string) bool {
		return word == "flight" || word == "flug" || word == "vol" || word == "vuelo"
	})
}
