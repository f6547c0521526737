package prose

import (
	"cmp"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// edge reports whether a new column begins at the i'th token.
func (s *sentence) edge(i int) bool {
	return s.tokens[i].Word == "|" || i > 0 && s.tokens[i].Gap == lang.Wide && s.tokens[i-1].Word != "|"
}

func (s *sentence) bars() int { return s.barsBefore(len(s.tokens) - 1) }

// barsBefore counts the columns that end before the last'th token.
func (s *sentence) barsBefore(last int) int {
	n := 0
	for i := range last + 1 {
		if s.edge(i) {
			n++
		}
	}
	return n
}

// heads returns the label of each cell, if s is the head of a table.
func (s *sentence) heads() []lang.Cue {
	heads := []lang.Cue{0}
	for i, t := range s.tokens {
		if s.edge(i) {
			heads = append(heads, 0)
		}
		head := &heads[len(heads)-1]
		switch *head |= t.Cues & (lang.Label | lang.Aside | lang.End | lang.Arrive | lang.Depart | lang.LabelFrom | lang.LabelTo); {
		case t.Is(lang.Label | lang.Aside):
		case t.Is(lang.Venue):
			*head |= lang.LabelWhere
		case t.Is(lang.Occasion), t.Is(lang.Announce), versus(t):
			*head |= lang.LabelWhat
		}
	}
	if !slices.ContainsFunc(heads, func(c lang.Cue) bool { return c.Has(lang.LabelWhen) }) {
		return nil
	}
	if slices.ContainsFunc(heads[1:], func(c lang.Cue) bool { return c.Has(lang.LabelWhat) }) {
		// With a column for the name, one that no table knows is about something else.
		for i := range heads {
			heads[i] = cmp.Or(heads[i], lang.LabelOther)
		}
	}
	s.taken, s.label, s.value = true, 0, 0
	return heads
}

// column returns the label over the i'th token.
func (s *sentence) column(i int) lang.Cue {
	if s.columns == nil {
		return 0
	}
	return s.columns[min(s.barsBefore(i), len(s.columns)-1)]
}

// headsStay reports whether s is the head of a table such as "Check-in | Check-out".
func (s *sentence) headsStay() bool {
	return len(s.mentions) == 0 && s.bars() > 0 && s.cues.Has(lang.Begin|lang.Arrive) && s.cues.Has(lang.End|lang.Depart)
}

// grid reads a table whose columns are days, and returns nil for any other line.
func (p *page) grid(days []*draft) (items []*draft) {
	head := days[0].sentence()
	if len(days) < 3 || !head.only() || head.bars() < len(days)-1 || head.bars() > len(days) {
		return nil
	}
	for at := days[0].at + 1; at < min(len(p.sentences), days[0].at+reach); at++ {
		row := &p.sentences[at]
		if row.paragraph != head.paragraph || row.bars() < 2 || row.has(when.Dates) {
			break
		}
		row.taken, row.columns = true, nil
		for _, day := range days {
			from, to := row.cell(head.line.Blanks + head.barsBefore(day.words.From) - row.line.Blanks)
			if item := p.itemIn(day, at, from, to); item.title.rank > unnamed {
				items = append(items, item)
			}
		}
	}
	return items
}

// cell returns the tokens of the n'th column.
func (s *sentence) cell(n int) (from, to int) {
	for to = range s.tokens {
		if !s.edge(to) {
			continue
		}
		if n--; n == -1 {
			return from, to
		}
		from = to
	}
	if n != 0 {
		return 0, 0
	}
	return from, len(s.tokens)
}
