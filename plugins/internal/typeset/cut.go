package typeset

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Past these, phrases are read line by line.
const (
	maxCutDepth = 6
	maxColumns  = 32
	// maxWeighed bounds the phrases that are tried as columns on one page, counting each try.
	maxWeighed = 5 * maxPhrases
)

// A piece is phrases that are read from top to bottom or, if it has rows, a table.
type piece struct {
	phrases []phrase
	rows    string
}

func (p piece) run() Run {
	all := Run{Text: p.rows, block: true, Left: math.Inf(1), Right: math.Inf(-1), Base: math.Inf(-1), Size: p.phrases[0].Size}
	lowest := math.Inf(1)
	for _, phrase := range p.phrases {
		all.Left, all.Right, all.Base, lowest = min(all.Left, phrase.Left), max(all.Right, phrase.Right), max(all.Base, phrase.Base), min(lowest, phrase.Base)
	}
	all.depth = all.Base - lowest
	return all
}

func (p piece) lines() (lines []line) {
	if p.rows != "" {
		return []line{lineOf(p.run())}
	}
	for _, row := range rowsOf(p.phrases) {
		l := lineOf(row[0].Run)
		for _, next := range row[1:] {
			if next.block || l.isBlock {
				lines, l = append(lines, l), lineOf(next.Run)
			} else {
				l.extend(next.Run, Run{Size: l.size}, false)
			}
		}
		lines = append(lines, l)
	}
	return lines
}

// rowsOf groups phrases by baseline: from the top down, and each row from the left.
func rowsOf(phrases []phrase) [][]phrase {
	rows := groups(phrases, func(p phrase) (float64, float64) { return -p.Base - 0.3*p.Size, -p.Base + 0.1*p.Size })
	for _, row := range rows {
		slices.SortStableFunc(row, func(a, b phrase) int { return cmp.Compare(a.Left, b.Left) })
	}
	return rows
}

// bandsOf parts phrases wherever a level strip of the page is blank.
func bandsOf(phrases []phrase) [][]phrase {
	return groups(phrases, func(p phrase) (float64, float64) { return -p.top(), -p.bottom() })
}

// columnsOf parts phrases wherever an upright strip is blank.
func columnsOf(phrases []phrase) [][]phrase {
	return groups(phrases, func(p phrase) (float64, float64) { return p.Left, p.Right })
}

// groups gathers the phrases whose extents overlap, in rising order.
func groups(phrases []phrase, extent func(phrase) (from, to float64)) (all [][]phrase) {
	sorted := slices.SortedStableFunc(slices.Values(phrases), func(a, b phrase) int {
		first, _ := extent(a)
		second, _ := extent(b)
		return cmp.Compare(first, second)
	})
	reach := 0.0
	for _, p := range sorted {
		from, to := extent(p)
		if len(all) == 0 || from > reach {
			all, reach = append(all, nil), to
		}
		all[len(all)-1], reach = append(all[len(all)-1], p), max(reach, to)
	}
	return all
}

// outline returns a phrase as wide as each column.
func outline(phrases []phrase) (spans []phrase) {
	for _, column := range columnsOf(phrases) {
		span := column[0]
		for _, p := range column {
			span.Right = max(span.Right, p.Right)
		}
		spans = append(spans, span)
	}
	return spans
}

// cut puts phrases in the order of reading. Bands that share a gutter are a
// table, or else columns that are read one after the other.
func (s *sheet) cut(phrases []phrase, depth int) (pieces []piece) {
	var flow []phrase
	for bands := bandsOf(phrases); len(bands) > 0; {
		count, found := 1, []piece(nil)
		if depth < maxCutDepth && s.weighed < maxWeighed {
			count, found = s.cutBeside(bands, depth)
		}
		if found == nil {
			flow = append(flow, slices.Concat(bands[:count]...)...)
		} else {
			pieces, flow = append(append(pieces, piece{phrases: flow}), found...), nil
		}
		bands = bands[count:]
	}
	return append(pieces, piece{phrases: flow})
}

