package prose

import (
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// preferEcho gives the only event of a mail the name that subject and body share,
// unless it has a sure one.
func (d *draft) preferEcho() {
	own := d.title
	if own.rank == labelled || !own.borrowed && own.rank >= guessed {
		return
	}
	echo := d.page.echo()
	unsure := own.loose || !own.cues.Has(lang.Occasion) || echo.cues.Has(lang.Occasion|lang.Joins)
	if echo.rank > unnamed && (own.rank < named || unsure && !similar(echo.text, own.text)) {
		d.title = echo
	}
}

// echo returns the longest name that both the subject and the body give word for
// word.
func (p *page) echo() name {
	var best lang.Tokens
	subject := p.subject().tokens
	for from, t := range subject[:min(len(subject), 2*maxTitleWords)] {
		if t.Is(lang.Dated|lang.Function&^lang.Article) || t.Kind != lang.Number && t.Case == lang.Lower {
			continue
		}
		for _, s := range p.sentences[1:min(len(p.sentences), reach)] {
			if run := p.properName(longestRun(subject[from:], s.tokens)); len(run) > len(best) && s.label&^lang.LabelWhat == 0 {
				best = run
			}
		}
	}
	if best == nil {
		return name{}
	}
	return name{text: p.title(best), cues: best.Cues(), rank: named, borrowed: true}
}

// longestRun returns the longest run of text that is also the start of words.
func longestRun(words, text lang.Tokens) lang.Tokens {
	var best lang.Tokens
	for at := range text {
		n := 0
		for n < len(words) && at+n < len(text) && words[n].Word == text[at+n].Word && !words[n].Is(lang.Dated) && !words[n].OneOf("!?,|:(") {
			n++
		}
		if n > len(best) {
			best = text[at : at+n]
		}
	}
	return best
}

// properName returns ts, trimmed, if it may be the name of an event rather than of a place or of the sender.
func (p *page) properName(ts lang.Tokens) lang.Tokens {
	ts = trim(ts)
	if p.weight(ts) == 0 || p.weight(ts) == 1 && len(ts) < 3 || !headline(ts) {
		return nil
	}
	if isPlace(ts) || ts.Has(lang.Person) || similar(p.spell(ts), p.sender) && !ts.Has(lang.Occasion) {
		return nil
	}
	return ts
}
