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
}

// judge decides whether a completed draft is an event, and how sure that is.
func (d *draft) judge(c company) {
	s := d.sentence()
	stated := d.cues.Has(lang.Cancel) && !s.cues.Has(lang.Condition)
	d.cancelled = d.former == nil && d.series == nil && (stated || d.calledOff(c.size))
	d.proposed = d.proposed || d.cues.Has(lang.Propose) || s.asks() && s.prose || d.words != nil && d.alternative() || c.size > 1 && d.askedToChoose()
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
	selling := p.advert() && s.label != lang.LabelWhen && (d.clock == nil || !d.selfNamed() || s.cues.Has(lang.End|lang.Sale))
	switch {
	case d.series != nil:
		return d.title.rank > fallback || d.clock != nil
	case selling, d.cues.Has(lang.Hours) && !d.selfNamed(), d.inPassing(), d.dateline():
		return false
	case d.clock != nil:
		return d.credibleTimed()
	case d.bare && s.asks(), d.words != nil && d.words.Holiday && !d.selfNamed():
		return false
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
	return d.words.Days[0].Year != 0 && d.clock == nil && !d.cues.Has(lang.Announce)
}

// inPassing reports whether a sentence about no event merely mentions today or a weekday.
func (d *draft) inPassing() bool {
	p, s := d.page, d.sentence()
	if d.selfNamed() || s.has(when.Times) || d.cues.Has(lang.Announce|lang.Cancel) {
		return false
	}
	today := d.date.Equal(p.calendar.Today) && s.label == 0 && s.prose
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
	case d.title.borrowed && c.timed && (!announced || d.bare):
		return false
	case d.bare && strings.HasSuffix(d.sentence().tokens[d.words.To-1].Word, "'s"):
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

// misgiving returns the reason for a person to check d, if there is one.
func (d *draft) misgiving(c company) string {
	p := d.page
	unlisted := !d.listed && d.former == nil
	unsureName := d.title.rank < named && (d.title.rank != bland && unlisted && !d.cues.Has(lang.Announce) || d.title.borrowed && c.size > 1 && d.clock == nil)
	yearless := d.words != nil && d.words.Days != nil && d.words.Days[0].Year == 0 && d.words.Days[0].Weekday == 0
	switch {
	case d.title.paraphrased && d.title.rank < named:
		return "The mail does not plainly name the event, so the title is a guess."
	case d.title.rank == unnamed:
		return "The mail does not say what happens at this time."
	case d.title.loose && d.title.rank == named:
		return "The title comes from words that may be about something else."
	case d.cancelled:
		return ""
	case d.former == nil && d.series == nil && c.size == 1 && p.said().Has(lang.Cancel|lang.Delay) && !d.cues.Has(lang.Move):
		return "The mail speaks of cancelling or putting off, which may be meant of this event."
	case d.bare && d.words != nil && d.clock != nil && d.sentence().prose && !d.sentence().has(when.Times) && !d.cues.Has(lang.Announce) && d.former == nil:
		return "The day and the time come from different sentences, and may not belong together."
	case d.clock != nil && d.cues.Has(lang.Aside) && !d.title.cues.Has(lang.Aside) && !d.clock.Ranged:
		return "The mail gives a time to arrive or to leave, but none for the start."
	case d.ending():
		return "The mail says that something ends at this time."
	case d.clock == nil && d.last.IsZero() && d.timeNearby():
		return "The mail gives a time of day that may belong to this event."
	case unsureName, d.clock == nil && unlisted && !d.cues.Has(lang.Announce|lang.Future):
		return "The mail names this date, but not plainly as that of an event."
	case d.clock == nil && d.last.Sub(d.date.Time) > 21*oneDay && !d.title.cues.Has(lang.Occasion):
		return "These dates span weeks, so they may be those of a season rather than an event."
	case d.bare && d.clock == nil && d.words != nil && c.size < 3 && !d.cues.Has(lang.Announce|lang.Future):
		return "The mail names only a weekday, and may mean the one that has passed."
	case d.bare && d.clock == nil && unlisted && !d.cues.Has(lang.Announce):
		return "The mail names only a weekday, and no time."
	case p.businesslike() && d.title.rank < named && !p.cues.Has(lang.Announce):
		return "The mail is mostly about an account or an order, so this may be no event."
	case d.title.rank < named && d.title.rank != bland && c.size < 3 && !d.title.borrowed:
		return "The mail does not plainly name the event, so the title is a guess."
	case d.bare && d.cues.Has(lang.Others) && !p.cues.Has(lang.Announce) && !p.cues.Has(lang.Presents) && !p.subject().cues.Has(lang.Occasion):
		return "This may be someone else's plan."
	case yearless && d.date.Sub(p.calendar.Today) > 270*oneDay && c.size < 5:
		return "The mail gives no year, and may mean a day that has passed."
	}
	return ""
}

// ending reports whether d's time is when something stops.
func (d *draft) ending() bool {
	return d.clock != nil && !d.clock.Ranged && d.lead.Has(lang.End) && d.lead.Has(lang.Verb) && !d.title.cues.Has(lang.End) && d.former == nil && d.series == nil
}

// postponed reports whether d's is the old date of an event that has no new one yet.
func (d *draft) postponed() bool {
	if d.former != nil || d.words == nil || !d.cues.Has(lang.Delay) || d.cues.Has(lang.Condition) {
		return false
	}
	return !d.lead.Has(lang.Delay|lang.Until) && d.sentence().tokens.At(d.words.From-1).Word != "to"
}

// timeNearby reports whether d's paragraph has a time of day that no date claims.
func (d *draft) timeNearby() bool {
	p, own := d.page, d.sentence()
	for at := d.at; at < min(d.at+reach, len(p.sentences)) && p.sentences[at].paragraph == own.paragraph && own.prose; at++ {
		if s := &p.sentences[at]; at > d.at && s.has(when.Dates) {
			break
		} else if at > d.at && s.has(when.Times) && !s.routine && !s.cues.Has(lang.Routine|lang.Deadline) {
			return true
		}
	}
	return false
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
		statement := s.label != 0 || s.prose && about && (at < d.at || s.cues.Has(lang.Future))
		if own || of == 1 && statement {
			return true
		}
	}
	return of == 1 && p.subject().cues.Has(lang.Cancel) && !p.cues.Has(lang.Move)
}

// alternative reports whether "or" sets d's date against another, or ends the list that it is in.
func (d *draft) alternative() bool {
	s := d.sentence()
	if d.from > 0 && s.tokens[d.from].Is(lang.Or) || s.tokens.At(d.to).Is(lang.Or) {
		return true
	}
	return slices.ContainsFunc(s.mentions, func(m when.Mention) bool {
		return m.Kind == when.Dates && m.From > d.to && s.tokens[m.From-1].Is(lang.Or) && glue(undated(s.tokens[d.to:m.From]))
	})
}

func undated(ts lang.Tokens) lang.Tokens {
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
