package prose

import (
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/layout"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
	"github.com/emaildrop/emaildrop/sdk"
)

const oneDay = 24 * time.Hour

// A page is one message of a thread, made ready to read.
type page struct {
	text      string
	sender    string
	sent      time.Time
	forwarded bool
	// replying says that an earlier message has events, which this one may change in few words.
	replying bool

	language *lang.Language
	finder   *when.Finder
	calendar when.Calendar
	// sentences[0] is the subject.
	sentences []sentence
	// cues are those of the whole body.
	cues lang.Cue
	// selling and clerical count the sentences that speak of a sale and of paperwork.
	selling, clerical int
	// dated says that the message names a day at all.
	dated bool
	// lastAt is the sentence that gave calendar.Last.
	lastAt int
	// run is the last run of a few days, as long as weekdays may still stand for its days.
	run *draft
	// named holds, by weekday, a coming day that the message gives in full.
	named [8]namedDay

	warnings []string
}

type namedDay struct {
	time.Time
	// from is the first sentence in which its weekday alone can stand for it.
	from int
}

// A thread is a mail's subject and text, and what its pages share.
type thread struct {
	text    string
	subject layout.Span
	mail    sdk.Mail
	reader  Reader
	finders [lang.Count]*when.Finder
}

func newThread(mail sdk.Mail, reader Reader) *thread {
	if reader.Zone == nil {
		reader.Zone = time.UTC
	}
	if _, offset := mail.Sent.Zone(); offset == 0 {
		mail.Sent = mail.Sent.In(reader.Zone) // a server's clock tells nothing of the writer's day
	}
	return &thread{text: mail.Subject + "\n" + mail.Text, subject: layout.Span{To: len(mail.Subject)}, mail: mail, reader: reader}
}

func (t *thread) finder(id lang.ID) *when.Finder {
	if t.finders[id] == nil {
		t.finders[id] = when.NewFinder(id)
	}
	return t.finders[id]
}

func (t *thread) page(m layout.Message) *page {
	lines, id := layout.Lines(t.text, m, t.finder)
	p := &page{text: t.text, sender: t.mail.FromName, sent: t.mail.Sent, forwarded: m.Forwarded, language: id.Language(), finder: t.finder(id)}
	if m.Sender != (layout.Span{}) {
		p.sender = displayName(t.text[m.Sender.From:m.Sender.To])
	}
	if sent, ok := t.sentAt(m.Sent, id); ok {
		p.sent = sent
	}
	if m.Subject == (layout.Span{}) {
		m.Subject = t.subject
	}
	subject := lang.Tokenize(nil, t.text, m.Subject.From, min(m.Subject.To, m.Subject.From+500))
	p.language.Mark(subject)
	p.sentences = append(make([]sentence, 0, len(lines)+len(lines)/2+4), sentence{tokens: subject, mentions: p.mentions(subject), line: &layout.Line{}, paragraph: -1})
	p.subject().study()
	p.cut(lines)
	p.calendar = when.Calendar{Today: when.Midnight(p.sent), DayFirst: p.dayFirst(t.reader.DateOrder)}
	p.survey()
	return p
}

// sentAt reads the date in a quoted header, which a mail program wrote in its
// own user's language. One that is later than the mail itself is not believed.
func (t *thread) sentAt(span layout.Span, likely lang.ID) (time.Time, bool) {
	if span == (layout.Span{}) {
		return time.Time{}, false
	}
	ts := lang.Tokenize(nil, t.text, span.From, min(span.To, span.From+200))
	for n := range lang.Count {
		id := (likely + n) % lang.Count
		s := sentence{mentions: t.finder(id).Find(ts)}
		m := s.find(when.Dates)
		if m == nil || m.Days[0].Year == 0 {
			continue
		}
		today, dayFirst := when.Midnight(t.mail.Sent), t.reader.DateOrder == sdk.DayFirst || id.Language().DayFirst
		for _, order := range []bool{dayFirst, !dayFirst} {
			date := when.Calendar{Today: today, DayFirst: order}.Date(m.Days[0])
			if date.IsZero() || date.After(today.Add(oneDay)) {
				continue
			}
			var clock time.Duration
			if m := s.find(when.Times); m != nil {
				clock = m.Span(when.Morning, true).Start
			}
			return time.Date(date.Year(), date.Month(), date.Day(), 0, int(clock.Minutes()), 0, 0, t.mail.Sent.Location()), true
		}
	}
	return time.Time{}, false
}

