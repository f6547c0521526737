package prose

import (
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// reach is how many sentences away a detail of an event may stand.
const reach = 12

// agenda reads the lines under a day's heading as that day's events. It returns
// nil if the day is rather one line of a card about a single event.
func (p *page) agenda(found []*draft) []*draft {
	day := found[0]
	s := day.sentence()
	if len(found) > 1 || day.clock != nil || day.at == 0 || s.routine || s.label != 0 || !s.only() && !s.introduces() && s.prose {
		return nil
	}
	items, end := p.itemsUnder(day)
	timed, bullets := 0, 0
	for _, item := range items {
		if item.clock != nil && item.sentence().cues.Has(lang.Occasion) {
			timed++
		}
		if item.sentence().line.Bullet {
			bullets++
		}
	}
	if before := &p.sentences[day.at-1]; day.at > 1 && before.has(when.Dates) && before.only() && !before.taken && before.paragraph == s.paragraph {
		return nil // one more of a list of dates
	}
	if len(items) == 0 {
		if s.only() && !s.line.Bullet && end > day.at+1 && p.sentences[day.at+1].line.Bullet && p.headingAbove(day.at) == nil {
			p.take(day.at, end)
			return []*draft{}
		}
		return nil
	}
	first, above := items[0].sentence(), p.headingAbove(day.at)
	touching := above != nil && above.paragraph == s.paragraph
	several := p.sentences[day.at-1].taken || end < len(p.sentences) && p.sentences[end].has(when.Dates) && p.sentences[end].only() && p.leadsItems(end)
	switch {
	case !s.only():
		if (timed < 2 || !s.introduces()) && (!s.line.Heading || !several || !first.tokens[0].Is(lang.Dated) && bullets == 0) {
			return nil
		}
	case timed >= 2:
	case touching && first.paragraph != s.paragraph:
		return nil
	case !several && (touching || bullets == 0 && (above != nil || !first.has(when.Times))):
		return nil
	}
	p.take(day.at, end)
	return items
}

func (p *page) take(from, to int) {
	for at := from; at < to; at++ {
		p.sentences[at].taken = true
	}
}

// leadsItems reports whether a date stands over what follows it rather than under what precedes it.
func (p *page) leadsItems(at int) bool {
	s := &p.sentences[at]
	if at+1 == len(p.sentences) {
		return false
	}
	next := &p.sentences[at+1]
	return s.line.Opens || s.line.Heading || next.line.Bullet || next.line.Indent > s.line.Indent || !next.line.Opens && next.cues.Has(lang.Occasion) && !next.prose
}

// itemsUnder drafts the lines under a day, and returns the sentence after them.
func (p *page) itemsUnder(day *draft) (items []*draft, end int) {
	var last *draft
	for end = day.at + 1; end < len(p.sentences) && len(items) < 4*reach; end++ {
		s := &p.sentences[end]
		if s.first && s.has(when.Dates) && (s.explicit() || !s.prose) || s.routine {
			break
		}
		listed := s.line.Bullet || s.has(when.Times) && !s.prose
		if s.first && s.line.Opens && end > day.at+1 && !listed || s.line.Heading && last != nil && !listed && s.line.Opens {
			break
		}
		item := &draft{page: p, at: end, to: len(s.tokens), date: day.date, last: day.last, cues: s.cues, listed: true, evidence: s.span()}
		item.cite(day.sentence())
		item.readClocks(s, 0, len(s.tokens))
		item.title = item.ownTitle()
		detail := !s.first || s.label&^lang.LabelWhat != 0 || item.title.rank == unnamed || s.prose && !listed && (last != nil || item.title.rank < named) ||
			item.clock != nil && (item.cues.Has(lang.Aside) && !s.cues.Has(lang.Occasion) || s.cues.Has(lang.Depart|lang.Arrive) && last != nil)
		if last != nil {
			above := last.sentence().line
			detail = detail || s.line.Indent > above.Indent && above.Bullet || above.Bullet && !listed || !listed && !s.cues.Has(lang.Occasion) ||
				last.clock == nil && !above.Bullet && item.clock != nil && !s.cues.Has(lang.Occasion)
		}
		switch {
		case !detail:
			if last == nil && item.clock == nil {
				item.clock, item.place = day.clock, day.place
			}
			items, last = append(items, item), item
		case last != nil:
			last.borrow(s)
		}
	}
	if len(items) > 0 {
		for at := day.at + 1; at < items[0].at; at++ {
			items[0].borrow(&p.sentences[at])
		}
	}
	return items, end
}

// headingAbove returns the nearest line above a sentence that names an event, if no other event lies between.
func (p *page) headingAbove(at int) *sentence {
	var best *sentence
	paragraph := p.sentences[at].paragraph
	for i := at - 1; i >= max(1, at-reach/2); i-- {
		s := &p.sentences[i]
		if s.has(when.Dates) || s.taken || s.paragraph < paragraph-1 && best != nil || s.paragraph < paragraph-2 {
			break
		}
		if s.prose && !s.line.Heading || !s.whole() || s.tokens[len(s.tokens)-1].Word == "," || s.label != 0 || s.cues.Has(lang.Greeting) || s.line.Bullet && s.paragraph != paragraph {
			if best != nil {
				break
			}
			continue
		}
		if title := p.cellTitle(s, 0, len(s.tokens)); title.rank > bland && s.tokens.At(len(s.tokens)-1).Word != "." {
			if s.cues.Has(lang.Occasion) {
				return s
			}
			if best == nil || s.line.Heading && !best.line.Heading {
				best = s
			}
		} else if s.line.Heading {
			break
		}
	}
	return best
}
