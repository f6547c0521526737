package itinerary

import (
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// How far a label reaches: in lines down to its value, in rows of a table that
// it heads, and in tokens within a sentence.
const (
	labelLines  = 4
	tableRows   = 24
	labelTokens = 14
)

// assignRoles gives each time, day and place the role that its label states.
func (p *page) assignRoles(facts []*fact) {
	var heads []*fact
	for from := 0; from < len(facts); {
		to := from + 1
		for to < len(facts) && facts[to].cell.line == facts[from].cell.line {
			to++
		}
		line := facts[from:to]
		if labels := p.columnHeads(line); labels != nil {
			heads = labels
		}
		for _, f := range line {
			if f.kind != isLabel {
				f.role = p.roleOf(f, facts, heads)
			}
		}
		from = to
	}
}

// columnHeads returns the labels of a line such as "Flight | Departs | Arrives".
func (p *page) columnHeads(line []*fact) (labels []*fact) {
	for _, f := range line {
		switch {
		case f.kind == isClock, f.kind == isDay, p.isSentence(f.cell):
			return nil
		case f.kind == isLabel && (len(labels) == 0 || labels[len(labels)-1].cell != f.cell):
			labels = append(labels, f)
		}
	}
	if len(labels) < 2 {
		return nil
	}
	return labels
}

func (p *page) roleOf(f *fact, facts, heads []*fact) sense {
	before := p.labelBefore(f, facts)
	if before != nil && before.cell.line == f.cell.line {
		return before.role
	}
	if after := labelAfter(f, facts); after != nil {
		return after.role
	}
	if before != nil && !slices.Contains(heads, before) {
		return before.role
	}
	if len(heads) == 0 || f.cell.line == heads[0].cell.line || f.cell.line > heads[0].cell.line+tableRows {
		return 0
	}
	for _, head := range heads {
		if p.isBelow(f.cell, head.cell) {
			return head.role
		}
	}
	return 0
}

// isBelow goes by the count of bars in a row that has them, and else by the indent.
func (p *page) isBelow(c, head cell) bool {
	if p.tokens.At(head.from-1).Word == "|" || p.tokens.At(head.to).Word == "|" {
		return c.column == head.column && (p.tokens.At(c.from-1).Word == "|" || p.tokens.At(c.to).Word == "|")
	}
	return abs(c.indent-head.indent) <= 2
}

// labelBefore returns the nearest label before f, unless another value of f's kind has used it up.
func (p *page) labelBefore(f *fact, facts []*fact) *fact {
	const reach = 12
	for _, other := range slices.Backward(facts[max(f.index-reach, 0):f.index]) {
		switch {
		case other.kind == f.kind && !p.isRange(other, f), f.cell.line-other.cell.line > labelLines:
			return nil
		case other.kind == isService && f.kind == isPlace && other.cell.line == f.cell.line:
			return nil // the line opens another leg
		case other.kind != isLabel, f.kind != isPlace && other.role.has(origin|destination) && other.from > other.cell.from:
		case p.reaches(other, f, facts):
			return other
		case other.role != aside:
			return nil
		}
	}
	return nil
}

// isRange reports whether two times are the hours of one thing, as in "open 9:00 - 17:00".
func (p *page) isRange(first, second *fact) bool {
	return first.kind == isClock && first.cell == second.cell && first.role.has(aside|checkIn|checkOut)
}

func (p *page) reaches(label, f *fact, facts []*fact) bool {
	if label.cell == f.cell {
		between := p.tokens[label.to:max(f.from, label.to)]
		inNextSentence := func() bool { return p.isSentence(f.cell) && slices.ContainsFunc(between, endsSentence) }
		return len(between) <= labelTokens && !inNextSentence()
	}
	if p.isSentence(label.cell) || label.cell.line != f.cell.line && p.isSentence(f.cell) {
		return false
	}
	if f.kind == isPlace && (followsOwnPlace(label, f, facts) || p.opensRoute(f, facts) && label.cell.line != f.cell.line) {
		return false
	}
	if label.role == aside {
		// Only a bare label reaches out of its cell, to the next: "Duration 2h" has its value.
		bare := !slices.ContainsFunc(p.tokens[label.to:label.cell.to], func(t lang.Token) bool { return t.Kind == lang.Number })
		return bare && f.cell.from-label.cell.to <= 1
	}
	// Of two labels on top of each other, the first value below is not the second's.
	if above := facts[max(label.index-1, 0)]; above != label && above.kind == isLabel && label.cell.line != f.cell.line {
		return !above.role.has(departs|origin|checkIn) || !label.role.has(arrives|destination|checkOut)
	}
	return true
}

// followsOwnPlace reports whether a label, as in "Berlin Hbf  ab 07:49", is for a place before it and so not for f.
func followsOwnPlace(label, f *fact, facts []*fact) bool {
	const reach = 3
	return slices.ContainsFunc(facts[max(label.index-reach, 0):label.index], func(own *fact) bool {
		nearer := own.cell == label.cell || own.cell.line == label.cell.line && f.cell.line != label.cell.line
		return own.kind == isPlace && own.role == 0 && nearer
	})
}

// opensRoute reports whether f is the first name of "Berlin - Riga", which needs no label.
func (p *page) opensRoute(f *fact, facts []*fact) bool {
	const reach = 3
	return slices.ContainsFunc(facts[f.index:min(f.index+reach, len(facts))], func(to *fact) bool { return to.kind == isPlace && p.isRoute(f, to) })
}

func endsSentence(t lang.Token) bool { return t.OneOf(".!?;") }

// labelAfter returns the label in a line such as "09:08 Depart Leeds".
func labelAfter(f *fact, facts []*fact) *fact {
	if f.kind != isClock || f.index+1 == len(facts) {
		return nil
	}
	label := facts[f.index+1]
	if label.kind != isLabel || label.cell.line != f.cell.line || !label.role.has(departs|arrives) {
		return nil
	}
	for _, later := range facts[label.index+1 : min(label.index+4, len(facts))] {
		if later.cell.line == f.cell.line && (later.kind == isClock || later.kind == isDay) {
			return nil
		}
	}
	return label
}
