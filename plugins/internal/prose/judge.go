package prose

import (
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A company is what a draft is judged among.
type company struct {
	// size counts the drafts of the message, and timed says that one has a time of day.
	size  int
	timed bool
	first *draft
}

// judge decides whether a completed draft is an event, and how sure that is.
func (d *draft) judge(c company) {
	s := d.sentence()
	stated := d.cues.Has(lang.Cancel) && !s.cues.Has(lang.Condition)
	d.cancelled = d.former == nil && d.series == nil && (stated || d.calledOff(c.size))
	d.proposed = d.proposed || d.cues.Has(lang.Propose) || s.asks() && s.prose || d.words != nil && d.alternative() || d.askedToChoose()
	if d.page.replying && d.cues.Has(lang.Move) && !d.proposed {
		return // the message before supplies the rest
	}
	d.dropped = !d.credible(c)
	if d.title.rank > unnamed && !d.cancelled && d.postponed() {
		d.cancelled, d.doubt = true, "The event is put off, and the mail gives no new date."
		return
	}
	d.doubt = d.misgiving(c)
}

// selfNamed reports whether d's own sentence names an event.
func (d *draft) selfNamed() bool { return d.title.rank >= named && !d.title.borrowed }

// credible reports whether there is enough to make an event of d.
func (d *draft) credible(c company) bool {
	p, s := d.page, d.sentence()
	selling := p.advert() && s.label != lang.LabelWhen && (d.clock == nil || !d.selfNamed() || s.cues.Has(lang.End) || s.cues.Has(lang.Sale) && !d.title.cues.Has(lang.Sale))
	switch {
	case d.series != nil:
		return d.title.rank > fallback || d.clock != nil
	case selling, d.onDuty(), d.cues.Has(lang.Hours) && !d.selfNamed(), d.inPassing(), d.dateline():
		return false
	case d.clock != nil:
		return d.credibleTimed()
	case d.bare && s.asks(), d.bare && d.words != nil && d.words.Ranged && d.title.rank < named, d.words != nil && d.words.Holiday && !d.selfNamed():
		return false
	case d.cancelled && d.title.cues.Has(lang.None|lang.Except) && s.bars() > 0 && c.size > 3:
		return false // a free week in a table of games
	case d.cancelled || d.former != nil:
		return d.title.rank >= named || d.title.rank == bland || d.title.rank == guessed && (d.former != nil || d.cues.Has(lang.Cancel))
	case p.businesslike() && !d.cues.Has(lang.Announce) && d.last.IsZero() && s.label != lang.LabelWhen:
		return false
	case d.words != nil && s.tokens.At(d.words.From-1).Is(lang.Until):
		return false
	case d.listed && (!d.bare || s.first && !s.label.Has(lang.LabelOther)):
		return d.credibleListed(c)
	}
	return d.credibleAllDay(c)
}

// dateline reports whether d is only the day of writing, given in full.
func (d *draft) dateline() bool {
	if d.words == nil || d.bare || !d.date.Equal(d.page.calendar.Today) || !d.last.IsZero() || d.cancelled || d.sentence().has(when.Times) {
		return false
	}
	return d.words.Days[0].Year != 0 && d.clock == nil && (!d.cues.Has(lang.Announce) || !d.sentence().prose)
}

// onDuty reports whether d is one of a run of weekdays with long hours, on which somebody can be reached.
func (d *draft) onDuty() bool {
	if !d.bare || d.clock == nil || d.title.rank >= named {
		return false
	}
	weekdays := 0
	for _, m := range d.sentence().mentions {
		weekdays += len(m.Days)
	}
	return weekdays > 2 && d.span().End-d.span().Start >= workingDay/2
}

// inPassing reports whether a sentence about no event merely mentions today or a weekday.
func (d *draft) inPassing() bool {
	p, s := d.page, d.sentence()
	if d.selfNamed() || s.has(when.Times) || d.cues.Has(lang.Announce|lang.Cancel) {
		return false
	}
	today := d.date.Equal(p.calendar.Today) && s.label == 0 && (s.prose || d.bare && d.words != nil && d.words.From > 2)
	weekday := d.bare && (s.prose || !s.whole()) && !d.cues.Has(lang.Move|lang.Agree) && !p.subject().cues.Has(lang.Occasion)
	return today || weekday
}

// credibleTimed takes a day with a time for an event, short of signs against it.
func (d *draft) credibleTimed() bool {
	p := d.page
	if start := d.clock.Start; d.ending() && (start.Hour == 12 && start.Meridiem == 1 || start.Minute == 59) {
		return false // an offer runs out at midnight
	}
	if d.title.rank >= named {
		return true
	}
	arranged := d.proposed || d.former != nil || d.place != "" || d.sentence().label != 0 ||
		d.cues.Has(lang.Announce|lang.Agree|lang.Move) || p.subject().cues.Has(lang.Occasion) || p.subject().has(when.Dates) && d.cues.Has(lang.Future)
	foretold := d.title.paraphrased && d.sentence().has(when.Times) && !d.cues.Has(lang.Aside) && d.clock.Start.Minute%5 == 0
	chatter := d.bare && d.title.rank < bland && !arranged && !foretold
	onlyEnds := d.cues.Has(lang.End) && d.cues.Has(lang.Aside)
	stamp := p.subject().cues.Has(lang.Clerical|lang.Sale|lang.Parcel) && !p.cues.Has(lang.Occasion) && !d.clock.Ranged
	return !chatter && !onlyEnds && !stamp
}

// credibleListed takes an entry without a time for an event if its name or its list speaks for it.
func (d *draft) credibleListed(c company) bool {
	p := d.page
	business := p.subject().cues.Has(paperwork)
	if c.timed && (p.subject().cues.Has(lang.Presents) || p.clerical > 0 && c.size < 5) && !d.title.cues.Has(lang.Occasion) && d.sentence().label == 0 {
		return false // what else a seller of tickets has on
	}
	if d.bare && !d.title.cues.Has(lang.Occasion) && !strings.Contains(d.title.text, " ") {
		return false // "Wednesday: rest"
	}
	if d.title.rank < guessed && !d.title.paraphrased || d.title.borrowed && (business || d.cues.Has(lang.Deadline)) {
		return false
	}
	return d.title.rank >= named || c.size >= 3 && !business || d.sentence().label == lang.LabelWhen || (d.cues | p.cues).Has(lang.Announce)
}

// credibleAllDay asks most of a day without a time in prose, as most such days are no events.
func (d *draft) credibleAllDay(c company) bool {
	announced := d.cues.Has(lang.Announce)
	switch {
	case d.title.borrowed && c.timed && (!announced || d.bare), d.words.Weak && d.title.borrowed && !announced:
		return false
	case d.possessive():
		return false // "Monday's meeting" only refers to one
	case d.bare:
		told := announced || d.cues.Has(lang.Future) && (d.lead.Has(lang.Future) || d.from == 0 && d.words.From <= 1 || d.title.cues.Has(lang.Generic))
		return d.selfNamed() && told && !d.cues.Has(lang.Others) && !d.proposed
	case !d.last.IsZero() && (c.size == 1 || d.cues.Has(lang.Future)) && d.title.paraphrased:
		return true
	case !d.last.IsZero() && c.size == 1 && (d.page.cues.Has(lang.Announce) || d.cues.Has(lang.Pronoun) && d.page.clerical == 0):
		return d.title.rank > unnamed
	}
	foretold := d.cues.Has(lang.Future) && (d.lead.Has(lang.Future|lang.Begin) || !d.last.IsZero())
	return d.selfNamed() || d.title.rank >= bland && announced || d.title.rank >= named && foretold
}

// postponed reports whether d's is the old date of an event that has no new one yet.
func (d *draft) postponed() bool {
	if d.former != nil || d.words == nil || !d.cues.Has(lang.Delay) || d.cues.Has(lang.Condition) {
		return false
	}
	return !d.lead.Has(lang.Delay|lang.Until) && d.sentence().tokens.At(d.words.From-1).Word != "to"
}

// calledOff reports whether the subject, or a sentence beside d's, cancels it.
func (d *draft) calledOff(of int) bool {
	p := d.page
	if d.sentence().cues.Has(lang.Move) || d.cues.Has(lang.Announce) && d.cues.Has(lang.Future) && of > 1 {
		return false
	}
	for at := max(d.at-3, 1); at < min(d.at+3, len(p.sentences)); at++ {
		s := &p.sentences[at]
		if !s.cues.Has(lang.Cancel) || s.cues.Has(lang.Condition|lang.Deadline) || s.has(when.Dates) && at != d.at || s.cues.Has(lang.Propose) {
			continue
		}
		about := !s.prose || s.cues.Has(lang.Pronoun|lang.Occasion) || s.tokens[0].Is(lang.Function) || similar(d.title.text, p.spell(s.tokens))
		own := at == d.at && d.from == 0 && d.to == len(s.tokens) || at == d.at+1 && !s.first && about
		statement := s.label != 0 || s.line.Heading || s.prose && about && (at < d.at || s.cues.Has(lang.Future))
		if own || of == 1 && statement {
			return true
		}
	}
	return of == 1 && p.subject().cues.Has(lang.Cancel) && !p.cues.Has(lang.Move)
}

// alternative reports whether "or" sets d's date against another, or ends the list that it is in.
func (d *draft) alternative() bool {
	s := d.sentence()
	if d.from > 0 && s.tokens.Between(d.from, min(d.from+3, d.words.From+1)).Has(lang.Or) || s.tokens.At(d.to).Is(lang.Or) || s.tokens.At(d.to).Is(lang.And) && s.tokens.Between(d.to, d.to+3).Has(lang.Or) {
		return true
	}
	return slices.ContainsFunc(s.mentions, func(m when.Mention) bool {
		return m.Kind == when.Dates && m.From > d.to && s.tokens[m.From-1].Is(lang.Or) && glue(withoutDates(s.tokens[d.to:m.From]))
	})
}

func withoutDates(ts lang.Tokens) lang.Tokens {
	return slices.DeleteFunc(slices.Clone(ts), func(t lang.Token) bool { return t.Is(lang.Dated) })
}

// askedToChoose reports whether a question such as "Which suits you?" closes the run of dates that d is in.
func (d *draft) askedToChoose() bool {
	p := d.page
	for at := d.at + 1; at < min(d.at+reach/2, len(p.sentences)) && d.clock != nil; at++ {
		if s := &p.sentences[at]; !s.has(when.Dates) {
			return s.cues.Has(lang.Propose) && (s.asks() || s.cues.Has(lang.Clause)) && !s.cues.Has(lang.Condition)
		}
	}
	return false
}
