package prose

import (
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// joinEnds makes one event of a start and an end that each have a date, as a
// check-in and a check-out do.
func joinEnds(drafts []*draft) {
	for i := 1; i < len(drafts); i++ {
		a, b := drafts[i-1], drafts[i]
		open := !a.dropped && a.words != nil && a.last.IsZero() && a.series == nil
		if gap := b.date.Sub(a.date.Time); !open || b.words == nil || b.departure() != nil || b.at-a.at > 4 || gap < 0 || gap > 60*oneDay {
			continue
		}
		first, second := a.sentence(), b.sentence()
		opening, closing := a.lead, b.lead
		if !first.prose && a.at != b.at {
			opening, closing = first.cues, second.cues
		}
		between := second.tokens.Between(b.from, b.words.From)
		switch {
		case opening.Has(lang.Depart) && closing.Has(lang.Arrive) && (a.at == b.at || !closing.Has(lang.Depart)) && b.date.Sub(a.date.Time) <= 2*oneDay:
		case opening.Has(lang.Arrive) && closing.Has(lang.Depart) && a.date.Before(b.date.Time) && !a.cues.Has(lang.Depart):
		case opening.Has(lang.Depart) && closing.Has(lang.Depart) && b.at == a.at+1 && a.page.namesOuting(a.at):
		case a.at == b.at && a.at > 1 && !first.prose && a.page.sentences[a.at-1].headsStay():
		case first.tokens[0].Is(lang.LabelFrom) && second.tokens[0].Is(lang.LabelTo) && b.at == a.at+1:
		case opening.Has(lang.Begin|lang.Depart) && closing.Has(lang.End) && (a.at == b.at || (!second.prose || hardBreak(second.tokens, b.words.From-1)) && b.words.From > 0 && !a.cues.Has(lang.Past)):
		case a.at == b.at && !a.cues.Has(lang.Move) && len(between) <= 3 && glue(between) && (between.Has(lang.Until) || between.At(0).Word == "-" || between.At(0).Word == "to"):
		case closing.Has(lang.End) && !closing.Has(lang.Until) && b.continues(a): // "Pick up Sunday at 10."
			if a.clock == nil {
				a.readClocks(second, 0, b.words.From)
			}
			if late := second.mentions[len(second.mentions)-1:]; late[0].Kind == when.Times && late[0].From > b.words.From {
				b.clock = &late[0]
			}
		default:
			continue
		}
		b.dropped = true
		if a.last = b.date.Time; b.clock != a.clock {
			a.end = b.clock
		}
		if a.at == b.at {
			a.to = b.to
		}
		a.cite(second)
	}
}

// namesOuting reports whether the fields above the at'th name an event and its place, so
// that leaving and returning are its two ends rather than two journeys.
func (p *page) namesOuting(at int) bool {
	var labels lang.Cue
	for i := at - 1; i > 0 && p.sentences[i].label != 0; i-- {
		labels |= p.sentences[i].label
	}
	return labels.Has(lang.LabelWhat) && labels.Has(lang.LabelWhere)
}

// continues reports whether d's sentence says more of the event of an earlier one.
func (d *draft) continues(earlier *draft) bool {
	s := d.sentence()
	later := s.paragraph == earlier.sentence().paragraph && d.date.After(earlier.date.Time)
	return later && s.prose && d.ownTitle().rank < named && earlier.ownTitle().rank >= named
}

// joinMoves finds "moved from Friday to Monday" in its many forms, and makes
// the old date a fact about the new one.
func (p *page) joinMoves(drafts []*draft) {
	for i, d := range drafts {
		if d.former != nil && d.former.date.IsZero() {
			d.former.date = d.date
		}
		if d.words == nil || d.dropped {
			continue
		}
		s := d.sentence()
		if before := s.tokens.Between(d.words.From-3, d.words.From); d.words.Ranged && before.Has(lang.Begin) && s.tokens[:d.words.From].Has(lang.Move) && !d.last.IsZero() {
			d.former = &draft{page: p, at: d.at, date: d.date}
			d.date, d.last = when.Date{Time: d.last}, time.Time{}
		}
		if i == 0 || d.changedDay() {
			continue
		}
		before := drafts[i-1]
		if before.dropped || before.words == nil || d.at-before.at > 4 || before.date.Equal(d.date.Time) && (before.clock == nil || d.clock == nil || before.clock == d.clock) {
			continue
		}
		switch {
		case d.old() && !before.old() && (d.at == before.at || d.title.rank < named):
			before.former, d.dropped = d, true
			before.cite(s)
		case before.replacedBy(d):
			d.former, before.dropped = before, true
			d.cues &^= lang.Cancel | lang.Past | lang.Deny
			d.cite(before.sentence())
		}
	}
}

// old reports whether d's date is given as the one that no longer holds.
func (d *draft) old() bool {
	s := d.sentence()
	if d.words == nil {
		return false
	}
	last := s.tokens.At(d.words.From - 1)
	return d.lead.Has(lang.Former) || last.Is(lang.Deny) && d.from > 0 || last.Is(lang.Past) && s.tokens.At(d.words.From-2).Word == "(" ||
		last.Is(lang.Begin) && s.tokens[:d.words.From].Has(lang.Move) && d.former == nil
}

// replacedBy reports whether next gives the new date of d's event.
func (d *draft) replacedBy(next *draft) bool {
	first, second := d.sentence(), next.sentence()
	differ := next.title.rank >= named && d.title.rank >= named && !similar(d.title.text, next.title.text)
	if differ && (d.at != next.at || next.from > 0 && second.tokens[next.from].Is(lang.And) && !d.cues.Has(lang.Move)) {
		return false
	}
	if d.at == next.at {
		between := first.tokens.Between(d.words.To, next.words.From)
		leadsTo := between.Has(lang.Joins|lang.Prep) && !between.Has(lang.And|lang.Or|lang.Clause)
		fromTo := leadsTo && (first.tokens[:d.words.From].Has(lang.Move) || first.cues.Has(lang.Move) && between.Words() <= 4)
		return d.old() || between.Has(lang.Move) || fromTo ||
			first.tokens[next.words.To:].Has(lang.Move) && first.tokens[:next.words.From].Has(lang.Cancel|lang.Decline)
	}
	if next.cues.Has(lang.Condition) || d.changedDay() || next.date.Before(d.page.calendar.Today) {
		return false
	}
	movedAway := first.tokens[d.words.To:].Has(lang.Move) || d.cues.Has(lang.Cancel|lang.Decline)
	if above := &d.page.sentences[next.at-1]; (second.label == lang.LabelWhen || second.only()) && above.introduces() && above.cues.Has(lang.Move) && first.cues.Has(lang.Move) {
		return true // "We have had to move your visit on 5 May. Your new appointment is:"
	}
	return d.old() || second.cues.Has(lang.Move) && (movedAway || first.cues.Has(lang.Move|lang.Deny) && !d.lead.Has(lang.Move)) ||
		first.tokens[d.words.To:].Has(lang.Move) && next.title.rank < named && second.prose && !next.cues.Has(lang.Deadline)
}
