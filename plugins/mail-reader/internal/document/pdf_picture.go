package document

import "math"

const (
	// caption is the most bytes of text that do no more than label a picture.
	caption = 40
	// leastFlyer, in square points, is about a fifth of a page. Logos and most photos are smaller.
	leastFlyer = 100_000
	maxFlyers  = 16
)

// pictures follows where a page's images and text fall, to tell whether words may be missing from the text.
type pictures struct {
	seen bool
	// large holds the transformation of each image that has room for a flyer.
	large []matrix
	texts []placedText
}

type placedText struct {
	point
	size int
}

// add notes an image, which m maps from the unit square (ISO 32000, 8.9.4).
func (p *pictures) add(m matrix) {
	if p.seen = true; math.Abs(m.area()) >= leastFlyer && len(p.large) < maxFlyers {
		p.large = append(p.large, m)
	}
}

// hasFlyer reports whether a large image lies bare. One under text is a background, or a scan that was read already.
func (p *pictures) hasFlyer() bool {
	for _, m := range p.large {
		covering := 0
		for _, text := range p.texts {
			if m.holds(text.point) {
				covering += text.size
			}
		}
		if covering < caption {
			return true
		}
	}
	return false
}

// area is that of the unit square under m, and negative if m mirrors it.
func (m matrix) area() float64 { return m[0]*m[3] - m[1]*m[2] }

// holds reports whether a point lies in the unit square under m.
func (m matrix) holds(p point) bool {
	dx, dy := p.x-m[4], p.y-m[5]
	x, y := (dx*m[3]-dy*m[2])/m.area(), (dy*m[0]-dx*m[1])/m.area()
	return 0 <= x && x <= 1 && 0 <= y && y <= 1
}
