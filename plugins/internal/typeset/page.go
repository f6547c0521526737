// Package typeset turns words that are known only by their place on a page, as
// in a PDF or after OCR, into lines, paragraphs, headings and rows.
//
// A heading begins with "# " and a list item with "- ". A row of a table is one
// line, its cells joined by " | ". Each entry of a month grid becomes such a row, with its date.
package typeset

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"time"
)

// Past these a page is not searched for grids and tables.
const (
	maxPhrases = 4000
	// MaxShapes is how many rules, and how many boxes, are looked at.
	MaxShapes = 2000
)

// A Run is a string that reads from left to right. Lengths are in points, and y grows upwards.
type Run struct {
	Text              string
	Left, Right, Base float64
	Size              float64
	Bold              bool

	// block is set for a table or grid that has been written out, and Text is then its rows.
	// Base is its first baseline, and depth how far below that its last one lies.
	block bool
	depth float64
}

// A Rect is an upright rectangle.
type Rect struct{ Left, Bottom, Right, Top float64 }

// A Page is what was drawn on one.
type Page struct {
	// Runs that follow each other on a line must do so here.
	Runs []Run
	// InOrder says that Runs are in the order of reading, as a PDF's mostly are.
	InOrder bool
	// Rules are drawn lines, and Boxes filled shapes.
	Rules, Boxes []Rect
}

// Text lays out the page. A grid that names no year is taken to be near written.
// With an error, text is all but a month grid's dates.
func (p Page) Text(written time.Time) (text string, err error) {
	p.Rules, p.Boxes = p.Rules[:min(len(p.Rules), MaxShapes)], p.Boxes[:min(len(p.Boxes), MaxShapes)]
	s := &sheet{Page: p}
	for _, rule := range p.Rules {
		if rule.Top-rule.Bottom > rule.Right-rule.Left {
			s.upright = append(s.upright, rule)
		} else {
			s.level = append(s.level, rule)
		}
	}
	err = s.setGrids(written)
	s.joinLeaves()

	var blocks [][]line
	switch phrases := s.phrases(phraseGap); {
	case len(phrases) > maxPhrases:
		blocks = inReadingOrder(linesOf(s.Runs))
	case p.InOrder:
		s.replace(slices.DeleteFunc(s.cut(phrases, 0), func(p piece) bool { return p.rows == "" }))
		blocks = inReadingOrder(linesOf(s.Runs))
	default:
		for _, piece := range s.cut(phrases, 0) {
			blocks = append(blocks, blocksOf(piece.lines())...)
		}
	}
	var out bytes.Buffer
	usual := usualSize(slices.Concat(blocks...))
	for _, block := range blocks {
		writeBlock(&out, block, usual)
	}
	return strings.TrimSpace(out.String()), err
}

// A sheet is a page whose grids and tables are being replaced by their rows.
type sheet struct {
	Page
	upright, level []Rect
	calendar       calendarWords
	weighed        int
}

// A phrase is the runs from first up to end, which lie close together on one line.
type phrase struct {
	Run
	first, end int
}

func (p phrase) centre() float64 { return (p.Left + p.Right) / 2 }

func (r Run) top() float64 { return r.Base + 0.65*r.Size }

func (r Run) bottom() float64 { return r.Base - r.depth - 0.05*r.Size }

func (r Run) middle() float64 { return r.Base + 0.3*r.Size }

// phrases joins the runs that are at most gap ems apart, with no rule between.
func (s *sheet) phrases(gap float64) (phrases []phrase) {
	const longest = 1000
	spaced := false
	paintsSpaces := paintsSpaces(s.Runs)
	for i, r := range s.Runs {
		if strings.TrimSpace(r.Text) == "" {
			spaced = true
			continue
		}
		if last := len(phrases) - 1; last >= 0 && isShadow(r, s.Runs[phrases[last].end-1]) {
			phrases[last].end = i + 1
		} else if last >= 0 && len(phrases[last].Text) < longest && s.continues(phrases[last], r, gap) {
			p := &phrases[last]
			if spaced || r.Left-p.Right > spaceBetween(s.Runs[i-1], r, paintsSpaces)*r.Size {
				p.Text += " "
			}
			p.Text, p.Right, p.Size, p.Bold, p.end = p.Text+r.Text, r.Right, max(p.Size, r.Size), p.Bold && r.Bold, i+1
		} else if phrases = append(phrases, phrase{r, i, i + 1}); len(phrases) > maxPhrases {
			break
		}
		spaced = false
	}
	for i, p := range phrases {
		if !p.block {
			phrases[i].Text = oneLine(p.Text)
		}
	}
	return phrases
}

func (s *sheet) continues(p phrase, r Run, gap float64) bool {
	size, apart := max(p.Size, r.Size), r.Left-p.Right
	if p.block || r.block || math.Abs(p.Base-r.Base) > sameLine*size || apart > gap*size || r.Left < p.Left {
		return false
	}
	return apart < wordGap*size || !slices.ContainsFunc(s.upright, func(rule Rect) bool {
		return rule.Left >= p.Right && rule.Right <= r.Left && rule.Bottom < r.middle() && r.middle() < rule.Top
	})
}

// replace puts each piece's rows in the place of its runs.
func (s *sheet) replace(pieces []piece) {
	taken, blocks := map[int]bool{}, map[int]Run{}
	for _, piece := range pieces {
		first := len(s.Runs)
		for _, p := range piece.phrases {
			for i := p.first; i < p.end; i++ {
				taken[i], first = true, min(first, i)
			}
		}
		if piece.rows != "" {
			blocks[first] = piece.run()
		}
	}
	runs := make([]Run, 0, len(s.Runs))
	for i, r := range s.Runs {
		if block, begins := blocks[i]; begins {
			runs = append(runs, block)
		} else if !taken[i] {
			runs = append(runs, r)
		}
	}
	s.Runs = runs
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
