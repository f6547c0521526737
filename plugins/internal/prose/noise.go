package prose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// paperwork is what gives a date that is no event's.
const paperwork = lang.Deadline | lang.Clerical | lang.Parcel | lang.Sale | lang.Absence

// noise reports whether d's own sentence shows that its date is not that of a coming event.
func (d *draft) noise() bool {
	p, s := d.page, d.sentence()
	switch {
	case d.date.IsZero():
		if d.words != nil && !d.words.Weak && !s.cues.Has(paperwork) {
			words := p.spell(s.tokens.Between(d.words.From, d.words.To))
			p.warnings = append(p.warnings, fmt.Sprintf("%q is not a day of the calendar, so no event was made of it", words))
		}
		return true
	case d.series != nil:
		return false
	case cmp.Or(d.last, d.date.Time).Before(p.calendar.Today):
		return true
	case d.date.Before(p.calendar.Today) && d.last.Sub(d.date.Time) > 31*oneDay:
		return true // a period that is under way
	case d.words == nil:
		routine := s.cues.Has(lang.Routine) && (d.title.rank < named || d.clock == nil)
		chore := d.clock == nil && (s.tokens[0].Is(lang.Verb) && !headline(s.tokens) || s.cues.Has(lang.Deadline) && d.title.rank < named)
		return routine || chore || s.cues.Has(lang.Clerical) && !s.cues.Has(lang.Occasion)
	}
	return d.stamped() || d.recalled() || d.habitual() || d.hypothetical() || d.denied() || d.incidental() || d.paperwork()
}

// stamped reports whether d is when something was done or logged.
func (d *draft) stamped() bool {
	today := !d.bare && d.date.Equal(d.page.calendar.Today) && d.words.Days[0].Year != 0
	if d.clock == nil {
		return today && d.last.IsZero() && d.words.From > 2 && d.sentence().label == 0 && !d.cues.Has(lang.Future|lang.Occasion) // "Signed up on 7/10/2026"
	}
	colons := 0
	for _, t := range d.sentence().tokens.Between(d.clock.From, d.clock.To) {
		if t.Word == ":" {
			colons++
		}
	}
	toTheSecond := colons == 2 && !d.clock.Ranged && d.sentence().label == 0 && !d.cues.Has(lang.Announce)
	done := d.cues.Has(lang.Past) && !d.cues.Has(lang.Future) || d.clock.Start.Minute%5 != 0 && !d.cues.Has(lang.Depart)
	return toTheSecond || done && today
}

// recalled reports whether a day that could be either way is told in the past tense.
func (d *draft) recalled() bool {
	past := (d.sentence().prose || d.bare && d.lead.Has(lang.Past)) && d.cues.Has(lang.Past) && !d.cues.Has(lang.Future|lang.Announce|lang.Cancel|lang.Propose|lang.Move)
	past = past || d.bare && d.sentence().prose && (d.pastVerb() || d.afterPastDay())
	ahead := d.date.Sub(d.page.calendar.Today)
	if d.possessive() && d.sentence().tokens.At(d.words.From-1).Is(lang.At) {
		past = !d.cues.Has(lang.Future | lang.Announce) // "at Friday's meet"
	} else if d.at == 0 && d.possessive() && d.words.Days[0].Bare() {
		past = d.page.cues.Has(lang.Past) && !d.page.cues.Has(lang.Announce|lang.Cancel|lang.Move|lang.Begin)
	}
	return past && (d.bare || ahead == 0 || ahead > 120*oneDay && d.words.Days[0].Year == 0)
}

// afterPastDay reports whether d's sentence tells of a day gone by, and never turns to what is to come.
func (d *draft) afterPastDay() bool {
	p, s := d.page, d.sentence()
	first := s.find(when.Dates)
	gone := first != nil && first != d.words && first.Days[0].Month != 0 && p.calendar.Date(first.Days[0]).Before(p.calendar.Today)
	return gone && s.cues.Has(lang.Past) && !s.cues.Has(lang.Future|lang.Announce|lang.Move|lang.Propose|lang.Agree|lang.Modal)
}

