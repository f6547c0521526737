package main

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Confidences, on tesseract's scale of 100.
const (
	unlikely = 35
	likely   = 60
	sure     = 80
)

// someWriting is the number of letters from which a picture counts as having any.
const someWriting = 20

type word struct {
	text       string
	box        image.Rectangle
	confidence int
	// confirmed is set if both readings have the word, and disputed if one has other digits in its place.
	confirmed, disputed bool
}

func (w word) isUnsure() bool {
	switch {
	case w.letters() == 0:
		return false
	case w.confirmed:
		return w.confidence < likely && w.digits() != "" || w.confidence < unlikely
	case w.digits() != "":
		return w.confidence < sure || w.disputed
	}
	return w.confidence < likely
}

// letters counts digits too.
func (w word) letters() (count int) {
	for _, r := range w.text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			count++
		}
	}
	return count
}

func (w word) digits() string {
	return strings.Join(strings.FieldsFunc(w.text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
}

func (w word) liesFlat() bool { return w.letters() < 3 || w.box.Dx() > w.box.Dy()*2/3 }

// legible counts the letters of the words that were surely read, from left to right.
func legible(words []word) (letters int) {
	for _, w := range words {
		if w.confidence >= sure && w.letters() >= 3 && w.liesFlat() {
			letters += w.letters()
		}
	}
	return letters
}

// seemsTurned reports whether there is writing, of which little can be read.
func seemsTurned(words []word) bool {
	letters := 0
	for _, w := range words {
		letters += w.letters()
	}
	return letters >= someWriting && 4*legible(words) < letters
}

// reconcile takes, wherever two readings cover the same spot, the one that reads more of it surely.
func reconcile(first, second []word) (words []word) {
	readings := [2][]word{slices.Clone(first), slices.Clone(second)}
	for side := range readings {
		readings[side] = slices.DeleteFunc(readings[side], func(w word) bool { return !w.liesFlat() })
	}
	for len(readings[0]) > 0 {
		var spot [2][]word
		spot[0], readings[0] = readings[0][:1:1], readings[0][1:]
		for side, grown := 1, true; grown; side = 1 - side {
			before := len(spot[side])
			readings[side] = slices.DeleteFunc(readings[side], func(w word) bool {
				covers := slices.ContainsFunc(spot[1-side], w.overlaps)
				if covers {
					spot[side] = append(spot[side], w)
				}
				return covers
			})
			grown = len(spot[side]) > before
		}
		words = append(words, better(spot[0], spot[1])...)
	}
	return append(words, readings[1]...)
}

func (w word) overlaps(other word) bool {
	area := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	return 3*area(w.box.Intersect(other.box)) > min(area(w.box), area(other.box))
}

func better(a, b []word) []word {
	weight := func(words []word) (sum int) {
		for _, w := range words {
			sum += w.box.Dx() * max(w.confidence-unlikely, 0) * w.confidence
		}
		return sum
	}
	if weight(b) > weight(a) {
		a, b = b, a
	}
	for i, w := range a {
		if at := slices.IndexFunc(b, func(other word) bool { return other.text == w.text }); at >= 0 {
			a[i].confirmed, a[i].confidence = true, max(w.confidence, b[at].confidence)
		}
		a[i].disputed = w.disputed || slices.ContainsFunc(b, func(other word) bool {
			return other.overlaps(w) && other.confidence >= likely && len(other.digits()) == len(w.digits()) && other.digits() != w.digits()
		})
	}
	return a
}

// metrics guesses a word's baseline and size of type from its box, and from which of its letters rise or hang.
func (w word) metrics() (base, size float64) {
	const short, tall, hanging, widestLetter = 0.52, 0.72, 0.2, 0.62
	above, below := short, 0.0
	if strings.ContainsFunc(w.text, func(r rune) bool { return !strings.ContainsRune("acegmnopqrsuvwxyz.,:;-", r) }) {
		above = tall
	}
	if strings.ContainsAny(w.text, "gjpqy()¡¿ç") {
		below = hanging
	} else if strings.ContainsAny(w.text, ",;") {
		below = hanging / 2
	}
	size = float64(w.box.Dy()) / (above + below)
	base = float64(w.box.Max.Y) - below*size
	// A typewriter's letters are low for their width.
	pitch := float64(w.box.Dx()) / float64(utf8.RuneCountInString(w.text))
	return base, min(max(size, pitch/widestLetter), 1.25*size)
}

// A phrase is words that follow each other on a line, in one size of type.
type phrase struct {
	words      []word
	base, size float64
}

// phrasesOf also counts the words that it left out, as specks and ornaments are read as words too.
func phrasesOf(words []word) (phrases []phrase, illegible int) {
	words = slices.SortedStableFunc(slices.Values(words), func(a, b word) int { return cmp.Compare(a.box.Min.X, b.box.Min.X) })
	for _, w := range words {
		isSpeck := w.confidence < unlikely && w.letters() < 3 && w.digits() == ""
		if isSpeck || w.isUnsure() && slices.ContainsFunc(words, w.isEchoOf) {
			continue
		}
		at := slices.IndexFunc(phrases, func(p phrase) bool { return p.goesOnWith(w) })
		if at < 0 {
			at, phrases = len(phrases), append(phrases, phrase{})
		}
		phrases[at].add(w)
	}
	phrases = slices.DeleteFunc(phrases, func(p phrase) bool {
		if p.isReal() {
			return false
		}
		if p.words[0].letters() >= 3 {
			illegible += len(p.words)
		}
		return true
	})
	evenSizes(phrases)
	return phrases, illegible
}

// isEchoOf spots a piece of a word that tesseract has read once more.
func (w word) isEchoOf(other word) bool {
	return !other.isUnsure() && w.box.Overlaps(other.box) && strings.Contains(other.text, w.text)
}

// isReal wants a third of the letters in words that are.
func (p phrase) isReal() bool {
	all, believed := 0, 0
	for _, w := range p.words {
		if all += w.letters(); w.isReal() {
			believed += w.letters()
		}
	}
	return believed > 0 && 3*believed >= all
}

func (w word) isReal() bool {
	switch letters := w.letters(); {
	case letters >= 5:
		return w.confidence >= unlikely
	case letters >= 3, w.digits() != "" && w.confirmed:
		return w.confidence >= likely
	default:
		return letters > 0 && w.confidence >= sure
	}
}

func (p phrase) goesOnWith(w word) bool {
	const widestSpace = 1.1 // ems
	middle := float64(w.box.Min.Y+w.box.Max.Y) / 2
	gap := float64(w.box.Min.X - p.words[len(p.words)-1].box.Max.X)
	return gap < widestSpace*p.size && gap > -p.size && p.base-0.75*p.size < middle && middle < p.base+0.1*p.size && float64(w.box.Dy()) < 2.5*p.size
}

// add takes the medians over the last few words.
func (p *phrase) add(w word) {
	const recent = 12
	p.words = append(p.words, w)
	var bases, sizes []float64
	for _, w := range p.words[max(len(p.words)-recent, 0):] {
		base, size := w.metrics()
		for range 1 + 2*min(w.letters(), 6) {
			bases, sizes = append(bases, base), append(sizes, size)
		}
	}
	slices.Sort(bases)
	slices.Sort(sizes)
	p.base, p.size = bases[len(bases)/2], sizes[len(sizes)/2]
}

// evenSizes gives phrases of nearly one size the same, beginning with the longest, whose sizes are best known.
func evenSizes(phrases []phrase) {
	const alike = 1.15
	slices.SortStableFunc(phrases, func(a, b phrase) int { return cmp.Compare(len(b.words), len(a.words)) })
	var sizes []float64
	for i, p := range phrases {
		if at := slices.IndexFunc(sizes, func(size float64) bool { return max(size/p.size, p.size/size) < alike }); at >= 0 {
			phrases[i].size = sizes[at]
		} else {
			sizes = append(sizes, p.size)
		}
	}
}
