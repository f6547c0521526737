package propose

import (
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
	"github.com/emaildrop/emaildrop/sdk"
)

// A Start is a day, and perhaps a time, at which a record's event may begin.
type Start struct {
	sdk.Time
	// Instant is that of Time.
	Instant time.Time
	Day     Day
	// Clock is none for a whole day. Hours are what it was read as.
	Clock Ref
	Hours when.Span
	// Unusual marks the less likely half of the day, and Late the end of a range, as in "moved from 2 to 4".
	Unusual, Late bool
}

// AllDay reports whether s has no time of day.
func (s Start) AllDay() bool { return s.Clock.Mention == nil }

// Same reports whether two starts are one on the calendar.
func (s Start) Same(t Start) bool { return s.AllDay() == t.AllDay() && s.Instant.Equal(t.Instant) }

// WholeDay returns the start of an event that takes all of a day.
func WholeDay(day Day) Start {
	return Start{Time: sdk.Time{Wall: day.Time}, Instant: day.Time, Day: day}
}

// Starts returns each reading of a record's day with each time that may be its own.
func (s *Sheet) Starts(r *Record) (starts []Start) {
	clocks := []Ref{r.Words}
	if r.Kind != Timed {
		clocks = s.clocksFor(r)
	}
	for _, day := range r.Days {
		if r.Kind != Timed {
			starts = append(starts, WholeDay(day))
		}
		for _, clock := range clocks {
			starts = s.appendTimed(starts, day, clock)
		}
	}
	return starts
}

func (s *Sheet) clocksFor(r *Record) []Ref {
	clocks := slices.Clone(near(s.Clocks, r.Spot, 3, 6))
	// The subject, or the top of the newest message, may have the time however far off.
	for _, at := range []int{0, s.MessageOf(r.At).Subject} {
		for _, clock := range near(s.Clocks, Spot{At: at}, 0, 2) {
			if !slices.Contains(clocks, clock) {
				clocks = append(clocks, clock)
			}
		}
	}
	return clocks
}

func (s *Sheet) appendTimed(starts []Start, day Day, clock Ref) []Start {
	var part when.Part
	if day.Words.Mention != nil {
		part = day.Words.Part
	}
	first := len(starts)
	add := func(hours when.Span, late bool) {
		if !slices.ContainsFunc(starts[first:], func(known Start) bool { return known.Hours.Start == hours.Start }) {
			at := sdk.Time{Wall: day.Add(hours.Start), Zone: s.Zone(clock.Mention)}
			starts = append(starts, Start{Time: at, Instant: at.Instant(), Day: day, Clock: clock, Hours: hours, Unusual: len(starts) > first && !late, Late: late})
		}
	}
	usual := clock.Span(part, s.MessageOf(clock.At).Language.Clock24)
	add(usual, false)
	add(clock.Span(when.Morning, true), false)
	add(clock.Span(when.Evening, false), false)
	if clock.Ranged && s.Sentences[clock.At].Cues.Has(lang.Move) {
		add(when.Span{Start: usual.End % (24 * time.Hour)}, true)
	}
	return starts
}
