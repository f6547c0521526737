package features

import (
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// Sets of cues that are asked about together.
const (
	joining = lang.Article | lang.Pronoun | lang.Verb | lang.Prep | lang.And | lang.Or | lang.Clause | lang.At | lang.Joins | lang.Until
	naming  = lang.Occasion | lang.Venue | lang.Street | lang.Generic | lang.Person | lang.Greeting
	timing  = lang.Begin | lang.End | lang.Depart | lang.Arrive | lang.Aside | lang.Former | lang.Latest | lang.Until
	urging  = lang.Announce | lang.Presents | lang.Future | lang.Past | lang.Deadline
	dull    = lang.Clerical | lang.Parcel | lang.Sale | lang.Hours | lang.Routine | lang.Absence | lang.AutoReply | lang.Others
	turning = lang.Cancel | lang.Move | lang.Delay | lang.Deny | lang.Condition | lang.Propose | lang.Agree | lang.Decline | lang.Tentative | lang.Except
)

// A Mail describes the proposals of one sheet.
type Mail struct {
	*propose.Sheet
	// Naming has the first sample of each question name its facts, which only training needs.
	Naming bool

	hints    []Hint
	messages []summary
	// uses counts the sentences that have each key, and days the dates that name each day.
	uses     map[string]int
	days     map[time.Time]int
	families map[propose.Ref]family
	// keys holds those of each sentence.
	keys []lang.Keys
	// bullets and headings count those up to and with each sentence.
	bullets, headings []int
	// introducers holds, for each item of a list, the sentence before that list, and for any other -1.
	introducers []int
}

// A family counts the records under one date.
type family struct{ entries, times, items int }

// A summary is what holds for one message as a whole.
type summary struct {
	cues                    lang.Cue
	dates, clocks, headings int
	selling, clerical       int
}

// Of surveys a sheet.
func Of(sheet *propose.Sheet) *Mail {
	m := &Mail{
		Sheet: sheet, messages: make([]summary, len(sheet.Messages)), keys: make([]lang.Keys, len(sheet.Sentences)),
		uses: map[string]int{}, days: map[time.Time]int{},
	}
	bullets, headings := 0, 0
	for at := range sheet.Sentences {
		s := &sheet.Sentences[at]
		bullets, headings = bullets+bit(s.First && s.Line.Bullet), headings+bit(s.First && s.Line.Heading)
		m.bullets, m.headings = append(m.bullets, bullets), append(m.headings, headings)
		m.introducers = append(m.introducers, m.introducer(at))
		m.keys[at] = s.Tokens.Keys()
		for _, key := range m.keys[at] {
			m.uses[key]++
		}
		if s.Subject {
			continue
		}
		sum := &m.messages[s.Message]
		sum.cues |= s.Cues
		sum.dates += bit(s.Has(when.Dates))
		sum.clocks += bit(s.Has(when.Times))
		sum.headings += bit(s.Line.Heading)
		sum.selling += bit(s.Cues.Has(lang.Sale))
		sum.clerical += bit(s.Cues.Has(lang.Clerical | lang.Parcel))
	}
	m.families = map[propose.Ref]family{}
	for _, r := range sheet.Records {
		if date, f := r.Days[0].Words, m.families[r.Days[0].Words]; r.At != date.At {
			m.families[date] = family{f.entries + bit(r.Kind == propose.Entry), f.times + bit(r.Kind == propose.Timed), f.items + bit(sheet.Sentences[r.At].Line.Bullet)}
		}
	}
	for _, date := range sheet.Dates {
		m.days[sheet.DayOf(date).Time]++
	}
	return m
}

func (m *Mail) introducer(at int) int {
	switch s := &m.Sentences[at]; {
	case s.Subject || s.Prose && !s.Line.Bullet:
		return -1
	case m.Sentences[at-1].EndsIn(":") || m.introducers[at-1] < 0:
		return at - 1
	}
	return m.introducers[at-1]
}

// samples makes n of them, with one allocation for most of their facts and words.
func (m *Mail) samples(n int, describe func(i int, s *Sample)) []Sample {
	all := make([]Sample, n)
	var facts []int32
	var words []Word
	for i := range all {
		s := &all[i]
		s.naming = m.Naming && i == 0
		if i == 1 {
			facts, words = make([]int32, 0, (n-1)*len(all[0].Facts)), make([]Word, 0, (n-1)*(len(all[0].Words)+4))
		}
		s.Facts, s.Words = facts, words
		describe(i, s)
		if i > 0 {
			facts, words = s.Facts[len(s.Facts):], s.Words[len(s.Words):]
		}
	}
	return all
}

// message describes the message that holds the at'th sentence, and what came after it.
func (m *Mail) message(s *Sample, at int) {
	n := m.Sentences[at].Message
	message, sum := &m.Messages[n], m.messages[n]
	s.count("message", n)
	s.count("messages", len(m.Messages))
	s.is("forwarded", message.Forwarded)
	s.is("prefixed subject", message.Prefixed)
	s.count("message age", days(m.Today().Sub(message.Calendar.Today)))
	// Exact sizes would let the trees learn single mails by heart.
	s.count("sentences before", min(at-message.Subject, 4))
	s.count("sentences after", min(message.End-at, 3))
	s.count("dated sentences", min(sum.dates, 3))
	s.count("timed sentences", min(sum.clocks, 3))
	s.is("has headings", sum.headings > 0)
	s.is("has items", m.bullets[message.End-1] > m.bullets[message.Subject])
	s.count("selling sentences", min(sum.selling, 2))
	s.count("clerical sentences", min(sum.clerical, 2))
	s.cues("subject", m.Sentences[message.Subject].Cues, lang.Occasion|lang.Generic|lang.Dated|urging|dull&^lang.Routine|lang.Cancel|lang.Move)
	m.replies(s, n)
}

// replies describes the messages that are newer than the n'th.
func (m *Mail) replies(s *Sample, n int) {
	var newer summary
	for _, sum := range m.messages[:n] {
		newer.cues |= sum.cues
		newer.dates += sum.dates
		newer.clocks += sum.clocks
	}
	s.cues("reply", newer.cues, turning|lang.Former)
	s.count("reply dates", newer.dates)
	s.count("reply clocks", newer.clocks)
	s.count("reply sentences", m.Messages[n].Subject-n)
}

// shape describes the at'th sentence as it looks, or none if that is not of the same message as own.
func (m *Mail) shape(s *Sample, name string, at, own int) {
	present := at >= 0 && at < len(m.Sentences) && m.Sentences[at].Message == m.Sentences[own].Message
	if !present {
		at = own
	}
	first, sentence := len(s.Facts), &m.Sentences[at]
	s.under(name, func() {
		s.count("content", sentence.Content)
		s.count("heading", sentence.Line.Rank())
		s.is("prose", sentence.Prose)
		s.is("bullet", sentence.Line.Bullet)
		s.is("opens paragraph", sentence.First && sentence.Line.Opens)
		s.is("begins line", sentence.First)
		s.is("ends line", sentence.Last)
		s.is("has date", sentence.Has(when.Dates))
		s.is("has clock", sentence.Has(when.Times))
		s.is("introduces", sentence.EndsIn(":"))
		s.is("subject", sentence.Subject)
		s.is("field", sentence.Label != 0)
	})
	for i := first; i < len(s.Facts) && !present; i++ {
		s.Facts[i] = -1
	}
}

// apart describes the way from one spot to another.
func (m *Mail) apart(s *Sample, from, to propose.Spot) {
	const far = 99
	a, b := &m.Sentences[from.At], &m.Sentences[to.At]
	sentences, lines, paragraphs := to.At-from.At, b.LineNumber-a.LineNumber, b.Paragraph-a.Paragraph
	if a.Message != b.Message || a.Subject != b.Subject {
		sentences, lines, paragraphs = -far, -far, -far
	}
	first, last, way, tokens := from, to, 1, far
	if to.Compare(from) < 0 {
		first, last, way = to, from, -1
	}
	var between lang.Tokens
	if from.At == to.At {
		between = a.Tokens.Between(first.To, last.From)
		tokens = len(between) + 1
	}
	first.From = max(first.To, first.From+1)
	s.count("messages apart", b.Message-a.Message)
	s.count("sentences apart", sentences)
	s.count("lines apart", lines)
	s.count("paragraphs apart", paragraphs)
	s.count("tokens apart", way*tokens)
	s.count("indent apart", b.Line.Indent-a.Line.Indent)
	s.is("same section", a.Heading == b.Heading)
	s.count("dates between", propose.Before(m.Dates, last)-propose.Before(m.Dates, first))
	s.count("clocks between", propose.Before(m.Clocks, last)-propose.Before(m.Clocks, first))
	s.count("bullets between", m.bullets[last.At]-m.bullets[first.At])
	s.count("headings between", m.headings[last.At]-m.headings[first.At])
	s.cues("between", between.Cues(), lang.Verb|lang.Pronoun|lang.And|lang.Or|lang.Clause|lang.Occasion|lang.Announce)
	s.is("between comma", hasMark(between, ","))
	s.is("between break", hasMark(between, ";()|"))
}

// lead returns the last few tokens before the i'th, back to a mark or a date.
func lead(ts lang.Tokens, i, most int) lang.Tokens {
	from := i
	for from > max(i-most, 0) && !ts[from-1].Is(lang.Dated) && (from == i || !ts[from-1].OneOf(",;(|")) {
		from--
	}
	return ts[from:i]
}

func hasMark(ts lang.Tokens, marks string) bool {
	for _, t := range ts {
		if t.OneOf(marks) {
			return true
		}
	}
	return false
}

// markAt gives each kind of token a number, which puts like kinds side by side.
func markAt(ts lang.Tokens, i int) int {
	t := ts.At(i)
	for n, marks := range [...]string{"|", ":", "-", `"`, "()[]", ".!?", ","} {
		if t.OneOf(marks) {
			return 2 + n
		}
	}
	switch {
	case t.Word == "":
		return 0
	case t.Kind == lang.Symbol:
		return 1
	case t.Is(lang.Dated):
		return 9
	case t.Is(lang.Function):
		return 10
	}
	return 11 + int(t.Case)
}

func days(d time.Duration) int { return int(d / (24 * time.Hour)) }
