package itinerary

import (
	"slices"
)

// How far, as [distance] counts, the facts of one leg can lie from its times.
const (
	pairReach  = 12 * lineDistance
	placeReach = 14 * lineDistance
	dayReach   = 30 * lineDistance
	// factReach bounds every search, in facts.
	factReach = 60
)

// A stop is one end of a leg. Any of its facts may be missing.
type stop struct{ clock, day, place *fact }

// A leg is one ride from a stop to the next.
type leg struct {
	from, to stop
	service  *fact
	// before and after are the facts between its times and those of its neighbours.
	before, within, after []*fact
	// guessed is set if its times are paired by their order, with one left over.
	guessed bool
}

func (l *leg) last() *fact {
	if l.to.clock != nil {
		return l.to.clock
	}
	return l.from.clock
}

func (l *leg) hasCodes() bool {
	return l.from.place != nil && l.from.place.place.code != "" && l.to.place.place.code != ""
}

// legs pairs the times among facts, and gives each pair its days, places and service.
func (p *page) legs(facts, taken []*fact) []*leg {
	clocks := slices.CompactFunc(ofKind(facts, isClock), func(a, b *fact) bool { // "18:30 (6:30 PM)"
		return a.cell == b.cell && a.clock.sinceMidnight == b.clock.sinceMidnight
	})
	legs := pair(slices.DeleteFunc(clocks, func(f *fact) bool {
		ofStay := f.role.has(checkIn|checkOut|pickUp|dropOff) || slices.Contains(taken, f)
		inPassing := f.from < p.body || f.role == 0 && p.isSentence(f.cell)
		return ofStay || inPassing
	}))
	for i, l := range legs {
		first, last := l.from.clock.index, l.last().index
		from, to := max(first-factReach, 0), min(last+1+factReach, len(facts))
		if i > 0 {
			from = max(from, legs[i-1].last().index+1)
		}
		if i+1 < len(legs) {
			to = min(to, legs[i+1].from.clock.index)
		}
		l.before, l.within, l.after = facts[from:first], facts[first:last], facts[last+1:to]
	}
	used := make(map[*fact]bool)
	for i, l := range legs {
		if i+1 < len(legs) && legs[i+1].from.clock.cell.line > l.last().cell.line {
			// The row of the next leg's time is its own.
			row := legs[i+1].from.clock.cell.line
			l.after = slices.DeleteFunc(slices.Clone(l.after), func(f *fact) bool { return f.cell.line == row })
		}
		l.findDays(used)
		p.findPlaces(l, used)
	}
	findServices(legs)
	return legs
}

// pair makes a leg of each departure and the arrival after it. Times with no label take turns.
func pair(clocks []*fact) (legs []*leg) {
	for len(clocks) > 0 {
		run := unlabelledRun(clocks)
		switch first := clocks[0]; {
		case len(run) > 1:
			legs, clocks = append(legs, takeTurns(run)...), clocks[len(run):]
		case first.role.has(arrives | destination):
			clocks = clocks[1:]
		case len(clocks) > 1 && canArrive(first, clocks[1]):
			legs, clocks = append(legs, &leg{from: stop{clock: first}, to: stop{clock: clocks[1]}}), clocks[2:]
		default:
			legs, clocks = append(legs, &leg{from: stop{clock: first}}), clocks[1:]
		}
	}
	return legs
}

func canArrive(departure, f *fact) bool {
	if f.role.has(arrives | destination) {
		return distance(departure, f) <= 2*pairReach
	}
	return f.role == 0 && departure.role != 0 && distance(departure, f) <= pairReach/2
}

// unlabelledRun returns the first times, as long as they have no label and lie close together.
func unlabelledRun(clocks []*fact) []*fact {
	n := 0
	for n < len(clocks) && clocks[n].role == 0 && (n == 0 || distance(clocks[n-1], clocks[n]) <= pairReach) {
		n++
	}
	if n%2 == 1 && n < len(clocks) && clocks[n].role.has(arrives|destination) {
		n-- // its arrival has a label
	}
	return clocks[:n]
}

// takeTurns pairs times in order. Of an odd number it leaves out the one that
// keeps the pairs closest.
func takeTurns(clocks []*fact) (legs []*leg) {
	odd := len(clocks)%2 == 1
	if odd {
		stray, saved, best := 0, 0, 0
		for i := 2; i < len(clocks); i += 2 {
			if saved += distance(clocks[i-1], clocks[i]) - distance(clocks[i-2], clocks[i-1]); saved >= best {
				stray, best = i, saved
			}
		}
		clocks = slices.Concat(clocks[:stray], clocks[stray+1:])
	}
	for two := range slices.Chunk(clocks, 2) {
		legs = append(legs, &leg{from: stop{clock: two[0]}, to: stop{clock: two[1]}, guessed: odd})
	}
	return legs
}

