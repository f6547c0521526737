package layout

import (
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A Line is a line as its writer meant it: a heading, an item, a row or a
// whole paragraph, however it was wrapped.
type Line struct {
	// Tokens are without any bullet or ornament at the start.
	Tokens lang.Tokens
	Indent int
	// Opens says that a blank line or a rule comes before.
	Opens   bool
	Bullet  bool
	Heading bool
	// Level counts the marks of a heading such as "## News".
	Level int
	// Pinned marks a line that begins with a map pin, and so names a place.
	Pinned bool
	// Footer marks what follows a signature's "-- ".
	Footer bool
	// Blanks counts the bars before the first word of a table's row.
	Blanks int

	from, to int // in the message's tokens
	width    int // of the last line on the page
}

// Rank is 0 for a line that is no heading, 1 for one that only looks like one, and more the higher its level.
func (l *Line) Rank() int {
	switch {
	case !l.Heading:
		return 0
	case l.Level == 0:
		return 1
	}
	return max(8-l.Level, 2)
}

// Lines tokenizes a message, finds its language and undoes its wrapping.
func Lines(text string, m Message, finder func(lang.ID) *when.Finder) ([]Line, lang.ID) {
	size := 0
	for _, span := range m.Lines {
		size += span.To - span.From - strings.Count(text[span.From:span.To], " ")
	}
	tokens := make(lang.Tokens, 0, size/4+16)
	lines := make([]Line, 0, len(m.Lines))
	opens, footer := true, false
	for _, span := range m.Lines {
		raw := text[span.From:span.To]
		l := Line{from: len(tokens), Opens: opens, Footer: footer, width: len(strings.TrimSpace(raw))}
		l.Indent = len(raw) - len(strings.TrimLeft(raw, " \t"))
		tokens = lang.Tokenize(tokens, text, span.From, span.To)
		l.to = len(tokens)
		l.strip(tokens)
		if opens = l.from == l.to; !opens {
			lines = append(lines, l)
		} else if l.width > 3 && len(lines) > 0 && !l.Opens && lines[len(lines)-1].Opens && l.width <= lines[len(lines)-1].width+2 {
			lines[len(lines)-1].Heading = true // underlined
		}
		footer = footer || raw == "--"
	}
	id := lang.Detect(tokens)
	id.Language().Mark(tokens)
	return unwrap(lines, tokens, finder(id)), id
}

// strip takes the marks off the start of a line and notes what they meant.
func (l *Line) strip(tokens lang.Tokens) {
	ts := tokens[l.from:l.to]
	n := 0
	if mark := ts.At(1); ts.At(0).Kind == lang.Number && len(ts[0].Word) < 3 && mark.Gap == lang.Joined && ts.At(2).Gap != lang.Joined &&
		(mark.Word == ")" || mark.Word == "." && ts.At(2).Gap == lang.Wide) {
		n, l.Bullet = 2, true
	}
	for ; n < len(ts) && (ts[n].Kind == lang.Symbol || ts[n].OneOf("-*|#=_~+>→.")); n++ {
		switch l.Pinned = l.Pinned || ts[n].Word == "📍"; {
		case ts[n].Word == "#":
			l.Heading, l.Level = true, l.Level+1
		case ts[n].Word == "=" && ts.At(len(ts)-1).Word == "=":
			l.Heading = true
		case ts[n].Word == "|":
			l.Blanks, l.Bullet = l.Blanks+1, l.Bullet || n == 0 && ts.At(1).Gap != lang.Joined
		case n == 0 && ts.At(1).Gap != lang.Joined:
			l.Bullet = true
		}
	}
	if prefix := chatPrefix(ts[n:]); prefix > 0 {
		n, l.Opens = n+prefix, true
	}
	l.from += n
	capitals := 0
	for _, t := range ts[n:] {
		if t.Kind == lang.Word && t.Case != lang.Upper {
			return
		}
		if t.Kind == lang.Word && len(t.Word) > 3 {
			capitals++
		}
	}
	l.Heading = l.Heading || capitals > 0 && !l.Bullet
}

// chatPrefix returns the length of the "[16/06/2027, 18:02] Ann:" that begins a line pasted from a chat.
func chatPrefix(ts lang.Tokens) int {
	find := func(ts lang.Tokens, mark string) int {
		return slices.IndexFunc(ts, func(t lang.Token) bool { return t.Word == mark })
	}
	if ts.At(0).Word != "[" || ts.At(1).Kind != lang.Number {
		return 0
	}
	stamp := ts.Between(0, find(ts.Between(0, 16), "]")+1)
	if colon := find(ts.Between(len(stamp), len(stamp)+4), ":"); colon > 0 && find(stamp, ":") > 0 {
		return len(stamp) + colon + 1
	}
	return 0
}

func unwrap(lines []Line, tokens lang.Tokens, finder *when.Finder) []Line {
	dateWord := finder.Names
	joined := lines[:0]
	stacked := 0
	for _, l := range lines {
		l.Tokens = tokens[l.from:l.to]
		if len(joined) > 0 {
			last := &joined[len(joined)-1]
			tile := stacked > 0 && stacked < 3 && isTile(l.Tokens, dateWord) && (l.Tokens[0].Kind == lang.Number) != (tokens[last.to-1].Kind == lang.Number)
			weekday := stacked == 1 && !l.Opens && finder.Month(last.Tokens[0]) == 0 && finder.Month(l.Tokens[0]) != 0
			year := stacked == 2 && len(l.Tokens) == 1 && l.Tokens[0].Kind == lang.Number && len(l.Tokens[0].Word) == 4
			if tile || weekday || year || !l.Opens && wraps(*last, l, dateWord) {
				l.Tokens[0].Gap = lang.Space
				last.to += copy(tokens[last.to:], l.Tokens) // over any marks that were stripped
				last.width, last.Tokens = l.width, tokens[last.from:last.to]
				if stacked++; !tile {
					stacked = 0
				}
				continue
			}
		}
		if stacked = 0; len(l.Tokens) == 1 && isTile(l.Tokens, dateWord) {
			stacked = 1
		}
		joined = append(joined, l)
	}
	return joined
}

// isTile reports whether a line may be one part of a date drawn as a calendar leaf: Sun, 18, Apr 2027.
func isTile(ts lang.Tokens, dateWord func(lang.Token) bool) bool {
	if bar := slices.IndexFunc(ts, func(t lang.Token) bool { return t.Word == "|" }); bar > 0 {
		ts = ts[:bar]
	}
	if len(ts) == 1 && ts[0].Kind == lang.Number {
		return len(ts[0].Word) <= 2
	}
	return dateWord(ts[0]) && (len(ts) == 1 || len(ts) == 2 && len(ts[1].Word) == 4 && ts[1].Kind == lang.Number)
}

// wraps reports whether next only continues l.
func wraps(l, next Line, dateWord func(lang.Token) bool) bool {
	first, last := next.Tokens[0], l.Tokens[len(l.Tokens)-1]
	if next.Bullet || next.Heading && (next.Tokens.Words() > 1 || last.Word == ".") || l.Heading || labelled(next.Tokens) || last.Word == ":" && first.Case != lang.Lower {
		return false
	}
	tail := l.Tokens[max(len(l.Tokens)-40, 0):]
	dated := func(ts lang.Tokens) bool {
		return ts[0].Kind == lang.Number || dateWord(ts[0]) || ts.At(1).Kind == lang.Number
	}
	full := l.width+1+first.End-first.Start >= 58 && l.width <= 100
	switch {
	case l.width < 30, columns(tail) && columns(next.Tokens):
		return false
	case last.Is(lang.Article|lang.Prep|lang.At|lang.Joins|lang.And|lang.Or|lang.Until) && last.Case == lang.Lower:
		return true
	case first.Kind == lang.Word && first.Case == lang.Lower && !dateWord(first):
		return true
	case !full || columns(tail) || columns(next.Tokens), l.Bullet && next.Indent <= l.Indent && dateWord(first):
		return false
	case last.Word == "," || last.Word == "-":
		return true
	case last.Kind != lang.Punct && first.Case == lang.Capital && first.Is(lang.Pronoun|lang.Article) && next.Tokens.At(1).Case == lang.Lower && !strings.HasPrefix(first.Word, "i'"):
		return false // a new sentence, from a writer who uses no full stops
	case dated(l.Tokens) && dated(next.Tokens) && !tail.Has(lang.Pronoun):
		return false
	}
	for i, t := range tail {
		if t.Is(lang.Verb|lang.Pronoun) && t.Case == lang.Lower && (t.Word != "am" || tail.At(i-1).Kind != lang.Number) {
			return true
		}
	}
	return tail[0].Is(lang.Pronoun) || next.Indent > l.Indent && l.Bullet
}

// labelled reports whether a line begins like "Date:" or "Front desk:".
func labelled(ts lang.Tokens) bool {
	for i, t := range ts[:min(len(ts), 4)] {
		if t.Word == ":" {
			return ts[0].Case != lang.Lower && ts.At(i-1).Kind != lang.Number
		}
	}
	return false
}

func columns(ts lang.Tokens) bool {
	for i := 1; i < len(ts); i++ {
		if ts[i].Word == "|" || ts[i].Gap == lang.Wide && ts[i-1].Word != "." {
			return true
		}
	}
	return false
}