// cutBeside reads the first count bands, if things stand side by side in them.
func (s *sheet) cutBeside(bands [][]phrase, depth int) (count int, pieces []piece) {
	whole, steady := reach(bands)
	if whole == 0 {
		return 1, nil
	}
	for _, count := range slices.Compact([]int{whole, steady}) {
		phrases := slices.Concat(bands[:count]...)
		columns := columnsOf(phrases)
		if s.weighed += len(phrases); len(columns) > maxColumns {
			return steady, nil
		}
		if at := s.divide(columns); at > 0 {
			return count, append(s.cut(slices.Concat(columns[:at]...), depth+1), s.cut(slices.Concat(columns[at:]...), depth+1)...)
		}
	}
	if table, ok := s.table(bands[:steady]); ok {
		return steady, []piece{table}
	}
	return steady, nil
}

// reach counts the first bands that leave some gutter open, and those of them
// that leave all open and follow closely, as the rows of a table do.
func reach(bands [][]phrase) (whole, steady int) {
	spans := outline(bands[0])
	if len(spans) < 2 {
		return 0, 0
	}
	for whole, steady = 1, 1; whole < len(bands); whole++ {
		band, above := bands[whole], bands[whole-1]
		wider := outline(slices.Concat(spans, band))
		lowest := slices.MinFunc(above, func(a, b phrase) int { return cmp.Compare(a.bottom(), b.bottom()) })
		drop, alone := (lowest.bottom()-band[0].top())/min(lowest.Size, band[0].Size), len(outline(band)) == 1
		if len(wider) < 2 || drop > 6 || alone && len(wider) > len(spans) && drop > 1.2 {
			break
		}
		resumes := whole+1 < len(bands) && len(outline(bands[whole+1])) > 1
		beginsFiner := resumes && len(outline(slices.Concat(band, bands[whole+1]))) > len(wider) && len(outline(band)) > len(wider)
		if steady == whole && len(wider) >= len(spans) && !beginsFiner && (!alone || drop < 1.2 || resumes) {
			steady++
		}
		spans = wider
	}
	return whole, steady
}

// divide returns the first column that has nothing to do with those to its left, or 0.
func (s *sheet) divide(columns [][]phrase) int {
	key := slices.IndexFunc(columns, func(column []phrase) bool { return len(s.keys(column)) > 0 })
	for at := 1; at < len(columns); at++ {
		left, right := slices.Concat(columns[:at]...), slices.Concat(columns[at:]...)
		switch {
		case key < 0:
			if s.standApart(left, right) {
				return at
			}
		case at <= key:
			if !goesWith(columns[at-1], s.keys(columns[key])) {
				return at
			}
		case !goesWith(columns[at], s.keys(columns[key])):
			return at
		case at > key+1 && at < len(columns)-1 && s.listsDays(columns[key]) && s.listsDays(columns[at]) && len(columns) == 2*at:
			return at // the same table goes on beside itself
		}
	}
	return 0
}

// standApart tells two texts from the two halves of the same lines.
func (s *sheet) standApart(left, right []phrase) bool {
	leftRows, rightRows := rowsOf(left), rowsOf(right)
	if min(len(leftRows), len(rightRows)) < 2 {
		return false
	}
	namesDay := func(p phrase) bool { return s.calendar.study(p.Text).hasDay }
	if slices.ContainsFunc(left, namesDay) && slices.ContainsFunc(right, namesDay) || isProse(left) && isProse(right) {
		return true
	}
	shared := len(leftRows) + len(rightRows) - len(rowsOf(slices.Concat(left, right)))
	return 2*shared <= min(len(leftRows), len(rightRows)) || isProse(left) && len(leftRows) > 2*shared || isProse(right) && len(rightRows) > 3*shared
}

func isProse(phrases []phrase) bool {
	long := 0
	for _, p := range phrases {
		if strings.Count(p.Text, " ") >= 4 {
			long++
		}
	}
	return long >= 2 && 3*long >= len(phrases)
}
