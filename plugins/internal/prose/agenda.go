package prose

import (
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// reach is how many sentences away a detail of an event may stand.
const reach = 12

// agenda reads the lines under a day's heading as that day's events. It returns
// nil if the day is rather one line of a card about a single event.
func (p *page) agenda(found []*draft) []*draft {
	day := found[0]
	if len(found) > 1 {
		return p.grid(found)
	}
	if !day.mayHeadDay() {
		return nil
	}
	items, end := p.itemsUnder(day)
	if len(items) > 0 && !day.heads(items, end) || len(items) == 0 && !day.headsBullets(end) {
		return nil
	}
	for at := day.at; at < end; at++ {
		p.sentences[at].taken = true
	}
	return append([]*draft{}, items...)
}

// mayHeadDay reports whether d's line has the form of a day's heading.
func (d *draft) mayHeadDay() bool {
	s := d.sentence()
	if d.clock != nil || d.at == 0 || s.routine || s.label != 0 {
		return false
	}
	before := &d.page.sentences[d.at-1]
	inList := d.at > 1 && before.has(when.Dates) && before.only() && !before.taken && before.paragraph == s.paragraph
	return !inList && !s.under(before) && (s.only() || s.introduces() || !s.prose || d.page.plural())
}

// under reports whether s is set in below an item of a list, of which it is then a detail.
func (s *sentence) under(item *sentence) bool {
	return item.line.Bullet && s.paragraph == item.paragraph && s.line.Indent > item.line.Indent
}

// plural reports whether the subject speaks of several events of a kind: "Your appointments".
func (p *page) plural() bool {
	return slices.ContainsFunc(p.subject().tokens, func(t lang.Token) bool {
		return t.Is(lang.Occasion) && t.Is(lang.Generic) && strings.HasSuffix(t.Word, "s")
	})
}

// headsBullets reports whether d is a bare date over a list that names no event.
func (d *draft) headsBullets(end int) bool {
	p, s := d.page, d.sentence()
	return s.only() && !s.line.Bullet && end > d.at+1 && p.sentences[d.at+1].line.Bullet && p.headingAbove(d.at) == nil
}

// heads reports whether the items under d are events of their own, rather than details of one named above it.
func (d *draft) heads(items []*draft, end int) bool {
	p, s, first := d.page, d.sentence(), items[0].sentence()
	timed, bullets := 0, false
	several := p.plural() || s.introduces() && s.prose && d.ownTitle().rank < named
	for _, item := range items {
		if item.clock != nil && (item.sentence().cues.Has(lang.Occasion) || several && !item.cues.Has(lang.Aside|lang.End)) {
			timed++
		}
		bullets = bullets || item.sentence().line.Bullet
	}
	amongDays := p.sentences[d.at-1].taken || p.opensDay(end)
	if s.feast() && timed > 0 && first.paragraph == s.paragraph {
		return true
	}
	if !s.only() {
		return timed >= 2 && (s.introduces() || p.plural()) || s.line.Heading && amongDays && (bullets || first.tokens[0].Is(lang.Dated))
	}
	above := p.headingAbove(d.at)
	switch {
	case timed >= 2:
		return true
	case above != nil && above.paragraph == s.paragraph:
		return amongDays && first.paragraph == s.paragraph
	}
	return amongDays || bullets || above == nil && first.has(when.Times)
}

// feast reports whether s is only a day with a name of its own: "Holy Saturday, March 27".
func (s *sentence) feast() bool {
	day := s.find(when.Dates)
	return day.From == 1 && day.To == len(s.tokens) && day.Days[0].Weekday != 0 && s.tokens[1].Gap == lang.Space && s.tokens[0].Kind == lang.Word && !s.cues.Has(lang.Occasion)
}

// opensDay reports whether a sentence is a bare date that stands over what follows it rather than under what precedes it.
func (p *page) opensDay(at int) bool {
	if at+1 >= len(p.sentences) || !p.sentences[at].has(when.Dates) || !p.sentences[at].only() {
		return false
	}
	line, next := p.sentences[at].line, &p.sentences[at+1]
	setOver := line.Opens || line.Heading || next.line.Bullet || next.line.Indent > line.Indent
	return setOver || !next.line.Opens && next.cues.Has(lang.Occasion) && !next.prose
}

// itemsUnder drafts the lines under a day, and returns the sentence after them.
func (p *page) itemsUnder(day *draft) (items []*draft, end int) {
	var last *draft
	for end = day.at + 1; end < len(p.sentences) && len(items) < 4*reach; end++ {
		s := &p.sentences[end]
		nextDay := s.first && s.has(when.Dates) && (s.explicit() || !s.prose && (!s.line.Bullet || s.tokens[0].Is(lang.Dated)))
		nextTopic := s.line.Opens && !s.entry() && (s.first && end > day.at+1 || s.line.Heading && (last != nil || p.underHeading(day.at)))
		if nextDay || nextTopic && !p.likeCard(end, last) || s.routine {
			break
		}
		if item := p.itemOf(day, end); !item.isDetail(last) {
			items, last = append(items, item), item
		} else if last != nil {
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

// likeCard reports whether a sentence is a name over a time, as the item before it was.
func (p *page) likeCard(at int, before *draft) bool {
	if before == nil || before.clock == nil || before.sentence().has(when.Times) || at+1 == len(p.sentences) {
		return false
	}
	s, next := &p.sentences[at], &p.sentences[at+1]
	return !s.prose && s.line.Heading == before.sentence().line.Heading && next.paragraph == s.paragraph && next.tokens[0].Is(lang.Dated) && !next.has(when.Dates)
}

// entry reports whether s is laid out as one of a list.
func (s *sentence) entry() bool { return s.line.Bullet || s.has(when.Times) && !s.prose }

// isDetail reports whether a line under a day only says more of the item before it, which may be nil.
func (d *draft) isDetail(of *draft) bool {
	s := d.sentence()
	occasion, remark := s.cues.Has(lang.Occasion), s.prose && !s.entry()
	switch {
	case !s.first, s.label&^lang.LabelWhat != 0, d.title.rank == unnamed:
		return true
	case d.clock != nil && d.cues.Has(lang.Aside) && !occasion:
		return true
	case of == nil:
		return remark && d.title.rank < named
	case of.clock == nil && of.sentence().line.Heading && !s.line.Heading && s.tokens[0].Is(lang.Dated):
		return true
	case remark, d.clock == nil && of.clock != nil && !occasion && !titleCase(s.tokens), d.clock != nil && s.cues.Has(lang.Depart|lang.Arrive):
		return true
	}
	above := of.sentence().line
	if above.Bullet {
		return !s.entry() || s.line.Indent > above.Indent
	}
	return !occasion && (!s.entry() || of.clock == nil && d.clock != nil)
}

// laterRows drafts the rows of a timetable that leave out the date because it is that of the row above.
func (p *page) laterRows(day *draft) (rows []*draft) {
	own := day.sentence()
	if day.words == nil || day.words.From > 0 || day.clock == nil || own.prose || own.only() {
		return nil
	}
	for at := day.at + 1; at < min(len(p.sentences), day.at+reach); at++ {
		s := &p.sentences[at]
		if s.paragraph != own.paragraph || !s.first || s.prose || s.has(when.Dates) || !s.tokens[0].Is(lang.Dated) || s.line.Indent <= own.line.Indent {
			break
		}
		row := p.itemOf(day, at)
		if row.clock == nil || row.title.rank < named || row.title.cues.Has(lang.Aside) {
			break
		}
		rows, s.taken = append(rows, row), true
	}
	return rows
}

// itemOf drafts the at'th sentence as an event of a day named above it.
func (p *page) itemOf(day *draft, at int) *draft {
	return p.itemIn(day, at, 0, len(p.sentences[at].tokens))
}

// itemIn does the same for a part of the sentence.
func (p *page) itemIn(day *draft, at, from, to int) *draft {
	s := &p.sentences[at]
	item := &draft{page: p, at: at, from: from, to: to, date: day.date, last: day.last, cues: s.tokens[from:to].Cues(), listed: true, evidence: s.span()}
	item.cite(day.sentence())
	item.readClocks(s, from, to)
	item.title = item.ownTitle()
	return item
}
