package document

import (
	"math"
	"strings"

	"github.com/ledongthuc/pdf"

	"github.com/emaildrop/emaildrop/plugins/internal/typeset"
)

const (
	maxFormDepth = 12
	maxSaved     = 256
	// runCost is charged against maxUnpacked for each string that is shown.
	runCost = 64
)

// A matrix is [a b c d e f] of ISO 32000, 8.3.3.
type matrix [6]float64

func shift(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y} }

// then returns the transformation by m and then by n.
func (m matrix) then(n matrix) matrix {
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5],
	}
}

// graphics is the part of the graphics state that places text (9.3).
type graphics struct {
	page, text, line       matrix
	font                   *font
	size, leading, stretch float64
	letterSpace, wordSpace float64
}

func newGraphics() graphics {
	return graphics{page: shift(0, 0), text: shift(0, 0), line: shift(0, 0), stretch: 1, font: &font{}}
}

func (g *graphics) newLine(x, y float64) {
	g.line = shift(x, y).then(g.line)
	g.text = g.line
}

// set obeys an operator whose operands are the numbers n.
func (g *graphics) set(operator string, n matrix) {
	switch operator {
	case "cm":
		g.page = n.then(g.page)
	case "BT":
		g.text, g.line = shift(0, 0), shift(0, 0)
	case "Tm":
		g.text, g.line = n, n
	case "Td":
		g.newLine(n[0], n[1])
	case "TD":
		g.leading = -n[1]
		g.newLine(n[0], n[1])
	case "T*", "'", `"`:
		g.newLine(0, -g.leading)
	case "TL":
		g.leading = n[0]
	case "Tc":
		g.letterSpace = n[0]
	case "Tw":
		g.wordSpace = n[0]
	case "Tz":
		g.stretch = n[0] / 100
	case "Tf":
		g.size = n[1]
	}
}

// A painter follows a page's content and notes where its text falls.
type painter struct {
	file *pdfReader
	// runs are each turned so that they read from left to right, and direction is the sum of how they ran.
	runs      []typeset.Run
	direction point
	shapes    shapes
	pictures  pictures
	// unknown counts the glyphs whose meaning their font does not give.
	unknown int
}

func (p *painter) paint(content []byte, resources pdf.Value, g graphics, depth int) {
	var saved []graphics
	fonts := map[string]*font{}
	for operator, operands := range operations(content) {
		var numbers matrix
		name := ""
		for i, o := range operands[:min(len(operands), len(numbers))] {
			if numbers[i] = o.number; o.kind == '/' {
				name = o.text
			}
		}
		g.set(operator, numbers)
		p.shapes.draw(operator, numbers, g.page)
		switch operator {
		case "q":
			if len(saved) < maxSaved {
				saved = append(saved, g)
			}
		case "Q":
			if len(saved) > 0 {
				g, saved = saved[len(saved)-1], saved[:len(saved)-1]
			}
		case "Tf":
			if fonts[name] == nil {
				fonts[name] = p.file.font(resources.Key("Font").Key(name))
			}
			g.font = fonts[name]
		case "Tj", "TJ", "'", `"`:
			for _, o := range operands {
				if o.kind == '(' {
					p.show(&g, o.text)
				} else if operator == "TJ" {
					g.text = shift(-o.number/1000*g.size*g.stretch, 0).then(g.text)
				}
			}
		case "ID":
			p.pictures.add(g.page)
		case "Do":
			p.object(resources.Key("XObject").Key(name), resources, g, depth)
		}
	}
}

// object paints a form, which is content of its own, or notes an image.
func (p *painter) object(object, resources pdf.Value, g graphics, depth int) {
	if object.Key("Subtype").Name() != "Form" || depth == maxFormDepth {
		p.pictures.add(g.page)
		return
	}
	if own := object.Key("Resources"); !own.IsNull() {
		resources = own
	}
	if numbers := object.Key("Matrix"); numbers.Len() == len(matrix{}) {
		var m matrix
		for i := range m {
			m[i] = numbers.Index(i).Float64()
		}
		g.page = m.then(g.page)
	}
	const inflaterCost = 4 << 10
	p.file.spend(inflaterCost)
	p.paint(p.file.content(object), resources, g, depth+1)
}

func (p *painter) show(g *graphics, codes string) {
	step := 1
	if g.font.wide {
		step = 2
	}
	var text strings.Builder
	advance := 0.0
	for ; len(codes) >= step; codes = codes[step:] {
		glyph, width := g.font.glyph(codeOf(codes[:step]))
		if glyph == "" {
			p.unknown++
		}
		p.file.spend(len(glyph))
		text.WriteString(glyph)
		advance += (width*g.size + g.letterSpace) * g.stretch
		if codes[:step] == " " {
			advance += g.wordSpace * g.stretch
		}
	}
	p.file.spend(runCost)
	m := g.text.then(g.page)
	g.text = shift(advance, 0).then(g.text)
	scale := math.Hypot(m[0], m[1])
	if size := math.Abs(g.size) * math.Hypot(m[2], m[3]); size > 0 && scale > 0 && text.Len() > 0 {
		cos, sin := m[0]/scale, m[1]/scale
		left := m[4]*cos + m[5]*sin
		p.runs = append(p.runs, typeset.Run{Text: text.String(), Left: left, Right: left + advance*scale, Base: m[5]*cos - m[4]*sin, Size: size, Bold: g.font.bold})
		p.pictures.texts = append(p.pictures.texts, placedText{point{m[4], m[5]}, text.Len()})
		p.direction = point{p.direction.x + cos, p.direction.y + sin}
	}
}
