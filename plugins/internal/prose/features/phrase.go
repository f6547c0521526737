package features

import (
	"math/bits"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// Titles describes each phrase that may name the i'th of a mail's records.
func (m *Mail) Titles(records []Weighed, i int, titles []*propose.Phrase) []Sample {
	r := records[i]
	rivals := rivalsOf(records, i)
	own := &m.Sentences[r.At]
	subject := m.keys[m.MessageOf(r.At).Subject]

	shared := Sample{naming: m.Naming}
	r.describe(&shared)
	m.shape(&shared, "record", r.At, r.At)
	m.shape(&shared, "above record", r.At-1, r.At)
	shared.is("record goes on with at", own.Tokens.Between(r.To, r.To+2).Has(lang.At))
	m.siblings(&shared, r.Record)
	shared.count("rivals", min(len(rivals), 3))
	shared.count("sentences", bits.Len(uint(len(m.Sentences))))
	shared.count("headings", min(m.messages[own.Message].headings, 3))
	shared.count("tokens before record", r.From)
	shared.count("sentences from heading", r.At-own.Heading)
	shared.cues("record", own.Cues, lang.Occasion|lang.Cancel|lang.Deadline)
	shared.cues("subject", m.Sentences[m.MessageOf(r.At).Subject].Cues, lang.Occasion|lang.Generic)

	return m.samples(len(titles), func(n int, s *Sample) {
		p := titles[n]
		s.Facts, s.Names = append(s.Facts, shared.Facts...), slices.Clone(shared.Names)
		m.phrase(s, r.Record, p)
		s.is("introduces record", p.At == m.introducers[r.At])
		s.is("follows at", m.Sentences[p.At].Tokens.Between(p.From-3, p.From).Has(lang.At))
		s.is("heads record", p.At == own.Heading)
		s.is("heads heading", p.At == m.Sentences[own.Heading].Heading)
		s.count("sentences from top", p.At-m.MessageOf(p.At).Subject)
		s.count("rival's lead", rivalsLead(rivals, r.Spot, p.Spot))
		s.share("in subject", shareIn(p.Keys, subject))
		s.share("of subject", shareIn(subject, p.Keys))
		s.share("in record", shareIn(p.Keys, m.keys[r.At]))
		s.share("in heading", shareIn(p.Keys, m.keys[own.Heading]))
		m.echoes(s, p, titles)
	})
}

// rivalsOf returns the likely records near the i'th that are of other days, or at other times.
func rivalsOf(records []Weighed, i int) (rivals []Weighed) {
	const reach, likely = 12, 0.4
	r := records[i]
	for _, other := range records[max(i-reach, 0):min(i+reach, len(records))] {
		distinct := !other.Days[0].Equal(r.Days[0].Time) || other.Kind == r.Kind && r.Kind != propose.Dated
		if other.Record != r.Record && other.Chance() > likely && distinct {
			rivals = append(rivals, other)
		}
	}
	return rivals
}

// rivalsLead says how much nearer to a phrase the nearest rival is than the record, a sentence counting as many tokens.
func rivalsLead(rivals []Weighed, record, phrase propose.Spot) int {
	const sentence, none = 100, -9999
	distance := func(spot propose.Spot) int {
		if spot.At == phrase.At {
			return max(spot.From-phrase.To, phrase.From-spot.To, 0)
		}
		return sentence * max(spot.At-phrase.At, phrase.At-spot.At)
	}
	lead := none
	for _, rival := range rivals {
		lead = max(lead, distance(record)-distance(rival.Spot))
	}
	return lead
}

func shareIn(part, whole lang.Keys) float64 {
	return float64(part.Shared(whole)) / float64(max(len(part), 1))
}

// echoes describes how often the mail repeats a phrase's words.
func (m *Mail) echoes(s *Sample, p *propose.Phrase, all []*propose.Phrase) {
	least, most, last, copies := 99, 0, 0, 0
	for _, key := range p.Keys {
		last = m.uses[key]
		least, most = min(least, last), max(most, last)
	}
	for _, other := range all {
		copies += bit(other.At != p.At && slices.Equal(other.Keys, p.Keys))
	}
	s.count("uses of rarest word", least)
	s.count("uses of commonest word", most)
	s.count("uses of last word", last)
	s.count("copies", copies)
}

// phrase describes a phrase, the words beside it, and where it stands to a record.
func (m *Mail) phrase(s *Sample, r *propose.Record, p *propose.Phrase) {
	sentence := &m.Sentences[p.At]
	ts, words, n := sentence.Tokens, p.Words, p.Words.Words()
	capitals, shouted, telling := 0, 0, 0
	for _, t := range words {
		capitals += bit(t.Case != lang.Lower)
		shouted += bit(t.Case == lang.Upper)
		telling += bit(t.Kind == lang.Word && !t.Is(lang.Function|lang.Generic|lang.Dated))
	}
	s.flags("cut", uint16(p.Cuts), propose.Cuts)
	s.count("words", n)
	s.count("telling words", telling)
	s.count("numbers", numbers(words))
	s.count("marks", len(words)-n-numbers(words))
	s.share("capitals", float64(capitals)/float64(n))
	s.share("shouted", float64(shouted)/float64(n))
	s.share("of sentence", float64(n)/float64(max(sentence.Content, n)))
	s.cues("has", words.Cues(), naming|lang.Verb|lang.Pronoun|lang.At|lang.Prep|lang.Joins|lang.And|lang.Dated|
		lang.Deadline|lang.Cancel|lang.Move|lang.Aside|lang.Announce)
	s.cues("first", words[0].Cues, lang.Occasion|lang.Generic|lang.Article|lang.Verb|lang.Filler)
	s.cues("last", words[len(words)-1].Cues, lang.Occasion|lang.Venue|lang.Street|lang.Generic)
	s.count("tokens before", p.From)
	s.count("mark before", markAt(ts, p.From-1))
	s.count("mark after", markAt(ts, p.To))
	s.cues("just before", ts.At(p.From-1).Cues, lang.Article|lang.Verb|lang.Pronoun|lang.At|lang.Prep|lang.Joins|lang.And|lang.Modal)
	s.cues("lead", lead(ts, p.From, 4).Cues(), lang.At|lang.Presents|lang.Announce|lang.Occasion|lang.Past|lang.Deadline)
	s.cues("just after", ts.At(p.To).Cues, lang.Verb|lang.At|lang.Prep|lang.Joins|lang.And|lang.Occasion|lang.Future)
	s.cues("label", sentence.LabelAt(p.From), lang.Label|lang.Venue|lang.Occasion)
	s.is("pinned", ts.At(p.From-1).Word == "📍")
	s.is("footer", sentence.Line.Footer)
	m.shape(s, "sentence", p.At, p.At)
	m.apart(s, r.Spot, p.Spot)

	s.words(Inside, words)
	s.words(Head, words[len(words)-1:])
	s.words(First, words[:1])
	s.words(Before, lead(ts, p.From, 3))
	s.words(After, ts.Between(p.To, p.To+3))
	s.edges(ts, p.From, p.To)
}

// Venues describes each phrase that may be the place of a record with that title. A nil phrase is no place.
func (m *Mail) Venues(r *propose.Record, title *propose.Phrase, places []*propose.Phrase) []Sample {
	return m.samples(len(places), func(i int, s *Sample) {
		p := places[i]
		if p == nil {
			p = title
		}
		s.is("given", true)
		m.phrase(s, r, p)
		s.under("title", func() { m.apart(s, title.Spot, p.Spot) })
		s.share("in title", shareIn(p.Keys, title.Keys))
		s.share("of title", shareIn(title.Keys, p.Keys))
		s.is("beside another day", m.ofAnotherDay(p.At, r))
		s.is("indoors or out", p.Words.Has(lang.Indoor|lang.Outdoor))
		s.count("sentences after", m.MessageOf(p.At).End-p.At)
		s.count("dated sentences", m.messages[m.Sentences[r.At].Message].dates)
		s.count("kind", int(r.Kind))
		m.shape(s, "record", r.At, r.At)
		if places[i] == nil {
			clear(s.Facts)
			s.Words = s.Words[:0]
		}
	})
}

// ofAnotherDay reports whether the at'th sentence has a date, and not that of a record.
func (m *Mail) ofAnotherDay(at int, r *propose.Record) bool {
	date := m.Sentences[at].Find(when.Dates)
	return at != r.At && date != nil && !m.MayName(propose.Ref{At: at, Mention: date}, r.Days[0].Time)
}
