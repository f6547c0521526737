// Package decide puts a mail's proposals to a trained model: which records announce
// something, with which start, title and place, which of them are one event, and
// how likely that event is to be right.
package decide

import (
	"cmp"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
)

const (
	// WorthReading is the chance under which a record is not looked at again.
	WorthReading = 0.05
	// runnersUp is the number of starts and titles that a reading keeps.
	runnersUp = 6
)

// A Finding is an event or a deadline, as the model has it.
type Finding struct {
	*features.Group
	// Confidence is the chance that it is wanted, and that its start and title are right.
	Confidence float64
	// Place may be nil.
	Place  *propose.Phrase
	End    propose.End
	Series propose.Series
}

// Find returns what a mail announces, in the order of its text, as far as it is wanted.
// The rest come with no place, end or series, the strongest first.
func (m *Model) Find(mail *features.Mail, wanted func(Finding) bool) (findings, rest []Finding) {
	groups := m.Group(mail, m.Read(mail, m.Weigh(mail)))
	for i, g := range groups {
		if f := (Finding{Group: g, Confidence: m.Chance(Right, mail.Group(groups, i))}); wanted(f) {
			findings = append(findings, m.detail(mail, f))
		} else {
			rest = append(rest, f)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.Lead().Compare(b.Lead().Spot), a.Lead().Nth-b.Lead().Nth)
	})
	return findings, rest
}

// Weigh returns the records that may announce something.
func (m *Model) Weigh(mail *features.Mail) (records []features.Weighed) {
	for _, r := range mail.Records {
		sample := mail.Record(r)
		w := features.Weighed{Record: r, Event: m.Chance(Event, sample), Deadline: m.Chance(Deadline, sample)}
		if w.Chance() >= WorthReading {
			records = append(records, w)
		}
	}
	return records
}

// Read finds the start, title and status of each record, and returns the strongest first.
func (m *Model) Read(mail *features.Mail, records []features.Weighed) (readings []*features.Reading) {
	for i, w := range records {
		starts, titles := mail.Sheet.Starts(w.Record), mail.Sheet.Titles(w.Record)
		if len(titles) == 0 {
			continue
		}
		r := &features.Reading{Weighed: w}
		r.Starts = agreedStarts(votes(starts, m.Chances(Start, mail.Starts(w, starts))), w.IsDeadline())
		r.Titles = votes(titles, m.Chances(Title, mail.Titles(records, i, titles)))
		r.Starts, r.Titles = r.Starts[:min(len(r.Starts), runnersUp)], r.Titles[:min(len(r.Titles), runnersUp)]
		if !w.IsDeadline() {
			sample := mail.Record(w.Record)
			r.Cancelled, r.Offered = m.Chance(Cancelled, sample), m.Chance(Offered, sample)
		}
		readings = append(readings, r)
	}
	slices.SortStableFunc(readings, func(a, b *features.Reading) int { return cmp.Compare(b.Strength(), a.Strength()) })
	return readings
}

// Teller returns the reading whose own words give a group's start.
func Teller(g *features.Group) *features.Reading {
	at := slices.IndexFunc(g.Readings, func(r *features.Reading) bool { return r.Start().Same(g.Start.For) })
	return g.Readings[max(at, 0)]
}

func (m *Model) detail(mail *features.Mail, f Finding) Finding {
	if f.Lead().IsDeadline() {
		return f
	}
	const enough, placeEnough = 3, 0.4
	teller, start := Teller(f.Group), f.Start.For
	ends := mail.Sheet.Ends(teller.Record, start)
	f.End = votes(ends, m.Chances(End, mail.Ends(teller.Record, start, ends)))[0].For

	var surest float64
	for _, r := range f.Readings[:min(len(f.Readings), enough)] {
		if r.Chance() < f.Lead().Chance()/2 {
			continue
		}
		places := mail.Places(r.Record)
		chances := m.Chances(Place, mail.Venues(r.Record, f.Title.For, places))
		if place := agreedPhrase(votes(places[1:], chances[1:])); place.Chance > max(surest, placeEnough) {
			f.Place, surest = place.For, place.Chance
		}
		if f.Series.Words.Mention == nil {
			series := mail.Series(r.Record, start)
			f.Series = votes(series, m.Chances(Series, mail.Repeats(r.Record, start, series)))[0].For
		}
	}
	return f
}
