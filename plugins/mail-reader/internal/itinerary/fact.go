package itinerary

import (
	"cmp"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

type kind uint8

const (
	isLabel kind = iota
	isClock
	isDay
	isService
	isPlace
	// isOther is a name that is no place.
	isOther
)

// A fact is one thing that a page states. Its kind says which of the last fields is set.
type fact struct {
	span
	kind kind
	cell cell
	// index is its place among the page's facts.
	index int
	// role is one of [roles]: what a label says, and what the others are said to be.
	role sense

	clock   clock
	day     when.Date
	service service
	place   place
}

// lineDistance is how many facts on one line are as far as one line down.
const lineDistance = 5

// distance says how far apart two facts look.
func distance(a, b *fact) int {
	return lineDistance*abs(a.cell.line-b.cell.line) + abs(a.index-b.index)
}

func abs(n int) int { return max(n, -n) }

// facts returns what p states, in order.
func (p *page) facts(sent time.Time, dayFirst bool) []*fact {
	days := newDayReader(p)
	var facts []*fact
	for _, c := range p.cells {
		own := p.search(c, nil, p.clockAt)
		for _, s := range gaps(c, own) {
			own = append(own, days.find(c, s)...)
		}
		p.timed[c] = len(own) > 0
		own = p.search(c, own, p.serviceAt)
		own = p.search(c, own, p.labelAt)
		own = p.search(c, own, p.placeAt)
		facts = append(facts, own...)
	}
	for i, f := range facts {
		f.index = i
	}
	days.resolve(sent, dayFirst)
	p.assignRoles(facts)
	return facts
}

// search adds what read finds in the parts of c that hold no fact yet. It gives
// read each rest of such a part in turn.
func (p *page) search(c cell, known []*fact, read func(cell, span) *fact) []*fact {
	for _, s := range gaps(c, known) {
		for s.from < s.to {
			if f := read(c, s); f != nil {
				f.cell, known, s.from = c, append(known, f), f.to
			} else {
				s.from++
			}
		}
	}
	sortFacts(known)
	return known
}

func sortFacts(facts []*fact) {
	slices.SortStableFunc(facts, func(a, b *fact) int { return cmp.Compare(a.from, b.from) })
}

// gaps returns the parts of c between its facts.
func gaps(c cell, facts []*fact) (spans []span) {
	sortFacts(facts)
	for _, f := range facts {
		spans, c.from = append(spans, span{c.from, f.from}), max(c.from, f.to)
	}
	return append(spans, c.span)
}

func (p *page) labelAt(c cell, s span) *fact {
	found, length := senseAt(p.tokens[:s.to], s.from)
	role := found & p.senses[s.from] & roles
	// "From" and "to" are labels only above or before a name, not in "from 4 pm".
	next := p.tokens[:c.to].At(s.from + length)
	if role == 0 || role.has(origin|destination) && (next.Kind == lang.Number || next.Kind == lang.Word && next.Case == lang.Lower) {
		return nil
	}
	return &fact{span: span{s.from, s.from + length}, kind: isLabel, role: role}
}

// ofKind returns the facts of one kind that no label sets aside.
func ofKind(facts []*fact, k kind) (some []*fact) {
	for _, f := range facts {
		if f.kind == k && f.role != aside {
			some = append(some, f)
		}
	}
	return some
}
