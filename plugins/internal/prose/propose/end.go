package propose

import (
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
	"github.com/emaildrop/emaildrop/sdk"
)

// An End is when an event may be over. The zero End is none.
type End struct {
	sdk.Time
	// Date gives the last day, if that is not the first. Words give the time or the length.
	Date, Words Ref
}

const (
	oneDay     = 24 * time.Hour
	longestRun = 62 * oneDay
)

// Ends returns the ends that fit a start, the first of which is none.
func (s *Sheet) Ends(r *Record, start Start) []End {
	ends := []End{{}}
	add := func(end End) {
		if end.Instant().After(start.Instant) {
			ends = append(ends, end)
		}
	}
	if !start.AllDay() {
		for _, end := range s.endsThatDay(start) {
			add(end)
		}
	}
	for _, last := range s.lastDays(r, start) {
		add(End{Time: sdk.Time{Wall: last.Add(oneDay), Zone: start.Zone}, Date: last.Words})
		if start.AllDay() {
			continue
		}
		for _, clock := range s.nearby(s.Clocks, last.Words.Spot(), 1, 2) {
			hours := clock.Span(0, s.MessageOf(clock.At).Language.Clock24)
			add(End{sdk.Time{Wall: last.Add(max(hours.Start, hours.End)), Zone: s.zoneAfter(start, clock)}, last.Words, clock})
		}
	}
	return ends
}

func (s *Sheet) endsThatDay(start Start) (ends []End) {
	on := func(words Ref, sinceMidnight time.Duration) {
		ends = append(ends, End{Time: sdk.Time{Wall: start.Day.Add(sinceMidnight), Zone: s.zoneAfter(start, words)}, Words: words})
	}
	if start.Hours.End != 0 {
		on(start.Clock, start.Hours.End)
	}
	for _, clock := range s.nearby(s.Clocks, start.Clock.Spot(), 0, 5) {
		switch {
		case clock == start.Clock:
		case clock.Ranged:
			on(clock, clock.End.After(start.Hours.Start))
		default:
			on(clock, clock.Start.After(start.Hours.Start))
		}
	}
	for at, to := s.Around(start.Clock.At, 2, 4); at < to; at++ {
		for m := range s.Sentences[at].All(when.Length) {
			if length := m.Duration(); length > 0 {
				on(Ref{at, m}, start.Hours.Start+length)
			}
		}
	}
	return ends
}

// lastDays returns the end of the start's own range, and the next few later dates.
func (s *Sheet) lastDays(r *Record, start Start) (days []Day) {
	if start.Day.Last.After(start.Day.Time) {
		days = append(days, Day{Date: when.Date{Time: start.Day.Last}, Words: start.Day.Words})
	}
	for _, date := range s.nearby(s.Dates, r.Spot, 0, 3) {
		listed := s.days[Before(s.Dates, date.Spot())]
		for _, day := range listed[len(listed)-1] {
			if run := day.Sub(start.Day.Time); run > 0 && run < longestRun && day.Via != RangeEnd {
				days = append(days, day)
			}
		}
	}
	return days
}

// nearby is like near, but keeps to a few sentences of the spot's message.
func (s *Sheet) nearby(refs []Ref, spot Spot, before, after int) []Ref {
	from, to := s.Around(spot.At, 1, 8)
	return near(refs[Before(refs, Spot{At: from}):Before(refs, Spot{At: to})], spot, before, after)
}

func (s *Sheet) zoneAfter(start Start, clock Ref) sdk.Zone {
	if clock.Zone == "" {
		return start.Zone
	}
	return s.Zone(clock.Mention)
}
