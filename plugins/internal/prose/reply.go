package prose

import (
	"cmp"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

const changeUnread = "A reply changes something, which may be the time."

// answer returns the events that stand once p, with its own events, has answered or passed on the earlier ones.
func (p *page) answer(own, earlier []*draft, forwarded bool) []*draft {
	if len(earlier) == 0 {
		return own
	}
	said := p.said()
	if forwarded && !said.Has(lang.Move|lang.Cancel) {
		return merge(append(earlier, own...))
	}
	if len(own) > 0 {
		return p.override(own, earlier, said)
	}
	if len(earlier) == 1 {
		earlier[0].place = cmp.Or(p.newPlace(), earlier[0].place, p.address())
	}
	for _, d := range earlier {
		switch clock := p.newClock(said); {
		case len(earlier) > 1 && !said.Has(lang.Agree):
		case clock != nil && len(earlier) == 1:
			d.amend(clock)
			d.proposed = said.Has(lang.Propose)
		case said.Has(lang.Cancel):
			d.cancelled = true
		case said.Has(lang.Decline):
			return nil
		case said.Has(lang.Agree) && len(earlier) == 1:
			d.proposed = false
		case p.namesOtherTime(d):
			d.doubt = "A reply names another time, which may replace this one."
		case said.Has(lang.Former) && p.newPlace() == "":
			d.doubt = changeUnread
		}
	}
	return p.choose(earlier, said)
}

// said returns the cues of a reply, apart from those in conditions such as "if you can't make it".
func (p *page) said() lang.Cue {
	var cues lang.Cue
	for _, s := range p.sentences[1:] {
		if !s.cues.Has(lang.Condition) && !s.line.Footer {
			cues |= s.cues
		}
		if s.has(when.Times) && s.tokens[len(s.tokens)-1].Word == "?" {
			cues |= lang.Propose
		}
	}
	return cues
}

// newClock returns a draft with the time of day that a reply gives without a date.
func (p *page) newClock(said lang.Cue) *draft {
	for at := 1; at < len(p.sentences); at++ {
		if s := &p.sentences[at]; !s.routine && !s.has(when.Dates) && (said.Has(lang.Move) || s.cues.Has(lang.Begin|lang.Propose|lang.Agree|lang.Former)) {
			d := &draft{page: p, at: at, evidence: s.span(), place: p.placeIn(s, 0, len(s.tokens), "")}
			if d.readClocks(s, 0, len(s.tokens)) && !d.cues.Has(lang.Aside) {
				return d
			}
		}
	}
	return nil
}

// amend gives d the time, and any place, of a later message.
func (d *draft) amend(by *draft) {
	old := *d
	if d.part == 0 && d.clock != nil {
		d.part = partOf(d.span().Start)
	}
	d.clock, d.end, d.evidence, d.stamp, d.place = by.clock, by.end, by.evidence, by.page.sent, cmp.Or(by.place, d.place)
	if old.clock != nil && !old.proposed && old.span().Start != d.span().Start {
		d.former = &old
	}
}

func partOf(t time.Duration) when.Part {
	return when.Morning + when.Part(min(max(int(t.Hours())/6-1, 0), 2))
}

// choose keeps the one of several proposals whose day a reply agrees to.
func (p *page) choose(earlier []*draft, said lang.Cue) []*draft {
	if !said.Has(lang.Agree) || !earlier[0].proposed {
		return earlier
	}
	for _, d := range p.gather(1, len(p.sentences)) {
		if i := slices.IndexFunc(earlier, d.picks); i >= 0 && !d.cues.Has(lang.Decline) {
			earlier[i].proposed = false
			return earlier[i : i+1]
		}
	}
	if nth := p.pickedByRank(); nth > 0 && nth <= len(earlier) {
		earlier[nth-1].proposed = false
		return earlier[nth-1 : nth]
	}
	return earlier
}

// pickedByRank returns the 2 of "The second one works for me", or 0.
func (p *page) pickedByRank() int {
	for _, s := range p.sentences[1:] {
		for _, t := range s.tokens {
			if nth := p.finder.Nth(t); nth != 0 && !t.Is(lang.Dated) && (s.cues.Has(lang.Agree) || s.tokens.Words() <= 4) && !s.cues.Has(lang.Decline) {
				return nth
			}
		}
	}
	return 0
}

// picks reports whether d names the day of an earlier draft.
func (d *draft) picks(earlier *draft) bool {
	if d.words != nil && len(d.words.Days) > 0 && d.words.Days[0].Bare() {
		return d.words.Days[0].Weekday == when.Weekday(earlier.date.Time)
	}
	return d.date.Equal(earlier.date.Time)
}

// override lets a reply's events stand for the earlier ones, and doubts those that it leaves unsettled.
func (p *page) override(own, earlier []*draft, said lang.Cue) []*draft {
	var taken []*draft
	for _, d := range own {
		i := slices.IndexFunc(earlier, d.picks)
		if i >= 0 {
			d.date = earlier[i].date
		} else if i = slices.IndexFunc(earlier, func(e *draft) bool { return similar(e.title.text, d.title.text) }); i < 0 && len(earlier) == 1 && (d.title.rank < named || d.title.borrowed) {
			i = 0
		}
		if i < 0 {
			continue
		}
		old := earlier[i]
		d.supersede(old)
		if old.proposed && !d.cancelled {
			taken = append(taken, d)
		}
	}
	for _, d := range taken {
		if len(taken) > 1 && !d.cues.Has(lang.Agree) {
			d.doubt = "The reply names more than one of the days on offer."
		}
	}
	if said.Has(lang.Move|lang.Decline) && len(earlier) == 1 {
		return own
	}
	left := slices.DeleteFunc(earlier, func(d *draft) bool { return d.dropped || d.proposed })
	for _, old := range left {
		if said.Has(lang.Move) && slices.ContainsFunc(own, func(d *draft) bool { return d.title.text == old.title.text }) {
			old.doubt = "A reply names another day, which may replace this one."
		}
	}
	return append(own, left...)
}

// supersede drops old, and gives d what it lacks of it.
func (d *draft) supersede(old *draft) {
	if d.title.rank < named || d.title.borrowed && old.title.rank >= named {
		d.title, d.doubt = old.title, old.doubt
	}
	d.place, d.link = cmp.Or(d.place, old.place), cmp.Or(d.link, old.link)
	if d.clock == nil {
		d.clock, d.end = old.clock, old.end
		if d.date.Equal(old.date.Time) && d.cues.Has(lang.Move) && !d.cancelled && d.place == old.place {
			d.doubt = changeUnread
		}
	}
	if old.clock != nil && d.part == 0 && old.span().Doubt == "" {
		d.part = partOf(old.span().Start)
	}
	if d.former == nil && !old.proposed && !d.cancelled && (!d.date.Equal(old.date.Time) || old.clock != nil && d.span().Start != old.span().Start) {
		d.former = old
	}
	old.dropped = true
}

// newPlace returns the place to which a reply moves the event.
func (p *page) newPlace() string {
	for at := 1; at < len(p.sentences); at++ {
		if s := &p.sentences[at]; s.cues.Has(lang.Move) && !s.cues.Has(lang.Condition|lang.Former) && !s.asks() {
			if place := p.placeByPreposition(s.tokens, 0); place != nil {
				return p.place(place)
			}
		}
	}
	return ""
}

// address returns the street address that a reply gives in so many words.
func (p *page) address() string {
	for at := 1; at < len(p.sentences); at++ {
		if s := &p.sentences[at]; s.prose && isAddress(s.tokens) {
			return p.placeIn(s, 0, len(s.tokens), "")
		}
	}
	return ""
}

// namesOtherTime reports whether a reply gives a time of day that is not d's.
func (p *page) namesOtherTime(d *draft) bool {
	return slices.ContainsFunc(p.sentences[1:], func(s sentence) bool {
		m := s.find(when.Times)
		return m != nil && !s.routine && !s.cues.Has(lang.Past) && (d.clock == nil || m.Start.Hour%12 != d.clock.Start.Hour%12 || m.Start.Minute != d.clock.Start.Minute)
	})
}
