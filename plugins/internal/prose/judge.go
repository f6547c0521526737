package prose

import (
	"cmp"
	"fmt"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// paperwork is what gives a date that is no event's.
const paperwork = lang.Deadline | lang.Clerical | lang.Parcel | lang.Sale | lang.Absence

// noise reports whether d's own sentence shows that its date is not that of a coming event.
func (d *draft) noise() bool {
	p, s := d.page, d.sentence()
	if d.date.IsZero() {
		if d.words != nil && !d.words.Weak && s.cues&paperwork == 0 {
			p.warnings = append(p.warnings, fmt.Sprintf("%q is not a day of the calendar, so no event was made of it", p.spell(s.tokens.Between(d.words.From, d.words.To))))
		}
		return true
	}
	if cmp.Or(d.last, d.date.Time).Before(p.calendar.Today) && d.series == nil {
		return true
	}
	if d.words == nil {
		return s.cues&(lang.Routine|lang.Clerical) != 0 && s.cues&lang.Occasion == 0 || d.title.rank < named && s.cues&lang.Routine != 0 || s.cues&lang.Routine != 0 && d.clock == nil
	}
	if d.series != nil {
		return false
	}
	past := d.cues&lang.Past != 0 && d.cues&(lang.Future|lang.Announce|lang.Cancel|lang.Propose|lang.Move) == 0 && s.prose
	switch {
	case s.routine && (d.bare || d.title.rank < named), d.bare && d.cues&lang.Routine != 0, past && (d.bare || d.date.Equal(p.calendar.Today)):
		return true
	case s.cues&lang.Absence != 0 && s.cues&lang.Announce == 0 && d.clock == nil && d.cues&lang.Cancel == 0:
		return true
	case d.bare && d.clock != nil && d.clock.Weak && !s.prose && s.label == 0 && s.cues&lang.Occasion == 0, s.label == lang.LabelOther && d.clock == nil && s.columns == nil:
		return true
	case d.cues&lang.Condition != 0 && s.tokens[:d.words.From].Has(lang.Condition) && (d.clock == nil || d.title.rank < named || d.lead&lang.Condition != 0):
		return true
	case s.tokens[:d.words.From].Has(lang.Condition) && s.cues&lang.Move != 0, d.old(), d.cues&lang.Decline != 0 && d.cues&lang.Cancel == 0 && d.former == nil:
		return true
	case d.lead&lang.Deny != 0 && d.lead&(lang.Occasion|lang.Cancel|lang.Announce|lang.Except) == 0 && s.prose && d.former == nil:
		return true
	}
	return d.paperwork()
}

// paperwork reports whether a word such as "due" or "invoice" governs d's date
// more closely than any word for an event.
func (d *draft) paperwork() bool {
	s := d.sentence()
	ts := s.tokens
	from := d.words.From
	if d.clock != nil && d.clock.To <= from && from-d.clock.To <= 2 && d.clock.From >= d.from {
		from = d.clock.From
	}
	for n := from - 1; n >= max(from-2, 0) && ts[n].Is(lang.Function); n-- {
		if ts[n].Is(lang.Latest) && (ts[n].Word != "zum" || s.cues&lang.Deadline != 0) {
			return true
		}
	}
	window := d.clock != nil && d.clock.Ranged
	for i := from - 1; i >= d.from; i-- {
		switch t := ts[i]; {
		case t.Is(lang.Parcel|lang.Sale) && window:
			return false
		case t.Is(paperwork):
			return true
		case t.Is(lang.Occasion) && !t.Is(lang.Generic), t.Is(lang.Occasion) && d.clock != nil:
			return ts[d.from:i].Has(lang.Sale) && d.clock == nil || d.clock == nil && ts.Between(d.words.To, d.to).Has(lang.Deadline) && ts.At(d.words.To).Is(lang.Verb)
		}
	}
	for _, t := range ts.Between(d.words.To, d.to) {
		if t.Is(lang.Occasion) || t.Is(lang.Clause) || t.Word == "(" {
			break
		}
		if t.Is(paperwork) && (!t.Is(lang.Parcel) || !window) {
			return true
		}
	}
	return false
}

// judge decides whether a completed draft, one of so many, is an event, and how
// sure that is. timed says that some draft of the message has a time of day.
func (d *draft) judge(of int, timed bool) {
	p, s := d.page, d.sentence()
	own := d.title.rank >= named && !d.title.borrowed
	d.cancelled = d.former == nil && d.series == nil && (d.cues&lang.Cancel != 0 && s.cues&lang.Condition == 0 || d.calledOff(of))
	question := s.tokens.At(len(s.tokens)-1).Word == "?"
	d.proposed = d.proposed || d.cues&lang.Propose != 0 || question && s.prose || d.words != nil && d.alternative()
	switch {
	case p.replying && d.cues&lang.Move != 0 && !d.proposed:
		return
	case d.series != nil:
		d.dropped = d.title.rank <= fallback && d.clock == nil
	case d.cues&lang.Hours != 0 && !own, p.advert() && (d.clock == nil || !own || s.cues&(lang.End|lang.Sale) != 0):
		d.dropped = true
	case d.date.Equal(p.calendar.Today) && !own && !s.has(when.Times) && s.label == 0 && s.prose && d.cues&(lang.Announce|lang.Cancel) == 0:
		d.dropped = true // a mere mention of today
	case d.bare && !own && !s.has(when.Times) && (s.prose || !s.whole()) && d.cues&(lang.Announce|lang.Cancel|lang.Move|lang.Agree) == 0 && p.sentences[0].cues&lang.Occasion == 0:
		d.dropped = true
	case d.clock != nil:
		d.dropped = d.bare && !d.proposed && d.title.rank < bland && d.place == "" && d.cues&(lang.Announce|lang.Agree|lang.Propose|lang.Move) == 0 && s.label == 0 && p.sentences[0].cues&lang.Occasion == 0 && d.former == nil ||
			d.cues&lang.End != 0 && d.cues&lang.Aside != 0 && d.title.rank < named ||
			d.title.rank < named && p.sentences[0].cues&(lang.Clerical|lang.Sale|lang.Parcel) != 0 && p.cues&lang.Occasion == 0 && !d.clock.Ranged
	case d.cancelled || d.former != nil:
		d.dropped = d.title.rank < bland
	case p.businesslike() && d.cues&lang.Announce == 0 && d.last.IsZero() && s.label != lang.LabelWhen, d.words != nil && s.tokens.At(d.words.From-1).Is(lang.Until) && d.former == nil:
		d.dropped = true
	case d.listed && (!d.bare || s.first && s.label&lang.LabelOther == 0):
		d.dropped = d.title.rank < guessed || d.cues&lang.Deadline != 0 && !own && d.title.borrowed ||
			d.title.rank < named && (of < 3 || p.sentences[0].cues&paperwork != 0) && s.label != lang.LabelWhen && (d.cues|p.cues)&lang.Announce == 0 ||
			d.title.borrowed && p.sentences[0].cues&paperwork != 0
	case d.title.borrowed && timed && (d.cues&lang.Announce == 0 || d.bare):
		d.dropped = true
	case !d.bare && !d.last.IsZero() && of == 1 && p.cues&lang.Announce != 0 && d.title.rank > unnamed:
	case d.bare:
		d.dropped = !own || d.cues&lang.Others != 0 || d.cues&(lang.Future|lang.Announce) == 0 || d.proposed
	default:
		d.dropped = !own && (d.title.rank < bland || d.cues&lang.Announce == 0 && (d.title.rank < named || d.lead&(lang.Future|lang.Begin) == 0 && d.last.IsZero() || d.cues&lang.Future == 0))
	}
	if question && d.clock == nil && d.bare {
		d.dropped = true
	}
	switch {
	case d.title.rank == unnamed:
		d.doubt = "The mail does not say what happens at this time."
	case !d.cancelled && d.postponed():
		d.cancelled, d.doubt = true, "The event is put off, and the mail gives no new date."
	case d.cancelled:
	case d.clock != nil && d.cues&lang.Aside != 0 && d.title.cues&lang.Aside == 0 && !d.clock.Ranged:
		d.doubt = "The mail gives a time to arrive or to leave, but none for the start."
	case d.clock == nil && d.last.IsZero() && d.timeNearby():
		d.doubt = "The mail gives a time of day that may belong to this event."
	case d.title.rank < named && d.title.rank != bland && !d.listed && d.cues&lang.Announce == 0 && d.former == nil,
		d.title.rank < named && d.title.borrowed && of > 1 && d.clock == nil,
		d.clock == nil && !d.listed && d.cues&(lang.Announce|lang.Future) == 0 && d.former == nil:
		d.doubt = "The mail names this date, but not plainly as that of an event."
	case d.bare && d.cues&lang.Others != 0 && d.cues&lang.Announce == 0 && p.cues&lang.Announce == 0 && p.sentences[0].cues&lang.Occasion == 0:
		d.doubt = "This may be someone else's plan."
	case d.date.Sub(p.calendar.Today) > 270*oneDay && d.words != nil && d.words.Days != nil && d.words.Days[0].Year == 0 && d.words.Days[0].Weekday == 0 && of < 5:
		d.doubt = "The mail gives no year, and may mean a day that has passed."
	}
}

// postponed reports whether d's is the old date of an event that has no new one yet.
func (d *draft) postponed() bool {
	if d.former != nil || d.words == nil || d.cues&lang.Delay == 0 || d.cues&lang.Condition != 0 {
		return false
	}
	return d.lead&(lang.Delay|lang.Until) == 0 && d.sentence().tokens.At(d.words.From-1).Word != "to"
}

// timeNearby reports whether d's paragraph has a time of day that no date claims.
func (d *draft) timeNearby() bool {
	p, own := d.page, d.sentence()
	for at := d.at; at < min(d.at+reach, len(p.sentences)) && p.sentences[at].paragraph == own.paragraph && own.prose; at++ {
		if s := &p.sentences[at]; at > d.at && s.has(when.Dates) {
			break
		} else if at > d.at && s.has(when.Times) && !s.routine && s.cues&(lang.Routine|lang.Deadline) == 0 {
			return true
		}
	}
	return false
}

// calledOff reports whether the subject, or a sentence beside d's, cancels it.
func (d *draft) calledOff(of int) bool {
	p := d.page
	if d.sentence().cues&lang.Move != 0 || d.cues&lang.Announce != 0 && d.cues&lang.Future != 0 && of > 1 {
		return false
	}
	for at := max(d.at-3, 1); at < min(d.at+3, len(p.sentences)); at++ {
		s := &p.sentences[at]
		if s.cues&lang.Cancel == 0 || s.cues&(lang.Condition|lang.Deadline) != 0 || s.has(when.Dates) && at != d.at || s.cues&lang.Propose != 0 {
			continue
		}
		if at == d.at && d.from == 0 && d.to == len(s.tokens) || of == 1 && (s.prose && (at < d.at || s.cues&lang.Future != 0) || s.label != 0) || at == d.at+1 && !s.first {
			return true
		}
	}
	return of == 1 && p.sentences[0].cues&lang.Cancel != 0 && p.cues&lang.Move == 0
}

// alternative reports whether "or" sets d's date against another.
func (d *draft) alternative() bool {
	ts := d.sentence().tokens
	return d.from > 0 && ts[d.from].Is(lang.Or) || ts.At(d.to).Is(lang.Or)
}

// advert reports whether the message is out to sell something.
func (p *page) advert() bool {
	return p.sentences[0].cues&lang.Sale != 0 && p.cues&lang.Sale != 0 || p.selling >= 2 && 5*p.selling >= len(p.sentences)
}

// businesslike reports whether the message is mostly about an account or an order.
func (p *page) businesslike() bool {
	return p.sentences[0].cues&(lang.Clerical|lang.Parcel) != 0 && p.clerical > 1 || p.clerical > 1 && 4*p.clerical >= len(p.sentences)
}