// pastVerb reports whether the verb that governs d's date is in the past tense, whatever the rest of the sentence is in.
func (d *draft) pastVerb() bool {
	ts := d.sentence().tokens
	from, to := d.words.From, d.words.To
	for from > d.from && !ts[from].Is(lang.Clause) && !ts[from].OneOf(",;") {
		from--
	}
	for found := ts[from:to].Has(lang.Verb); to < d.to && !found; to++ {
		found = ts[to].Is(lang.Verb)
	}
	for to < d.to && ts[to].Is(lang.Verb|lang.Deny) {
		to++
	}
	cues := ts[from:to].Cues()
	return cues.Has(lang.Past) && !cues.Has(lang.Future|lang.Move|lang.Agree|lang.Announce) && !d.cues.Has(lang.Cancel|lang.Propose) && d.former == nil
}

// habitual reports whether d is opening hours or a daily routine.
func (d *draft) habitual() bool {
	s := d.sentence()
	if !d.bare {
		inTable := d.page.subject().cues.Has(lang.Hours) && !s.prose && len(keywords(d.title.text)) <= 2
		return s.routine && d.title.rank < named || inTable
	}
	before := s.tokens.At(d.words.From - 1)
	// "Tue & Thu 10-2"
	terse := d.clock != nil && d.clock.Weak && !s.prose && (s.whole() || d.words.From == 0) && s.label == 0 && !s.cues.Has(lang.Occasion)
	// "our Tuesday dinner", "on a Saturday"
	attribute := before.Is(lang.Article) && !d.page.language.Clock24 && (d.clock == nil || before.Word == "a") && !d.cues.Has(lang.Cancel|lang.Move|lang.Announce)
	usual := d.cues.Has(lang.Routine) && (d.words.Days[0].Which == when.Any || d.clock == nil)
	counter := d.page.businesslike() && d.words.Days[0].Bare() && d.words.Days[0].Which == when.Any && d.clock != nil && d.clock.Ranged && d.title.rank < named && !d.cues.Has(lang.Announce|lang.Future|lang.Parcel)
	return s.routine || usual || counter || terse || attribute
}

// hypothetical reports whether d is a rain date, or otherwise hangs on an "if".
func (d *draft) hypothetical() bool {
	s := d.sentence()
	comeTrue := d.lead.Has(lang.Condition) && d.cues.Has(lang.Future) && d.page.subject().cues.Has(lang.Move|lang.Cancel)
	if comeTrue || !outsideBrackets(s.tokens[:d.words.From]).Has(lang.Condition) {
		return false
	}
	if own := slices.IndexFunc(s.tokens, func(t lang.Token) bool { return t.Word == "," }); d.clock != nil && own > 0 && own < d.words.From && strings.HasPrefix(s.tokens[1].Word, "you") {
		return s.cues.Has(lang.Move) // "If you'd like to help, come on Friday at 7" is held either way
	}
	firm := (d.clock != nil || !d.bare && d.cues.Has(lang.Announce)) && d.title.rank >= named && !d.lead.Has(lang.Condition)
	return s.cues.Has(lang.Move) || d.cues.Has(lang.Condition) && !firm
}

// denied reports whether d is a day that is ruled out, or that no longer holds.
func (d *draft) denied() bool {
	declined := d.cues.Has(lang.Decline) && !d.cues.Has(lang.Cancel)
	if d.sentence().tokens.At(d.words.From-1).Cues&(lang.Deny|lang.None|lang.Cancel|lang.Verb) == lang.Deny && !d.cues.Has(lang.Cancel) {
		return true
	}
	negated := d.sentence().prose && d.lead.Has(lang.Deny) && !d.lead.Has(lang.Occasion|lang.Cancel|lang.Announce|lang.Except)
	calledOff := d.sentence().cues.Has(lang.Cancel) && !d.page.cues.Has(lang.Move)
	return d.old() && !calledOff || d.former == nil && (declined || negated)
}

