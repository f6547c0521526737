package main

import (
	"image"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/typeset"
)

// faint is the lightest grey that counts as part of a rule.
const faint = 245

// liftRules finds the long, thin lines of a table, and takes them out of the ink, where they would pass for letters.
func liftRules(ink *image.Gray) []image.Rectangle {
	side := sideOf(ink.Rect)
	rules := longLines(ink, side, image.Pt)
	rules = append(rules, longLines(ink, side, func(along, across int) image.Point { return image.Pt(across, along) })...)
	var joined []image.Rectangle
	for _, rule := range rules {
		wide := rule.Inset(-1).Intersect(ink.Rect)
		for y := wide.Min.Y; y < wide.Max.Y; y++ {
			for x := wide.Min.X; x < wide.Max.X; x++ {
				ink.Pix[ink.PixOffset(x, y)] = 255
			}
		}
		at := slices.IndexFunc(joined, func(known image.Rectangle) bool {
			return known.Overlaps(wide) && (known.Dx() > known.Dy()) == (rule.Dx() > rule.Dy())
		})
		if at >= 0 {
			joined[at] = joined[at].Union(rule)
		} else if len(joined) < typeset.MaxShapes {
			joined = append(joined, rule)
		}
	}
	return joined
}

// longLines returns the runs of ink, one pixel thick, that are mostly blank on both sides.
func longLines(ink *image.Gray, side int, point func(along, across int) image.Point) (lines []image.Rectangle) {
	shortest, aside := max(side/18, 8), max(side/250, 3)
	size := point(ink.Rect.Dx(), ink.Rect.Dy())
	next := point(1, 0).X + point(1, 0).Y*ink.Stride
	beside := point(0, 1).X + point(0, 1).Y*ink.Stride
	for across := aside; across < size.Y-aside; across++ {
		length, crowded := 0, 0
		for along, at := 0, across*beside; along <= size.X; along, at = along+1, at+next {
			if along < size.X && ink.Pix[at] < faint {
				if length++; min(ink.Pix[at-aside*beside], ink.Pix[at+aside*beside]) < faint {
					crowded++
				}
				continue
			}
			if length >= shortest && 5*crowded < length {
				lines = append(lines, image.Rectangle{point(along-length, across), point(along, across+1)})
			}
			length, crowded = 0, 0
		}
	}
	return lines
}
