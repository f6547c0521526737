package prose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/layout"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A draft is a day that a message names, on its way to being an event or being dropped.
type draft struct {
	page *page
	// at is the index of its sentence, of which tokens from to to are its share.
	at, from, to int
	// words are those that name the day. They are nil for an item under a day's heading.
	words *when.Mention
	// bare says that they are only a weekday, or "today" and the like.
	bare bool

	date when.Date
	// last is the last day, if there are several.
	last time.Time
	// clock gives the start, and end the end if that came apart from it.
	clock, end *when.Mention
	length     time.Duration
	part       when.Part
	series     *series

	title name
	place string
	link  string
	// cues are those of its clause, and lead those of the words just before its date.
	cues, lead lang.Cue
	// listed marks an entry of a list or a table, as against a remark in prose.
	listed bool

	cancelled, proposed, dropped bool
	// former is the draft that says when this event was to be.
	former   *draft
	doubt    string
	evidence layout.Span
	// stamp is set when a later message than its own has changed it.
	stamp time.Time
}

func (d *draft) sentence() *sentence { return &d.page.sentences[d.at] }

// possessive reports whether d's day is a "Monday's" or a "today's".
func (d *draft) possessive() bool {
	return d.bare && strings.HasSuffix(d.sentence().tokens[d.words.To-1].Word, "'s")
}

// changedDay reports whether d is known to have been on another day.
func (d *draft) changedDay() bool { return d.former != nil && !d.former.date.Equal(d.date.Time) }

// cite widens the evidence to take in s, if that is near.
func (d *draft) cite(s *sentence) {
	const most = 600
	span := s.span()
	if wider := (layout.Span{From: min(d.evidence.From, span.From), To: max(d.evidence.To, span.To)}); wider.To-wider.From <= most && s != d.page.subject() && d.at != 0 {
		d.evidence = wider
	}
}

// draftsOf makes a draft of each day that the at'th sentence names.
func (p *page) draftsOf(at int) []*draft {
	s := &p.sentences[at]
	var heads []*draft
	for i := range s.mentions {
		if m := &s.mentions[i]; m.Kind == when.Dates && !p.spelledOut(s, i) {
			d := &draft{page: p, at: at, to: len(s.tokens), words: m, part: m.Part, evidence: s.span(), bare: m.Days[0].Day == 0 && m.Days[0].Month == 0}
			if len(heads) > 0 {
				before := heads[len(heads)-1]
				before.to = s.divide(before.words, m)
				d.from = before.to
			}
			heads = append(heads, d)
		}
	}
	var drafts []*draft
	for _, d := range heads {
		d.readClause()
		d.readClocks(s, d.from, d.to)
	}
	shareClocks(heads)
	for _, d := range heads {
		dates := p.resolve(d)
		p.calendar.Last, p.lastAt = dates[0].Time, at
		if d.words.Ranged {
			d.last, dates[0].Doubt = dates[1].Time, cmp.Or(dates[0].Doubt, dates[1].Doubt)
			dates = dates[:1]
		}
		for _, date := range dates {
			one := *d
			one.date, one.proposed = date, d.words.Choice
			drafts = append(drafts, one.perClock()...)
		}
	}
	return drafts
}

// spelledOut reports whether the i'th mention is a weekday whose date stands
// beside it, as in "Saturday's walk (April 17)" and "April 17 (a Saturday)".
func (p *page) spelledOut(s *sentence, i int) bool {
	m := &s.mentions[i]
	if !m.Days[0].Bare() || len(m.Days) > 1 {
		return false
	}
	dates := func(n int) bool {
		if n < 0 || n == len(s.mentions) || s.mentions[n].Kind != when.Dates {
			return false
		}
		day := s.mentions[n].Days[0]
		return day.Day != 0 && day.Weekday == 0 && when.Weekday(p.calendar.Date(day).Time) == m.Days[0].Weekday
	}
	const apart = lang.And | lang.Or | lang.Clause | lang.Move
	return dates(i-1) && m.From-s.mentions[i-1].To <= 3 && !s.tokens[s.mentions[i-1].To:m.From].Has(apart) ||
		dates(i+1) && !s.tokens[m.To:s.mentions[i+1].From].Has(apart)
}

// divide returns where the words about one date give way to those about the next.
func (s *sentence) divide(a, b *when.Mention) int {
	from, to := a.To, b.From
	for i := to - 1; i > from; i-- {
		if t := s.tokens[i]; t.Word == ";" || t.Is(lang.And|lang.Clause) && s.tokens[i-1].Word == "," {
			return i
		}
	}
	dateFirst := s.has(when.Times) && s.find(when.Dates).From < s.find(when.Times).From
	for _, m := range s.mentions {
		switch {
		case m.Kind != when.Times || m.From < from || m.To > to:
		case !dateFirst, glue(s.tokens[m.To:b.From]) && s.tokens[a.To:m.From].Has(lang.Verb) && !s.tokens[m.To:b.From].Has(lang.And|lang.Or|lang.Joins|lang.Until):
			to = m.From
		case from == a.To:
			from = m.To
		}
	}
	best, rank := from, 0
	if s.tokens[0].Is(lang.Dated) {
		best = to
	}
	for i := from; i < to; i++ {
		r := 0
		switch t := s.tokens[i]; {
		case t.Word == ";" || t.Is(lang.Clause):
			r = 4
		case t.Is(lang.And|lang.Or) && (s.tokens[i-1].Kind == lang.Punct || s.tokens[i-1].Is(lang.Dated)):
			r = 3
		case t.Is(lang.And | lang.Or):
			r = 2
		case t.Word == "," || t.Word == "(" || t.Word == "|":
			r = 1
		}
		if r > rank {
			best, rank = i, r
		}
	}
	return best
}

