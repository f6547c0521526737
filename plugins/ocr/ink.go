package main

import (
	"image"
	"math"
	"slices"
)

type colour struct{ r, g, b int32 }

func colourAt(picture *image.RGBA, pixel int) colour {
	p := picture.Pix[4*pixel : 4*pixel+3]
	return colour{int32(p[0]), int32(p[1]), int32(p[2])}
}

func (c colour) lightness() int32 { return (77*c.r + 150*c.g + 29*c.b) >> 8 }

func (c colour) distance(other colour) int32 {
	r, g, b := c.r-other.r, c.g-other.g, c.b-other.b
	return (3*max(r, -r) + 4*max(g, -g) + max(b, -b)) >> 3
}

// sideOf returns that of a square as large as the picture.
func sideOf(r image.Rectangle) int { return int(math.Sqrt(float64(r.Dx() * r.Dy()))) }

// inkOf returns how far each pixel is from the colour around it, as black on
// white. So shadows and tints vanish, and light letters on a dark band become
// dark ones. Very large letters count as ground, and are lost.
func inkOf(picture *image.RGBA) *image.Gray {
	const noise, gain = 16, 2
	width, step := picture.Rect.Dx(), max(sideOf(picture.Rect)/130, 2)
	// Rows are closer than columns, as a band is often little higher than its letters.
	rise := max(step/3, 1)
	grounds := groundsOf(picture, step, rise)
	ink := image.NewGray(picture.Rect)
	for y := range picture.Rect.Dy() {
		above, below := grounds[y/rise], grounds[y/rise+1]
		for x := range width {
			c, at := colourAt(picture, y*width+x), x/step
			// The nearest of four, or the border between two grounds would be ink.
			apart := c.distance(above[at])
			if apart > noise {
				apart = min(apart, c.distance(above[at+1]), c.distance(below[at]), c.distance(below[at+1]))
			}
			ink.Pix[y*width+x] = uint8(255 - min(max(apart-noise, 0)*gain, 255))
		}
	}
	return ink
}

// groundsOf returns the median colour around every step'th pixel of every rise'th row.
func groundsOf(picture *image.RGBA, step, rise int) [][]colour {
	const across, down = 4, 3
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	grounds := make([][]colour, height/rise+2)
	// Each is a pixel's lightness and then its place, so that plain numbers are sorted.
	var near []int64
	for row := range grounds {
		grounds[row] = make([]colour, width/step+2)
		for column := range grounds[row] {
			near = near[:0]
			for dy := -down; dy <= down; dy++ {
				for dx := -across; dx <= across; dx++ {
					x, y := column*step+dx*step+dy, row*rise+dy*step*2/3+dx
					at := min(max(y, 0), height-1)*width + min(max(x, 0), width-1)
					near = append(near, int64(colourAt(picture, at).lightness())<<32|int64(at))
				}
			}
			slices.Sort(near)
			grounds[row][column] = colourAt(picture, int(uint32(near[len(near)/2])))
		}
	}
	return grounds
}

// deepen makes pale letters as dark as the rest, since tesseract has one threshold for a whole page.
func deepen(ink *image.Gray) {
	const block, palest = 12, 60
	width, across := ink.Rect.Dx(), ink.Rect.Dx()/block+3
	blockOf := func(pixel int) int { return (pixel/width/block+1)*across + pixel%width/block + 1 }
	depths := make([]uint8, across*(ink.Rect.Dy()/block+3))
	for i, grey := range ink.Pix {
		if grey < 255 {
			depths[blockOf(i)] = max(depths[blockOf(i)], 255-grey)
		}
	}
	for i, grey := range ink.Pix {
		if grey == 255 {
			continue
		}
		at := blockOf(i)
		if deepest := max(depths[at], depths[at-1], depths[at+1], depths[at-across], depths[at+across]); deepest >= palest {
			ink.Pix[i] = uint8(255 - int(255-grey)*255/int(deepest))
		}
	}
}

// tiltOf returns the clockwise angle at which the ink falls most sharply into lines.
func tiltOf(ink *image.Gray) float64 {
	const degree, steepest, mostPoints, dark = math.Pi / 180, 12, 40_000, 128
	width, height := ink.Rect.Dx(), ink.Rect.Dy()
	var points []image.Point
	for y := range height {
		for x := y % 3; x < width; x += 3 {
			if ink.Pix[y*width+x] < dark {
				points = append(points, image.Pt(x, y))
			}
		}
	}
	stride := len(points)/mostPoints + 1
	counts := make([]int, (height+2*width)/2+1)
	sharpness := func(angle float64) (sum int) {
		clear(counts)
		slope := math.Tan(angle)
		for i := 0; i < len(points); i += stride {
			counts[(points[i].Y+width-int(slope*float64(points[i].X)))/2]++
		}
		for _, count := range counts {
			sum += count * count
		}
		return sum
	}
	best, most := 0.0, sharpness(0)*102/100 // level, unless another is clearly better
	for _, search := range [...]struct{ reach, step float64 }{{steepest * degree, degree / 2}, {degree / 2, degree / 10}} {
		for angle, end := best-search.reach, best+search.reach; angle <= end; angle += search.step {
			if sum := sharpness(angle); sum > most {
				best, most = angle, sum
			}
		}
	}
	return best
}
