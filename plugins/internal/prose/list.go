package prose

import (
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// quantifiers open a sentence about each entry of a list.
var quantifiers = []string{"all", "both", "each", "alle", "beide", "tous", "toutes", "todos", "todas", "ambos", "ambas"}

// shareRemarks gives the entries of each list what the sentence before or after
// it says of them all: "All games start at 10 at Elm Park."
func (p *page) shareRemarks(drafts []*draft) {
	for len(drafts) > 0 {
		n := 1
		for drafts[0].listed && n < len(drafts) && drafts[n].listed && drafts[n].sentence().paragraph == drafts[0].sentence().paragraph {
			n++
		}
		list := drafts[:n]
		for _, at := range []int{list[0].at - 1, list[n-1].at + 1} {
			if n > 1 && at > 0 && at < len(p.sentences) && p.sentences[at].speaksForAll() {
				for _, d := range list {
					d.takeRemark(&p.sentences[at])
				}
			}
		}
		drafts = drafts[n:]
	}
}

// speaksForAll reports whether s is about each of several things, unlike "All welcome".
func (s *sentence) speaksForAll() bool {
	opens := slices.Contains(quantifiers, s.tokens[0].Word) && (s.tokens.At(1).Is(lang.Occasion|lang.Verb) || s.tokens.At(2).Is(lang.Occasion))
	excepts := slices.ContainsFunc(s.tokens, func(t lang.Token) bool { return t.Word == "unless" })
	return (opens || excepts) && !s.has(when.Dates) && !s.routine && !s.cues.Has(paperwork)
}

// takeRemark fills in the time and the place that d lacks, unless d is a day off.
func (d *draft) takeRemark(s *sentence) {
	if !d.last.IsZero() || d.cues.Has(lang.None|lang.Cancel|lang.Except) {
		return
	}
	if d.clock == nil {
		d.readClocks(s, 0, len(s.tokens))
	}
	if d.place == "" {
		d.place = d.page.placeIn(s, 0, len(s.tokens), d.title.text)
	}
}

// sharePlace gives the one place that closes a list of like events to all of them.
func sharePlace(drafts []*draft) {
	for i := len(drafts) - 2; i >= 0; i-- {
		d, next := drafts[i], drafts[i+1]
		if d.place != "" || d.title.text != next.title.text || next.at-d.at > 1 {
			continue
		}
		if s := next.sentence(); next.page.placeIn(s, 0, len(s.tokens), next.title.text) == "" {
			d.place = next.place
		}
	}
}