// readClause gathers the cues of the clause around the date.
func (d *draft) readClause() {
	ts := d.sentence().tokens
	from, to := d.words.From, d.words.To
	for from > 0 && !ts[from].Is(lang.Clause) && ts[from].Word != ";" && (from > d.from || !ts[from].Is(lang.And)) {
		from--
	}
	for to < d.to && !ts[to].Is(lang.Clause) && ts[to].Word != ";" {
		to++
	}
	d.cues = ts[from:to].Cues()
	if comma := slices.IndexFunc(ts.Between(d.words.To, to), func(t lang.Token) bool { return t.Word == "," }); comma >= 0 && d.sentence().has(when.Times) {
		// "Sunday at 4, as you suggested" is not in the past.
		d.cues = d.cues&^lang.Past | ts[from:d.words.To+comma].Cues()
	}
	d.lead = leadOf(ts[:d.words.From])
}

// leadOf returns the cues of the last few words of ts.
func leadOf(ts lang.Tokens) lang.Cue {
	var cues lang.Cue
	for i, words := len(ts)-1, 0; i >= 0 && words < 2 && len(ts)-i < 9; i-- {
		t := ts[i]
		if t.Is(lang.Dated) || cues != 0 && (t.Word == "," || t.Word == ";" || t.Is(lang.And)) {
			break
		}
		cues |= t.Cues
		if t.Kind == lang.Word && !t.Is(lang.Function) {
			words++
		}
	}
	return cues
}

// resolve works out the days of d's words. A weekday on its own means a day
// that the message gives in full, if there is one.
func (p *page) resolve(d *draft) []when.Date {
	calendar := p.calendar
	calendar.Ahead = !d.cues.Has(lang.Past) && (d.cues.Has(lang.Future|lang.Announce) || !d.sentence().prose)
	calendar.Announced = calendar.Ahead && d.clock != nil && d.cues.Has(lang.Announce) && d.cues.Has(lang.Future)
	if week := d.sentence().find(when.Week); week != nil {
		calendar.Week = calendar.WeekOf(*week)
	}
	dates := calendar.Dates(*d.words)
	day := d.words.Days[0]
	if !day.Bare() || len(dates) > 1 || day.Which == when.Last || day.InWeek {
		return dates
	}
	if within, ok := d.withinRun(); ok {
		return []when.Date{{Time: within}}
	}
	if next := when.OnOrAfter(calendar.Last, day.Weekday); d.runsOn() && next.Sub(calendar.Last) <= 2*oneDay && next.After(dates[0].Time) {
		if d.at == p.lastAt || d.cues.Has(lang.End) || next.Equal(calendar.Last) {
			return []when.Date{{Time: next}}
		}
		return []when.Date{{Time: next, Doubt: "The weekday was counted from the date before it, but could also mean " + dates[0].Format("2 January") + "."}}
	}
	known := p.named[day.Weekday]
	refers := day.Which == when.Any && d.sentence().prose && d.at >= known.from
	if !known.IsZero() && calendar.Week.IsZero() && (refers || known.Sub(p.calendar.Today) < 8*oneDay || known.Equal(dates[0].Time)) {
		return []when.Date{{Time: known.Time}}
	}
	if dates[0].Equal(p.calendar.Today) && day.Which == when.Any && calendar.Week.IsZero() && !d.cues.Has(lang.Past) {
		dates[0] = when.Date{Time: dates[0].AddDate(0, 0, 7), Doubt: "The mail names the weekday on which it was sent, so it may mean that day or a week later."}
	}
	return dates
}

// runsOn reports whether d's weekday may count from the date just before it:
// "It starts on Friday the 19th, and pickup is Saturday."
func (d *draft) runsOn() bool {
	p, s := d.page, d.sentence()
	near := d.at == p.lastAt || s.prose && d.at-p.lastAt <= 3 && p.sentences[p.lastAt].paragraph == s.paragraph
	return near && d.words.Days[0].Which == when.Any && !d.cues.Has(lang.Past|lang.Deadline)
}

// headsWeek reports whether d is a run of days to which the weekdays on the next lines belong.
func (d *draft) headsWeek() bool {
	p := d.page
	if span := d.last.Sub(d.date.Time); span < 2*oneDay || span > 6*oneDay || d.bare || d.at+1 == len(p.sentences) {
		return false
	}
	next := &p.sentences[d.at+1]
	day := next.find(when.Dates)
	return next.first && day != nil && day.From == 0 && day.Days[0].Bare()
}

// noteRun remembers a coming run of days, until the day of something else is named.
func (p *page) noteRun(found []*draft) {
	for _, d := range found {
		switch span := d.last.Sub(d.date.Time); {
		case d.bare || d.words == nil || d.lead.Has(lang.Latest|paperwork):
		case span > 0 && span < 7*oneDay && !d.date.Before(p.calendar.Today):
			p.run = d
		default:
			p.run = nil
		}
	}
}

// withinRun reads "Friday:" or "on the Saturday" as a day of the run named before it.
func (d *draft) withinRun() (time.Time, bool) {
	run, s, day := d.page.run, d.sentence(), d.words.Days[0]
	if run == nil || day.Which != when.Any || d.at-run.at > reach || d.cues.Has(lang.Past|lang.Deadline) || d.lead.Has(lang.Latest) {
		return time.Time{}, false
	}
	date := when.OnOrAfter(run.date.Time, day.Weekday)
	refers := !s.prose || s.tokens.At(d.words.From-1).Is(lang.Article) || s.paragraph == run.sentence().paragraph
	return date, refers && !date.After(run.last)
}
