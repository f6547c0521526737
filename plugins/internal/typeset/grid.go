package typeset

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

const (
	maxGrids = 24
	// gridGap, in ems, is less than two cells' padding and more than a space.
	gridGap = 0.55
	// leastNumbers is how many days must be numbered as a calendar's are.
	leastNumbers = 8
)

// ErrUndatedGrid says that a grid's entries were left out, as loose words would be given the wrong days.
var ErrUndatedGrid = errors.New("it has a calendar grid whose days could not be told; look at it for dates")

// A grid is a month, or some weeks of one, under a row of weekdays.
type grid struct {
	heads    []phrase
	language lang.ID
	// weekday is that of the first column.
	weekday time.Weekday
	// edges has the left of each column, and then the right of the last.
	edges []float64
	// origin is the number of the first week's first column, which is below 1 if that is in the month before.
	origin int
	// tops has that of each week, and then the bottom of the last.
	tops []float64
	// numbered holds the baseline of each week's numbers.
	numbered []float64
}

// setGrids replaces each month grid by its dated entries. Small ones go first, as one may sit in a large one's blank cell.
func (s *sheet) setGrids(written time.Time) (err error) {
	phrases := s.phrases(gridGap)
	if len(phrases) > maxPhrases {
		return nil
	}
	grids := findHeads(phrases)
	slices.SortStableFunc(grids, func(a, b grid) int { return cmp.Compare(a.width(), b.width()) })
	var pieces []piece
	for _, g := range grids[:min(len(grids), maxGrids)] {
		g.widen(phrases)
		if g.edges = s.edgesOf(g.heads); !s.findWeeks(&g, g.below(phrases, grids)) {
			continue
		}
		set, dated := s.entriesOf(g, phrases, written)
		if !dated {
			err = ErrUndatedGrid
		}
		pieces = append(pieces, set)
		taken := map[int]bool{}
		for _, p := range set.phrases {
			taken[p.first] = true
		}
		phrases = slices.DeleteFunc(phrases, func(p phrase) bool { return taken[p.first] })
	}
	if stray := strayGrid(phrases); len(stray) > 0 {
		pieces, err = append(pieces, piece{phrases: stray}), ErrUndatedGrid
	}
	if len(pieces) > 0 {
		s.replace(pieces)
	}
	return err
}

// strayGrid returns what lies among rows of day numbers, a week apart, that no weekdays were found for.
func strayGrid(phrases []phrase) []phrase {
	const leastDays, leastWeeks = 4, 3
	var weeks [][]phrase
	last := 0
	for _, row := range rowsOf(phrases) {
		row = slices.DeleteFunc(row, func(p phrase) bool { return len(p.Text) > 2 || !hasDigit(p.Text) })
		if len(row) < leastDays {
			continue
		}
		from, _ := cutNumber(row[0].Text)
		to, _ := cutNumber(row[len(row)-1].Text)
		if from > last && to-from >= len(row)-1 && to-from < 7 {
			weeks, last = append(weeks, row), to
		}
	}
	if len(weeks) < leastWeeks {
		return nil
	}
	numbers := piece{phrases: slices.Concat(weeks...)}.run()
	week, day := numbers.depth/float64(len(weeks)-1), (numbers.Right-numbers.Left)/6
	if week < 3*numbers.Size { // no room for entries
		return nil
	}
	return slices.DeleteFunc(slices.Clone(phrases), func(p phrase) bool {
		return p.Base > numbers.top()+week || p.Base < numbers.bottom()-2*week || p.Right < numbers.Left-day || p.Left > numbers.Right+day
	})
}

func (g grid) width() float64 { return g.heads[len(g.heads)-1].Right - g.heads[0].Left }

