package prose

import (
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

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

// cellTitle takes a name from a line that is laid out in parts, such as "Feb 4 – Book Fair, Gym".
func (p *page) cellTitle(s *sentence, from, to int) name {
	if s.label.Has(lang.LabelWhere|lang.LabelOther) && s.columns == nil {
		return name{}
	}
	var best name
	withEnd := 0
	for n, c := range cells(s.tokens, max(from, s.value), max(to, s.value)) {
		ts := s.tokens[c.from:c.to]
		at := p.placeStart(ts)
		if at > 0 {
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
		if n > 0 && ts[0].Case == lang.Lower && (ts[0].Is(lang.Until) || ts[0].Cues == 0 && ts.At(1).Is(lang.At) && ts.At(2).Is(lang.Article) && s.tokens.At(c.from-2).Is(lang.Dated)) {
			continue // "till late", "upstairs at the club"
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
		case len(ts) == 0, c.aside && n > 0 && (n > 1 || !s.tokens[from].Is(lang.And)), sentenceLike, ts.Words() > maxTitleWords+2, ts[0].Is(lang.Greeting):
			continue
		case s.qualifies(c):
			continue
		case len(ts) == 1 && ts[0].Is(lang.LabelOther) && !ts[0].Is(lang.Occasion):
			continue
		case s.prose && ts.Words() > 3 && !headline(ts) && s.tokens.At(c.to).Word == ":" && s.tokens[c.to:].Has(lang.Occasion):
			continue // a remark that leads up to the news
		case s.prose && (!c.set && !opener || n > 1), ts[0].Is(lang.Aside) && !ts.Has(lang.Occasion):
			continue
		case column.Has(lang.LabelWhere | lang.LabelOther), isPlace(ts) && !column.Has(lang.LabelWhat) && !versus && !s.namesDate(c) && (at < 0 || s.tokens[c.from+at].Word != "@"):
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
	if s.prose || s.label != 0 || s.columns != nil || !s.has(when.Dates) && !s.has(when.Times) || len(all) == 0 {
		return name{}
	}
	first := s.tokens[all[0].from:all[0].to]
	parted := len(all) > 1 && s.tokens[all[0].to:all[1].from].Has(lang.Dated) && isPlace(s.tokens[all[1].from:all[1].to])
	if !parted && (len(all) > 1 || !s.has(when.Dates) || !first.Has(lang.Occasion) || s.tokens[0].Is(lang.Dated)) || first[0].Is(lang.Function) || isAddress(first) || !isPlace(first) {
		return name{}
	}
	return name{text: p.title(trim(first)), cues: first.Cues(), rank: p.rankOf(first)}
}

// qualifies reports whether a cell only adds to the one before: "(inclusive)", "4 guests", or the town after a venue.
func (s *sentence) qualifies(c cell) bool {
	ts, before := s.tokens[c.from:c.to], s.tokens.At(c.from-2)
	switch {
	case ts.Has(lang.Occasion):
		return false
	case c.aside:
		return ts[0].Case == lang.Lower && len(ts) <= 2
	case len(ts) == 2 && ts[0].Kind == lang.Number:
		return isCount(ts)
	}
	return len(ts) <= 2 && ts[len(ts)-1].Kind == lang.Word && c.to == len(s.tokens) && s.tokens.At(c.from-1).Word == "," && before.Is(lang.Venue|lang.Street) && before.Case != lang.Lower
}

// namesDate reports whether a cell stands where only a name does: "Vacation Bible School (June 14)".
func (s *sentence) namesDate(c cell) bool {
	return c.to-c.from > 2 && s.tokens.At(c.to).Word == "(" && s.tokens.At(c.to+1).Is(lang.Dated) && !isAddress(s.tokens[c.from:c.to])
}

// outsideBrackets returns the cues of ts, without those of any closed brackets.
func outsideBrackets(ts lang.Tokens) lang.Cue {
	var cues, before lang.Cue
	for _, t := range ts {
		switch cues |= t.Cues; t.Word {
		case "(":
			before = cues
		case ")":
			cues = before
		}
	}
	return cues
}
