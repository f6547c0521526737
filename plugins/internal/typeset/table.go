package typeset

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// keys returns the days that a column lists or, if it lists no days, its times. A table is known by such a column.
func (s *sheet) keys(column []phrase) []phrase {
	var days, times []phrase
	cells := s.unwrapped(column)
	for _, cell := range cells {
		if facts := s.calendar.study(cell.Text); facts.isWhen && facts.hasDay {
			days = append(days, cell)
		} else if facts.isWhen {
			times = append(times, cell)
		}
	}
	switch isKey := 10*(len(days)+len(times)) >= 6*(len(cells)-1); {
	case isKey && len(days) >= 2:
		return days
	case isKey && len(times) >= 2 && len(days) == 0:
		return times
	}
	return nil
}

// unwrapped returns a column's lines, and as one those that make one date or time, as do "Saturday," and "May 3".
func (s *sheet) unwrapped(column []phrase) (cells []phrase) {
	for _, row := range rowsOf(column) {
		l := row[0]
		l.Text = textOf(row)
		if len(cells) > 0 {
			above := &cells[len(cells)-1]
			if joined := above.Text + " " + l.Text; above.Base-above.depth-l.Base < tightLine*l.Size && s.isOneMoment(above.Text, joined) {
				above.Text, above.depth = joined, above.Base-l.Base
				continue
			}
		}
		cells = append(cells, l)
	}
	return cells
}

func (s *sheet) isOneMoment(start, whole string) bool {
	const longest = 60
	if len(whole) > longest || !hasDigit(whole) {
		return false
	}
	facts := s.calendar.study(whole)
	return facts.isWhen && (!facts.isSeveral || strings.TrimRight(start, "-–") != start)
}

func (s *sheet) listsDays(column []phrase) bool {
	keys := s.keys(column)
	return len(keys) > 0 && s.calendar.study(keys[0].Text).hasDay
}

// goesWith reports whether a column's cells begin at the keys, as running text beside a list does not.
func goesWith(column, keys []phrase) bool {
	rows, met := rowsOf(column), 0
	for _, key := range keys {
		at := slices.IndexFunc(rows, func(row []phrase) bool { return math.Abs(row[0].Base-key.Base+key.depth/2) < 0.9*key.Size+key.depth/2 })
		if at < 0 {
			continue
		}
		// A cell may be centred on its key, but then the text has a break near it.
		isSetOff := func(i int) bool { return i <= 0 || rows[i-1][0].Base-rows[i][0].Base > 1.5*rows[i][0].Size }
		if !beginsLower(rows[at][0].Text) || isSetOff(at) || isSetOff(at-1) && at > 1 {
			met++
		}
	}
	if isProse(column) {
		return 10*met >= 8*len(keys) && len(rows) <= 5*(len(keys)+1)
	}
	return 2*met >= min(len(keys), len(rows)-1)
}

// table writes out bands that have a column of days or times, each row on one line.
func (s *sheet) table(bands [][]phrase) (_ piece, ok bool) {
	all := slices.Concat(bands...)
	columns := columnsOf(all)
	key := slices.IndexFunc(columns, s.listsDays)
	if key < 0 {
		key = slices.IndexFunc(columns, func(column []phrase) bool { return len(s.keys(column)) > 0 })
	}
	if key < 0 || slices.ContainsFunc(all, func(p phrase) bool { return p.block }) {
		return piece{}, false
	}
	spans, day := outline(all), ""
	var table [][]string
	for _, row := range s.rowsOfTable(bands, columns, key) {
		cells := make([]string, len(spans))
		for i, span := range spans {
			cells[i] = s.cellText(slices.DeleteFunc(slices.Clone(row), func(p phrase) bool { return p.Left < span.Left || p.Left > span.Right }))
		}
		isAligned := slices.ContainsFunc(spans, func(span phrase) bool { return math.Abs(span.Left-row[0].Left) < row[0].Size/2 })
		if s.calendar.study(cells[key]).hasDay {
			day = cells[key]
		}
		switch isHeading := len(outline(row)) == 1 && (cells[key] != "" || row[0].Bold || !isAligned); {
		case isHeading:
			cells = []string{s.cellText(row)}
		case cells[key] == "": // a day that is not repeated, or spans several rows
			cells[key] = day
		}
		table = append(table, cells)
	}
	var rows []string
	for _, cells := range s.byDay(table, key) {
		rows = append(rows, rowText(cells...))
	}
	return piece{all, strings.Join(rows, "\n")}, true
}