// findHeads returns a grid for each row of five to seven weekdays in their order.
func findHeads(phrases []phrase) (grids []grid) {
	const leastDays = 5
	for _, row := range rowsOf(phrases) {
		for len(row) >= leastDays {
			var best grid
			for id, language := range languages {
				for first, days := time.Sunday, language.weekdaysIn(row[0].Text); days != 0; first, days = first+1, days>>1 {
					count := 0
					for days&1 == 1 && count < min(len(row), 7) && language.weekdaysIn(row[count].Text)&(1<<((int(first)+count)%7)) != 0 {
						count++
					}
					if count > len(best.heads) {
						best = grid{heads: row[:count], language: lang.ID(id), weekday: first}
					}
				}
			}
			if len(best.heads) >= leastDays {
				grids, row = append(grids, best), row[len(best.heads):]
			} else {
				row = row[1:]
			}
		}
	}
	return grids
}

// widen adds the columns at either side that have day numbers, but whose weekday was not made out.
func (g *grid) widen(phrases []phrase) {
	const leastWeeks = 3
	pitch := (g.heads[len(g.heads)-1].centre() - g.heads[0].centre()) / float64(len(g.heads)-1)
	beside := func(head phrase, shift float64) (_ phrase, isNumbered bool) {
		head.Left, head.Right, head.first, head.end = head.Left+shift, head.Right+shift, -1, -1
		weeks, last := 0, 0
		for _, row := range rowsOf(slices.DeleteFunc(slices.Clone(phrases), func(p phrase) bool {
			return p.Base > head.Base || math.Abs(p.centre()-head.centre()) > pitch/2 || len(p.Text) > 2
		})) {
			if last > 0 && numberIn(row[0]) == last+7 {
				weeks++
			}
			last = numberIn(row[0])
		}
		return head, weeks+1 >= leastWeeks
	}
	for len(g.heads) < 7 {
		if head, ok := beside(g.heads[0], -pitch); ok {
			g.heads, g.weekday = slices.Concat([]phrase{head}, g.heads), (g.weekday+6)%7
		} else if head, ok := beside(g.heads[len(g.heads)-1], pitch); ok {
			g.heads = slices.Concat(g.heads, []phrase{head})
		} else {
			return
		}
	}
}

// edgesOf takes the rules between the weekdays or, with none, goes by how the weekdays are aligned.
func (s *sheet) edgesOf(heads []phrase) []float64 {
	unevenness := func(at func(phrase) float64) (sum float64) {
		for i := 2; i < len(heads); i++ {
			sum += math.Abs(at(heads[i]) - 2*at(heads[i-1]) + at(heads[i-2]))
		}
		return sum
	}
	last, size := len(heads)-1, heads[0].Size
	pitch := (heads[last].centre() - heads[0].centre()) / float64(last)
	centred := unevenness(phrase.centre) - size/10
	leftOf := func(head phrase) float64 { return head.centre() - pitch/2 }
	switch left, right := unevenness(func(p phrase) float64 { return p.Left }), unevenness(func(p phrase) float64 { return p.Right }); {
	case left < centred/2 && left <= right:
		leftOf = func(head phrase) float64 { return head.Left - size/2 }
	case right < centred/2:
		leftOf = func(head phrase) float64 { return head.Right + size/2 - pitch }
	}
	edges := make([]float64, last+2)
	for i := range edges {
		from, to := heads[0].Left-pitch, heads[last].Right+pitch
		if edges[i] = leftOf(heads[last]) + pitch; i <= last {
			edges[i], to = leftOf(heads[i]), heads[i].Left
		}
		if i > 0 {
			from = heads[i-1].Right
		}
		guess, nearest := edges[i], math.Inf(1)
		for _, rule := range s.upright {
			isUnderHeads := rule.Bottom < heads[0].Base-2*size && rule.Top > heads[0].Base-3*size
			if distance := math.Abs(rule.Left - guess); isUnderHeads && from < rule.Left && rule.Right < to && distance < nearest {
				edges[i], nearest = rule.Left, distance
			}
		}
	}
	return edges
}

// column returns that of a point, or -1.
func (g grid) column(x float64) int {
	if after := slices.IndexFunc(g.edges, func(edge float64) bool { return x < edge }); after > 0 {
		return after - 1
	}
	return -1
}

