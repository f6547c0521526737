package prose

import (
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A role is what a time of day is to its event.
type role int

const (
	starts role = iota
	ends
	aside
)

// roleOf judges a time by the words that lead up to it.
func (s *sentence) roleOf(m *when.Mention, travel bool) role {
	from := m.From
	for from > 0 && m.From-from < 8 {
		t := s.tokens[from-1]
		if t.Is(lang.Dated) || m.From-from > 1 && (t.Word == "," || t.Word == ";" || t.Word == "(" || t.Word == "|" || t.Is(lang.And|lang.Clause)) {
			break
		}
		from--
	}
	cues := s.column(m.From)
	if s.tokens.At(m.From-1).Is(lang.End) && !m.Ranged {
		return ends
	}
	for i := m.From - 1; i >= from && !cues.Has(lang.Begin|lang.Depart|lang.End|lang.Aside|lang.Arrive|lang.Occasion); i-- {
		cues |= s.tokens[i].Cues
	}
	switch lead := s.tokens[from:m.From].Cues(); {
	case cues.Has(lang.Arrive) && travel, cues.Has(lang.End) && !m.Ranged:
		return ends
	case cues.Has(lang.Arrive) && m.Ranged && m.Span(0, false).End-m.Span(0, false).Start >= time.Hour:
		return starts // a tradesman's window
	case cues.Has(lang.Aside), !cues.Has(lang.Occasion) && lead.Has(lang.Aside), lead.Has(lang.Former | lang.Deadline), s.tokens.At(m.From - 1).Is(lang.Deny | lang.Latest):
		return aside
	}
	return starts
}

// readClocks takes d's start and end from part of a sentence, and reports
// whether it took anything. A time beside the event's own stands in until a better one comes.
func (d *draft) readClocks(s *sentence, from, to int) bool {
	took := false
	for i := range s.mentions {
		m := &s.mentions[i]
		if m.From < from || m.From >= to {
			continue
		}
		if m.Kind == when.Length && d.length == 0 && m.Unit <= when.Hours {
			d.length = time.Duration(m.Count) * time.Minute
			if m.Unit == when.Hours {
				d.length *= 60
			}
		}
		if m.Kind != when.Times {
			continue
		}
		d.cues |= (s.tokens[from:m.From].Cues() | s.column(m.From)) & lang.Depart
		switch r := s.roleOf(m, d.cues.Has(lang.Depart)); {
		case d.clock != nil && (r == ends || r == starts && d.cues&(lang.Depart|lang.Aside) == lang.Depart && !s.prose && !s.cues.Has(lang.Occasion|lang.Depart)):
			if d.end == nil && !d.clock.Ranged {
				d.end, took = m, true
			}
		case d.clock == nil:
			d.clock, took = m, true
			if r != starts {
				d.cues |= lang.Aside
			} else {
				d.cues &^= lang.Aside
			}
		case r == starts && d.cues.Has(lang.Aside) && i > 0 && d.clock == &s.mentions[i-1] && !m.Ranged && hoursApart(d.clock, m) >= 4*time.Hour:
			d.end, d.cues, took = m, d.cues&^lang.Aside, true // nobody waits so long after the doors open
		case r == starts && d.cues.Has(lang.Aside):
			d.clock, d.cues, took = m, d.cues&^lang.Aside, true
		case r == starts && s.tokens.Between(m.From-4, m.From).Has(lang.Move) && s.cues.Has(lang.Move),
			r == starts && s.cues.Has(lang.Move) && i > 0 && d.clock == &s.mentions[i-1] && s.tokens[m.From-1].Is(lang.Joins):
			d.moveClock(m)
		}
	}
	if m := d.clock; took && m.Ranged && s.cues.Has(lang.Move) && s.tokens.At(m.From-1).Is(lang.Begin) && s.tokens.Between(m.From-3, m.From).Has(lang.Move) {
		d.splitMove()
	}
	return took
}

// moveClock notes that the event keeps its day and changes its time.
func (d *draft) moveClock(to *when.Mention) {
	d.former = &draft{page: d.page, at: d.at, clock: d.clock}
	d.clock = to
}

// splitMove reads "moved from 2pm to 4pm" as two starts, not as a range.
func (d *draft) splitMove() {
	old, now := *d.clock, *d.clock
	old.Ranged, now.Ranged, now.Start = false, false, now.End
	d.clock = &old
	d.moveClock(&now)
}

// shareClocks gives the time of "Friday and Saturday at 7" to both days.
func shareClocks(heads []*draft) {
	for i := len(heads) - 2; i >= 0; i-- {
		a, b := heads[i], heads[i+1]
		if between := a.sentence().tokens.Between(a.words.To, b.words.From); a.clock == nil && glue(between) && !between.Has(lang.Joins|lang.Until) {
			a.clock, a.end = b.clock, b.end
		}
	}
	for i := 1; i < len(heads); i++ {
		a, b := heads[i-1], heads[i]
		if between := a.sentence().tokens.Between(a.words.To, b.words.From); b.clock == nil && glue(between) && !between.Has(lang.Joins|lang.Until) {
			b.clock, b.end = a.clock, a.end
		}
	}
}

// perClock splits a day with several starts, as in "at 2pm and 7pm" or
// "practice at 4 and the game at 6", into a draft for each.
func (d *draft) perClock() []*draft {
	drafts := []*draft{d}
	s, to := d.sentence(), d.to
	for i := range s.mentions {
		m, last := &s.mentions[i], drafts[len(drafts)-1]
		if m.Kind != when.Times || last.clock == nil || m.From < last.clock.To || m.From >= to || m == d.end || m.Zone != last.clock.Zone || s.roleOf(m, true) != starts {
			continue
		}
		between := s.tokens.Between(last.clock.To, m.From)
		cut := slices.IndexFunc(between, func(t lang.Token) bool { return t.Is(lang.And|lang.Or) || t.Word == ";" || t.Word == "," })
		if cut < 0 || !glue(between) && (!between[cut:].Has(lang.Occasion) || between.Has(lang.Aside|lang.Begin)) {
			continue
		}
		next := *last
		next.clock, next.end, next.from, last.to = m, nil, last.clock.To+cut, last.clock.To+cut
		if between.Has(lang.Or) {
			next.proposed, last.proposed = true, true
		}
		drafts = append(drafts, &next)
	}
	return drafts
}

func hoursApart(a, b *when.Mention) time.Duration {
	return b.Span(0, false).Start - a.Span(0, false).Start
}