// incidental reports whether d is an absence, a limit such as "nothing after 10pm", or in a field about something else.
func (d *draft) incidental() bool {
	s := d.sentence()
	if d.clock != nil {
		return d.bare && d.title.rank < named && s.tokens.At(d.clock.From-1).Is(lang.Latest)
	}
	away := s.cues.Has(lang.Absence) && !s.cues.Has(lang.Announce) && !d.cues.Has(lang.Cancel)
	wish := s.tokens[0].Is(lang.Greeting) && s.tokens.At(1).Is(lang.Occasion) && s.tokens.At(2).Is(lang.Joins) // "Happy birthday to Ann (5/4)"
	return away || wish || s.label == lang.LabelOther && s.columns == nil
}

// paperwork reports whether a word such as "due" or "invoice" governs d's date
// more closely than any word for an event.
func (d *draft) paperwork() bool {
	ts := d.sentence().tokens
	from := d.words.From
	if d.clock != nil && d.clock.To <= from && from-d.clock.To <= 2 && d.clock.From >= d.from {
		from = d.clock.From
	}
	for n := from - 1; n >= max(from-2, 0) && ts[n].Is(lang.Function); n-- {
		if ts[n].Is(lang.Latest) || ts[n].Is(lang.Until) && d.former == nil && !d.cues.Has(lang.Move) && d.title.rank < named {
			return true
		}
	}
	window := d.hasWindow()
	for i := from - 1; i >= d.from; i-- {
		switch t := ts[i]; {
		case (t.Is(lang.Parcel|lang.Sale) && window || t.Is(lang.Parcel) && t.Is(lang.Occasion) && d.clock != nil && !d.page.businesslike()) && !d.cues.Has(lang.Past):
			return false
		case t.Is(paperwork) && !d.holdsSale(t):
			return true
		case t.Is(lang.Occasion) && !t.Is(lang.Generic), t.Is(lang.Occasion) && d.clock != nil:
			due := ts.At(d.words.To).Is(lang.Verb) && ts.Between(d.words.To, d.to).Has(lang.Deadline)
			return d.clock == nil && (due || ts[d.from:i].Has(lang.Sale))
		}
	}
	for _, t := range ts.Between(d.words.To, d.to) {
		if t.Is(lang.Occasion) || t.Is(lang.Clause) || t.Word == "(" || t.Word == "," && d.clock != nil && d.lead.Has(lang.Announce) {
			break
		}
		if t.Is(paperwork) && (!t.Is(lang.Parcel|lang.Sale) || !window) && !d.holdsSale(t) {
			return true
		}
	}
	return false
}

// holdsSale reports whether t names a sale that one goes to at a set time, in a mail that is no advert.
func (d *draft) holdsSale(t lang.Token) bool {
	return t.Word == "sale" && t.Case == lang.Capital && d.clock != nil && !d.cues.Has(lang.End) && !d.page.advert()
}

// hasWindow reports whether d's sentence, or the next, gives hours between which to be at home.
func (d *draft) hasWindow() bool {
	clock := d.clock
	if p := d.page; clock == nil && d.at+1 < len(p.sentences) {
		if next := &p.sentences[d.at+1]; !next.has(when.Dates) && !next.routine {
			clock = next.find(when.Times)
		}
	}
	return clock != nil && clock.Ranged
}

// advert reports whether the message is out to sell something.
func (p *page) advert() bool {
	return p.subject().cues.Has(lang.Sale) && p.cues.Has(lang.Sale) || p.selling >= 2 && 5*p.selling >= len(p.sentences)
}

// businesslike reports whether the message is mostly about an account or an order.
func (p *page) businesslike() bool {
	return p.subject().cues.Has(lang.Clerical|lang.Parcel) && p.clerical > 1 || p.clerical > 1 && 4*p.clerical >= len(p.sentences)
}