// dayFirst says how this message writes 3/4: as its own unmistakable dates show, or else as the reader does.
func (p *page) dayFirst(order sdk.DateOrder) bool {
	votes := 0
	for i := range p.sentences {
		for _, m := range p.sentences[i].mentions {
			switch {
			case m.Kind != when.Dates || !m.Days[0].Swappable || m.Weak:
			case m.Days[0].Month > 12:
				votes++
			case m.Days[0].Day > 12:
				votes--
			}
		}
	}
	return p.language.DayFirst || votes > 0 || votes == 0 && order == sdk.DayFirst
}

func (p *page) subject() *sentence { return &p.sentences[0] }

// survey notes what holds for the message as a whole.
func (p *page) survey() {
	for i := range p.sentences {
		s := &p.sentences[i]
		if i > 0 {
			p.cues |= s.cues
		}
		p.dated = p.dated || s.has(when.Dates)
		if s.cues.Has(lang.Clerical | lang.Parcel) {
			p.clerical++
		}
		if s.cues.Has(lang.Sale) && !s.taken {
			p.selling++
		}
		for _, m := range s.mentions {
			if m.Kind != when.Dates || m.Days[0].Bare() {
				continue
			}
			date := p.calendar.Date(m.Days[0])
			if weekday := when.Weekday(date.Time); !date.Before(p.calendar.Today) && p.named[weekday].IsZero() && (m.Days[0].Day != 0 || m.Days[0].Weekday != 0) {
				p.named[weekday] = namedDay{Time: date.Time, from: i}
				if m.Days[0].Weekday != 0 {
					p.named[weekday].from = 0
				}
			}
		}
	}
}

// read returns the events of the page, each as a finished draft. The subject's
// date does not count in a reply, which only repeats it.
func (p *page) read() []*draft {
	if p.subject().cues.Has(lang.AutoReply) {
		return nil
	}
	drafts := p.finish(p.gather(1, len(p.sentences)))
	if len(drafts) == 0 && !p.replying && len(p.subject().mentions) > 0 {
		drafts = p.finish(p.gather(0, 1))
	}
	if len(drafts) == 0 {
		drafts = p.finish(p.undatedSeries())
	}
	return drafts
}

// gather drafts the days in a run of sentences that may be those of events.
func (p *page) gather(from, to int) []*draft {
	var drafts []*draft
	if week := p.subject().find(when.Week); week != nil && !p.subject().tokens.At(week.From-1).Is(lang.And) {
		p.calendar.Week = p.calendar.WeekOf(*week)
	}
	if days := p.subject().find(when.Dates); days != nil && days.Ranged && days.Days[0].Day != 0 {
		if dates := p.calendar.Dates(*days); dates[1].Sub(dates[0].Time) < 7*oneDay {
			p.calendar.Week = dates[0].Time
		}
	}
	for at := from; at < to; at++ {
		s := &p.sentences[at]
		if week := s.find(when.Week); week != nil && (!s.prose || s.introduces()) && !s.cues.Has(lang.Past) {
			p.calendar.Week = p.calendar.WeekOf(*week)
		}
		if s.taken || !s.has(when.Dates) {
			continue
		}
		if len(drafts) >= maxDrafts {
			p.warnings = append(p.warnings, tooMany)
			break
		}
		found := p.draftsOf(at)
		if items := p.agenda(found); items != nil {
			found = items
		}
		if len(found) == 1 && found[0].headsWeek() {
			p.calendar.Week = found[0].date.Time
		}
		p.noteRun(found)
		drafts = append(drafts, found...)
		if len(found) == 1 {
			drafts = append(drafts, p.laterRows(found[0])...)
		}
	}
	return drafts
}

// finish takes drafts through the steps that complete, judge and merge them.
func (p *page) finish(drafts []*draft) []*draft {
	sweep := func() { drafts = slices.DeleteFunc(drafts, func(d *draft) bool { return d.dropped }) }
	p.joinSeries(drafts)
	sweep()
	joinEnds(drafts)
	sweep()
	for _, d := range drafts {
		d.title = d.ownTitle()
	}
	p.joinMoves(drafts)
	for _, d := range drafts {
		d.dropped = d.dropped || d.noise()
	}
	sweep()
	dated := slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return d.bare && d.clock == nil })
	for i, d := range drafts {
		var before *draft
		if i > 0 {
			before = drafts[i-1]
		}
		d.complete(before, !slices.ContainsFunc(dated, func(other *draft) bool { return !other.date.Equal(d.date.Time) }))
	}
	timed := slices.ContainsFunc(drafts, func(d *draft) bool { return d.clock != nil })
	for _, d := range drafts {
		d.judge(company{len(drafts), timed, drafts[0]})
	}
	sweep()
	drafts = merge(drafts)
	if len(drafts) == 1 {
		drafts[0].completeAlone()
	}
	p.shareRemarks(drafts)
	sharePlace(drafts)
	return drafts
}
