package prose

import (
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
		if repeat == nil {
			continue
		}
		for next < len(drafts) && drafts[next].at < at-reach/3 {
			next++
		}
		var near []*draft
		for _, d := range drafts[next:min(next+2*reach, len(drafts))] {
			other := d.sentence()
			if !d.dropped && d.series == nil && d.words != nil && d.at > 0 && !d.date.IsZero() && d.at <= at+reach/2 && !d.lead.Has(lang.Deadline|lang.Clerical) &&
				(d.at == at || !other.line.Bullet && other.repeat() == nil || other.label != 0) && other.paragraph-s.paragraph <= 1 && (s.paragraph <= other.paragraph || d.lead.Has(lang.Begin)) {
				near = append(near, d)
			}
		}
		p.beginSeries(at, repeat, near)
	}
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

func (p *page) beginSeries(at int, repeat *when.Mention, near []*draft) {
	opens := func(d *draft) bool {
		if d.lead.Has(lang.Except|lang.End|lang.Cancel) || repeat.Weak && (d.at != at || !d.lead.Has(lang.Begin) && d.last.IsZero() && d.sentence().find(when.Length) == nil) {
			return false
		}
		begins := d.lead.Has(lang.Begin) || d.sentence().tokens.Between(d.from, d.words.From).Has(lang.Begin) && repeat.Rule.Falls(d.date.Time)
		return begins && (d.at == at || repeat.Rule.Falls(d.date.Time)) || d.last.Sub(d.date.Time) > 7*oneDay || d.at == at && len(near) == 1 && repeat.Rule.Falls(d.date.Time)
	}
	s := &p.sentences[at]
	first := slices.IndexFunc(near, opens)
	fromNow := first < 0
	if fromNow {
		if first = slices.IndexFunc(near, func(d *draft) bool { return d.at == at && d.lead.Has(lang.End) }); first < 0 || repeat.Weak {
			return
		}
	}
	d := near[first]
	d.series = &series{rule: repeat.Rule, until: d.last}
	if d.last = (time.Time{}); fromNow {
		d.series.until, d.date.Time = d.date.Time, p.calendar.Today.Add(oneDay)
	}
	d.date.Time = repeat.Rule.First(d.date.Time)
	excepting := false
	for _, other := range near {
		cues := other.sentence().tokens.Between(other.from, other.to).Cues()
		switch excepting = cues.Has(lang.Except|lang.Cancel) && other != d || excepting && glue(other.sentence().tokens.Between(other.from, other.words.From)) && other.from > 0; {
		case other == d || other.date.Before(d.date.Time):
		case excepting:
			d.series.skip(other)
		case other.sentence().tokens.Between(other.from, other.words.From).Has(lang.End) && d.series.until.IsZero(), other.at == d.at && other.lead.Has(lang.Joins) && d.series.until.IsZero():
			d.series.until, other.dropped = other.date.Time, true
			if d.clock == nil {
				d.clock = other.clock
			}
		}
	}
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
