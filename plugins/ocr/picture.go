package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif"  // a format that is read
	_ "image/jpeg" // likewise
	_ "image/png"  // likewise
	"math"

	_ "golang.org/x/image/bmp" // likewise
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	_ "golang.org/x/image/tiff" // likewise
	_ "golang.org/x/image/webp" // likewise

	"github.com/emaildrop/emaildrop/plugins/internal/typeset"
)

// In pixels. A picture is scaled to between the last two, as tesseract wants letters some 25 pixels high.
const (
	maxPixels   = 25_000_000
	mostPixels  = 4_000_000
	leastPixels = 2_000_000
	maxSide     = 30_000
)

// A picture is decoded pixels, and how to turn them upright.
type picture struct {
	pixels image.Image
	// It is first mirrored from left to right, if at all, and then turned clockwise.
	mirrored     bool
	quarters     int
	hasMorePages bool
}

// decode looks at the size that a file claims before it unpacks anything.
func decode(data []byte) (picture, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case errors.Is(err, image.ErrFormat):
		return picture{}, errors.New("it is not a JPEG, PNG, GIF, WebP, TIFF or BMP picture; save it as one, or look at it for dates")
	case err != nil:
		return picture{}, fmt.Errorf("it is a damaged picture (%w)", err)
	case max(size.Width, size.Height) > maxSide || size.Width*size.Height > maxPixels:
		return picture{}, fmt.Errorf("it is too large, with %d by %d pixels; the limit is %d megapixels, and %d a side", size.Width, size.Height, maxPixels/1_000_000, maxSide)
	}
	pixels, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return picture{}, fmt.Errorf("it is a damaged picture (%w)", err)
	}
	if pixels.Bounds().Empty() {
		return picture{}, errors.New("it is a picture with no pixels")
	}
	orientation, more := readTags(exifOf(data, format))
	p := orientations[orientation]
	p.pixels, p.hasMorePages = pixels, more && format == "tiff"
	return p, nil
}

// orientations are by the value of the EXIF tag.
var orientations = map[int]picture{
	2: {mirrored: true}, 3: {quarters: 2}, 4: {mirrored: true, quarters: 2},
	5: {mirrored: true, quarters: 3}, 6: {quarters: 1}, 7: {mirrored: true, quarters: 1}, 8: {quarters: 3},
}

func (p picture) turned(quarters int) picture {
	p.quarters += quarters
	return p
}

// A view is a picture as tesseract is shown it.
type view struct {
	// grey is the picture as it is, and ink what stands out from its ground, without the rules.
	grey, ink *image.Gray
	rules     []image.Rectangle
	// plain is what [view.readPlain] has found, by language.
	plain map[string][]word
}

// point returns the length of a pixel, were the picture as wide as a letter.
func (v view) point() float64 {
	const letterWidth = 612
	return letterWidth / float64(v.grey.Rect.Dx())
}

func (v view) inPoints(r image.Rectangle) typeset.Rect {
	scale := v.point()
	return typeset.Rect{Left: float64(r.Min.X) * scale, Right: float64(r.Max.X) * scale, Top: -float64(r.Min.Y) * scale, Bottom: -float64(r.Max.Y) * scale}
}

// straightened returns the picture upright, with its lines level.
func (p picture) straightened() view {
	const unnoticed = 0.2 * math.Pi / 180
	colours := p.rendered(0)
	ink := inkOf(colours)
	if tilt := tiltOf(ink); math.Abs(tilt) > unnoticed {
		colours = p.rendered(-tilt)
		ink = inkOf(colours)
	}
	grey := image.NewGray(colours.Rect)
	for i := range grey.Pix {
		grey.Pix[i] = uint8(colourAt(colours, i).lightness())
	}
	rules := liftRules(ink)
	deepen(ink)
	return view{grey, ink, rules, map[string][]word{}}
}

// rendered returns the picture upright on white, scaled, and turned clockwise by a further angle.
func (p picture) rendered(angle float64) *image.RGBA {
	bounds := p.pixels.Bounds()
	width, height := float64(bounds.Dx()), float64(bounds.Dy())
	area := width * height
	scale := min(math.Sqrt(min(max(area, leastPixels), mostPixels)/area), 3, maxSide/max(width, height))
	sin, cos := math.Sincos(float64(p.quarters)*math.Pi/2 + angle)
	sin, cos = sin*scale, cos*scale
	to := image.NewRGBA(image.Rect(0, 0, int(width*scale+0.5), int(height*scale+0.5)))
	if p.quarters%2 == 1 {
		to = &image.RGBA{Pix: to.Pix, Stride: 4 * to.Rect.Dy(), Rect: image.Rect(0, 0, to.Rect.Dy(), to.Rect.Dx())}
	}
	m := f64.Aff3{cos, -sin, 0, sin, cos, 0}
	if p.mirrored {
		m[0], m[3] = -m[0], -m[3]
	}
	x, y := float64(bounds.Min.X)+width/2, float64(bounds.Min.Y)+height/2
	m[2], m[5] = float64(to.Rect.Dx())/2-m[0]*x-m[1]*y, float64(to.Rect.Dy())/2-m[3]*x-m[4]*y
	draw.Draw(to, to.Rect, image.White, image.Point{}, draw.Src)
	draw.ApproxBiLinear.Transform(to, m, p.pixels, bounds, draw.Over, nil)
	return to
}
