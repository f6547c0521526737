package main

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

func fill(picture draw.Image, area image.Rectangle, grey uint8) {
	draw.Draw(picture, area, image.NewUniform(color.Gray{grey}), image.Point{}, draw.Src)
}

// withOrientation returns a JPEG of 48 by 32 pixels that is black in its first corner.
func withOrientation(tb testing.TB, orientation byte) []byte {
	tb.Helper()
	picture := image.NewGray(image.Rect(0, 0, 48, 32))
	fill(picture, picture.Rect, 255)
	fill(picture, image.Rect(0, 0, 8, 8), 0)
	var file bytes.Buffer
	if err := jpeg.Encode(&file, picture, nil); err != nil {
		tb.Fatal(err)
	}
	exif := "\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(orientation) + "\x00\x00\x00\x00\x00\x00"
	return slices.Insert(file.Bytes(), 2, []byte(exif)...)
}

func TestEXIFTurnsAPictureUpright(t *testing.T) {
	// Where the first pixel belongs, by EXIF 2.32, 4.6.4: 0 is left or top.
	for orientation, corner := range map[byte]image.Point{1: {0, 0}, 2: {1, 0}, 3: {1, 1}, 4: {0, 1}, 5: {0, 0}, 6: {1, 0}, 7: {1, 1}, 8: {0, 1}} {
		p, err := decode(withOrientation(t, orientation))
		if err != nil {
			t.Fatal(err)
		}
		upright := p.rendered(0)
		size := upright.Rect.Size()
		if upright.RGBAAt(5+corner.X*(size.X-10), 5+corner.Y*(size.Y-10)).R > 64 || (size.Y > size.X) != (orientation >= 5) {
			t.Errorf("orientation %d: the corner is elsewhere in %v", orientation, size)
		}
	}
}

func TestRefusalsComeBeforeAnyUnpacking(t *testing.T) {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	claiming := func(width, height uint32) []byte {
		data := bytes.Clone(file.Bytes())
		binary.BigEndian.PutUint32(data[16:], width)
		binary.BigEndian.PutUint32(data[20:], height)
		binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
		return data
	}
	for want, data := range map[string][]byte{
		"too large, with 20000 by 20000": claiming(20_000, 20_000),
		"too large, with 1 by 5000000":   claiming(1, 5_000_000),
		"damaged":                        claiming(100, 100),
		"not a JPEG":                     []byte("\x00\x00\x00\x18ftypheic"),
	} {
		chamber := sdktest.Chamber{Plugin: plugin()}
		_, err := chamber.Call(t.Context(), sdk.Call{Hook: sdk.HookPart, Argv: []string{"read"}, Part: sdk.Part{Type: "image/png", Data: data}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// lettered returns a white page with a dark band, rows of strokes over both, and a rule.
func lettered() *image.RGBA {
	page := image.NewRGBA(image.Rect(0, 0, 600, 600))
	fill(page, page.Rect, 255)
	fill(page, image.Rect(0, 300, 600, 600), 40)
	fill(page, image.Rect(50, 260, 550, 261), 0)
	for y := 40; y < 560; y += 40 {
		for x := 60; x < 540; x += 9 {
			fill(page, image.Rect(x, y, x+2, y+8), uint8(y/300*255))
		}
	}
	return page
}

func TestInkIsDarkOnAnyGroundAndWithoutRules(t *testing.T) {
	ink := inkOf(lettered())
	rules := liftRules(ink)
	for at, want := range map[image.Point]uint8{{60, 42}: 0, {60, 402}: 0, {30, 100}: 255, {30, 400}: 255, {30, 300}: 255, {300, 260}: 255} {
		if got := ink.GrayAt(at.X, at.Y).Y; got != want {
			t.Errorf("at %v: got %d, want %d", at, got, want)
		}
	}
	if !slices.Equal(rules, []image.Rectangle{image.Rect(50, 260, 550, 261)}) {
		t.Errorf("the rules are %v", rules)
	}
}

func TestATiltIsFound(t *testing.T) {
	const degree = math.Pi / 180
	if got := tiltOf(inkOf(picture{pixels: lettered()}.rendered(-3.3 * degree))); math.Abs(got/degree+3.3) > 0.2 {
		t.Errorf("got %.2f degrees", got/degree)
	}
}

func TestTwoReadingsAreReconciled(t *testing.T) {
	const row = "5\t1\t1\t1\t1\t1\t"
	first := parseWords("level\n" + row + "0\t0\t60\t20\t70.5\tMay\n" + row + "70\t0\t30\t20\t91\t18\n" + row + "110\t0\t80\t20\t30\tF4!r\n" + row + "400\t90\t30\t20\t20\t~e\n")
	second := parseWords(row + "0\t0\t60\t20\t65\tMay\n" + row + "70\t0\t30\t20\t85\t13\n" + row + "110\t0\t80\t20\t95\tFair\n" + row + "200\t0\t2\t20\t90\t|\n")
	var got transcript
	got.add(view{grey: image.NewGray(image.Rect(0, 0, 1000, 1))}, reconcile(first, second))
	if !slices.Equal(got.pages, []string{"May 18 Fair"}) || !slices.Equal(got.unsure, []string{"18"}) {
		t.Errorf("got %+v", got)
	}
}

func TestTheExampleIsTheSuggestedBlock(t *testing.T) {
	if example, err := os.ReadFile("../../examples/tools/ocr.hcl"); err != nil || !strings.HasSuffix(string(example), suggestion) {
		t.Errorf("got %s, %v", example, err)
	}
}

func FuzzTags(f *testing.F) {
	f.Add(withOrientation(f, 6)[:60], "jpeg")
	f.Fuzz(func(t *testing.T, data []byte, format string) {
		if orientation, _ := readTags(exifOf(data, format)); orientation != 0 && !bytes.Contains(data, []byte{0x12}) {
			t.Errorf("orientation %d, with no tag", orientation)
		}
	})
}
