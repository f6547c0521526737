package document

import (
	"iter"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/layout"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A Sentence is a sentence of prose, or a line that is none, such as a subject, a heading or a row.
type Sentence struct {
	Tokens   lang.Tokens
	Mentions []when.Mention
	// Cues are those of all its tokens.
	Cues lang.Cue
	Line *layout.Line
	// Message, Paragraph and LineNumber count from the top of the document and of the message.
	Message, Paragraph, LineNumber int
	// Heading is the index of the nearest heading above it, or else of the subject.
	Heading int
	// Head is the first row of its table, if it is a later one.
	Head *Head

	// First and Last say that it begins and ends its line, and Prose that it has a verb.
	Subject, First, Last, Prose bool
	// Label is the kind of field that it is, as in "Where: the gym". Value is where the label ends.
	Label lang.Cue
	Value int
	// Content counts its words but for dates, times and the smallest.
	Content int
}

// A Head is the first row of a table.
type Head struct {
	// At is the index of its sentence.
	At int
	// Cues holds those of each column.
	Cues []lang.Cue
}

// All yields the mentions of one kind.
func (s *Sentence) All(kind when.Kind) iter.Seq[*when.Mention] {
	return func(yield func(*when.Mention) bool) {
		for i := range s.Mentions {
			if s.Mentions[i].Kind == kind && !yield(&s.Mentions[i]) {
				return
			}
		}
	}
}

// Find returns the first mention of a kind, or nil.
func (s *Sentence) Find(kind when.Kind) *when.Mention {
	for m := range s.All(kind) {
		return m
	}
	return nil
}

// Has reports whether s has a mention of that kind.
func (s *Sentence) Has(kind when.Kind) bool { return s.Find(kind) != nil }

// EndsIn reports whether the last token of s is one of the marks.
func (s *Sentence) EndsIn(marks string) bool { return s.Tokens.At(len(s.Tokens) - 1).OneOf(marks) }

// Asks reports whether s holds a question, as "Cancelled? No!" does.
func (s *Sentence) Asks() bool {
	return slices.ContainsFunc(s.Tokens, func(t lang.Token) bool { return t.Word == "?" })
}

// Column returns the number of the column that holds the i'th token.
func (s *Sentence) Column(i int) int {
	n := s.Line.Blanks
	for at := 1; at <= min(i, len(s.Tokens)-1); at++ {
		if s.BeginsColumn(at) {
			n++
		}
	}
	return n
}

// BeginsColumn reports whether a new column begins at the i'th token.
func (s *Sentence) BeginsColumn(i int) bool {
	if s.Tokens[i].Word == "|" {
		return true
	}
	return i > 0 && s.Tokens[i].Gap == lang.Wide && !s.Tokens[i-1].OneOf("|.:")
}

// LabelAt returns what the field's label, or the head of the column, says of the i'th token.
func (s *Sentence) LabelAt(i int) lang.Cue {
	if s.Head == nil {
		return s.Label
	}
	return s.Label | s.Head.Cues[min(s.Column(i), len(s.Head.Cues)-1)]
}

// study notes what kind of sentence s is.
func (s *Sentence) study() {
	s.Cues = s.Tokens.Cues()
	small := 0
	for i, t := range s.Tokens {
		if t.Kind == lang.Word && !t.Is(lang.Dated|lang.Function) {
			s.Content++
		}
		if t.Case == lang.Lower && t.Is(lang.Function) {
			small++
		}
		speaks := t.Case == lang.Lower || i == 0 && s.Tokens.At(1).Case == lang.Lower && s.Tokens.At(1).Kind == lang.Word
		s.Prose = s.Prose || speaks && t.Is(lang.Verb|lang.Pronoun)
	}
	s.Prose = s.Prose || small > 2 && s.EndsIn(".!?")
	if s.First {
		s.readLabel()
	}
}

// readLabel notes the few words that make a field of a line such as "Meeting place: the gym".
func (s *Sentence) readLabel() {
	const longest = 3
	ts := s.Tokens
	if s.Line.Pinned {
		s.Label = lang.LabelWhere
		return
	}
	n := slices.IndexFunc(ts.Between(1, longest+1), func(t lang.Token) bool { return t.OneOf(":|?") || t.Gap == lang.Wide }) + 1
	if alone := n == 0 && len(ts) == 1; alone {
		n = 1
	}
	key := ts[:n]
	if n == 0 || key.Has(lang.Dated) {
		return
	}
	// In "Meeting place" the last word decides, and in "Place of meeting" the first.
	head := key[n-1]
	if n == longest && key[1].Is(lang.Joins) {
		head = key[0]
	}
	if named := n > 1 && head.Is(lang.Occasion|lang.Venue); named || !head.Is(lang.Label) {
		return
	}
	for ts.At(n).OneOf(":|?*-") {
		n++
	}
	s.Label, s.Value = head.Cues&lang.Label, n
}
