package prose

import (
	"cmp"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// edge reports whether a new column begins at the i'th token.
func (s *sentence) edge(i int) bool {
	return s.tokens[i].Word == "|" || i > 0 && s.tokens[i].Gap == lang.Wide && s.tokens[i-1].Word != "|"
}

func (s *sentence) bars() int {
	n := 0
	for i := range s.tokens {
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
		switch *head |= t.Cues & (lang.Label | lang.Aside | lang.End | lang.Arrive); {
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
	before := sentence{tokens: s.tokens[:i+1]}
	return s.columns[min(before.bars(), len(s.columns)-1)]
}

// headsStay reports whether s is the head of a table such as "Check-in | Check-out".
func (s *sentence) headsStay() bool {
	return len(s.mentions) == 0 && s.bars() > 0 && s.cues.Has(lang.Begin|lang.Arrive) && s.cues.Has(lang.End|lang.Depart)
}
