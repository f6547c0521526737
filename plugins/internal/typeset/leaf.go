package typeset

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

const maxLeaves = 100

// joinLeaves puts on one line each date that is drawn as a calendar's leaf: a
// number, with its month and perhaps its year centred above or below it.
func (s *sheet) joinLeaves() {
	phrases := s.phrases(phraseGap)
	if len(phrases) > maxPhrases {
		return
	}
	const longestName = len("septiembre")
	phrases = slices.DeleteFunc(phrases, func(p phrase) bool { return p.block || len(p.Text) > longestName })
	months := slices.DeleteFunc(slices.Clone(phrases), func(p phrase) bool { return !isMonth(p.Text) })
	isDay := func(p phrase) bool { return numberIn(p) >= 1 && numberIn(p) <= 31 }
	for _, month := range months[:min(len(months), maxLeaves)] {
		at := slices.IndexFunc(phrases, func(p phrase) bool { return isStacked(month, p) && isDay(p) })
		if at < 0 {
			continue
		}
		day := phrases[at]
		if headsAList := slices.ContainsFunc(phrases, func(p phrase) bool { return isStacked(day, p) && isDay(p) }); headsAList {
			continue
		}
		leaf, parts := month.Run, []phrase{day, month}
		leaf.Text, leaf.Size = strconv.Itoa(numberIn(day))+" "+month.Text, min(month.Size, day.Size)
		if at := slices.IndexFunc(phrases, func(p phrase) bool { return (isStacked(day, p) || isStacked(month, p)) && numberIn(p) >= 2000 }); at >= 0 {
			leaf.Text, parts = leaf.Text+" "+phrases[at].Text, append(parts, phrases[at])
		}
		whole := piece{phrases: parts}.run()
		leaf.Left, leaf.Right, leaf.Base = whole.Left, whole.Right, whole.Base-whole.depth/2
		for _, p := range parts {
			clear(s.Runs[p.first:p.end])
		}
		s.Runs[day.first] = leaf
		phrases = slices.DeleteFunc(phrases, func(p phrase) bool { return slices.Contains(parts, p) })
	}
	s.Runs = slices.DeleteFunc(s.Runs, func(r Run) bool { return r.Text == "" })
}

func numberIn(p phrase) int {
	number, _ := strconv.Atoi(strings.ReplaceAll(p.Text, " ", ""))
	return number
}

func isStacked(a, b phrase) bool {
	small, gap := min(a.Size, b.Size), max(a.bottom()-b.top(), b.bottom()-a.top())
	return math.Abs(a.centre()-b.centre()) < 0.35*small && math.Abs(a.Base-b.Base) > small/2 && gap < 1.2*small
}

func isMonth(text string) bool {
	word := strings.TrimRight(text, ".:")
	if len(word) < 3 || hasDigit(word) {
		return false
	}
	word = lang.Fold(word)
	return slices.ContainsFunc(languages[:], func(n names) bool { return strings.Contains(" "+lang.Fold(n.months), " "+word) })
}
