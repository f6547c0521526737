package propose

import (
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A Clue is a mention that may say when an event was to be, or when it now is.
type Clue struct {
	Ref
	// Late stands for the end of a range alone, as "moved from 2 to 4" needs.
	Late bool
}

// Whole returns a record that is all of the at'th sentence, by which to propose its titles and places.
func (s *Sheet) Whole(at int) *Record {
	return &Record{Spot: Spot{at, 0, len(s.Sentences[at].Tokens)}, Kind: Entry}
}

// Clues returns those of a change that the at'th sentence tells of, the nearest first.
func (s *Sheet) Clues(at int) (clues []Clue) {
	const reach, most = 10, 24
	clues = s.appendClues(nil, at)
	if subject := s.MessageOf(at).Subject; subject != at {
		clues = s.appendClues(clues, subject)
	}
	from, to := s.Around(at, reach, reach)
	for distance := 1; distance <= reach && len(clues) < most; distance++ {
		for _, near := range []int{at + distance, at - distance} {
			if from <= near && near < to {
				clues = s.appendClues(clues, near)
			}
		}
	}
	return clues[:min(len(clues), most)]
}

func (s *Sheet) appendClues(clues []Clue, at int) []Clue {
	for i := range s.Sentences[at].Mentions {
		m := &s.Sentences[at].Mentions[i]
		if m.Kind == when.Length {
			continue
		}
		if clues = append(clues, Clue{Ref: Ref{at, m}}); m.Ranged {
			clues = append(clues, Clue{Ref{at, m}, true})
		}
	}
	amounts := s.Amounts(at)
	for i := range amounts {
		clues = append(clues, Clue{Ref: Ref{at, &amounts[i]}})
	}
	return clues
}

// Days returns those that a clue names. Of several readings it takes the one nearest to a day under discussion, if that is not zero.
func (s *Sheet) Days(c Clue, near time.Time) (days []Day) {
	switch c.Kind {
	case when.Week:
		monday := s.MessageOf(c.At).Calendar.WeekOf(*c.Mention)
		first := monday.AddDate(0, 0, max(c.Days[0].Weekday-1, 0)) // a weekend begins on its Saturday
		return s.coming([]Day{{Date: when.Date{Time: first}, Last: monday.AddDate(0, 0, 6), Words: c.Ref}})
	case when.Repeat:
		if near.IsZero() {
			near = s.Today().Add(oneDay)
		}
		return []Day{{Date: when.Date{Time: c.Rule.First(near)}, Words: c.Ref}}
	case when.Dates:
		for n, readings := range s.days[Before(s.Dates, c.Spot())] {
			if readings = s.coming(readings); len(readings) > 0 {
				days = append(days, s.likeliest(readings, c.Days[n], near))
			}
		}
	}
	if c.Late && len(days) > 0 {
		days[0].Time, days[0].Last = days[0].Last, time.Time{}
	}
	return days
}

func (s *Sheet) likeliest(readings []Day, written when.Day, near time.Time) Day {
	if i := slices.IndexFunc(readings, func(d Day) bool { return d.Via&(NamedInFull|InNamedWeek) != 0 }); i >= 0 && written.Which == when.Any {
		return readings[i]
	}
	day := readings[0]
	if near.IsZero() || !written.Bare() || written.Which != when.Any || written.InWeek {
		return day
	}
	// "From Tuesday the 20th to Thursday" is the Thursday of that week.
	if day.Time = when.OnOrAfter(near.AddDate(0, 0, -3), written.Weekday); !day.After(s.Today()) || day.Equal(near) {
		day.Time = day.AddDate(0, 0, 7)
	}
	return day
}

// Hours returns those that a clue names. If they may be in either half of the day, they are in the one nearer to a time under discussion.
func (s *Sheet) Hours(c Clue, near time.Duration) when.Span {
	const half = 12 * time.Hour
	var cues lang.Cue
	for at, to := s.Around(c.At, 5, 5); at < to; at++ {
		cues |= s.Sentences[at].Cues
	}
	var part when.Part
	if cues&(lang.Evening|lang.Morning) == lang.Evening {
		part = when.Evening
	}
	hours := c.Span(part, s.MessageOf(c.At).Language.Clock24)
	for _, other := range []when.Span{c.Span(when.Morning, true), c.Span(when.Evening, false)} {
		if near > 0 && (other.Start-near).Abs() < min((hours.Start-near).Abs(), half/3) {
			hours = other
		}
	}
	if near > 0 && (hours.Start-near).Abs() < half/3 {
		hours.Doubt = ""
	}
	if c.Late {
		return when.Span{Start: hours.End % oneDay}
	}
	return hours
}

// Sooner reports whether the words around an amount bring something forward.
func (s *Sheet) Sooner(c Clue) bool {
	return slices.ContainsFunc(s.Sentences[c.At].Tokens.Between(c.From-6, c.To+2), func(t lang.Token) bool {
		return slices.Contains(s.MessageOf(c.At).Language.Sooner, t.Word)
	})
}

// Equal reports whether two clues name the same.
func (s *Sheet) Equal(a, b Clue) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Kind == when.Times:
		return s.Hours(a, 0).Start%(oneDay/2) == s.Hours(b, 0).Start%(oneDay/2)
	case a.Kind == when.Amount:
		return a.Count == b.Count && a.Unit == b.Unit
	}
	return slices.EqualFunc(s.Days(a, time.Time{}), s.Days(b, time.Time{}), func(x, y Day) bool { return x.Equal(y.Time) })
}
