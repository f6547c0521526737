package typeset

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emaildrop/emaildrop/plugins/internal/bullet"
)

// Distances, in ems.
const (
	wordGap   = 0.16
	phraseGap = 1
	cellGap   = 1.5
	// Where spaces are painted, a gap without one means less between letters
	// that are set one by one, and more between words.
	letterGap   = 0.45
	bareCellGap = 0.7

	sameLine  = 0.5
	tightLine = 1.65

	// headingSize is how much larger than the usual type a heading is.
	headingSize = 1.25
)

// maxCellLines is how far back a table's next cell may find its row.
const maxCellLines = 4

// A line is runs on one baseline, or a row of a table.
type line struct {
	text        []byte
	left, right float64
	// top and bottom are baselines, which differ if a cell has several lines.
	top, bottom float64
	size        float64
	bold        bool
	// cell is where the last cell of a row begins.
	cell  float64
	isRow bool
	// isBlock is set for a table or grid, whose text is its rows.
	isBlock bool
}

// blocksOf parts lines at the margins between them.
func blocksOf(lines []line) (blocks [][]line) {
	start := 0
	for i := range lines {
		if i+1 == len(lines) || !lines[i+1].isBelow(lines[i]) {
			blocks, start = append(blocks, lines[start:i+1]), i+1
		}
	}
	return blocks
}

// inReadingOrder trusts the order of painting, which keeps columns apart, unless the page has only one column.
func inReadingOrder(lines []line) [][]line {
	blocks := blocksOf(lines)
	sorted := slices.Clone(blocks)
	slices.SortStableFunc(sorted, func(a, b []line) int { return cmp.Compare(b[0].top, a[0].top) })
	oneColumn := true
	for i := 1; i < len(sorted); i++ {
		above := sorted[i-1][len(sorted[i-1])-1]
		oneColumn = oneColumn && sorted[i][0].top < above.bottom-sameLine*above.size
	}
	if oneColumn {
		return sorted
	}
	return blocks
}

func paintsSpaces(runs []Run) bool {
	return slices.ContainsFunc(runs, func(r Run) bool { return !r.block && strings.Contains(r.Text, " ") })
}

func isShadow(r, before Run) bool {
	return r.Text == before.Text && len(r.Text) > 1 && math.Hypot(r.Left-before.Left, r.Base-before.Base) < r.Size/4
}

// spaceBetween returns the least gap that parts two words.
func spaceBetween(before, r Run, paintsSpaces bool) float64 {
	if paintsSpaces && before.Text != " " && utf8.RuneCountInString(r.Text) == 1 && utf8.RuneCountInString(before.Text) == 1 {
		return letterGap
	}
	return wordGap
}

func linesOf(runs []Run) (lines []line) {
	var before Run
	paintsSpaces := paintsSpaces(runs)
	for _, r := range runs {
		if isShadow(r, before) {
			continue
		}
		blank := strings.TrimSpace(r.Text) == ""
		last := len(lines) - 1
		switch row := rowOf(lines, r); {
		case r.block, last >= 0 && lines[last].isBlock && !blank:
			lines = append(lines, lineOf(r))
		case last >= 0 && !lines[last].isBlock && math.Abs(r.Base-lines[last].bottom) < sameLine*max(r.Size, lines[last].size) && r.Left > before.Left-r.Size/2:
			lines[last].extend(r, before, paintsSpaces)
		case blank:
			continue
		case row >= 0:
			for _, wrapped := range lines[row+1:] {
				lines[row].text = append(append(lines[row].text, ' '), wrapped.text...)
			}
			lines = lines[:row+1]
			lines[row].addCell(r)
		case last >= 0 && lines[last].isRow && math.Abs(r.Left-lines[last].cell) < r.Size && lineOf(r).isBelow(lines[last]):
			l := &lines[last]
			l.text, l.right, l.bottom = append(append(l.text, ' '), r.Text...), r.Right, r.Base
		default:
			lines = append(lines, lineOf(r))
		}
		before = r
	}
	return lines
}

func lineOf(r Run) line {
	return line{text: []byte(r.Text), left: r.Left, right: r.Right, top: r.Base, bottom: r.Base - r.depth, size: r.Size, bold: r.Bold, isBlock: r.block}
}

