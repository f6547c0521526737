package document

import (
	"math"

	"github.com/emaildrop/emaildrop/plugins/internal/typeset"
)

const (
	// thickestRule, in points, tells a line from a box.
	thickestRule = 3
	maxPoints    = 20_000
)

type point struct{ x, y float64 }

// An outline is a subpath. A curve counts as the line to its end.
type outline []point

// shapes follows the path operators (ISO 32000, 8.5), to find a table's rules and a calendar's bars.
type shapes struct {
	path, strokes, fills []outline
	points               int
}

func (s *shapes) draw(operator string, n, page matrix) {
	at := func(x, y float64) point {
		return point{x*page[0] + y*page[2] + page[4], x*page[1] + y*page[3] + page[5]}
	}
	lineTo := func(p point) {
		if last := len(s.path) - 1; last >= 0 {
			s.path[last] = append(s.path[last], p)
			s.points++
		}
	}
	if s.points > maxPoints {
		return
	}
	switch operator {
	case "m":
		s.path, s.points = append(s.path, outline{at(n[0], n[1])}), s.points+1
	case "re":
		x, y, right, top := n[0], n[1], n[0]+n[2], n[1]+n[3]
		s.path, s.points = append(s.path, outline{at(x, y), at(right, y), at(right, top), at(x, top), at(x, y)}), s.points+5
	case "l":
		lineTo(at(n[0], n[1]))
	case "v", "y":
		lineTo(at(n[2], n[3]))
	case "c":
		lineTo(at(n[4], n[5]))
	case "h":
		if last := len(s.path) - 1; last >= 0 {
			lineTo(s.path[last][0])
		}
	case "S", "s":
		s.strokes, s.path = append(s.strokes, s.path...), nil
	case "f", "F", "f*":
		s.fills, s.path = append(s.fills, s.path...), nil
	case "B", "B*", "b", "b*":
		s.strokes, s.fills, s.path = append(s.strokes, s.path...), append(s.fills, s.path...), nil
	case "n":
		s.path = nil
	}
}

// turned returns the shapes as they lie when text that runs in a direction reads from left to right.
func (s *shapes) turned(direction point) (rules, boxes []typeset.Rect) {
	sin, cos := math.Sincos(math.Round(math.Atan2(direction.y, direction.x)/(math.Pi/2)) * math.Pi / 2)
	bounds := func(o outline) (r typeset.Rect, isRule bool) {
		r = typeset.Rect{Left: math.Inf(1), Bottom: math.Inf(1), Right: math.Inf(-1), Top: math.Inf(-1)}
		for _, p := range o {
			x, y := p.x*cos+p.y*sin, p.y*cos-p.x*sin
			r = typeset.Rect{Left: min(r.Left, x), Bottom: min(r.Bottom, y), Right: max(r.Right, x), Top: max(r.Top, y)}
		}
		return r, min(r.Right-r.Left, r.Top-r.Bottom) <= thickestRule
	}
	isLong := func(r typeset.Rect) bool { return max(r.Right-r.Left, r.Top-r.Bottom) > 2*thickestRule }
	for _, o := range s.strokes {
		for i := 1; i < len(o); i++ {
			if r, isRule := bounds(o[i-1 : i+1]); isRule && isLong(r) {
				rules = append(rules, r)
			}
		}
	}
	for _, o := range s.fills {
		if r, isRule := bounds(o); !isRule {
			boxes = append(boxes, r)
		} else if isLong(r) {
			rules = append(rules, r)
		}
	}
	return rules, boxes
}
