package prose

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// merge makes one event of the drafts that speak of the same, as a summary and its details do.
func merge(drafts []*draft) []*draft {
	var kept []*draft
	for _, d := range drafts {
		if i := slices.IndexFunc(kept, d.same); i >= 0 {
			kept[i].absorb(d)
		} else {
			kept = append(kept, d)
		}
	}
	return kept
}

func (d *draft) same(other *draft) bool {
	if !d.date.Equal(other.date.Time) {
		within := d.date.After(other.date.Time) && !d.date.After(other.last)
		return within && !d.listed && (d.title.borrowed || d.title.rank < named || similar(d.title.text, other.title.text) && d.clock == nil)
	}
	vague := func(d *draft) bool {
		return d.title.rank < named && !d.listed || d.title.borrowed && (d.bare || !d.listed)
	}
	alike := similar(d.title.text, other.title.text) || vague(d) || vague(other)
	if d.clock == nil || other.clock == nil {
		return alike
	}
	if d.span().Start == other.span().Start {
		return alike || !d.listed || !other.listed || d.title.borrowed || other.title.borrowed
	}
	return alike && (d.cues.Has(lang.Aside) || other.cues.Has(lang.Aside) || d.clock.Zone != other.clock.Zone)
}

// absorb adds to d what other knows better.
func (d *draft) absorb(other *draft) {
	if !d.date.Equal(other.date.Time) {
		return
	}
	if other.clock != nil && d.last.IsZero() && (d.clock == nil || d.cues.Has(lang.Aside) && !other.cues.Has(lang.Aside) || other.clock.Ranged && !d.clock.Ranged && d.span().Start == other.span().Start) {
		d.clock, d.end, d.part = other.clock, other.end, other.part
		d.at, d.from, d.to, d.words, d.page, d.evidence, d.cues = other.at, other.from, other.to, other.words, other.page, other.evidence, other.cues
		d.place = cmp.Or(other.place, d.place)
	}
	if d.bare && !other.bare {
		d.date, d.bare = other.date, false
	}
	if d.title.rank == unnamed {
		d.doubt = other.doubt
	}
	d.title = better(d.title, other.title)
	d.place, d.link = cmp.Or(d.place, other.place), cmp.Or(d.link, other.link)
	d.series, d.former, d.last = cmp.Or(d.series, other.series), cmp.Or(d.former, other.former), cmp.Or(d.last, other.last)
	d.cancelled = d.cancelled || other.cancelled
	d.proposed = d.proposed && (other.proposed || other.clock == nil)
}

// keywords returns the words of a title, folded, without the shortest.
func keywords(title string) []string {
	words := strings.FieldsFunc(lang.Fold(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < 3 && word[0] > '9' || word == "the" || word == "and" })
}

// similar reports whether most words of the shorter title are in the longer.
func similar(a, b string) bool {
	short, long := keywords(a), keywords(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	shared := 0
	for _, word := range short {
		if slices.ContainsFunc(long, func(w string) bool { return strings.TrimSuffix(w, "s") == strings.TrimSuffix(word, "s") }) {
			shared++
		}
	}
	return 2*shared > len(short)
}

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
	for _, d := range earlier {
		switch clock := p.newClock(); {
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
func (p *page) newClock() *draft {
	for at := 1; at < len(p.sentences); at++ {
		if s := &p.sentences[at]; !s.routine && !s.has(when.Dates) && s.cues.Has(lang.Move|lang.Begin|lang.Propose|lang.Agree) {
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
	return earlier
}

// picks reports whether d names the day of an earlier draft.
func (d *draft) picks(earlier *draft) bool {
	if d.words != nil && len(d.words.Days) > 0 && d.words.Days[0].Bare() {
		return d.words.Days[0].Weekday == when.Weekday(earlier.date.Time)
	}
	return d.date.Equal(earlier.date.Time)
}

// override lets a reply's events stand for the earlier ones, from which they take what they lack.
func (p *page) override(own, earlier []*draft, said lang.Cue) []*draft {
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
		if d.title.rank < named || d.title.borrowed && old.title.rank >= named {
			d.title, d.doubt = old.title, old.doubt
		}
		d.place, d.link = cmp.Or(d.place, old.place), cmp.Or(d.link, old.link)
		if d.clock == nil {
			d.clock, d.end = old.clock, old.end
		}
		if old.clock != nil && d.part == 0 {
			d.part = partOf(old.span().Start)
		}
		if d.former == nil && !old.proposed && !d.cancelled && (!d.date.Equal(old.date.Time) || old.clock != nil && d.span().Start != old.span().Start) {
			d.former = old
		}
		old.dropped = true
	}
	if said.Has(lang.Move|lang.Decline) && len(earlier) == 1 {
		return own
	}
	return append(own, slices.DeleteFunc(earlier, func(d *draft) bool { return d.dropped || d.proposed })...)
}
