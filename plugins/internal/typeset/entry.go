package typeset

import (
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/emaildrop/emaildrop/plugins/internal/bullet"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// A cell is one day of a grid.
type cell struct {
	// day counts from the grid's first column and week.
	day int
	// number is the one printed in it, if any, and all is its phrases with that.
	number       int
	all, phrases []phrase
}

// entriesOf returns the grid's phrases, and a row for each entry. A grid with no entries needs no date.
func (s *sheet) entriesOf(g grid, phrases []phrase, written time.Time) (_ piece, dated bool) {
	cells, outside := s.cellsOf(g, phrases)
	first, month := s.firstDay(g, outside, written)
	set := piece{phrases: slices.Clone(g.heads)}
	var rows []string
	names, isMenu := languages[g.language], isMenu(cells, outside)
	for _, c := range cells {
		day := first.AddDate(0, 0, c.day)
		// The blank cells around a month hold notes and ornaments.
		if len(c.all) == 0 || month != 0 && day.Month() != month && c.number != day.Day() {
			continue
		}
		set.phrases = append(set.phrases, c.all...)
		column := c.day % 7
		for _, e := range s.split(c.phrases, g.edges[column+1]-g.edges[column]) {
			if isMenu && !e.hasTime && !s.calendar.study(e.text).isOccasion {
				continue
			}
			date := names.spell(day)
			if from, to := s.spanOf(g, e.first); from < to {
				date = names.spell(day.AddDate(0, 0, from-column)) + names.through + names.spell(day.AddDate(0, 0, to-column))
			}
			rows = append(rows, s.row(date, e))
		}
	}
	if len(rows) > 0 && month != 0 {
		set.rows = names.head + "\n" + strings.Join(rows, "\n")
	}
	return set, month != 0 || len(rows) == 0
}

// isMenu reports whether a grid says what there is to eat: its title says so, and most days have an entry.
func isMenu(cells []cell, titles []phrase) bool {
	filled := 0
	for _, c := range cells {
		filled += min(len(c.phrases), 1)
	}
	meals := []string{"menu", "menus", "lunch", "breakfast", "speiseplan", "essensplan", "mittagessen", "cantine", "comedor"}
	return 3*filled > len(cells) && slices.ContainsFunc(titles, func(p phrase) bool {
		return slices.ContainsFunc(strings.Fields(lang.Fold(p.Text)), func(word string) bool { return slices.Contains(meals, word) }) && strings.Count(p.Text, " ") < 8
	})
}

// cellsOf also returns the phrases that are in no numbered cell.
func (s *sheet) cellsOf(g grid, phrases []phrase) (cells []cell, outside []phrase) {
	cells = make([]cell, 7*len(g.numbered))
	for i := range cells {
		cells[i].day = i
	}
	for _, p := range phrases {
		column, week := g.column(p.centre()), slices.IndexFunc(g.tops, func(top float64) bool { return p.middle() > top })-1
		if column < 0 || week < 0 || p.middle() > g.heads[0].bottom() || s.isNoteBelow(g, p, week, column) {
			outside = append(outside, p)
			continue
		}
		c := &cells[7*week+column]
		c.all = append(c.all, p)
		isOnNumberLine := math.Abs(p.Base-g.numbered[week]) < sameLine*p.Size
		if number, rest := cutNumber(p.Text); number > 0 && isOnNumberLine && c.number == 0 && (rest == "" || number == g.origin+c.day) {
			c.number, p.Text = number, rest
		}
		if p.Text != "" {
			c.phrases = append(c.phrases, p)
		}
	}
	for _, c := range cells {
		if number := g.origin + c.day; c.number == 0 && (number < 1 || number > 28) {
			outside = append(outside, c.all...)
		}
	}
	return cells, outside
}

// isNoteBelow spots a line of text that follows a grid with no frame.
func (s *sheet) isNoteBelow(g grid, p phrase, week, column int) bool {
	from, to := s.spanOf(g, p)
	return week == len(g.numbered)-1 && from == to && p.Right-p.Left > 1.2*(g.edges[column+1]-g.edges[column])
}

// spanOf returns the first and last column of the bar that a phrase is on, if it is on one.
func (s *sheet) spanOf(g grid, p phrase) (from, to int) {
	for _, box := range s.Boxes {
		isAround := box.Left < p.centre() && p.centre() < box.Right && box.Bottom < p.middle() && p.middle() < box.Top
		hasNumbers := slices.ContainsFunc(g.numbered, func(base float64) bool { return box.Bottom < base && base < box.Top })
		if isAround && !hasNumbers && box.Top-box.Bottom < 3*p.Size {
			inset := (g.edges[1] - g.edges[0]) / 3
			if from, to = g.column(box.Left+inset), g.column(box.Right-inset); from >= 0 && from < to {
				return from, to
			}
		}
	}
	return 0, 0
}

// An entry is one event in a cell.
type entry struct {
	first       phrase
	text, place string
	// time is a line that says nothing else.
	time    string
	hasTime bool
}

// row gives a time that begins or ends the entry's text a cell of its own.
func (s *sheet) row(date string, e entry) string {
	const marks = " ,:-–@"
	if f := s.calendar.study(e.text); e.time == "" && f.hasTime && (f.timeFrom == 0 || f.timeTo == len(e.text)) {
		e.time, e.text = e.text[f.timeFrom:f.timeTo], strings.Trim(e.text[:f.timeFrom]+e.text[f.timeTo:], marks)
	}
	return rowText(date, e.time, e.text, e.place)
}

// split tells the entries of a cell of that width apart, and leaves out those with no word.
func (s *sheet) split(cell []phrase, width float64) (entries []entry) {
	var above phrase
	for _, row := range rowsOf(cell) {
		l := row[0]
		item, listed := bullet.Cut(textOf(row))
		l.Text, l.Right = item, row[len(row)-1].Right
		if len(entries) == 0 || listed || s.beginsEntry(entries[len(entries)-1], above, l, width) {
			entries = append(entries, entry{first: l})
		}
		e, facts := &entries[len(entries)-1], s.calendar.study(l.Text)
		switch {
		case facts.isWhen && !facts.hasDay:
			e.time = joinLines(e.time, l.Text)
		case e.text != "" && (e.place != "" || facts.isPlace && (e.hasTime || !isFull(above, l, width))):
			e.place = joinLines(e.place, l.Text)
		default:
			e.text = joinLines(e.text, l.Text)
		}
		e.hasTime, above = e.hasTime || facts.hasTime, l
	}
	return slices.DeleteFunc(entries, func(e entry) bool {
		return !slices.ContainsFunc(strings.FieldsFunc(e.text, func(r rune) bool { return !unicode.IsLetter(r) }), func(word string) bool { return len(word) > 2 })
	})
}

func (s *sheet) beginsEntry(e entry, above, l phrase, width float64) bool {
	facts := s.calendar.study(l.Text)
	isOpen := strings.TrimRight(above.Text, ",:-–&@/") != above.Text
	switch {
	case e.text == "" && !facts.hasTime, isOpen:
		return false
	case s.boxOf(above) != s.boxOf(l), e.hasTime && facts.hasTime:
		return true
	case facts.isWhen, facts.isPlace, beginsLower(l.Text), strings.HasPrefix(l.Text, "("):
		return false
	case above.Base-l.Base > 1.5*max(above.Size, l.Size):
		return true
	case facts.beginsWithTime:
		return true
	case e.time != "" && e.time == above.Text: // the time has closed the entry
		return true
	}
	return !isFull(above, l, width) && above.Bold == l.Bold && s.boxOf(l) == Rect{}
}

// isFull reports whether the next line's first word had no room on a line.
func isFull(l, next phrase, width float64) bool {
	word, _, _ := strings.Cut(next.Text, " ")
	const padding = 1.5 // ems
	return l.Right-l.Left+(next.Right-next.Left)*float64(len(word)+1)/float64(max(len(next.Text), 1)) > width-padding*l.Size
}

// boxOf returns the small shape that a line is set on, if any.
func (s *sheet) boxOf(l phrase) (smallest Rect) {
	const tallest = 5 // ems
	height := tallest * l.Size
	for _, box := range s.Boxes {
		isAround := box.Left < l.centre() && l.centre() < box.Right && box.Bottom < l.middle() && l.middle() < box.Top
		if isAround && box.Top-box.Bottom < height && !s.isShading(box) {
			smallest, height = box, box.Top-box.Bottom
		}
	}
	return smallest
}

// isShading spots the strips, one touching the next, with which a word processor colours a cell.
func (s *sheet) isShading(box Rect) bool {
	const touching = 0.3
	return slices.ContainsFunc(s.Boxes, func(other Rect) bool {
		return other.Left == box.Left && other.Right == box.Right && min(math.Abs(other.Top-box.Bottom), math.Abs(other.Bottom-box.Top)) < touching
	})
}
