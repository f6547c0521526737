package document

import (
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/layout"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// maxSentence is the number of tokens after which a sentence is cut, so that
// no step costs more than a bounded amount for each.
const maxSentence = 150

// A cutter divides the lines of one message into sentences.
type cutter struct {
	finder    *when.Finder
	sentences []Sentence
	message   int

	paragraph, heading int
	// month is the one last named on a line of its own.
	month int
}

func (c *cutter) cut(subject lang.Tokens, lines []layout.Line) {
	c.heading = len(c.sentences)
	c.add(Sentence{Tokens: subject, Mentions: c.mentions(subject), Line: &layout.Line{}, Subject: true, Last: true})
	for i := range lines {
		c.line(&lines[i], i+1)
	}
}

func (c *cutter) line(line *layout.Line, number int) {
	if line.Opens {
		c.paragraph++
	}
	ts, first := line.Tokens, len(c.sentences)
	mentions := c.mentions(ts)
	if month := c.finder.Month(ts[0]); month != 0 && len(ts) <= 2 && len(mentions) == 0 {
		c.month = month
	} else if c.month != 0 {
		mentions = underMonth(ts, mentions, c.month)
	}
	start := 0
	if numbered(ts) {
		start, line.Bullet = 2, true
	}
	for from := start; from < len(ts); {
		to, n := sentenceEnd(ts, from), 0
		for ; n < len(mentions) && mentions[n].From < to; n++ {
			to = max(to, mentions[n].To)
			mentions[n].From = max(mentions[n].From-from, 0)
			mentions[n].To = max(mentions[n].To-from, 1)
		}
		c.add(Sentence{Tokens: ts[from:to], Mentions: mentions[:n], Line: line, LineNumber: number, First: from == start, Last: to == len(ts)})
		from, mentions = to, mentions[n:]
	}
	if line.Heading {
		c.heading = first
	}
}

func numbered(ts lang.Tokens) bool {
	counts := ts[0].Kind == lang.Number && len(ts[0].Word) <= 2 && !ts[0].Is(lang.Dated)
	return counts && len(ts) > 2 && ts[1].Word == "." && ts[2].Gap != lang.Joined
}

func (c *cutter) add(s Sentence) {
	s.Message, s.Paragraph, s.Heading = c.message, c.paragraph, c.heading
	s.study()
	if !s.Subject {
		s.inherit(len(c.sentences)-1, &c.sentences[len(c.sentences)-1])
	}
	c.sentences = append(c.sentences, s)
}

// inherit takes what the at'th sentence, just above s, says of it: a lone label its kind, a table its head.
func (s *Sentence) inherit(at int, above *Sentence) {
	if above.Value == len(above.Tokens) && s.Label == 0 {
		s.Label = above.Label
	}
	columns := s.Column(len(s.Tokens))
	switch {
	case !s.First:
		s.Head = above.Head
	case columns == 0 || above.Paragraph != s.Paragraph && above.Head != nil:
	case above.Head != nil:
		s.Head = above.Head
	case above.First && above.Column(len(above.Tokens)) >= columns && above.mayHead():
		s.Head = &Head{At: at, Cues: make([]lang.Cue, above.Column(len(above.Tokens))+1)}
		column := above.Line.Blanks
		for i, t := range above.Tokens {
			if i > 0 && above.BeginsColumn(i) {
				column++
			}
			s.Head.Cues[column] |= t.Cues
		}
	}
}

// mayHead reports whether a row can be the head of a table: it has labels alone, or days alone.
func (s *Sentence) mayHead() bool {
	if len(s.Mentions) == 0 {
		return s.Column(len(s.Tokens)) > 1 || s.Cues.Has(lang.LabelWhen) && s.Tokens[len(s.Tokens)-1].Is(lang.Label)
	}
	return len(s.Mentions) > 1 && !s.Has(when.Times) && s.Content <= 1
}

// mentions finds those of a line, and marks the tokens of the plain ones.
func (c *cutter) mentions(ts lang.Tokens) []when.Mention {
	found := c.finder.Find(ts)
	for _, m := range found {
		if !m.Weak && m.Kind != when.Length {
			markDated(ts[m.From:m.To])
		}
	}
	return found
}

func markDated(ts lang.Tokens) {
	for i := range ts {
		ts[i].Cues = lang.Dated | ts[i].Cues&(lang.Evening|lang.Morning)
	}
}

// underMonth reads the number that begins a line under a month's name as a day of that month.
func underMonth(ts lang.Tokens, mentions []when.Mention, month int) []when.Mention {
	if len(mentions) > 0 && mentions[0].From == 0 && mentions[0].Kind == when.Dates {
		for i := range mentions[0].Days {
			if d := &mentions[0].Days[i]; d.Month == 0 && d.Day != 0 {
				d.Month = month
			}
		}
		return mentions
	}
	m, ok := when.LeadingDays(ts, month)
	if len(mentions) > 0 && mentions[0].Weak && mentions[0].To == m.To && ok {
		mentions = mentions[1:] // "22-26" are days here, not hours
	}
	if !ok || len(mentions) > 0 && mentions[0].From < m.To {
		return mentions
	}
	markDated(ts[:m.To])
	return append([]when.Mention{m}, mentions...)
}

func sentenceEnd(ts lang.Tokens, from int) int {
	limit := min(len(ts), from+maxSentence)
	for i := from + 1; i < limit-1; i++ {
		if !ts[i].OneOf(".!?") {
			continue
		}
		end := i + 1
		if ts[end].Gap == lang.Joined && ts[end].OneOf(`")`) {
			end++
		}
		if next := ts.At(end); next.Gap == lang.Joined || next.OneOf(".-|(") {
			continue
		}
		if ts[i].Word != "." || stops(ts[from:], i-from, end-from) {
			return end
		}
	}
	return limit
}

// stops reports whether the i'th token, a full stop, ends a sentence, so that another begins at next.
func stops(ts lang.Tokens, i, next int) bool {
	before, after := ts[i-1], ts.At(next)
	initial := before.Kind == lang.Word && len(before.Word) == 1
	if abbreviates := ts[i].Is(lang.Dated) || before.Is(lang.Abbrev) || initial; !abbreviates {
		return before.Word != "." && (before.Kind != lang.Number || i > 1)
	}
	if after.Case == lang.Lower || before.Is(lang.Person) {
		return false
	}
	twoClauses := ts[:i].Has(lang.Verb) && ts.Between(next, next+4).Has(lang.Verb)
	return after.Is(lang.Function) || twoClauses && ts[i].Is(lang.Dated) && !after.Is(lang.Dated)
}
