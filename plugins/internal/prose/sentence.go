package prose

import (
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/layout"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// maxSentence is the number of tokens after which a sentence is cut, so that
// no step costs more than a bounded amount for each.
const maxSentence = 150

// A sentence is a sentence of prose, or a line that is none, such as a heading or a row.
type sentence struct {
	tokens   lang.Tokens
	mentions []when.Mention
	cues     lang.Cue
	line     *layout.Line
	// paragraph numbers the runs of lines between blank ones.
	paragraph int
	// first says that the sentence begins its line, and prose that it has a verb.
	first, prose bool
	// label is the kind of label that it begins with, and value where that ends.
	label lang.Cue
	value int
	// routine marks opening hours and the like.
	routine bool
	// overDates marks a line over an indented list of dates.
	overDates bool
	// overCard marks a line over a date and a place, which is therefore no place itself.
	overCard bool
	// taken marks a line that belongs to an event above it.
	taken bool
	// columns holds the labels over a table's row.
	columns []lang.Cue
}

// cut divides the lines of a message into sentences and finds the mentions in each.
func (p *page) cut(lines []layout.Line) {
	paragraph, month := 0, 0
	for i := range lines {
		line := &lines[i]
		if line.Opens {
			paragraph++
		}
		ts := line.Tokens
		if len(ts) <= 2 && p.finder.Month(ts[0]) != 0 && (len(ts) == 1 || len(ts[1].Word) == 4 && ts[1].Kind == lang.Number || ts[1].Word == ":") {
			month = p.finder.Month(ts[0])
			ts[0].Cues |= lang.Generic
		}
		mentions := p.mentions(ts)
		if len(mentions) == 0 && i+1 < len(lines) {
			mentions = p.holidayOver(ts, lines[i+1].Tokens)
		}
		if month != 0 {
			mentions = underMonth(ts, mentions, month)
		}
		start := 0
		if len(ts) > 2 && ts[0].Kind == lang.Number && !ts[0].Is(lang.Dated) && ts[1].Word == "." && ts[2].Gap != lang.Joined && !ts[1].Is(lang.Dated) {
			start, line.Bullet = 2, true // a numbered item
		}
		for from := start; from < len(ts); {
			to := sentenceEnd(ts, from)
			n := 0
			for ; n < len(mentions) && mentions[n].From < to; n++ {
				to = max(to, mentions[n].To)
				mentions[n].From -= from
				mentions[n].To -= from
			}
			s := sentence{tokens: ts[from:to], mentions: mentions[:n], line: line, paragraph: paragraph, first: from == start}
			s.study()
			p.dated = p.dated || s.has(when.Dates)
			p.sentences = append(p.sentences, s)
			from, mentions = to, mentions[n:]
		}
	}
	p.markFields()
	p.spread()
	p.markFooter()
}

func sentenceEnd(ts lang.Tokens, from int) int {
	limit := min(len(ts), from+maxSentence)
	for i := from + 1; i < limit-1; i++ {
		mark := &ts[i]
		if mark.Word != "." && mark.Word != "!" && mark.Word != "?" {
			continue
		}
		before, end := ts[i-1], i+1
		if quote := ts[end]; quote.Gap == lang.Joined && (quote.Word == `"` || quote.Word == ")") {
			end++
		}
		switch next := ts.At(end); {
		case next.Gap == lang.Joined || next.Word == "." || next.Word == "-" || next.Word == "|" || next.Word == "(":
		case mark.Word != ".":
			return end
		case before.Word == ".":
		case mark.Is(lang.Dated) || before.Is(lang.Abbrev) || before.Kind == lang.Word && len(before.Word) == 1:
			verbs := mark.Is(lang.Dated) && !next.Is(lang.Dated) && ts[from:i].Has(lang.Verb) && ts.Between(end, end+4).Has(lang.Verb)
			if next.Case != lang.Lower && (next.Is(lang.Function) || verbs) && !before.Is(lang.Person) {
				return end
			}
		case before.Kind != lang.Number || i > from+1:
			return end
		}
	}
	return limit
}

// study notes what kind of sentence s is.
func (s *sentence) study() {
	ts, depth := s.tokens, 0
	for i := range ts {
		t := &ts[i]
		if t.Is(lang.Occasion) && (t.Case == lang.Lower || i == 0) && usedAsVerb(ts, i) {
			t.Cues = t.Cues&^lang.Occasion | lang.Verb | lang.Deed
		}
		if t.Is(lang.Cancel|lang.Delay) && ts.Between(i-2, i).Has(lang.Deny) && !ts.Between(i-2, i).Has(lang.Cancel) && !t.Is(lang.Deny) && t.Is(lang.Verb) {
			t.Cues &^= lang.Cancel | lang.Delay | lang.Move // "not cancelled"
		}
		if t.Is(lang.End|lang.Announce) && endsName(ts, i) {
			t.Cues = t.Cues&^lang.End | lang.Occasion
		}
		if t.Case == lang.Capital && ts.At(i+1).Case == lang.Capital && ts[i+1].Is(lang.Occasion) {
			t.Cues &^= lang.Propose // "Options Evening"
		}
		if t.Is(lang.None) && s.has(when.Dates) && negates(ts, i) {
			t.Cues |= lang.Cancel
		}
		switch {
		case t.Word == "(":
			depth++
		case t.Word == ")":
			depth--
		case depth == 0 && t.Is(lang.Verb|lang.Pronoun) && (t.Case == lang.Lower || t.Is(lang.Pronoun) && i == 0 && !t.Is(lang.Label) && !titleCase(ts)):
			s.prose = true
		}
	}
	s.cues = ts.Cues()
	if last := ts.At(len(ts) - 1); last.Word == "." && !last.Is(lang.Dated) || last.Word == "!" || last.Word == "?" {
		small := 0
		for _, t := range ts {
			if t.Case == lang.Lower && t.Is(lang.Function) {
				small++
			}
		}
		s.prose = s.prose || small > 2 && !ts[0].Is(lang.Dated) || ts[0].Is(lang.Verb) && ts.At(1).Case == lang.Lower && ts.At(1).Is(lang.Function)
	}
	s.routine = s.cues.Has(lang.Hours) || s.line.Footer || slices.ContainsFunc(s.mentions, func(m when.Mention) bool {
		return m.Kind == when.Dates && m.Ranged && m.Days[0].Bare() && m.Days[0].Which == when.Any && (!s.prose || s.has(when.Times))
	})
	if s.first {
		s.readLabel()
	}
}

// endsName reports whether a word that is mostly a verb closes a name instead: "Twilight Meet", "Costume Pickup".
func endsName(ts lang.Tokens, i int) bool {
	t, before := ts[i], ts.At(i-1)
	return t.Case != lang.Lower && t.Gap == lang.Space && !t.Is(lang.Function|lang.Generic|lang.Label|lang.Dated) &&
		before.Case == t.Case && !before.Is(lang.Function|lang.Dated|lang.End|lang.Announce) && ts.At(i+1).Word != ":"
}

// titleCase reports whether ts is written as the title of a work is: "Nobody Dances".
func titleCase(ts lang.Tokens) bool {
	return ts.At(1).Case == lang.Capital && !ts.At(len(ts)-1).OneOf(".?") && headline(ts)
}

// headline reports whether all but the smallest words of ts have capitals.
func headline(ts lang.Tokens) bool {
	return !slices.ContainsFunc(ts, func(t lang.Token) bool {
		return t.Kind == lang.Word && t.Case == lang.Lower && !t.Is(lang.Article|lang.At|lang.Joins|lang.And)
	})
}

// negates reports whether the "no" at i belongs to the name of an event, as in "no ballet class".
func negates(ts lang.Tokens, i int) bool {
	next := i + 1
	for next < i+4 && ts.At(next).Kind == lang.Word && !ts.At(next).Is(lang.Function|lang.Dated) {
		next++
	}
	return next > i+1 && ts[next-1].Is(lang.Occasion) && !ts[next-1].Is(lang.Generic)
}

// usedAsVerb tells "call me" and "we play" from "a call" and "the play".
func usedAsVerb(ts lang.Tokens, i int) bool {
	before, after := ts.At(i-1), ts.At(i+1)
	if before.Word == "," && after.Is(lang.At|lang.Dated) && strings.HasSuffix(ts[i].Word, "ing") && !ts.At(i-2).Is(lang.Dated) {
		return true // "…, meeting at the gate"
	}
	noun := before.Kind == lang.Word && !before.Is(lang.Function) || before.Is(lang.Article) || ts[i].Is(lang.Evening) || len(ts[i].Word) > 6
	names := before.Is(lang.Future) && after.Case == lang.Capital && !after.Is(lang.Function) // "we will visit Kew" makes a fair title
	if noun || names {
		return false
	}
	if before.Word == "to" && after.Is(lang.Prep|lang.Joins) && !ts.At(i-2).Is(lang.Verb|lang.Pronoun) {
		return true
	}
	if before.Is(lang.And) && after.Is(lang.Dated) && ts[0].Is(lang.Pronoun) && ts.At(i-2).Is(lang.Dated) {
		return true // "We start on 4 May and run every Sunday"
	}
	hasSubject := before.Is(lang.Pronoun) && !before.Is(lang.Future) || before.Is(lang.Modal) && !after.Is(lang.Joins)
	hasAuxiliary := before.Is(lang.Verb) && after.Kind != lang.Punct && !after.Is(lang.Dated|lang.Prep|lang.At|lang.Occasion|lang.Joins)
	hasObject := after.Is(lang.Article|lang.Pronoun) && !after.Is(lang.Joins)
	return hasSubject || hasAuxiliary || hasObject
}

// spread passes on what one line says of the next: a label its kind, a table's
// head its columns, a heading of opening hours its dullness.
func (p *page) spread() {
	for i := 1; i < len(p.sentences); i++ {
		s, above := &p.sentences[i], &p.sentences[i-1]
		above.overDates = i > 1 && above.overhangs(s) && above.paragraph == s.paragraph && s.has(when.Dates) && s.only()
		above.overCard = i > 1 && above.line.Opens && above.paragraph == s.paragraph && s.tokens[0].Is(lang.Dated) && !isAddress(above.tokens) && p.placed(i)
		if above.value > 0 && above.value == len(above.tokens) && s.label == 0 {
			s.label = above.label
		}
		if above.label == lang.LabelWhere && s.label == 0 && !s.prose && len(s.mentions) == 0 && isAddress(s.tokens) {
			s.label = lang.LabelWhere
		}
		if above.routine && !above.prose && !s.prose && s.paragraph == above.paragraph && !s.explicit() {
			s.routine = true
		}
		if n := len(p.sentences); n > 10 && i >= n-2 && !s.prose && !s.explicit() && isAddress(s.tokens) && s.has(when.Dates) {
			s.routine = true // a letterhead
		}
		if above.label == lang.LabelWhen && above.explicit() && s.tokens[0].Is(lang.Hours) && !s.has(when.Dates) && s.paragraph == above.paragraph {
			s.routine, s.cues = false, s.cues&^(lang.Hours|lang.Routine) // the hours of that day
		}
		if !s.first {
			s.columns = above.columns
			continue
		}
		if bars := s.bars(); bars > 1 || bars == 1 && len(s.mentions) > 0 {
			if s.columns = above.columns; s.columns == nil && above.bars() == bars && len(above.mentions) == 0 {
				s.columns = above.heads()
			}
		}
	}
}

func (s *sentence) find(kind when.Kind) *when.Mention {
	for i := range s.mentions {
		if s.mentions[i].Kind == kind {
			return &s.mentions[i]
		}
	}
	return nil
}

func (s *sentence) has(kind when.Kind) bool { return s.find(kind) != nil }

// explicit reports whether s names a day of a month.
func (s *sentence) explicit() bool {
	return slices.ContainsFunc(s.mentions, func(m when.Mention) bool { return m.Kind == when.Dates && m.Days[0].Day != 0 })
}

// only reports whether s has nothing to say beyond its dates and times.
func (s *sentence) only() bool {
	ts := s.tokens[s.value:]
	if open := slices.IndexFunc(ts, func(t lang.Token) bool { return t.Word == "(" }); open > 0 && len(ts)-open <= 4 && ts[len(ts)-2].Is(lang.Generic) {
		ts = ts[:open] // "Monday 3/8 (A Day)"
	}
	return !slices.ContainsFunc(ts, func(t lang.Token) bool {
		return t.Kind == lang.Word && !t.Is(lang.Dated|lang.Function|lang.Begin)
	})
}

// whole reports whether s is all of its line.
func (s *sentence) whole() bool {
	return s.first && s.tokens[len(s.tokens)-1].End == s.line.Tokens[len(s.line.Tokens)-1].End
}

// asks reports whether s is a question.
func (s *sentence) asks() bool { return s.tokens.At(len(s.tokens)-1).Word == "?" }

// introduces reports whether s ends in a colon.
func (s *sentence) introduces() bool { return s.tokens.At(len(s.tokens)-1).Word == ":" }

func (s *sentence) span() layout.Span {
	return layout.Span{From: s.tokens[0].Start, To: s.tokens[len(s.tokens)-1].End}
}

// aboutTime returns the cues of s up to the end of the clause that holds its last time of day.
func (s *sentence) aboutTime() lang.Cue {
	for _, m := range slices.Backward(s.mentions) {
		if m.Kind == when.Times {
			if rest := slices.IndexFunc(s.tokens[m.To:], func(t lang.Token) bool { return beginsClause(t) || t.Word == "," }); rest >= 0 {
				return s.tokens[:m.To+rest].Cues()
			}
			break
		}
	}
	return s.cues
}
