package features

import (
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// Starts describes each start that a record may have.
func (m *Mail) Starts(r Weighed, starts []propose.Start) []Sample {
	return m.samples(len(starts), func(i int, s *Sample) {
		start := starts[i]
		r.describe(s)
		m.shape(s, "record", r.At, r.At)
		m.siblings(s, r.Record)
		m.day(s, start.Day)
		s.count("reading", slices.IndexFunc(r.Days, func(d propose.Day) bool { return d.Equal(start.Day.Time) }))
		s.under("date", func() { m.apart(s, r.Spot, spotOf(start.Day.Words, r.Spot)) })
		s.is("record has repeat", m.Sentences[r.At].Has(when.Repeat))
		s.cues("record", m.Sentences[r.At].Cues, lang.Move|lang.Cancel|lang.Past|lang.Morning|lang.Evening|lang.Depart)
		s.cues("record lead", lead(m.Sentences[r.At].Tokens, r.From, 5).Cues(), lang.Move|lang.Begin|lang.Article|lang.Deadline)
		s.count("timed sentences", min(m.messages[m.Sentences[r.At].Message].clocks, 4))
		s.count("dated sentences", min(m.messages[m.Sentences[r.At].Message].dates, 4))
		m.replies(s, m.Sentences[r.At].Message)
		m.changed(s, start.Day.Time, start.Clock)
		s.under("clock", func() { m.startClock(s, r.Record, start, starts) })
	})
}

func (m *Mail) startClock(s *Sample, r *propose.Record, start propose.Start, all []propose.Start) {
	spot := spotOf(start.Clock, r.Spot)
	sentence := &m.Sentences[spot.At]
	m.clock(s, start.Clock)
	m.apart(s, r.Spot, spot)
	m.shape(s, "sentence", spot.At, spot.At)
	s.cues("sentence", sentence.Cues, naming|urging|timing|lang.Hours|lang.Routine|lang.Move|lang.Propose|lang.Condition|lang.Morning|lang.Evening)
	s.cues("trail", sentence.Tokens.Between(spot.To, spot.To+3).Cues(), lang.Aside|lang.Occasion|lang.Measure|lang.Begin|lang.Venue|lang.Street)
	s.count("mark before", markAt(sentence.Tokens, spot.From-1))
	s.count("mark after", markAt(sentence.Tokens, spot.To))
	s.count("read as hour", int(start.Hours.Start.Hours()))
	s.count("minutes after sending", int(min(start.Instant.Sub(m.MessageOf(spot.At).Sent), 48*time.Hour).Minutes()))
	s.is("unusual half of day", start.Unusual)
	s.is("late end", start.Late)
	s.is("unsure half of day", start.Hours.Doubt != "")
	s.is("in another item", spot.At != r.At && sentence.Line.Bullet && sentence.Content > 0 && m.Sentences[r.At].Line.Bullet && sentence.Label == 0)
	s.count("items before it", max(m.bullets[spot.At]-m.bullets[r.At]-1, -1))
	s.is("footer", sentence.Line.Footer)
	s.is("same column", sentence.Head != nil && sentence.Column(spot.From) == m.Sentences[r.At].Column(r.From))
	s.share("likeness to record", m.keys[spot.At].Within(m.keys[r.At]))
	s.share("likeness to heading", m.keys[spot.At].Within(m.keys[m.Sentences[r.At].Heading]))
	s.count("order", propose.Before(m.Clocks, spot)-propose.Before(m.Clocks, r.Spot))

	next := propose.Before(m.Dates, spot)
	s.under("last date", func() { m.dateBeside(s, spot, start, next-1) })
	s.under("next date", func() { m.dateBeside(s, spot, start, next) })

	same, earlier := 0, 0
	for i := range all {
		if other := &all[i]; !other.AllDay() && !other.Unusual && other.Day.Equal(start.Day.Time) {
			same += bit(other.Hours.Start == start.Hours.Start)
			earlier += bit(other.Hours.Start < start.Hours.Start && m.Sentences[other.Clock.At].Heading == sentence.Heading)
		}
	}
	s.count("same times", same)
	s.count("earlier times", earlier)
	if !start.AllDay() {
		m.wordsBeside(s, spot)
	}
}

// dateBeside describes the i'th date, to which the clock at a spot may belong instead.
func (m *Mail) dateBeside(s *Sample, spot propose.Spot, start propose.Start, i int) {
	const far = 99
	sentences, tokens, same := far, far, false
	if i >= 0 && i < len(m.Dates) {
		date := m.Dates[i]
		sentences, same = max(date.At-spot.At, spot.At-date.At), m.MayName(date, start.Day.Time)
		if date.At == spot.At {
			tokens = max(date.From-spot.To, spot.From-date.To)
		}
	}
	s.count("sentences apart", sentences)
	s.count("tokens apart", tokens)
	s.is("same day", same)
}

func (m *Mail) wordsBeside(s *Sample, spot propose.Spot) {
	ts := m.Sentences[spot.At].Tokens
	s.edges(ts, spot.From, spot.To)
	s.words(Before, lead(ts, spot.From, 6))
	s.words(After, ts.Between(spot.To, spot.To+3))
}

// Ends describes each end that an event with that start may have.
func (m *Mail) Ends(r *propose.Record, start propose.Start, ends []propose.End) []Sample {
	from := spotOf(start.Clock, r.Spot)
	return m.samples(len(ends), func(i int, s *Sample) {
		end := ends[i]
		spot, date := spotOf(end.Words, spotOf(end.Date, from)), spotOf(end.Date, r.Spot)
		minutes := -1
		if !end.IsZero() {
			minutes = int(end.Instant().Sub(start.Instant).Minutes())
			m.wordsBeside(s, spot)
		}
		clock := end.Words
		if clock.Mention != nil && clock.Kind != when.Times {
			clock = propose.Ref{}
		}
		s.count("minutes long", minutes)
		s.is("all day", start.AllDay())
		s.is("start is range", start.Hours.End != 0)
		s.is("day is range", !start.Day.Last.IsZero())
		s.is("own clock", end.Words == start.Clock)
		s.is("own date", end.Date == start.Day.Words)
		s.is("later day", end.Date.Mention != nil)
		s.is("length", end.Words != clock)
		s.under("clock", func() { m.clock(s, clock) })
		s.under("date", func() { m.apart(s, r.Spot, date) })
		m.apart(s, from, spot)
		m.shape(s, "sentence", spot.At, spot.At)
		s.cues("start lead", lead(m.Sentences[r.At].Tokens, r.From, 6).Cues(), timing|lang.Move|lang.LabelFrom)
		s.cues("date lead", lead(m.Sentences[date.At].Tokens, date.From, 6).Cues(), timing|lang.Move|lang.Joins|lang.And|lang.LabelTo)
		s.cues("sentence", m.Sentences[spot.At].Cues, timing|lang.Occasion|lang.Hours)
		s.is("has repeat", m.Sentences[r.At].Has(when.Repeat))
	})
}

// Repeats describes each way in which an event with that start may repeat.
func (m *Mail) Repeats(r *propose.Record, start propose.Start, all []propose.Series) []Sample {
	return m.samples(len(all), func(i int, s *Sample) {
		series := all[i]
		spot, given := spotOf(series.Words, r.Spot), series.Words.Mention != nil
		s.is("given", given)
		s.is("weak", given && series.Words.Weak)
		s.is("bare weekday", given && series.Words.Kind == when.Dates)
		s.is("reread", given && series.Rule.Every != series.Words.Rule.Every)
		s.is("day first", m.MessageOf(r.At).Calendar.DayFirst)
		s.is("has last day", !series.Until.IsZero())
		s.is("has count", series.Count > 0)
		s.is("all day", start.AllDay())
		s.count("exceptions", len(series.Except))
		s.count("weekdays", len(series.Rule.Weekdays))
		s.count("nths", len(series.Rule.Nths))
		s.count("every", series.Rule.Every)
		s.count("kind", int(r.Kind))
		s.count("dated sentences", m.messages[m.Sentences[r.At].Message].dates)
		m.day(s, start.Day)
		m.apart(s, r.Spot, spot)
		m.shape(s, "sentence", spot.At, spot.At)
		s.cues("record lead", lead(m.Sentences[r.At].Tokens, r.From, 6).Cues(), timing|lang.Except)
		s.cues("record", m.Sentences[r.At].Cues, lang.Begin|lang.End|lang.Cancel|lang.Move|lang.Routine)
		s.cues("sentence", m.Sentences[spot.At].Cues, lang.Occasion|lang.Begin|lang.Hours|lang.Routine|lang.Past|lang.Announce)
	})
}