// byDay gives each cell of a timetable, which has times down its side and dates across its top, a row of its own.
func (s *sheet) byDay(table [][]string, key int) (rows [][]string) {
	head := table[0]
	isNoDate := func(text string) bool { f := s.calendar.study(text); return !f.isWhen || !f.hasDay || !hasDigit(text) }
	if key != 0 || len(head) < 3 || slices.ContainsFunc(head[1:], isNoDate) {
		return table
	}
	for column := 1; column < len(head); column++ {
		for _, cells := range table[1:] {
			if column < len(cells) && cells[column] != "" {
				rows = append(rows, []string{head[column], cells[key], cells[column]})
			}
		}
	}
	return rows
}

// rowsOfTable parts bands at the table's rules, and between any two keys that have none between them.
func (s *sheet) rowsOfTable(bands, columns [][]phrase, key int) (rows [][]phrase) {
	// gaps[i] is the blank above the i'th band.
	gaps, breaks, ruled := make([]float64, len(bands)), make([]bool, len(bands)), 0
	spans := outline(slices.Concat(columns...))
	for i := 1; i < len(bands); i++ {
		above, below := math.Inf(1), bands[i][0].top()
		for _, p := range bands[i-1] {
			above = min(above, p.bottom())
		}
		gaps[i] = (above - below) / bands[i][0].Size
		if breaks[i] = s.isRuled(spans, below, above); breaks[i] {
			ruled++
		}
	}
	anchors := s.anchors(bands, columns, key)
	if 3*ruled < 2*(len(anchors)-1) {
		for i := 1; i < len(anchors); i++ {
			from, to := anchors[i-1]+1, anchors[i]
			if slices.Contains(breaks[from:to+1], true) {
				continue
			}
			widest := to
			for at := to - 1; at >= from; at-- {
				if gaps[at] > gaps[widest]+0.15 {
					widest = at
				}
			}
			breaks[widest] = true
		}
	}
	for i, band := range bands {
		if i == 0 || breaks[i] {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], band...)
	}
	return rows
}

// isRuled wants a line under all columns but one, whose cell may span rows.
func (s *sheet) isRuled(spans []phrase, below, above float64) bool {
	crossed := 0
	for _, span := range spans {
		if slices.ContainsFunc(s.level, func(rule Rect) bool {
			return below < rule.Top && rule.Bottom < above && rule.Left < span.Left && span.Right < rule.Right
		}) {
			crossed++
		}
	}
	return crossed >= max(len(spans)-1, 1)
}

// anchors returns the bands of which each is in a row of its own: the head, and
// those with a key, a time that begins a cell, or a heading in the key's column.
func (s *sheet) anchors(bands, columns [][]phrase, key int) (anchors []int) {
	keys := s.keys(columns[key])
	isBesideKey := func(p phrase) bool {
		return slices.ContainsFunc(keys, func(key phrase) bool { return p.bottom() < key.top() && key.bottom() < p.top() })
	}
	starts := slices.Clone(keys)
	for i, column := range columns {
		if i != key && !s.listsDays(column) {
			starts = append(starts, slices.DeleteFunc(s.keys(column), isBesideKey)...)
		}
	}
	isIn := func(phrases []phrase) func(phrase) bool {
		return func(p phrase) bool {
			return slices.ContainsFunc(phrases, func(other phrase) bool { return other.first == p.first })
		}
	}
	for i, band := range bands {
		isHead := i == 0 && !slices.ContainsFunc(band, isBesideKey)
		isHeading := slices.ContainsFunc(band, func(p phrase) bool { return !hasDigit(p.Text) && !isBesideKey(p) && isIn(columns[key])(p) })
		if isHead || isHeading || slices.ContainsFunc(band, isIn(starts)) {
			anchors = append(anchors, i)
		}
	}
	return anchors
}

func rowText(cells ...string) string {
	return strings.TrimRight(oneLine(strings.Join(cells, " | ")), " |")
}

func textOf(row []phrase) string {
	texts := make([]string, len(row))
	for i, p := range row {
		texts[i] = p.Text
	}
	return strings.Join(texts, " ")
}

// cellText sets off a time that has a line to itself, under a name.
func (s *sheet) cellText(cell []phrase) (text string) {
	for _, row := range rowsOf(cell) {
		line := textOf(row)
		if f := s.calendar.study(line); f.isWhen && f.beginsWithTime && text != "" && !hasDigit(text) && strings.TrimRight(text, ",:-–") == text {
			text += ","
		}
		text = joinLines(text, line)
	}
	return text
}

// joinLines mends a word that was broken at the end of a line.
func joinLines(above, below string) string {
	if stem, broken := strings.CutSuffix(above, "-"); broken && beginsLower(below) && !strings.HasSuffix(stem, " ") {
		return stem + below
	}
	return strings.TrimSpace(above + " " + below)
}

func beginsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
