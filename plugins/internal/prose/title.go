package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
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

// A cell is a run of tokens between dates and marks of punctuation.
type cell struct {
	from, to int
	// aside says that it is in brackets, and set that a dash, a colon or a column sets it off.
	aside, set bool
}

// hardBreak reports whether a dash, a colon or a column's edge is at the i'th token.
func hardBreak(ts lang.Tokens, i int) bool {
	t := ts.At(i)
	switch t.Word {
	case "|", ":":
		return !t.Is(lang.Dated)
	case "-", "/":
		next := ts.At(i + 1)
		hyphen := t.Gap == lang.Joined && next.Gap == lang.Joined && t.End-t.Start == 1 && next.Word != "-"
		return !t.Is(lang.Dated) && (!hyphen || ts.At(i-1).Is(lang.Dated) || next.Is(lang.Dated))
	}
	return i < len(ts) && i > 0 && t.Gap == lang.Wide
}

func cells(ts lang.Tokens, from, to int) []cell {
	all := make([]cell, 0, 4)
	start, depth := from, 0
	for i := from; i <= to; i++ {
		if i < to && ts[i].Kind <= lang.Number && ts[i].Gap != lang.Wide && !ts[i].Is(lang.Dated) {
			continue
		}
		t := ts[:to].At(i)
		hard := hardBreak(ts, i)
		mark := i == to || t.Is(lang.Dated) || t.Kind == lang.Link || t.Kind == lang.Symbol || t.Kind == lang.Punct && hard || t.OneOf(",;()[]<>!?*")
		if !mark && !hard {
			continue
		}
		if i > start {
			all = append(all, cell{start, i, depth > 0, hard || start > 0 && (hardBreak(ts, start-1) || hardBreak(ts, start))})
		}
		if start = i; mark {
			start++
		}
		switch t.Word {
		case "(":
			depth++
		case ")":
			depth = max(depth-1, 0)
		}
	}
	return all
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
	for i, t := range ts {
		next := ts.At(i + 1)
		code := t.Case == lang.Upper && (t.Gap == lang.Joined || next.Gap == lang.Joined && next.Kind == lang.Number)
		if t.Kind == lang.Word && len(t.Word) > 1 && !code && (!t.Is(empty) && !p.finder.Names(t) || t.Is(lang.Occasion) && !t.Is(lang.Generic)) {
			return true
		}
	}
	return false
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

// cellTitle takes a name from a line that is laid out in parts, such as "Feb 4 – Book Fair, Gym".
func (p *page) cellTitle(s *sentence, from, to int) name {
	if s.label.Has(lang.LabelWhere|lang.LabelOther) && s.columns == nil {
		return name{}
	}
	var best name
	withEnd := 0
	for n, c := range cells(s.tokens, max(from, s.value), max(to, s.value)) {
		ts := s.tokens[c.from:c.to]
		if at := p.placeStart(ts); at > 0 {
			ts = ts[:at]
		} else if at == 0 && !s.column(c.from).Has(lang.LabelWhat) && ts[0].Word != "@" {
			continue
		}
		versus := len(ts) > 1 && (ts[0].Word == "@" || slices.ContainsFunc(ts[:len(ts)-1], versus))
		if ts[0].Is(lang.Joins) && ts[0].Case == lang.Lower && !versus && !ts.Has(lang.Occasion) {
			withEnd = c.to // "with Dr. Oh, MD"
			continue
		}
		if withEnd > 0 && withEnd == c.from-1 && s.tokens[withEnd].Word == "," && !ts.Has(lang.Occasion) {
			continue
		}
		if !versus {
			ts = trim(ts)
		}
		column := s.column(c.from)
		sentenceLike := !titleCase(ts) && slices.ContainsFunc(ts, func(t lang.Token) bool {
			return t.Is(lang.Pronoun|lang.Future) && (t.Case == lang.Lower || t.Start == ts[0].Start)
		})
		// "Pickleball Thursday 6pm, I booked" opens with a name, though nothing sets it off.
		opener := c.from == 0 && !s.tokens[:c.to].Has(lang.Function) && s.tokens.At(c.to).Is(lang.Dated) && s.tokens.At(c.to+1).Is(lang.Dated)
		switch {
		case len(ts) == 0, c.aside && n > 0, sentenceLike, ts.Words() > maxTitleWords+2, ts[0].Is(lang.Greeting):
			continue
		case len(ts) == 1 && ts[0].Is(lang.LabelOther) && !ts[0].Is(lang.Occasion):
			continue
		case s.prose && (!c.set && !opener || n > 1), ts[0].Is(lang.Aside) && !ts.Has(lang.Occasion):
			continue
		case column.Has(lang.LabelWhere | lang.LabelOther), isPlace(ts) && !column.Has(lang.LabelWhat) && !versus && !s.namesDate(c):
			continue
		}
		title := name{text: p.title(ts), cues: ts.Cues(), rank: p.rankOf(ts)}
		if versus || column.Has(lang.LabelWhat) && title.rank > unnamed {
			title.rank = named
		}
		if dated := s.tokens.Between(c.from-2, c.to+2).Has(lang.Dated); title.rank < named && (s.label == lang.LabelWhen || s.prose && !dated) {
			continue
		}
		if best.rank == guessed && title.rank == named && len(best.text)+len(title.text) < 60 && !s.prose && !best.cues.Has(lang.Filler|lang.Clause) {
			title.text = best.text + ": " + title.text
		}
		if best.rank == named && !strings.Contains(best.text, " ") && n == 1 && s.tokens[c.from-1].Word == ":" && title.rank >= guessed && headline(ts) {
			best.text += ": " + title.text // "Talk: Women of Bletchley"
		}
		best = better(best, title)
	}
	if best.rank == unnamed {
		return p.placeLikeTitle(s, from, to)
	}
	return best
}

// placeLikeTitle names a dated row in which every cell reads as a place: "May 4
// Court of Honor, 7pm, Town Hall". The first is the event's name if it has a word
// for one, or if a date or a time parts it from the next.
func (p *page) placeLikeTitle(s *sentence, from, to int) name {
	all := cells(s.tokens, from, to)
	if s.prose || s.label != 0 || s.columns != nil || !s.has(when.Dates) || len(all) == 0 {
		return name{}
	}
	first := s.tokens[all[0].from:all[0].to]
	parted := len(all) > 1 && s.tokens[all[0].to:all[1].from].Has(lang.Dated) && isPlace(s.tokens[all[1].from:all[1].to])
	if !parted && (len(all) > 1 || !first.Has(lang.Occasion) || s.tokens[0].Is(lang.Dated)) || first[0].Is(lang.Function) || isAddress(first) || !isPlace(first) {
		return name{}
	}
	return name{text: p.title(trim(first)), cues: first.Cues(), rank: p.rankOf(first)}
}

// namesDate reports whether a cell stands where only a name does: "Vacation Bible School (June 14)".
func (s *sentence) namesDate(c cell) bool {
	return c.to-c.from > 2 && s.tokens.At(c.to).Word == "(" && s.tokens.At(c.to+1).Is(lang.Dated) && !isAddress(s.tokens[c.from:c.to])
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

// spell writes tokens as the mail has them, on one line.
func (p *page) spell(ts lang.Tokens) string {
	if len(ts) == 0 {
		return ""
	}
	var b strings.Builder
	b.Grow(min(max(ts[len(ts)-1].End-ts[0].Start, 0), 256))
	for i, t := range ts {
		if b.Len() > 200 {
			break
		}
		if t.Kind == lang.Symbol || t.Word == "*" || t.End-t.Start > 200 {
			continue
		}
		if i > 0 && t.Gap != lang.Joined && b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(p.text[t.Start:t.End])
	}
	return b.String()
}

// title spells a name with a capital, and without shouting.
func (p *page) title(ts lang.Tokens) string {
	text := strings.TrimSpace(strings.ReplaceAll(p.spell(ts), `"`, ""))
	if len(text) > 5 && !strings.ContainsFunc(text, unicode.IsLower) {
		text = unshout(text)
	}
	if first, size := utf8.DecodeRuneInString(text); unicode.IsLower(first) {
		return string(unicode.ToUpper(first)) + text[size:]
	}
	return text
}

// unshout leaves capitals only at the start of words, and in what may be initials.
func unshout(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		_, size := utf8.DecodeRuneInString(word)
		if len(word) > 3 || strings.ContainsAny(word[size:], "AEIOUYFN") && word != "PTA" && word != "PTO" {
			words[i] = word[:size] + strings.ToLower(word[size:])
		}
	}
	return strings.Join(words, " ")
}

// displayName returns the name in `"Ann Lee" <ann@example.org>`.
func displayName(from string) string {
	if at := strings.IndexAny(from, "<[("); at >= 0 {
		from = from[:at]
	}
	if strings.Contains(from, "@") {
		return ""
	}
	return strings.Trim(from, " \t\"*")
}
