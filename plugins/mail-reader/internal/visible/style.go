package visible

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A style is as much of CSS as decides whether text is seen, and how it is set.
type style struct {
	// fontSize is in pixels. Zero does not hide a whole element: layouts set it
	// on a cell and give the text inside a size again.
	fontSize     float64
	ink, paper   colour
	invisible    bool
	struck       bool
	bold         bool
	preformatted bool
	quotes       int
	lists        int

	box box
}

// A box holds the properties that are not inherited.
type box struct {
	none, block, inline bool
	transparent         bool
	flat, clipped       bool
	offScreen           bool
	// patterned is set under a background image, which may be of any colour.
	patterned bool
}

func (b box) isHidden() bool { return b.none || b.transparent || b.offScreen || b.flat && b.clipped }

func defaultStyle() style { return style{fontSize: 16, paper: rgb(0xffffff)} }

func (s style) isLegible() bool {
	return s.fontSize > 3 && !s.invisible && !s.struck && !s.ink.vanishesOn(s.paper)
}

// inside returns the style of a child element.
func (s style) inside(node *html.Node, rules *sheet) style {
	s.box = box{}
	switch node.DataAtom {
	case atom.B, atom.Strong, atom.Th, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		s.bold = true
	case atom.S, atom.Strike, atom.Del:
		s.struck = true
	case atom.Pre:
		s.preformatted = true
	case atom.A:
		s.ink = colour{}
	}
	for _, a := range node.Attr {
		switch a.Key {
		case "hidden":
			s.box.none = true
		case "color", "text":
			s.ink = parseColour(strings.ToLower(a.Val))
		case "bgcolor":
			s.set("background-color", strings.ToLower(a.Val))
		case "background":
			s.box.patterned = true
		case "size":
			s.fontSize = 16
		}
	}
	blocks := rules.match(node)
	for _, important := range [...]bool{false, true} {
		for _, block := range blocks {
			s.apply(block, important)
		}
	}
	if s.box.patterned {
		s.paper = colour{}
	}
	return s
}

// apply sets those declarations that are, or are not, marked !important.
func (s *style) apply(block []declaration, important bool) {
	for _, d := range block {
		if d.important == important {
			s.set(d.property, d.value)
		}
	}
}

func (s *style) set(property, value string) {
	switch property {
	case "display":
		s.box.none, s.box.block, s.box.inline = value == "none", value == "block", value == "inline"
	case "visibility":
		s.invisible = value == "hidden" || value == "collapse"
	case "opacity":
		opacity, ok := pixels(value, 1)
		s.box.transparent = ok && opacity < 0.05
	case "height", "max-height", "width", "max-width":
		size, ok := pixels(value, 600)
		s.box.flat = s.box.flat || ok && size <= 1
	case "overflow", "overflow-x", "overflow-y":
		s.box.clipped = value == "hidden" || value == "clip"
	case "left", "top", "right", "text-indent", "margin-left", "margin-top":
		shift, _ := pixels(value, 16)
		s.box.offScreen = s.box.offScreen || shift <= -999
	case "font-size":
		s.setFontSize(value)
	case "font":
		s.bold = strings.Contains(value, "bold")
		for word := range strings.FieldsSeq(value) {
			if size, _, _ := strings.Cut(word, "/"); size == "0" || strings.ContainsAny(size, "0123456789") && strings.Trim(size, "0123456789") != "" {
				s.setFontSize(size)
				break
			}
		}
	case "font-weight":
		weight, _ := strconv.Atoi(value)
		s.bold = strings.HasPrefix(value, "bold") || weight >= 600 || value == "inherit" && s.bold
	case "text-decoration", "text-decoration-line":
		s.struck = s.struck || strings.Contains(value, "line-through")
	case "white-space":
		s.preformatted = strings.HasPrefix(value, "pre")
	case "color":
		s.ink = parseColour(value)
	case "background", "background-color", "background-image":
		s.box.patterned = s.box.patterned || strings.Contains(value, "url(") || strings.Contains(value, "gradient(")
		if paper := parseColour(value); !paper.clear && value != "none" && value != "" {
			s.paper = paper
		}
	}
}

func (s *style) setFontSize(value string) {
	if size, ok := pixels(value, s.fontSize); ok {
		s.fontSize = size
	} else if value != "inherit" {
		s.fontSize = 16
	}
}

// pixels reads a length. Percentages and ems are of whole.
func pixels(value string, whole float64) (float64, bool) {
	unit := strings.TrimLeft(value, "+-.0123456789")
	number, err := strconv.ParseFloat(value[:len(value)-len(unit)], 64)
	if err != nil {
		return 0, false
	}
	switch unit {
	case "", "px":
		return number, true
	case "pt":
		return number * 4 / 3, true
	case "em":
		return number * whole, true
	case "%":
		return number * whole / 100, true
	case "rem":
		return number * 16, true
	}
	return 0, number == 0
}

// A colour is unknown when zero. Text is taken to be legible unless both its
// colour and that behind it are known.
type colour struct {
	known, clear bool
	channels     [3]float64
}

func rgb(value uint64) colour {
	return colour{known: true, channels: [3]float64{float64(value >> 16), float64(value >> 8 & 255), float64(value & 255)}}
}

func parseColour(value string) colour {
	switch value {
	case "white":
		return rgb(0xffffff)
	case "black":
		return rgb(0)
	case "transparent":
		return colour{clear: true}
	}
	if function, arguments, ok := strings.Cut(value, "("); ok && (function == "rgb" || function == "rgba") {
		c := colour{known: true}
		for i, field := range strings.FieldsFunc(arguments, func(r rune) bool { return strings.ContainsRune(", /)", r) }) {
			number, ok := pixels(field, 255)
			if i < 3 && ok {
				c.channels[i] = number
			} else if !ok || number < 1 {
				return colour{clear: ok && number < 0.05}
			}
		}
		return c
	}
	digits := strings.TrimPrefix(value, "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	if number, err := strconv.ParseUint(digits, 16, 24); err == nil && len(digits) == 6 {
		return rgb(number)
	}
	return colour{}
}

func (c colour) vanishesOn(paper colour) bool {
	if !c.known || !paper.known {
		return c.clear
	}
	for i, channel := range c.channels {
		if math.Abs(channel-paper.channels[i]) > 12 {
			return false
		}
	}
	return true
}
