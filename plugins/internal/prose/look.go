package prose

import (
	"cmp"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// borrow takes from s whatever d still lacks.
func (d *draft) borrow(s *sentence) {
	dull := lang.Routine | lang.Clerical
	if !d.last.IsZero() {
		dull = lang.Clerical // "each day" is each of d's
	}
	if s.routine || s.aboutTime().Has(dull) && (s.prose || !s.whole()) {
		return
	}
	if s.prose && s.cues.Has(lang.Past|lang.Deadline) && !s.cues.Has(lang.Future|lang.Begin) {
		return
	}
	if d.last.IsZero() || !s.prose {
		if d.readClocks(s, 0, len(s.tokens)) {
			d.cite(s)
		}
	}
	if d.place == "" || s.label == lang.LabelWhere && !d.sentence().prose || s.cues.Has(lang.Move) {
		if place := d.page.placeIn(s, 0, len(s.tokens), d.title.text); place != "" && (d.place == "" || s.prose) {
			d.place = place
			d.cite(s)
		} else if place != "" && !strings.Contains(d.place, place) {
			d.place += ", " + place
		}
	} else if !s.prose && isAddress(s.tokens) && len(s.mentions) == 0 && !strings.ContainsAny(d.place, "0123456789") {
		d.place += ", " + d.page.spell(s.tokens[s.value:])
	}
	if d.place == "" && s.prose && s.has(when.Times) {
		d.place = d.page.destination(s.tokens)
	}
	if s.label == lang.LabelWhat && s.value < len(s.tokens) && d.title.rank < labelled {
		d.title = better(d.title, d.page.labelTitle(s))
	}
	d.link = cmp.Or(d.link, meetingLink(s))
}

// lookBelow reads on to the end of the paragraph, or of the fields, that d is in.
func (d *draft) lookBelow(alone bool) {
	p, own := d.page, d.sentence()
	d.link = meetingLink(own)
	departure := d.departure()
	if departure != nil {
		d.cues |= lang.Depart
	}
	for at := d.at + 1; at < min(len(p.sentences), d.at+reach); at++ {
		s := &p.sentences[at]
		apart := s.paragraph != own.paragraph
		arrives := d.cues.Has(lang.Depart) && s.tokens[0].Is(lang.Arrive)
		wantsClock := !own.prose && ((d.clock == nil || d.cues.Has(lang.Depart)) && s.tokens[0].Is(lang.Dated) || arrives || s == departure)
		detail := s.label != 0 || !s.prose && !s.line.Heading && (s.only() || at == d.at+1 && isPlace(s.tokens) || wantsClock)
		if at == d.at+1 && alone && d.title.rank == unnamed && own.only() && s.line.Heading && len(s.mentions) == 0 && p.headingAbove(d.at) == nil {
			d.title = p.headingTitle(s) // under a calendar leaf
		}
		switch {
		case s.has(when.Dates) && (s.first || !s.cues.Has(lang.Deadline|lang.Condition)), s.taken, apart && !detail, own.columns != nil && s.first:
			return
		case s.has(when.Dates):
			continue
		case s.line.Bullet && own.under(s):
			return
		case s.first && !detail && own.line.Bullet && s.line.Bullet && s.line.Indent <= own.line.Indent && !isPlace(s.tokens):
			return
		case s.first && s.prose && own.line.Bullet && own.whole() && !own.prose && !s.line.Bullet && s.line.Indent <= own.line.Indent && p.sentences[d.at-1].line.Bullet:
			return // the list is over
		case p.headsDate(at) && (!detail || s.introduces() || s.overDates):
			return
		case s.label == lang.LabelWhat && apart && (d.title.rank == labelled || !alone):
			return
		}
		if s == departure && d.title.rank < named {
			d.title = better(d.title, p.cellTitle(s, 0, len(s.tokens)))
		}
		plain := s.first && !s.prose && s.label == 0 && (at == d.at+1 || !alone)
		if d.title.rank < named && own.only() && own.label == 0 && plain && (!apart || !d.sharesHeading(&p.sentences[max(d.at-1, 0)])) && p.headingAbove(d.at) == nil {
			if title := p.cellTitle(s, 0, len(s.tokens)); title.rank > d.title.rank {
				d.title, s.taken = title, true
			}
		}
		if d.borrow(s); d.place == "" && at == d.at+1 && !apart && !s.taken && d.clock != nil && own.only() && s.namesPlace() && p.headingAbove(d.at) != nil {
			d.place = p.place(s.tokens)
		}
	}
}

// lookAbove finds the fields, the heading or the sentence that lead up to d.
func (d *draft) lookAbove(alone bool) {
	p, own := d.page, d.sentence()
	if d.at == 0 {
		return
	}
	var said name
	for at := d.at - 1; at >= max(1, d.at-reach); at-- {
		s := &p.sentences[at]
		near := s.paragraph == own.paragraph
		dated := s.explicit() || s.has(when.Dates) && s.has(when.Times)
		otherEvent := s.taken || dated && !s.cues.Has(lang.Clerical|lang.Deadline) && !d.sharesHeading(s)
		otherTopic := !near && (s.paragraph < own.paragraph-1 || own.prose && s.prose && !s.line.Heading)
		if otherEvent || otherTopic && !alone {
			break
		}
		if s.explicit() || s.cues.Has(lang.Past) && !s.cues.Has(lang.Future) {
			continue
		}
		if (s.label != 0 || !s.prose && near && !s.line.Bullet || s.introduces() || near && d.title.rank < named && s.cues.Has(lang.Occasion|lang.Announce)) && (near || alone || s.introduces()) {
			had := d.place
			if d.borrow(s); had != "" {
				d.place = had
			}
		}
		if s.introduces() || near && d.title.rank < named {
			d.cues |= s.cues & (lang.Propose | lang.Announce)
		}
		if s.introduces() || !s.prose && d.title.rank < named {
			d.cues |= s.cues & (lang.Cancel | lang.Hours | lang.Deadline)
		}
		if s.prose && said.rank < named {
			said = better(said, p.sentenceTitle(s))
		}
	}
	if heading := d.ownHeading(); heading.rank >= named && d.title.rank < labelled {
		d.title = heading
	}
	if d.title.rank >= named || d.title.rank == guessed && d.listed && own.label == 0 && d.words.From > 1 && (own.line.Bullet || strings.Contains(d.title.text, " ")) && own.first {
		return
	}
	if d.title.rank == guessed && !own.prose && own.label == 0 && d.words.From == 0 {
		// After a date, a name is the event's, unless a heading of its own has named that.
		above := &p.sentences[d.at-1]
		inList := d.at+1 < len(p.sentences) && p.sentences[d.at+1].has(when.Dates) && p.sentences[d.at+1].first
		if p.headingAbove(d.at) != above || inList || d.clock == nil && !above.line.Heading {
			return
		}
		d.place, d.title = cmp.Or(d.place, d.title.text), name{}
	}
	if above := p.headingAbove(d.at); above != nil {
		heading := p.headingTitle(above)
		if heading.rank > unnamed && (above.line.Heading || above.paragraph == own.paragraph) {
			heading.rank = named
			heading.loose = own.prose && !heading.cues.Has(lang.Occasion) && !titleCase(above.tokens)
		}
		if heading.rank >= said.rank && (above.cues.Has(lang.Occasion) || above.paragraph == own.paragraph || said.rank < named) {
			said = heading
			d.borrow(above)
			d.cite(above)
		}
	}
	said.borrowed = true
	d.title = better(d.title, said)
}

// clockAnywhere looks all over a message about one day for its time.
func (d *draft) clockAnywhere() {
	p := d.page
	for n := 1; n < len(p.sentences); n++ {
		at := (d.at + n) % len(p.sentences)
		s := &p.sentences[at]
		if !s.has(when.Times) || s.routine || s.cues.Has(lang.Routine|lang.Clerical|lang.Deadline|lang.Condition) || s.explicit() && s != p.subject() {
			continue
		}
		if above := &p.sentences[max(at-1, 0)]; d.clock != nil && above.paragraph == s.paragraph && s.paragraph != d.sentence().paragraph && above.has(when.Dates) {
			continue // that day's own time
		}
		field := !s.prose && (s.only() || s.cues.Has(lang.Venue) || s.paragraph-d.sentence().paragraph <= 2 && !d.bare)
		if field || s.cues.Has(lang.Occasion|lang.Begin|lang.Announce) || s.cues.Has(lang.Arrive) && s.find(when.Times).Ranged {
			if d.borrow(s); d.clock != nil && !d.cues.Has(lang.Aside) {
				return
			}
		}
	}
}
