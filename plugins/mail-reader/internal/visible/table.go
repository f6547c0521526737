package visible

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/emaildrop/emaildrop/plugins/internal/bullet"
)

// What a cell may hold if its row is to count as data and not as layout.
const (
	maxCellLines = 3
	shortCell    = 60
	longCell     = 400
	maxColumns   = 32
)

// A grid is what the rows of one table must know of each other.
type grid struct {
	// presentation is set where the sender says that the table is only layout.
	presentation bool
	hasData      bool
	// spans holds, by column, the cells that reach down from rows above.
	spans []span
}

type span struct {
	text string
	rows int
}

// A cell is a range of the layout's lines.
type cell struct {
	from, to      int
	columns, rows int
}

func (r *renderer) table(node *html.Node, s style) {
	r.endBlock(true)
	r.rows(node, s, &grid{presentation: attribute(node, "role") == "presentation"})
	r.endBlock(true)
}

func (r *renderer) rows(parent *html.Node, outer style, g *grid) {
	for node := range parent.ChildNodes() {
		if node.Type != html.ElementNode {
			continue
		}
		switch s, shown := r.styleOf(node, outer); {
		case !shown:
		case node.DataAtom == atom.Tr:
			r.row(node, s, g)
		case node.DataAtom == atom.Caption:
			r.block(node, s, true)
		default:
			r.rows(node, s, g)
		}
	}
}

// row lets the cells flow as blocks, then folds them into one line if they prove to be data.
func (r *renderer) row(tr *html.Node, outer style, g *grid) {
	first := len(r.lines)
	var cells []cell
	for node := range tr.ChildNodes() {
		if node.Type != html.ElementNode {
			continue
		}
		if s, shown := r.styleOf(node, outer); shown {
			c := cell{from: len(r.lines), columns: spanOf(node, "colspan"), rows: spanOf(node, "rowspan")}
			r.endBlock(true)
			r.children(node, s)
			r.endBlock(true)
			c.to = len(r.lines)
			cells = append(cells, c)
		}
	}
	texts, ok := r.cellTexts(cells)
	if !ok {
		g.spans = nil
		return
	}
	texts = g.place(cells, texts)
	filled := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
	if len(r.lines) == first || len(filled) < 2 && (!g.hasData || len(cells) < 2) {
		return
	}
	if g.presentation {
		texts = filled
	}
	joined := line{text: strings.Join(texts, " | "), gap: !g.hasData, quotes: r.lines[first].quotes, row: true}
	if item, found := bullet.Cut(filled[0]); found && item == "" {
		joined.text, joined.bullet = strings.Join(filled[1:], " | "), true
	}
	joined.text = strings.TrimSpace(joined.text)
	r.lines, g.hasData = append(r.lines[:first], joined), true
}

// cellTexts returns each cell as one line, unless the cells hold blocks of
// their own or are all long, like the columns of a newsletter.
func (r *renderer) cellTexts(cells []cell) (texts []string, ok bool) {
	if len(cells) > maxColumns {
		return nil, false
	}
	for _, c := range cells {
		if c.to-c.from > maxCellLines {
			return nil, false
		}
		var joined strings.Builder
		for i, line := range r.lines[c.from:c.to] {
			if line.row || i > 0 && (line.gap || line.bullet) || len(line.text) > longCell {
				return nil, false
			}
			if i > 0 {
				joined.WriteString(separator(r.lines[c.from+i-1].text, line.text))
			}
			joined.WriteString(line.text)
		}
		text := joined.String()
		texts, ok = append(texts, text), ok || text != "" && len(text) <= shortCell
	}
	return texts, ok
}

// separator returns what stands for the break between two lines of a cell.
func separator(above, below string) string {
	const fragment = 3 // as on a leaf of a calendar: "Sun", "18", "Apr"
	if min(len(above), len(below)) <= fragment || strings.TrimRight(above, ",.:;-–") != above {
		return " "
	}
	return ", "
}

// place returns the row's texts by column, repeating those that span rows.
func (g *grid) place(cells []cell, texts []string) (columns []string) {
	inherit := func() {
		for len(columns) < len(g.spans) && g.spans[len(columns)].rows > 0 {
			above := &g.spans[len(columns)]
			above.rows--
			columns = append(columns, above.text)
		}
	}
	for i, c := range cells {
		inherit()
		for len(g.spans) <= len(columns) {
			g.spans = append(g.spans, span{})
		}
		g.spans[len(columns)] = span{texts[i], c.rows - 1}
		columns = append(columns, texts[i])
		if i < len(cells)-1 && len(columns)+c.columns <= maxColumns {
			columns = append(columns, make([]string, c.columns-1)...)
		}
	}
	inherit()
	return columns
}

func spanOf(node *html.Node, name string) int {
	count, _ := strconv.Atoi(attribute(node, name))
	return min(max(count, 1), maxColumns)
}
