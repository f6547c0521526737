package prose

import (
	"cmp"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/meeting"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// complete fills in what d's own words leave out from the lines around them.
// before is the draft before it; alone says that the message speaks of one day only.
func (d *draft) complete(before *draft, alone bool) {
	p, s := d.page, d.sentence()
	d.place = cmp.Or(p.placeIn(s, d.from, d.to, d.title.text), d.place)
	if d.words == nil {
		d.place = cmp.Or(d.place, p.destination(s.tokens[d.from:d.to]))
		return
	}
	d.listed = !s.prose || s.line.Bullet || s.first && d.words.From == s.value && hardBreak(s.tokens, d.words.To)
	if d.place == "" && (d.from > 0 || d.to < len(s.tokens)) && (d.title.rank == unnamed || d.to < len(s.tokens) && glue(s.tokens.Between(d.words.To, d.to)) && !s.tokens[d.to:].Has(lang.Occasion)) {
		d.place = p.placeIn(s, 0, len(s.tokens), d.title.text)
	}
	d.lookBelow(alone)
	if before != nil && d.title.rank < named && d.follows(before) {
		d.inherit(before)
	}
	if d.title.rank == unnamed && s.prose && d.to < len(s.tokens) {
		d.title = p.phraseTitle(s, d.to, len(s.tokens), len(s.tokens)) // "May 4 or May 6 for the interview"
		d.title.borrowed = true
	}
	if d.title.rank == unnamed && !s.prose && d.to < len(s.tokens) && s.tokens[d.to].Is(lang.And) {
		d.title = p.cellTitle(s, d.to, len(s.tokens)) // "May 4 and May 6: Exams"
	}
	d.lookAbove(alone)
	if d.place == "" {
		d.place = p.destination(s.tokens.Between(d.from, d.to))
	}
	if d.cues.Has(lang.Depart) && !s.prose {
		d.nameJourney()
	}
	if d.former != nil {
		d.title = better(d.title, d.former.title)
		if d.clock == nil {
			d.clock, d.end = d.former.clock, d.former.end
		}
	}
	if alone {
		d.preferEcho()
	}
	if d.title.rank < named && (alone || d.title.rank < guessed || d.cues.Has(lang.Depart)) {
		d.title = better(d.title, p.subjectTitle(d.title.rank == unnamed || alone))
	}
	if d.title.rank == named && (d.title.referring || !strings.Contains(d.title.text, " ")) {
		d.elaborate(alone)
	}
	if alone && (d.clock == nil || d.cues.Has(lang.Aside)) && d.last.IsZero() && d.title.rank > unnamed {
		d.clockAnywhere()
	}
	d.settleTitle(alone)
	d.nameHoliday()
	d.prefixHeading()
}

// elaborate trades a title of one word for a fuller one in the sentences before or in the subject.
func (d *draft) elaborate(alone bool) {
	p := d.page
	fits := func(full name) bool {
		refers := alone && d.title.referring && !strings.Contains(d.title.text, " ") && !d.cues.Has(lang.Cancel)
		return full.rank >= named && strings.Contains(full.text, " ") && (refers || similar(d.title.text, full.text))
	}
	for at := d.at - 1; at >= max(d.at-reach/3, 1) && !p.sentences[at].has(when.Dates); at-- {
		s := &p.sentences[at]
		if full := (&draft{page: p, at: at, to: len(s.tokens)}).ownTitle(); fits(full) && (alone || s.paragraph == d.sentence().paragraph) {
			d.title.text, d.title.loose = full.text, false
			return
		}
	}
	if above := p.headingAbove(d.at); above != nil && above.line.Heading && d.sentence().prose {
		if full := p.headingTitle(above); full.rank >= named && (fits(full) || d.title.referring) {
			d.title.text, d.title.loose = full.text, false
			return
		}
	}
	if full := p.subjectTitle(false); alone && fits(full) {
		d.title.text = full.text
	}
}

// follows reports whether d is one more date for the event of the draft before.
func (d *draft) follows(before *draft) bool {
	s := d.sentence()
	if before.at == d.at {
		return d.title.rank < guessed
	}
	return d.title.rank <= bland && d.at-before.at <= 2 && before.title.borrowed && !s.prose && s.label == 0 && (d.at-before.at == 1 || d.page.headingAbove(d.at) == nil)
}

func (d *draft) inherit(before *draft) {
	d.title = before.title
	d.title.borrowed = true
	d.place = cmp.Or(d.place, before.place)
	if d.clock == nil && d.sentence().only() && before.sentence().only() && !before.sentence().has(when.Times) {
		d.clock, d.end = before.clock, before.end // it came from their heading
	}
	d.cues |= before.cues & (lang.Cancel | lang.Propose | lang.Hours | lang.Deadline)
}

// completeAlone gives a message's only event what the rest of the message says.
func (d *draft) completeAlone() {
	p := d.page
	for at := 1; at < len(p.sentences); at++ {
		s := &p.sentences[at]
		d.link = cmp.Or(d.link, meetingLink(s))
		switch {
		case s.label == lang.LabelWhat && s.value < len(s.tokens):
			d.title = better(d.title, p.labelTitle(s))
		case s.label == lang.LabelWhere && s.value < len(s.tokens):
			if place := p.placeIn(s, 0, len(s.tokens), ""); !strings.Contains(d.place, place) {
				d.place = strings.TrimPrefix(d.place+", "+place, ", ")
			}
		case d.title.rank < named && s.prose && !s.cues.Has(lang.Past|lang.Condition|lang.Clerical) && at < d.at+3:
			if title := p.sentenceTitle(s); title.rank >= named {
				d.title = title
			}
		}
	}
	if d.title.rank == labelled && !d.title.cues.Has(lang.Occasion) && strings.Count(d.title.text, ",") > 1 {
		// The "What:" of an invitation lists what is on offer.
		for at := 1; at < d.at; at++ {
			if title := p.sentenceTitle(&p.sentences[at]); title.cues.Has(lang.Occasion) && title.rank >= named {
				d.title = title
			}
		}
	}
	for at := d.at + 1; at < min(len(p.sentences), d.at+reach) && !strings.ContainsAny(d.place, "0123456789"); at++ {
		s := &p.sentences[at]
		if s.line.Footer || s.routine || s.cues.Has(lang.Greeting|lang.Clerical) && !s.prose {
			return
		}
		place := p.placeIn(s, 0, len(s.tokens), d.title.text)
		if place == "" && s.prose {
			place = p.place(addressIn(s.tokens))
		}
		above := &p.sentences[at-1]
		firm := above.paragraph == s.paragraph && above.first && !above.prose && len(above.mentions) == 0 && above.label == 0
		if place != "" && d.place == "" && !s.prose && isAddress(s.tokens) && firm {
			place = p.spell(above.tokens) + ", " + place
		}
		address := isAddress(s.tokens) && (d.place == "" || s.paragraph <= d.sentence().paragraph+1)
		told := d.place == "" && s.cues.Has(lang.Announce|lang.Occasion) && !s.has(when.Dates)
		next := d.place == "" && !s.prose && s.line.Opens && at <= d.at+2 && isPlace(s.tokens)
		if place != "" && (address || told || next) {
			d.place = strings.TrimPrefix(d.place+", "+place, ", ")
		}
	}
}

// meetingLink returns the link in s that joins a call.
func meetingLink(s *sentence) string {
	for _, t := range s.tokens {
		if t.Kind != lang.Link {
			continue
		}
		if link := meeting.Link(t.Word); link != "" {
			return link
		}
		if strings.HasPrefix(t.Word, "https://meet.") { // as servers of one's own are usually named
			return t.Word
		}
	}
	return ""
}
