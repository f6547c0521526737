package propose

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
	"github.com/emaildrop/emaildrop/sdk"
)

// shortestTerm is the length from which a run of days may be that of a series.
const shortestTerm = 14 * oneDay

// A Series is a way in which an event may repeat. The zero Series is none.
type Series struct {
	// Words say that it repeats.
	Words Ref
	Rule  when.Rule
	// Until or Count ends it, if the mail gives one.
	Until  time.Time
	Count  int
	Except []time.Time
}

// Series returns the ways in which an event with that start may repeat, the first of which is none.
func (s *Sheet) Series(r *Record, start Start) []Series {
	all := []Series{{}}
	add := func(words Ref, rule when.Rule) {
		if rule.Falls(start.Day.Time) {
			until := cmp.Or(start.Day.Last, s.lastListed(r.At, rule))
			all = append(all, s.bounded(Series{Words: words, Rule: rule, Until: until}, r.At, start.Day.Time))
		}
	}
	for _, repeat := range s.repeatsNear(r.At, 4) {
		add(repeat, repeat.Rule)
		if slices.Equal(repeat.Rule.Nths, []int{2}) { // "every second Friday" is fortnightly to many
			add(repeat, when.Rule{Weekdays: repeat.Rule.Weekdays, Every: 2})
		}
	}
	dates := s.nearby(s.Dates, r.Spot, 2, 3)
	term := slices.IndexFunc(dates, func(date Ref) bool {
		day := s.DayOf(date)
		return day.Last.Sub(day.Time) >= shortestTerm && !start.Day.Before(day.Time)
	})
	if term < 0 {
		return all
	}
	start.Day.Last = s.DayOf(dates[term]).Last
	for _, date := range dates { // a term, and a weekday beside it
		if day := date.Days[0]; day.Bare() && !date.Ranged {
			add(date, when.Rule{Weekdays: []int{day.Weekday}})
		}
	}
	return all
}

// lastListed returns the last of a rule's days, if the at'th sentence lists them one by one.
func (s *Sheet) lastListed(at int, rule when.Rule) (last time.Time) {
	listed := 0
	for i := Before(s.Dates, Spot{At: at}); i < Before(s.Dates, Spot{At: at + 1}); i++ {
		for n, days := range s.days[i] {
			if len(days) > 0 && !s.Dates[i].Days[n].Bare() && rule.Falls(days[0].Time) {
				listed, last = listed+1, days[0].Time
			}
		}
	}
	if listed < 3 || s.Sentences[at].Cues.Has(lang.Except|lang.Cancel|lang.None) {
		return time.Time{}
	}
	return last
}

func (s *Sheet) repeatsNear(at, reach int) (repeats []Ref) {
	const most = 4
	for at, to := s.Around(at, reach, reach); at < to; at++ {
		for m := range s.Sentences[at].All(when.Repeat) {
			repeats = append(repeats, Ref{at, m})
		}
	}
	return repeats[:min(len(repeats), most)]
}

// bounded takes the end of a series, and the days that it skips, from the words near the at'th sentence.
func (s *Sheet) bounded(series Series, at int, first time.Time) Series {
	from, to := s.Around(at, 2, 6)
	for i := Before(s.Dates, Spot{At: from}); i < Before(s.Dates, Spot{At: to}); i++ {
		date := s.Dates[i]
		before := s.Sentences[date.At].Tokens[:date.From]
		lead := before.Between(len(before)-5, len(before))
		for _, days := range s.days[i] {
			switch {
			case len(days) == 0:
			case series.Until.IsZero() && !days[0].After(first) && days[0].Last.Sub(first) >= shortestTerm:
				series.Until = days[0].Last
			case !days[0].After(first):
			case lead.Has(lang.Until) && series.Until.IsZero():
				series.Until = days[0].Time
			case before.Has(lang.Except|lang.Cancel) || s.Sentences[date.At].Cues.Has(lang.Cancel):
				series.skip(days[0])
			case series.Until.IsZero() && (lead.Has(lang.End) || before.At(len(before)-1).Is(lang.Joins)):
				series.Until = days[0].Time
			}
		}
	}
	for at := from; at < to && series.Count == 0; at++ {
		for m := range s.Sentences[at].All(when.Length) {
			series.Count = max(series.Count, series.Rule.Times(*m))
		}
	}
	return series
}

func (s *Series) skip(day Day) {
	for t := day.Time; t.Sub(day.Time) < longestRun; t = t.Add(oneDay) {
		if s.Rule.Falls(t) {
			s.Except = append(s.Except, t)
		}
		if !t.Before(day.Last) {
			return
		}
	}
}

// RRule writes the series from a start as in RFC 5545, 3.3.10, or "" for none.
func (s Series) RRule(start Start) string {
	if s.Words.Mention == nil {
		return ""
	}
	rule, ends := s.Rule.RRule(start.Day.Time), s.Until.After(start.Day.Time)
	switch {
	case ends && start.AllDay():
		return rule + ";UNTIL=" + s.Until.Format("20060102")
	case ends:
		end := sdk.Time{Wall: s.Until.Add(oneDay - time.Second), Zone: start.Zone}
		return rule + ";UNTIL=" + end.Instant().UTC().Format("20060102T150405Z")
	case s.Count > 0:
		return rule + ";COUNT=" + strconv.Itoa(s.Count+len(s.Except))
	}
	return rule
}
