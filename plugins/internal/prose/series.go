package prose

import (
	"cmp"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A series is how an event repeats.
type series struct {
	rule   when.Rule
	until  time.Time
	count  int
	except []time.Time
}

// joinSeries makes one event of "every Wednesday" and the dates near it that begin, end or interrupt it.
func (p *page) joinSeries(drafts []*draft) {
	next := 0
	for at := 1; at < len(p.sentences); at++ {
		s := &p.sentences[at]
		repeat := s.repeat()
		if repeat == nil || s.tokens.At(repeat.To).Is(lang.Past) { // "every Sunday since April"
			continue
		}
		for next < len(drafts) && drafts[next].at < at-reach/3 {
			next++
		}
		var near []*draft
		for _, d := range drafts[next:min(next+2*reach, len(drafts))] {
			if d.free() && d.bearsOn(at) {
				near = append(near, d)
			}
		}
		p.beginSeries(at, repeat, near)
	}
}

// free reports whether d is a date that a series may still claim.
func (d *draft) free() bool {
	return !d.dropped && d.series == nil && d.words != nil && d.at > 0 && !d.date.IsZero() && !d.lead.Has(lang.Deadline|lang.Clerical)
}

// bearsOn reports whether d stands close enough to the at'th sentence to be about its series.
func (d *draft) bearsOn(at int) bool {
	own := d.sentence()
	below := own.paragraph - d.page.sentences[at].paragraph
	near := d.at <= at+reach/2 && below <= 1 && (below >= 0 || d.lead.Has(lang.Begin))
	separate := d.at != at && own.label == 0 && (own.line.Bullet && (below != 0 || !d.lead.Has(lang.Begin|lang.End)) || own.repeat() != nil)
	return near && !separate
}

// repeat returns the plainest words in s that say that something repeats.
func (s *sentence) repeat() *when.Mention {
	var found *when.Mention
	for i := range s.mentions {
		if m := &s.mentions[i]; m.Kind == when.Repeat && !s.routine && (found == nil || found.Weak && !m.Weak) {
			if found != nil {
				m.Rule.Every = max(m.Rule.Every, found.Rule.Every)
			}
			found = m
		}
	}
	return found
}

// beginSeries gives the repeat in the at'th sentence to the date that opens it or,
// failing that, runs it from tomorrow to the date that ends it.
func (p *page) beginSeries(at int, repeat *when.Mention, near []*draft) {
	var d *draft
	if p.fortnightly(at, repeat) {
		repeat.Rule.Nths, repeat.Rule.Every = nil, 2
	}
	if i := slices.IndexFunc(near, func(d *draft) bool { return d.opens(at, repeat, len(near) == 1) }); i >= 0 {
		d = near[i]
		d.series = &series{rule: repeat.Rule, until: d.last}
	} else if i := slices.IndexFunc(near, func(d *draft) bool { return d.at == at && d.lead.Has(lang.End) }); i >= 0 && !repeat.Weak {
		d = near[i]
		d.series = &series{rule: repeat.Rule, until: d.date.Time}
		d.date.Time = p.calendar.Today.Add(oneDay)
	} else {
		return
	}
	d.date.Time, d.last = repeat.Rule.First(d.date.Time), time.Time{}
	d.bound(near)
	s := &p.sentences[at]
	if d.at == at {
		d.from, d.to = 0, len(s.tokens)
	} else if s.has(when.Times) || !d.sentence().prose {
		d.title = (&draft{page: p, at: at, to: len(s.tokens), words: repeat}).ownTitle()
	}
	d.part = max(d.part, repeat.Part)
	d.cues &^= lang.Routine
	d.borrow(s)
	for i := max(min(at, d.at)-1, 1); i < min(max(at, d.at)+2, len(p.sentences)); i++ {
		d.series.measure(&p.sentences[i])
	}
}

// fortnightly reports whether "every second Friday" is every other one, as it is in
// British and Australian use, rather than the second of each month.
func (p *page) fortnightly(at int, repeat *when.Mention) bool {
	last := p.sentences[at].tokens[repeat.To-1]
	return p.calendar.DayFirst && slices.Equal(repeat.Rule.Nths, []int{2}) && p.finder.Names(last)
}

// opens reports whether d is the first day of the repeat in the at'th sentence.
func (d *draft) opens(at int, repeat *when.Mention, onlyDate bool) bool {
	beside, falls := d.at == at, repeat.Rule.Falls(d.date.Time)
	bounded := d.lead.Has(lang.Begin) || !d.last.IsZero() || d.sentence().has(when.Length)
	switch {
	case d.lead.Has(lang.Except | lang.End | lang.Cancel), repeat.Weak && (!beside || !bounded):
		return false
	case d.last.Sub(d.date.Time) > 7*oneDay:
		return true
	case d.lead.Has(lang.Begin):
		return beside || falls
	}
	return falls && (d.leadUp().Has(lang.Begin) || beside && onlyDate)
}

// leadUp returns the words of d's share that come before its date.
func (d *draft) leadUp() lang.Tokens { return d.sentence().tokens.Between(d.from, d.words.From) }

// bound takes the end of d's series, and the days that it skips, from the dates near it.
func (d *draft) bound(near []*draft) {
	skipping := false
	for _, other := range near {
		excepted := other != d && other.sentence().tokens.Between(other.from, other.to).Has(lang.Except|lang.Cancel)
		skipping = excepted || skipping && other.from > 0 && glue(other.leadUp())
		closes := other.leadUp().Has(lang.End) || other.at == d.at && other.lead.Has(lang.Joins)
		if other.clock != nil && other.sentence().paragraph != d.sentence().paragraph && !d.series.rule.Falls(other.date.Time) {
			continue // the end of something else
		}
		switch {
		case other == d || other.date.Before(d.date.Time):
		case skipping:
			d.series.skip(other)
		case closes && d.series.until.IsZero():
			d.series.until, other.dropped = other.date.Time, true
			d.clock = cmp.Or(d.clock, other.clock)
		}
	}
}

// skip leaves out the days of d.
func (s *series) skip(d *draft) {
	d.dropped = true
	for day := d.date.Time; day.Equal(d.date.Time) || !day.After(d.last); day = day.Add(oneDay) {
		if s.rule.Falls(day) && len(s.except) < maxEvents {
			s.except = append(s.except, day)
		}
		if day.Sub(d.date.Time) > 366*oneDay {
			return
		}
	}
}

// measure takes the number of repeats from "for six weeks" or "8 lessons".
func (s *series) measure(in *sentence) {
	for _, m := range in.mentions {
		switch {
		case m.Kind != when.Length || s.count != 0 || !s.until.IsZero():
		case m.Unit == when.Weeks:
			s.count = max(m.Count*max(len(s.rule.Weekdays), 1)/max(s.rule.Every, 1), 1)
		case m.Unit == when.Sessions, m.Unit == when.Months && len(s.rule.Nths) == 1:
			s.count = m.Count
		}
	}
}

// undatedSeries drafts "choir is every Tuesday at 7" in a message that announces nothing else.
func (p *page) undatedSeries() []*draft {
	var drafts []*draft
	for at := 1; at < len(p.sentences) && len(drafts) < reach; at++ {
		s := &p.sentences[at]
		repeat := s.repeat()
		if repeat == nil || repeat.Weak || !s.has(when.Times) || s.cues.Has(lang.Routine|lang.Past) || s.has(when.Dates) {
			continue
		}
		d := &draft{page: p, at: at, to: len(s.tokens), words: repeat, part: repeat.Part, cues: s.cues, evidence: s.span(), series: &series{rule: repeat.Rule}}
		d.date = when.Date{Time: repeat.Rule.First(p.calendar.Today.Add(oneDay)), Doubt: "The mail does not say when the series begins."}
		d.readClocks(s, 0, d.to)
		d.series.measure(s)
		if d.ownTitle().rank >= named && (p.subject().cues.Has(lang.Occasion) || s.cues.Has(lang.Announce)) {
			drafts = append(drafts, d)
		}
	}
	return drafts
}