// rowOf returns the recent line whose next cell r is, or -1.
func rowOf(lines []line, r Run) int {
	for i := len(lines) - 1; i >= max(len(lines)-maxCellLines, 0) && r.Left > lines[i].right && !lines[i].isBlock; i-- {
		if math.Abs(r.Base-lines[i].top) < sameLine*r.Size {
			return i
		}
		if i > 0 && !lines[i].isBelow(lines[i-1]) { // paragraphs make a column, not a cell
			break
		}
	}
	return -1
}

// extend adds a run that follows before on the same baseline.
func (l *line) extend(r, before Run, paintsSpaces bool) {
	if strings.TrimSpace(r.Text) == "" {
		l.text = append(l.text, ' ')
		return
	}
	word, cell := spaceBetween(before, r, paintsSpaces), cellGap
	if paintsSpaces && !strings.HasSuffix(before.Text, " ") {
		cell = bareCellGap
	}
	item, listed := bullet.Cut(string(l.text[:min(len(l.text), 8)]))
	afterBullet := listed && item == ""
	switch gap := (r.Left - l.right) / max(r.Size, before.Size); {
	case gap > cell && !afterBullet:
		l.addCell(r)
		return
	case gap > word:
		l.text = append(l.text, ' ')
	}
	l.text, l.right, l.size, l.bold = append(l.text, r.Text...), r.Right, max(l.size, r.Size), l.bold && r.Bold
}

func (l *line) addCell(r Run) {
	l.text = append(append(l.text, " | "...), r.Text...)
	l.right, l.cell, l.bottom, l.isRow = r.Right, r.Left, r.Base, true
}

// isBelow reports whether l follows above with no margin between.
func (l line) isBelow(above line) bool {
	drop := (above.bottom - l.top) / max(l.size, above.size)
	return drop > 0 && !l.isBlock && !above.isBlock && (drop < tightLine || l.isRow && above.isRow && math.Abs(l.left-above.left) < 3*l.size && drop < 5)
}

// usualSize returns the size in which most of the page is set.
func usualSize(lines []line) (usual float64) {
	amounts := map[float64]int{}
	for _, l := range lines {
		size := math.Round(l.size)
		if amounts[size] += len(l.text); amounts[size] > amounts[usual] {
			usual = size
		}
	}
	return usual
}

func writeBlock(out *bytes.Buffer, block []line, usual float64) {
	margin := math.Inf(-1)
	for _, l := range block {
		margin = max(margin, l.right)
	}
	for i, l := range block {
		text := oneLine(string(l.text))
		first, _ := utf8.DecodeRuneInString(text)
		switch item, listed := bullet.Cut(text); {
		case l.isBlock:
			out.WriteString("\n" + string(l.text))
		case i > 0 && isOneTitle(block[i-1], l, usual):
			out.WriteString(" " + text)
		case listed:
			out.WriteString("\n- " + item)
		case i > 0 && wraps(block[i-1], l, margin):
			if above := out.Bytes(); unicode.IsLower(first) && above[len(above)-1] == '-' {
				out.Truncate(len(above) - 1)
			} else {
				out.WriteByte(' ')
			}
			out.WriteString(text)
		case !l.isRow && (l.bold || l.size > headingSize*usual):
			out.WriteString("\n# " + text)
		default:
			out.WriteString("\n" + text)
		}
	}
	out.WriteString("\n")
}

// isOneTitle reports whether two lines in large type are a name that was set on both.
func isOneTitle(l, next line, usual float64) bool {
	isName := func(l line) bool { return !l.isRow && l.size > 1.2*headingSize*usual && !hasDigit(string(l.text)) }
	return isName(l) && isName(next) && math.Abs(l.size-next.size) < l.size/5
}

// wraps reports whether next goes on with the sentence of l: its first word
// had no room on l, and the two are no items of a list.
func wraps(l, next line, margin float64) bool {
	words, more := strings.Fields(string(l.text)), strings.Fields(string(next.text))
	if l.isRow || next.isRow || len(words) < 3 || len(more) == 0 || l.bold != next.bold || math.Abs(l.size-next.size) > 0.5 {
		return false
	}
	if l.right+float64(len(more[0])+1)*0.6*l.size < margin || strings.HasSuffix(more[0], ":") {
		return false
	}
	last := words[len(words)-1]
	first, _ := utf8.DecodeRuneInString(more[0])
	const fullLine = 400 // points: most of the width of a page
	return unicode.IsLower(first) || l.right-l.left > fullLine || strings.HasSuffix(last, ",") ||
		slices.Contains([]string{"on", "at", "in", "the", "from", "to", "of", "and", "by", "until", "for", "our", "is"}, last)
}
