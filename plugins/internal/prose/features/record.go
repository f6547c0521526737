package features

import (
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// Record describes a record, for the questions of what it announces.
func (m *Mail) Record(r *propose.Record) Sample {
	s := &Sample{naming: m.Naming, Facts: make([]int32, 0, 400), Words: make([]Word, 0, 128)}
	s.flags("kind", 1<<r.Kind, int(propose.Repeated)+1)
	s.count("nth", r.Nth)
	s.count("readings", len(r.Days))
	m.day(s, r.Days[0])
	s.under("clock", func() { m.nearestClock(s, r) })
	s.under("date", func() { m.apart(s, r.Spot, spotOf(r.Days[0].Words, r.Spot)) })
	m.context(s, r.Spot)
	m.neighbours(s, r)
	m.siblings(s, r)
	m.message(s, r.At)
	m.wordsAround(s, r.Spot)
	return *s
}

func spotOf(ref propose.Ref, otherwise propose.Spot) propose.Spot {
	if ref.Mention == nil {
		return otherwise
	}
	return ref.Spot()
}

// day describes a reading of a day, and how it was written.
func (m *Mail) day(s *Sample, day propose.Day) {
	var words when.Mention
	var written when.Day
	if day.Words.Mention != nil {
		words, written = *day.Words.Mention, day.Words.Days[0]
	}
	run := 0
	if !day.Last.IsZero() {
		run = days(day.Last.Sub(day.Time))
	}
	s.count("days ahead", days(day.Sub(m.Today())))
	s.count("days long", run)
	s.count("dates of that day", m.days[day.Time])
	s.is("weekend", when.Weekday(day.Time) > 5)
	s.is("first or last of month", day.Day() == 1 || day.AddDate(0, 0, 1).Day() == 1)
	s.is("doubted", day.Doubt != "")
	s.flags("via", uint16(day.Via), propose.Vias)
	s.count("days listed", len(words.Days))
	s.count("date tokens", words.To-words.From)
	s.count("part of day", int(words.Part))
	s.count("which", int(written.Which))
	s.is("weak date", words.Weak)
	s.is("choice", words.Choice)
	s.is("holiday", words.Holiday)
	s.is("with year", written.Year != 0)
	s.is("with month", written.Month != 0)
	s.is("with day", written.Day != 0)
	s.is("with weekday", written.Weekday != 0)
	s.is("in figures", written.Swappable)
	s.is("relative", written.Relative)
}

// clock describes how a time of day was written.
func (m *Mail) clock(s *Sample, clock propose.Ref) {
	var words when.Mention
	var hours when.Span
	var before lang.Tokens
	var label lang.Cue
	if clock.Mention != nil {
		sentence := &m.Sentences[clock.At]
		words, hours = *clock.Mention, clock.Span(0, m.MessageOf(clock.At).Language.Clock24)
		before, label = lead(sentence.Tokens, clock.From, 5), sentence.LabelAt(clock.From)
	}
	s.is("given", clock.Mention != nil)
	s.is("weak", words.Weak)
	s.is("ranged", words.Ranged)
	s.is("zoned", words.Zone != "")
	s.is("own zone", words.Zone != "" && m.Zone(&words).Name == m.Zone(&when.Mention{}).Name)
	s.is("with meridiem", words.Start.Meridiem != 0 || words.End.Meridiem != 0)
	s.is("odd minute", words.Start.Minute%5 != 0)
	s.count("tokens", words.To-words.From)
	s.count("hour", int(hours.Start.Hours()))
	s.count("hours long", int(max(hours.End-hours.Start, 0).Hours()))
	s.cues("lead", before.Cues(), timing|lang.Occasion|lang.Announce|lang.Move|lang.Deadline|lang.Deny|lang.Or|lang.And|lang.Joins)
	s.cues("label", label, lang.LabelWhen|lang.Begin|lang.End|lang.Aside|lang.Arrive)
}

// nearestClock describes a record's own time, or else the one most likely to be that.
func (m *Mail) nearestClock(s *Sample, r *propose.Record) {
	var nearest propose.Ref
	next := propose.Before(m.Clocks, r.Spot)
	if next < len(m.Clocks) {
		nearest = m.Clocks[next]
	}
	follows := nearest.Mention != nil && nearest.At == r.At
	if !follows && next > 0 && m.Clocks[next-1].At == r.At {
		nearest = m.Clocks[next-1]
	}
	m.clock(s, nearest)
	m.changed(s, r.Days[0].Time, nearest)
	m.apart(s, r.Spot, spotOf(nearest, r.Spot))
}

// context describes the words around a spot.
func (m *Mail) context(s *Sample, spot propose.Spot) {
	sentence := &m.Sentences[spot.At]
	ts := sentence.Tokens
	s.count("tokens before", spot.From)
	s.count("tokens after", len(ts)-spot.To)
	s.count("mark before", markAt(ts, spot.From-1))
	s.count("mark after", markAt(ts, spot.To))
	s.count("columns", sentence.Column(len(ts)))
	s.count("mentions", len(sentence.Mentions))
	s.count("numbers", numbers(ts))
	s.is("asks", sentence.EndsIn("?"))
	s.is("exclaims", sentence.EndsIn("!"))
	s.is("footer", sentence.Line.Footer)
	s.is("repeats", sentence.Has(when.Repeat))
	s.is("possessive", strings.HasSuffix(ts.At(spot.To-1).Word, "'s"))
	s.cues("label", sentence.LabelAt(spot.From), lang.Label)
	s.cues("just before", ts.At(spot.From-1).Cues, joining|lang.Latest|lang.Numbered|lang.Greeting|lang.Occasion|lang.Deny)
	s.cues("just after", ts.At(spot.To).Cues, joining|naming|lang.Measure)
	s.cues("lead", lead(ts, spot.From, 5).Cues(), lang.Occasion|timing|urging|dull|turning)
	s.cues("trail", ts.Between(spot.To, spot.To+6).Cues(), lang.Occasion|lang.Venue|lang.Past|lang.Deadline|lang.Cancel|lang.Move|lang.End)
	s.cues("sentence", sentence.Cues, naming|timing|urging|dull|turning|lang.None|lang.Or|lang.Deed)
}

func numbers(ts lang.Tokens) (n int) {
	for _, t := range ts {
		n += bit(t.Kind == lang.Number && !t.Is(lang.Dated))
	}
	return n
}

// neighbours describes the lines, and the other dates, around a record.
func (m *Mail) neighbours(s *Sample, r *propose.Record) {
	const asked = lang.Occasion | lang.Venue | lang.Generic | lang.Announce | lang.Past | lang.Deadline | lang.Cancel | lang.Move |
		lang.Propose | lang.Hours | lang.Sale | lang.Clerical | lang.LabelWhere
	from, to := m.Around(r.At, 2, 2)
	heading := m.Sentences[r.At].Heading
	m.shape(s, "own", r.At, r.At)
	m.shape(s, "above", r.At-1, r.At)
	m.shape(s, "below", r.At+1, r.At)
	s.cues("above", m.cuesOf(from, r.At), asked)
	s.cues("below", m.cuesOf(r.At+1, to), asked)
	s.cues("heading", m.Sentences[heading].Cues, asked|lang.Dated)
	s.count("sentences from heading", r.At-heading)
	s.share("likeness to subject", m.keys[r.At].Within(m.keys[m.MessageOf(r.At).Subject]))

	next := propose.Before(m.Dates, r.Spot)
	s.under("last date", func() { m.otherDate(s, r, next-1) })
	s.under("next date", func() { m.otherDate(s, r, next+bit(r.Kind == propose.Dated)) })
}

// siblings counts the other records that hang on the same date.
func (m *Mail) siblings(s *Sample, r *propose.Record) {
	family := m.families[r.Days[0].Words]
	s.count("entries of date", family.entries)
	s.count("times of date", family.times)
	s.count("items of date", family.items)
}

func (m *Mail) cuesOf(from, to int) (cues lang.Cue) {
	for at := from; at < to; at++ {
		cues |= m.Sentences[at].Cues
	}
	return cues
}

// otherDate describes the i'th date as it stands to a record.
func (m *Mail) otherDate(s *Sample, r *propose.Record, i int) {
	const none = 999
	sentences, later, before := none, none, lang.Tokens(nil)
	if i >= 0 && i < len(m.Dates) {
		date := m.Dates[i]
		sentences, later = date.At-r.At, days(m.DayOf(date).Sub(r.Days[0].Time))
		before = lead(m.Sentences[date.At].Tokens, date.From, 5)
	}
	s.count("sentences apart", sentences)
	s.count("days later", later)
	s.cues("lead", before.Cues(), lang.Move|lang.Former|lang.Begin|lang.End|lang.Or|lang.And|lang.Joins|lang.Depart|lang.Arrive)
}

func (m *Mail) wordsAround(s *Sample, spot propose.Spot) {
	const reach = 20
	sentence := &m.Sentences[spot.At]
	ts, near := sentence.Tokens, sentence.Tokens.Between(spot.From-reach, spot.To+reach)
	s.edges(ts, spot.From, spot.To)
	s.words(Before, ts.Between(spot.From-4, spot.From))
	s.words(After, ts.Between(spot.To, spot.To+4))
	s.words(Sentence, near)
	s.pairs(Sentence, near)
	s.sense(near)
	s.words(Subject, m.Sentences[m.MessageOf(spot.At).Subject].Tokens.Between(0, reach))
	s.words(Head, m.Sentences[sentence.Heading].Tokens.Between(0, reach))
	for at, to := m.Around(spot.At, 1, 1); at < to; at++ {
		if at != spot.At {
			s.words(Around, m.Sentences[at].Tokens.Between(0, reach))
		}
	}
	for at := 1; sentence.Message > 0 && at < min(m.Messages[0].End, 4); at++ {
		s.words(Reply, m.Sentences[at].Tokens.Between(0, reach))
	}
}
