package prose

import (
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// A name is a possible title.
type name struct {
	text string
	rank rank
	cues lang.Cue
	// borrowed says that it comes from outside the event's own sentence.
	borrowed bool
	// referring marks words such as "the class", for which a fuller name may stand nearby.
	referring bool
	// loose marks a noun that only stands near the date, with no verb or layout to tie the two.
	loose bool
	// paraphrased marks a text that is a clause of the mail, whatever rank the name had without it.
	paraphrased bool
}

// A rank says how far a name can be trusted to be that of an event.
type rank int

const (
	unnamed  rank = iota
	fallback      // a subject that names no kind of event
	bland         // "appointment"
	guessed       // words in the right place
	named         // words that name a kind of event
	labelled      // "Event: ..."
)

const maxTitleWords = 10

// better returns b only if it outranks a.
func better(a, b name) name {
	if b.rank > a.rank {
		return b
	}
	return a
}

// ownTitle finds a name in d's share of its sentence.
func (d *draft) ownTitle() name {
	p, s := d.page, d.sentence()
	if d.title.rank > unnamed {
		return d.title
	}
	if d.at == 0 {
		return p.subjectTitle(true)
	}
	title := p.cellTitle(s, d.from, d.to)
	row := d.words != nil && d.words.From == 0 && hardBreak(s.tokens, d.words.To) && title.rank == guessed
	if !s.prose || title.rank >= named || row {
		return title
	}
	anchor := d.to
	if d.words != nil {
		anchor = d.words.From
	}
	if phrase := p.phraseTitle(s, d.from, d.to, anchor); phrase.rank > title.rank && (!phrase.loose || title.rank < guessed) || phrase.rank == title.rank && !phrase.loose {
		title = phrase
	}
	clause := trim(s.tokens.Between(d.from, anchor))
	short := !clause.Has(lang.Pronoun|lang.Dated) && clause.Words() <= maxTitleWords && p.telling(clause)
	if title.rank < named && s.line.Bullet && d.words != nil && short {
		return name{text: p.title(clause), rank: guessed} // a short item says it all
	}
	return title
}

// trim takes the small words and the marks off both ends of a name.
func trim(ts lang.Tokens) lang.Tokens {
	const small = lang.Article | lang.Prep | lang.At | lang.Joins | lang.And | lang.Or | lang.Until | lang.Clause
	for len(ts) > 0 && (ts[0].Kind == lang.Punct || ts[0].Is(small) && (ts[0].Case == lang.Lower || ts[0].Is(lang.Article) || len(ts) == 1)) {
		ts = ts[1:]
	}
	for n := len(ts) - 1; n >= 0 && (ts[n].Kind == lang.Punct && ts[n].Word != "'" || ts[n].Is(small|lang.Future|lang.Filler) && (ts[n].Case == lang.Lower || ts[n].Is(lang.Prep|lang.At))); n-- {
		ts = ts[:n]
	}
	return ts
}

// telling reports whether ts has a word that tells one event from another.
func (p *page) telling(ts lang.Tokens) bool {
	const empty = lang.Generic | lang.Function | lang.Dated | lang.Cancel | lang.Move | lang.Former | lang.Begin | lang.End | lang.Depart | lang.Arrive | lang.Tentative
	if isCount(ts) {
		return false
	}
	for i, t := range ts {
		next := ts.At(i + 1)
		code := t.Case == lang.Upper && (t.Gap == lang.Joined || next.Gap == lang.Joined && next.Kind == lang.Number)
		reference := t.Is(lang.Numbered) && t.Is(lang.Abbrev) // "Nr. 44812"
		if t.Kind == lang.Word && len(t.Word) > 1 && !code && !reference && (!t.Is(empty) && !p.finder.Names(t) || t.Is(lang.Occasion) && !t.Is(lang.Generic)) {
			return true
		}
	}
	return false
}

// isCount reports whether ts is only a number and what it counts: "2 adults".
func isCount(ts lang.Tokens) bool {
	return len(ts) == 2 && ts[0].Kind == lang.Number && ts[1].Is(lang.Measure)
}

func (p *page) rankOf(ts lang.Tokens) rank {
	switch occasion := ts.Has(lang.Occasion); {
	case p.telling(ts) && occasion:
		return named
	case p.telling(ts):
		return guessed
	case occasion && len(ts) > 1 && ts[len(ts)-1].Is(lang.Occasion) && slices.ContainsFunc(ts[:len(ts)-1], func(t lang.Token) bool { return t.Is(lang.Occasion) && t.Case != lang.Lower }):
		return guessed
	case occasion && ts[len(ts)-1].Is(lang.Occasion) && !ts[len(ts)-1].Is(lang.Label&^lang.LabelWhat):
		return bland
	}
	return unnamed
}

func (p *page) labelTitle(s *sentence) name {
	ts := s.tokens[s.value:]
	if end := slices.IndexFunc(ts, func(t lang.Token) bool { return t.Word == "(" || t.Word == "|" || t.Is(lang.Dated) }); end >= 0 {
		ts = ts[:end]
	}
	if ts = trim(ts); ts.Words() == 0 {
		return name{}
	}
	return name{text: p.title(ts), cues: ts.Cues(), rank: labelled, borrowed: true}
}

// subjectTitle takes a name from the subject or the top heading. Unless any will do, it must name a kind of event.
func (p *page) subjectTitle(anyWillDo bool) name {
	s := p.subject()
	var best name
	for _, c := range cells(s.tokens, 0, len(s.tokens)) {
		ts := s.tokens[c.from:c.to]
		if verb := slices.IndexFunc(ts, func(t lang.Token) bool { return t.Is(lang.Future) && t.Is(lang.Verb) }); verb > 0 && ts[:verb].Has(lang.Occasion) {
			ts = ts[:verb] // "Your delivery is scheduled"
		}
		for len(ts) > 1 && ts[0].Is(lang.Generic|lang.Function|lang.Cancel) && !ts[0].Is(lang.Occasion) && !ts[1].Is(lang.Occasion) {
			ts = ts[1:]
		}
		for n := len(ts) - 1; n > 0 && ts[n].Is(lang.Generic|lang.Function|lang.Cancel|lang.Move) && !ts[n].Is(lang.Occasion); n-- {
			ts = ts[:n]
		}
		if ts = trim(ts); len(ts) > 0 {
			title := name{text: p.title(ts), cues: ts.Cues(), rank: p.rankOf(ts), borrowed: true}
			if title.rank == guessed && (ts.Has(lang.Pronoun) || ts.Words() < 2 || ts[len(ts)-1].Case == lang.Lower) {
				title.rank = fallback
			}
			best = better(best, title)
		}
	}
	for at := 1; at < min(len(p.sentences), 3) && best.rank < named; at++ {
		if banner := &p.sentences[at]; banner.line.Heading && !banner.prose && len(banner.mentions) == 0 {
			if title := p.cellTitle(banner, 0, len(banner.tokens)); title.rank == named {
				best, best.borrowed = title, true
			}
		}
	}
	if best.rank < named && !anyWillDo {
		return name{}
	}
	return best
}

// nameSender makes "Appointment" into "Appointment, Brightwater Dental".
func (d *draft) nameSender() {
	switch sender := d.page.sender; {
	case d.title.paraphrased:
	case d.title.rank == unnamed:
		d.title.text = strings.TrimSuffix("Event, "+sender, ", ")
	case d.title.rank <= bland && sender != "" && !strings.Contains(d.title.text, sender):
		d.title.text += ", " + sender
	}
	if words := strings.Fields(d.title.text); len(words) > maxTitleWords {
		d.title.text = strings.Join(words[:maxTitleWords], " ")
	}
}