// below returns the phrases under the weekdays, as far down as the next grid.
func (g grid) below(phrases []phrase, grids []grid) []phrase {
	top, bottom := g.heads[0].bottom(), math.Inf(-1)
	for _, other := range grids {
		if head := other.heads[3]; head.top() < top && g.column(head.centre()) >= 0 && other.width() > g.width()/2 {
			bottom = max(bottom, head.top())
		}
	}
	return slices.DeleteFunc(slices.Clone(phrases), func(p phrase) bool { return p.middle() > top || p.Base < bottom || g.column(p.centre()) < 0 })
}

// cutNumber takes a day's number off the start of a phrase.
func cutNumber(text string) (number int, rest string) {
	first, rest, _ := strings.Cut(text, " ")
	number, err := strconv.Atoi(strings.TrimSuffix(first, "."))
	if err != nil || number < 1 || number > 31 {
		return 0, text
	}
	return number, rest
}

// findWeeks lets the numbers vote on where the month begins, and takes each week's height from those that agree.
func (s *sheet) findWeeks(g *grid, below []phrase) (found bool) {
	var votes [7][]phrase
	for _, p := range below {
		if number, _ := cutNumber(p.Text); number > 0 && !s.calendar.study(p.Text).beginsWithTime {
			blanks := (g.column(p.centre()) + 1 - number + 35) % 7
			votes[blanks] = append(votes[blanks], p)
		}
	}
	blanks := 0
	for i := range votes {
		if len(votes[i]) > len(votes[blanks]) {
			blanks = i
		}
	}
	if g.origin = 1 - blanks; len(votes[blanks]) < leastNumbers {
		return false
	}
	const mostWeeks = 6
	var bases [mostWeeks]float64
	var support [mostWeeks]int
	size := 0.0
	for i, row := range rowsOf(votes[blanks]) {
		number, _ := cutNumber(row[0].Text)
		if i == 0 { // it may begin with February's last days, which fit the same columns
			number, _ = cutNumber(row[len(row)-1].Text)
		}
		week := (number - g.origin) / 7
		// After February, the next month's numbers fit the same columns.
		if len(row) > support[week] && !slices.ContainsFunc(support[week+1:], func(count int) bool { return count > 1 }) {
			bases[week], support[week], size = row[0].Base, len(row), max(size, row[0].Size)
		}
	}
	return s.placeWeeks(g, bases[:], support[:], size)
}

// placeWeeks fills in the weeks whose numbers were not seen, as OCR misses lone digits.
func (s *sheet) placeWeeks(g *grid, bases []float64, support []int, size float64) (found bool) {
	var seen []int
	for week, count := range support {
		if count > 0 && (len(seen) == 0 || bases[week] < bases[seen[len(seen)-1]]) {
			seen = append(seen, week)
		}
	}
	if len(seen) < 2 {
		return false
	}
	first, last := seen[0], seen[len(seen)-1]
	pitch := (bases[first] - bases[last]) / float64(last-first)
	for first > 0 && bases[first]+0.8*pitch < g.heads[0].Base {
		first, bases[first-1] = first-1, min(bases[first]+pitch, g.heads[0].bottom()-size)
	}
	for week := seen[0] + 1; week < last; week++ {
		if !slices.Contains(seen, week) {
			bases[week] = bases[week-1] - pitch
		}
	}
	g.origin, g.numbered = g.origin+7*first, bases[first:last+1]

	if numbersAreAtFoot := g.heads[0].Base-bases[first] > max(0.7*pitch, 4*size); numbersAreAtFoot {
		g.tops = []float64{g.heads[0].bottom()}
		for _, base := range g.numbered {
			g.tops = append(g.tops, base-size/3)
		}
		return true
	}
	for _, base := range g.numbered {
		g.tops = append(g.tops, base+size)
	}
	g.tops = append(g.tops, s.footOf(*g, bases[last]-size, pitch))
	return true
}

// footOf returns the rule that closes the last week, or where it would be.
func (s *sheet) footOf(g grid, from, pitch float64) float64 {
	foot := math.Inf(-1)
	for _, rule := range s.level {
		if x := g.edges[1]; rule.Top < from && rule.Top > from-2*pitch && rule.Left < x+1 && rule.Right > x-1 {
			foot = max(foot, rule.Top)
		}
	}
	if math.IsInf(foot, -1) {
		return g.tops[len(g.tops)-1] - pitch
	}
	return foot
}
