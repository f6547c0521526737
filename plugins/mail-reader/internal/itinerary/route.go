package itinerary

import (
	"math"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/airport"
)

// What speaks for or against a name as a leg's stop, in units of [distance].
const (
	forCode    = 5 * lineDistance
	forCity    = 3 * lineDistance
	forStation = 2 * lineDistance
	forLabel   = 3 * lineDistance
	forRoute   = 5 * lineDistance
	forOwnLine = 2 * lineDistance
	// againstLopsided is for one name before its time with the other after.
	againstLopsided = 2 * lineDistance
	againstLabel    = 10 * lineDistance
)

// findPlaces picks the two names that best fit a leg's times. Mail puts them
// before the times or after, on their lines, in a heading or in columns.
func (p *page) findPlaces(l *leg, used map[*fact]bool) {
	const mostNames = 16
	departure, arrival := l.from.clock, l.last()
	reach := func(f *fact) int { return min(distance(f, departure), distance(f, arrival)) }
	names := slices.DeleteFunc(ofKind(slices.Concat(l.before, l.within, l.after), isPlace), func(f *fact) bool {
		inPassing := p.isSentence(f.cell) && f.role == 0 && f.place.code == ""
		return used[f] || inPassing || reach(f) > placeReach
	})
	slices.SortStableFunc(names, func(a, b *fact) int { return reach(a) - reach(b) })
	names = names[:min(len(names), mostNames)]
	merits := make([]int, len(names))
	for i, f := range names {
		merits[i] = p.merit(f)
	}
	best := math.MinInt
	for i, from := range names {
		for j, to := range names {
			// Only labels can put the end first, as in "Bus to Memphis, leaves from Lakeview".
			if labelled := from.role.has(departs|origin) && to.role == destination; from.index >= to.index && !labelled {
				continue
			}
			score := merits[i] + merits[j] + fit(from, departure, departs|origin) + fit(to, arrival, arrives|destination) + p.fitTogether(l, from, to)
			if score > best && !from.place.isSame(to.place) {
				best, l.from.place, l.to.place = score, from, to
			}
		}
	}
	used[l.from.place], used[l.to.place] = true, true
}

// merit says how much a name looks like a place.
func (p *page) merit(f *fact) int {
	merit := 0
	if p.sensesIn(f.span).has(modes) {
		merit = forStation
	}
	if f.place.code != "" && p.mayFly() {
		return forCode
	}
	if matches := airport.Named(f.place.name); len(matches) > 0 && matches[0].Score >= airport.Notable {
		return forCity
	}
	return merit
}

// mayFly is false for a mail that speaks only of other ways to travel, whose codes are not those of airports.
func (p *page) mayFly() bool { return p.all.has(byAir) || !p.all.has(modes) }

// fit says how well a name goes with a time, and with the labels for that end of a leg.
func fit(name, clock *fact, labels sense) int {
	score := -distance(name, clock)
	if name.cell.line == clock.cell.line {
		score += forOwnLine
	}
	switch {
	case name.role.has(labels):
		score += forLabel
	case name.role != 0:
		score -= againstLabel
	}
	return score
}

func (p *page) fitTogether(l *leg, from, to *fact) int {
	switch {
	case p.isRoute(from, to) && from.cell.line > l.last().cell.line:
		return 0 // below the times, it may head the next leg
	case p.isRoute(from, to):
		return forRoute
	case l.to.clock != nil && from.index < l.from.clock.index != (to.index < l.to.clock.index):
		return -againstLopsided
	}
	return 0
}

// isRoute reports whether two names are written as "Berlin - Riga" or "Berlin to Riga".
func (p *page) isRoute(from, to *fact) bool {
	if from.cell.line != to.cell.line || to.from <= from.to || to.from-from.to > 4 {
		return false
	}
	at := to.from - 1
	if p.tokens[at].OneOf("|(") {
		at--
	}
	link := p.tokens[at]
	return link.OneOf("->→") || link.Kind == lang.Symbol || link.Word == "a" || p.senses[at].has(destination)
}
