package typeset

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// firstDay returns the date of the first week's first column. Of the months that the
// page names, it takes the nearest to the weekdays that begins on the right one of them.
func (s *sheet) firstDay(g grid, phrases []phrase, written time.Time) (day time.Time, month time.Month) {
	distance := func(p phrase) float64 {
		beside := max(g.edges[0]-p.Right, p.Left-g.edges[len(g.edges)-1], 0)
		if p.Base < g.heads[0].Base {
			return beside + 4*(g.heads[0].Base-p.Base)
		}
		return beside + p.Base - g.heads[0].Base
	}
	for _, p := range slices.SortedStableFunc(slices.Values(phrases), func(a, b phrase) int { return cmp.Compare(distance(a), distance(b)) }) {
		for _, first := range s.monthsIn(p, phrases, g.language, written) {
			if day := first.AddDate(0, 0, g.origin-1); day.Weekday() == g.weekday {
				return day, first.Month()
			}
		}
	}
	return time.Time{}, 0
}

// monthsIn returns the first day of each month that a title may mean.
func (s *sheet) monthsIn(title phrase, phrases []phrase, language lang.ID, written time.Time) (firsts []time.Time) {
	const longestTitle = 10
	text := title.Text
	if words := strings.Fields(text); len(text) < 2*len(words)+1 { // s p a c e d
		text = strings.Join(words, "")
	}
	tokens := lang.Tokenize(nil, text, 0, len(text))
	for _, token := range tokens[:min(len(tokens), longestTitle)] {
		month := time.Month(s.calendar.finder(language).Month(token))
		if month == 0 {
			continue
		}
		years := yearsBeside(title, phrases)
		if len(years) == 0 {
			const monthsBack = 2
			from := written.AddDate(0, -monthsBack, 1-written.Day())
			if years = []int{from.Year()}; month < from.Month() {
				years[0]++
			}
		}
		for _, year := range years {
			firsts = append(firsts, time.Date(year, month, 1, 0, 0, 0, 0, time.UTC))
		}
	}
	return firsts
}

func yearsBeside(title phrase, phrases []phrase) (years []int) {
	for _, p := range phrases {
		if math.Abs(p.Base-title.Base) > title.Size {
			continue
		}
		for _, token := range lang.Tokenize(nil, p.Text, 0, len(p.Text)) {
			year, _ := strconv.Atoi(token.Word)
			if len(years) > 0 && year == (years[len(years)-1]+1)%100 { // 2026-27
				year = years[len(years)-1] + 1
			}
			if year >= 1990 && year < 2100 {
				years = append(years, year)
			}
		}
	}
	return years
}
