package prose

import (
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// gist names an event by what its sentence says, for when no noun does:
// "Ms. Ortiz is bringing her dome", "Walk to the fire station".
func (d *draft) gist() name {
	p, s := d.page, d.sentence()
	var best lang.Tokens
	top := 0
	from := d.from
	if d.former != nil && d.former.at == d.at {
		from = min(from, d.former.from)
	}
	for _, part := range clauses(s.tokens.Between(max(from, s.value), d.to)) {
		if at := p.placeStart(part); at > 0 && p.weight(part[:at]) > 0 {
			part = part[:at]
		}
		if part = pith(part); isPlace(part) && !part.Has(lang.Verb) && (top > 0 || d.title.rank > unnamed) {
			continue
		}
		if weight := min(p.weight(part), 3); weight > top && !part.Has(lang.Greeting|lang.Deadline|lang.Condition) {
			best, top = part, weight
		}
	}
	if top == 0 {
		return name{}
	}
	for best.Words() > maxTitleWords {
		best = pith(best[1:])
	}
	return name{text: p.title(best), cues: best.Cues(), rank: guessed}
}

// clauses cuts ts at its dates, its commas and its conjunctions.
func clauses(ts lang.Tokens) []lang.Tokens {
	var all []lang.Tokens
	for _, c := range cells(ts, 0, len(ts)) {
		for part := ts[c.from:c.to]; len(part) > 0 && !c.aside; {
			end := 1 + slices.IndexFunc(part[1:], func(t lang.Token) bool { return t.Is(lang.Clause) })
			if end == 0 {
				end = len(part)
			}
			all, part = append(all, part[:end]), part[end:]
		}
	}
	return all
}

// pith takes the words that say nothing off both ends of a clause.
func pith(ts lang.Tokens) lang.Tokens {
	idle := func(t lang.Token) bool {
		return t.Kind != lang.Word && t.Kind != lang.Number || t.Is(lang.Function) && !t.Is(lang.Deed|lang.Occasion)
	}
	for len(ts) > 0 && idle(ts[0]) {
		ts = ts[1:]
	}
	for len(ts) > 0 && idle(ts[len(ts)-1]) {
		ts = ts[:len(ts)-1]
	}
	return ts
}

// weight counts the telling words of ts.
func (p *page) weight(ts lang.Tokens) int {
	n := 0
	for i := range ts {
		if p.telling(ts[i : i+1]) {
			n++
		}
	}
	return n
}

// settleTitle makes the best of a title that names no kind of event. One that
// the subject bears out is trusted; otherwise the clause says more than a word of it.
func (d *draft) settleTitle(alone bool) {
	if d.title.rank >= named && !d.title.loose || d.words == nil || d.at == 0 {
		return
	}
	subject, gist := d.page.subjectTitle(true), d.gist()
	own := d.title.rank == guessed && !d.title.borrowed
	switch {
	case d.title.rank >= named && similar(d.title.text, subject.text):
		d.title.loose = false
	case d.title.rank >= named && alone && subject.rank == named && strings.Contains(subject.text, " ") && !strings.ContainsAny(subject.text, "0123456789"):
		d.title = subject
	case d.title.rank >= named:
		if !d.title.borrowed && similar(d.title.text, gist.text) {
			d.title.text = gist.text
		} else if d.sentence().prose && len(keywords(gist.text)) > 1 && !similar(d.title.text, gist.text) {
			d.title.text += ": " + gist.text
		}
	case own && subject.rank > unnamed && similar(d.title.text, subject.text) && (strings.Contains(d.title.text, " ") || !strings.Contains(subject.text, " ")):
		d.title.rank, d.title.loose = named, false
	case gist.rank == unnamed, d.title.rank == bland, d.title.rank == guessed && (!d.sentence().prose || d.title.borrowed && alone):
	case !d.sentence().prose && gist.cues.Has(lang.Verb) && d.clock == nil: // "Report cards go home"
	case d.title.rank == fallback && (alone || !strings.Contains(gist.text, " ")) && !similar(subject.text, gist.text):
		d.title.text, d.title.paraphrased = subject.text+": "+gist.text, true
	default:
		d.title.text, d.title.paraphrased = gist.text, true
	}
}

// nameHoliday makes "Party" on New Year's Eve into "New Year's Eve: Party".
func (d *draft) nameHoliday() {
	if d.words != nil && d.words.Holiday && d.title.text != "" && !strings.Contains(d.title.text, " ") {
		words := d.sentence().tokens[d.words.From:d.words.To]
		if words[0].Case == lang.Lower {
			words = words[1:]
		}
		d.title.text = d.page.title(words) + ": " + d.title.text
	}
}
