package document

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/visible"
)

// Distances, in ems.
const (
	wordGap = 0.16
	cellGap = 1.5
	// Where spaces are painted, a gap without one means less between letters
	// that are set one by one, and more between words.
	letterGap   = 0.45
	bareCellGap = 0.7

	sameLine  = 0.5
	tightLine = 1.65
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
}

// arrange rebuilds a page's lines and paragraphs. It trusts the order of
// painting, which keeps columns apart, unless the page has only one column.
func arrange(runs []run) string {
	lines := linesOf(runs)
	var blocks [][]line
	start := 0
	for i := range lines {
		if i+1 == len(lines) || !lines[i+1].isBelow(lines[i]) {
			blocks, start = append(blocks, lines[start:i+1]), i+1
		}
	}
	sorted := slices.Clone(blocks)
	slices.SortStableFunc(sorted, func(a, b []line) int { return cmp.Compare(b[0].top, a[0].top) })
	oneColumn := true
	for i := 1; i < len(sorted); i++ {
		above := sorted[i-1][len(sorted[i-1])-1]
		oneColumn = oneColumn && sorted[i][0].top < above.bottom-sameLine*above.size
	}
	if oneColumn {
		blocks = sorted
	}
	var out bytes.Buffer
	usual := usualSize(lines)
	for _, block := range blocks {
		writeBlock(&out, block, usual)
	}
	return visible.Plain(out.String())
}

func linesOf(runs []run) (lines []line) {
	var before run
	paintsSpaces := slices.ContainsFunc(runs, func(r run) bool { return strings.Contains(r.text, " ") })
	for _, r := range runs {
		isShadow := r.text == before.text && len(r.text) > 1 && math.Hypot(r.left-before.left, r.base-before.base) < r.size/4
		if isShadow {
			continue
		}
		blank := strings.TrimSpace(r.text) == ""
		last := len(lines) - 1
		switch row := rowOf(lines, r); {
		case last >= 0 && math.Abs(r.base-lines[last].bottom) < sameLine*max(r.size, lines[last].size) && r.left > before.left-r.size/2:
			lines[last].extend(r, before, paintsSpaces)
		case blank:
			continue
		case row >= 0:
			for _, wrapped := range lines[row+1:] {
				lines[row].text = append(append(lines[row].text, ' '), wrapped.text...)
			}
			lines = lines[:row+1]
			lines[row].addCell(r)
		case last >= 0 && lines[last].isRow && math.Abs(r.left-lines[last].cell) < r.size && lineOf(r).isBelow(lines[last]):
			l := &lines[last]
			l.text, l.right, l.bottom = append(append(l.text, ' '), r.text...), r.right, r.base
		default:
			lines = append(lines, lineOf(r))
		}
		before = r
	}
	return lines
}

func lineOf(r run) line {
	return line{text: []byte(r.text), left: r.left, right: r.right, top: r.base, bottom: r.base, size: r.size, bold: r.bold}
}

// rowOf returns the recent line whose next cell r is, or -1.
func rowOf(lines []line, r run) int {
	for i := len(lines) - 1; i >= max(len(lines)-maxCellLines, 0) && r.left > lines[i].right; i-- {
		if math.Abs(r.base-lines[i].top) < sameLine*r.size {
			return i
		}
	}
	return -1
}

// extend adds a run that follows before on the same baseline.
func (l *line) extend(r, before run, paintsSpaces bool) {
	if strings.TrimSpace(r.text) == "" {
		l.text = append(l.text, ' ')
		return
	}
	word, cell := wordGap, cellGap
	if paintsSpaces && !strings.HasSuffix(before.text, " ") {
		cell = bareCellGap
		if utf8.RuneCountInString(r.text) == 1 && utf8.RuneCountInString(before.text) == 1 {
			word = letterGap
		}
	}
	item, listed := visible.CutBullet(string(l.text[:min(len(l.text), 8)]))
	afterBullet := listed && item == ""
	switch gap := (r.left - l.right) / max(r.size, before.size); {
	case gap > cell && !afterBullet:
		l.addCell(r)
		return
	case gap > word:
		l.text = append(l.text, ' ')
	}
	l.text, l.right, l.size, l.bold = append(l.text, r.text...), r.right, max(l.size, r.size), l.bold && r.bold
}

func (l *line) addCell(r run) {
	l.text = append(append(l.text, " | "...), r.text...)
	l.right, l.cell, l.bottom, l.isRow = r.right, r.left, r.base, true
}

// isBelow reports whether l follows above with no margin between.
func (l line) isBelow(above line) bool {
	drop := (above.bottom - l.top) / max(l.size, above.size)
	return drop > 0 && (drop < tightLine || l.isRow && above.isRow && math.Abs(l.left-above.left) < 3*l.size && drop < 5)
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
		text := visible.Line(string(l.text))
		first, _ := utf8.DecodeRuneInString(text)
		switch item, listed := visible.CutBullet(text); {
		case listed:
			out.WriteString("\n- " + item)
		case i > 0 && wraps(block[i-1], l, margin):
			if above := out.Bytes(); unicode.IsLower(first) && above[len(above)-1] == '-' {
				out.Truncate(len(above) - 1)
			} else {
				out.WriteByte(' ')
			}
			out.WriteString(text)
		case !l.isRow && (l.bold || l.size > 1.25*usual):
			out.WriteString("\n# " + text)
		default:
			out.WriteString("\n" + text)
		}
	}
	out.WriteString("\n")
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
