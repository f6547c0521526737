package propose

import (
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/document"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A Record is a place in the text that may speak of one event.
type Record struct {
	// Spot holds its date, time or repeat, or else all of an entry.
	Spot
	Kind Kind
	// Days are the readings of its day, the plainest first. There is at least one.
	Days []Day
	// Nth counts the days of a list, or the entries under one date.
	Nth int
	// Words are those at its spot, and none for an entry.
	Words Ref
}

// Kind says what gave rise to a record.
type Kind int

// The kinds of record.
const (
	Dated    Kind = iota // a date
	Timed                // a time of day, on the day of a date near it
	Entry                // an item, a line or a cell under a date
	Repeated             // "every Tuesday"
)

// sectionReach is the number of sentences over which a date still holds.
const sectionReach = 40

func (s *Sheet) gather() {
	for i, date := range s.Dates {
		for n, days := range s.days[i] {
			s.add(Record{Spot: date.Spot(), Kind: Dated, Days: days, Nth: n, Words: date})
		}
		s.addEntries(i)
	}
	for _, clock := range s.Clocks {
		if s.standsApart(clock) {
			s.add(Record{Spot: clock.Spot(), Kind: Timed, Days: s.daysOfClock(clock), Words: clock})
		}
	}
	for at := range s.Sentences {
		s.addCells(at)
		for m := range s.Sentences[at].All(when.Repeat) {
			s.addSeries(Ref{at, m})
		}
	}
	slices.SortStableFunc(s.Records, func(a, b *Record) int { return a.Compare(b.Spot) })
}

func (s *Sheet) add(r Record) {
	if r.Days = s.coming(r.Days); len(r.Days) > 0 {
		s.Records = append(s.Records, &r)
	}
}

func (s *Sheet) addSeries(repeat Ref) {
	if len(repeat.Rule.Weekdays) == 0 && repeat.Rule.MonthDay == 0 {
		return
	}
	var days []Day
	for ahead := 1; ahead >= 0; ahead-- {
		first := repeat.Rule.First(s.Today().AddDate(0, 0, ahead))
		days = with(days, Day{Date: when.Date{Time: first, Doubt: "The mail does not say when the series begins."}, Via: FirstOfRule})
	}
	s.add(Record{Spot: repeat.Spot(), Kind: Repeated, Days: days, Words: repeat})
}

// standsApart reports whether a time may be that of another event than the date in its sentence.
func (s *Sheet) standsApart(clock Ref) bool {
	sentence := &s.Sentences[clock.At]
	if !sentence.Has(when.Dates) {
		return !clock.Weak || !sentence.Prose
	}
	return !clock.Weak && clock.Mention != sentence.Find(when.Times)
}

// daysOfClock returns the days of the dates beside a time, and over it.
func (s *Sheet) daysOfClock(clock Ref) (days []Day) {
	if i, ok := s.dateOver(clock.Spot()); ok {
		return s.days[i][0]
	}
	message, next := s.MessageOf(clock.At), Before(s.Dates, clock.Spot())
	borrow := func(i, from, to int) {
		if i >= 0 && i < len(s.Dates) && from <= s.Dates[i].At && s.Dates[i].At < to {
			for _, day := range s.days[i][0] {
				days = with(days, day)
			}
		}
	}
	from, to := s.Around(clock.At, sectionReach, 3)
	borrow(next-1, from, to)
	borrow(next, from, to)
	if head := s.Sentences[clock.At].Heading; head >= from {
		borrow(Before(s.Dates, Spot{At: head}), head, head+1)
	}
	borrow(Before(s.Dates, Spot{At: message.Subject}), message.Subject, message.Subject+1)
	if len(days) == 0 {
		borrow(Before(s.Dates, Spot{At: message.End}), message.End, message.End+sectionReach) // a reply gives the time alone
		days = with(days, Day{Date: when.Date{Time: message.Calendar.Today}, Via: Implied})
	}
	return days
}

// addEntries proposes the lines under the i'th date, if it stands as a heading does.
func (s *Sheet) addEntries(i int) {
	at := s.Dates[i].At
	if !headsEntries(&s.Sentences[at]) || s.Sentences[at].Find(when.Dates) != s.Dates[i].Mention {
		return
	}
	_, end := s.Around(at, 0, sectionReach)
	nth := 0
	for at++; at < end; at++ {
		line := &s.Sentences[at]
		if date := line.Find(when.Dates); date != nil && (date.From == 0 || headsEntries(line)) {
			return
		}
		listed := line.First && (line.Line.Bullet || !line.Prose || nth == 0)
		if listed && line.Content > 0 && line.Label == 0 && !line.Has(when.Times) {
			s.add(Record{Spot: Spot{at, 0, len(line.Tokens)}, Kind: Entry, Days: s.days[i][0], Nth: nth})
			nth++
		}
	}
}

func headsEntries(line *document.Sentence) bool {
	alone := line.First && line.Last && !line.Has(when.Times)
	return alone && (line.Content <= 2 && !line.Prose || line.EndsIn(":"))
}

// addCells proposes the cells of a row whose columns are days.
func (s *Sheet) addCells(at int) {
	row := &s.Sentences[at]
	if row.Head == nil {
		return
	}
	for from, to := 0, 1; to <= len(row.Tokens); to++ {
		if to < len(row.Tokens) && !row.BeginsColumn(to) {
			continue
		}
		cell := Spot{at, from, to}
		if i, ok := s.dateOver(cell); ok && s.Tokens(cell).Words() > 0 {
			s.add(Record{Spot: cell, Kind: Entry, Days: s.days[i][0]})
		}
		from = to
	}
}

// dateOver returns the index of the date that heads a spot's column.
func (s *Sheet) dateOver(spot Spot) (int, bool) {
	row := &s.Sentences[spot.At]
	if row.Head == nil {
		return 0, false
	}
	head := &s.Sentences[row.Head.At]
	for m := range head.All(when.Dates) {
		if head.Column(m.From) == row.Column(spot.From) {
			return Before(s.Dates, Spot{At: row.Head.At, From: m.From}), true
		}
	}
	return 0, false
}
