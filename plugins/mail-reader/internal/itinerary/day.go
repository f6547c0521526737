package itinerary

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A dayReader finds a page's dates, and works them out once it has seen them all.
type dayReader struct {
	*page
	language lang.ID
	finders  [lang.Count]*when.Finder
	found    []writtenDay
}

type writtenDay struct {
	when.Day
	fact *fact
}

func newDayReader(p *page) *dayReader { return &dayReader{page: p, language: lang.Detect(p.tokens)} }

// find returns the dates in s. A ticket has too few words to be sure of its
// language, so the others are tried as well.
func (r *dayReader) find(c cell, s span) []*fact {
	if !slices.ContainsFunc(r.tokens[s.from:s.to], func(t lang.Token) bool { return t.Kind == lang.Number && len(t.Word) <= 2 }) {
		return nil
	}
	facts := r.findIn(r.language, c, s)
	for id := range lang.Count {
		if len(facts) == 0 && id != r.language && !r.isSentence(c) {
			facts = r.findIn(id, c, s)
		}
	}
	return facts
}

func (r *dayReader) findIn(id lang.ID, c cell, s span) (facts []*fact) {
	if r.finders[id] == nil {
		r.finders[id] = when.NewFinder(id)
	}
	tokens := slices.Clone(r.tokens[s.from:s.to])
	id.Language().Mark(tokens)
	for _, m := range r.finders[id].Find(tokens) {
		where := span{s.from + m.From, s.from + m.To}
		if m.Kind != when.Dates || m.Weak && len(r.source(where)) < len("15/07") {
			continue
		}
		for _, day := range m.Days {
			if day.Month == 0 || day.Day == 0 {
				continue
			}
			if year := r.tokens[:s.to].At(where.to); day.Year == 0 && year.Kind == lang.Number && len(year.Word) == 2 && year.Gap == lang.Joined {
				day.Year, _ = strconv.Atoi("20" + year.Word) // 12MAR27
				where.to++
			}
			if day.Swappable && strings.Count(r.source(where), ".") >= 2 && day.Day <= 12 {
				day.Month, day.Day, day.Swappable = day.Day, day.Month, false
			}
			f := &fact{span: where, kind: isDay, cell: c}
			facts, r.found = append(facts, f), append(r.found, writtenDay{day, f})
		}
	}
	return facts
}

// resolve sets the day of each fact. Dates with only one reading show how to
// read the rest, and a date that is written once with its year keeps it.
func (r *dayReader) resolve(sent time.Time, dayFirst bool) {
	calendar := when.Calendar{Today: when.Midnight(sent), DayFirst: dayFirst || r.language.Language().DayFirst, Ahead: true}
	years := make(map[[2]int]int)
	for _, d := range r.found {
		if d.Swappable && max(d.Month, d.Day.Day) > 12 {
			calendar.DayFirst = d.Month > 12
		}
		if d.Year >= sent.Year() {
			years[[2]int{d.Month, d.Day.Day}] = d.Year
		}
	}
	for _, d := range r.found {
		if d.Year == 0 {
			d.Year = years[[2]int{d.Month, d.Day.Day}]
		}
		d.fact.day = calendar.Date(d.Day)
	}
}