// findDays gives the stops their days. A connection has none of its own.
func (l *leg) findDays(used map[*fact]bool) {
	days := func(facts []*fact) []*fact {
		return slices.DeleteFunc(ofKind(facts, isDay), func(f *fact) bool {
			return used[f] || f.day.IsZero() || distance(f, l.from.clock) > dayReach
		})
	}
	before, within, after := days(l.before), days(l.within), days(l.after)
	var above, below *fact
	if n := len(before); n > 0 {
		if above = before[n-1]; n > 1 && before[n-2].cell.line == above.cell.line && distance(before[n-2], above) <= 2 {
			above, l.to.day = before[n-2], above // a column for each stop
		}
	}
	if following := slices.Concat(within, after); len(following) > 0 {
		below = following[0]
	}
	switch {
	case l.followsTime(above, below, within, after):
		l.from.day, l.to.day = below, nil
		if rest := slices.Concat(within, after)[1:]; len(rest) > 0 && distance(rest[0], l.last()) <= distance(below, l.from.clock)+2 {
			l.to.day = rest[0]
		}
	case len(within) > 0:
		l.from.day, l.to.day = above, within[len(within)-1]
	case len(after) > 0 && after[0].cell.line == l.last().cell.line && after[0].index <= l.last().index+3:
		// Further down, a day may as well head the next leg.
		l.from.day, l.to.day = above, after[0]
	default:
		l.from.day = above
	}
	used[l.from.day], used[l.to.day] = true, true
}

// followsTime reports whether the day of departure is below, after its time, and not above.
func (l *leg) followsTime(above, below *fact, within, after []*fact) bool {
	if below == nil || below.role.has(arrives|destination) {
		return false
	}
	departure := l.from.clock
	nearerAbove := above != nil && distance(above, departure) <= distance(below, departure)
	switch {
	case nearerAbove && (above.cell.line == departure.cell.line || len(within) == 0):
		return false
	case below.cell.line == departure.cell.line:
		return len(within) > 0 || l.to.clock == nil || above == nil
	case len(within) > 0 && above == nil:
		return below.cell.line != l.last().cell.line
	case len(within) > 0:
		// Then the day of arrival follows its time in the same way.
		return !nearerAbove && len(after) > 0 && distance(after[0], l.last()) == distance(below, departure)
	}
	// Below both times may as well be the heading of the next leg.
	return above == nil && len(l.before) > 0 && l.before[0].index == 0 && distance(below, l.last()) <= 3*lineDistance
}

// findServices gives each leg the number on its own lines. Failing that, a
// mail has all its numbers above their legs, or all below.
func findServices(legs []*leg) {
	above, below := make([]*fact, len(legs)), make([]*fact, len(legs))
	lean := 0
	for i, l := range legs {
		for _, f := range ofKind(slices.Concat(l.before, l.within, l.after), isService) {
			first, last := l.from.clock, l.last()
			sharesLine := f.cell.line == first.cell.line && distance(f, first) <= 2*lineDistance
			switch {
			case f.index > first.index && f.index < last.index, sharesLine && isOnlyLegOnLine(legs, i):
				l.service = better(l.service, f)
			case f.index < first.index && distance(f, first) <= placeReach:
				above[i] = better(f, above[i])
			case f.index > last.index && distance(f, last) <= placeReach:
				below[i] = better(below[i], f)
			}
		}
	}
	if n := len(legs); n > 0 {
		lean = nearness(above[0], legs[0].from.clock) - nearness(below[n-1], legs[n-1].last())
	}
	if lean < 0 {
		above = below
	}
	for i, l := range legs {
		if l.service == nil {
			l.service = above[i]
		}
	}
}

func isOnlyLegOnLine(legs []*leg, i int) bool {
	line := legs[i].from.clock.cell.line
	return (i == 0 || legs[i-1].last().cell.line != line) && (i+1 == len(legs) || legs[i+1].from.clock.cell.line != line)
}

// better returns the first of two services, unless only the second is called a flight or the like.
func better(first, second *fact) *fact {
	if first == nil || second != nil && first.service.mode == 0 && second.service.mode != 0 {
		return second
	}
	return first
}

func nearness(f, clock *fact) int {
	if f == nil {
		return 0
	}
	return 1 + placeReach - distance(f, clock)
}
