package visible

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emaildrop/emaildrop/plugins/internal/bullet"
)

// A line is one line of laid-out text, before it gets its marks.
type line struct {
	text string
	// gap puts an empty line above.
	gap bool
	// quotes and lists count those that the line is inside.
	quotes, lists int
	bullet        bool
	// bold is true of a heading too.
	bold bool
	// row marks a row of a data table, which cannot be a cell of another.
	row bool
}

// A layout gathers text into lines, collapsing white space as a browser does.
type layout struct {
	lines []line

	// The line being written.
	text          []byte
	quotes, lists int
	// hasBold and hasRegular tell the weights of its letters and digits.
	hasBold, hasRegular bool
	// padded is set by a no-break space, which keeps an empty line from collapsing.
	padded bool

	// What is owed to the next text.
	space, gap, bullet bool
}

func (l *layout) write(text string, s style) {
	for _, r := range text {
		switch {
		case r == '\n' && s.preformatted:
			l.lineBreak()
		case r == ' ' && s.preformatted:
			l.text = append(l.text, ' ')
		case unicode.IsSpace(r):
			l.space, l.padded = len(l.text) > 0, l.padded || r == '\u00a0'
		case r > ' ' && r <= '~' || !isInvisible(r):
			if l.space {
				l.text = append(l.text, ' ')
			}
			l.text, l.space, l.quotes, l.lists = utf8.AppendRune(l.text, r), false, s.quotes, s.lists
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				l.hasBold, l.hasRegular = l.hasBold || s.bold, l.hasRegular || !s.bold
			}
		}
	}
}

// endsWith reports whether the line being written already shows that address.
func (l *layout) endsWith(address string) bool {
	return strings.HasSuffix(string(l.text[max(len(l.text)-len(address), 0):]), address)
}

// lineBreak ends the line, or leaves an empty one.
func (l *layout) lineBreak() { l.endBlock(len(l.text) == 0) }

func (l *layout) endBlock(margin bool) {
	l.endLine()
	// The paragraph inside a list item does not part it from the item before.
	l.gap = l.gap || margin && !l.bullet
}

func (l *layout) endLine() {
	if text := strings.TrimRight(string(l.text), " "); text != "" {
		l.lines = append(l.lines, line{
			text: text, gap: l.gap, quotes: l.quotes, lists: l.lists, bullet: l.bullet, bold: l.hasBold && !l.hasRegular,
		})
		l.gap, l.bullet = false, false
	} else if l.padded {
		l.gap = true
	}
	l.text, l.space, l.hasBold, l.hasRegular, l.padded = l.text[:0], false, false, false, false
}

// finish returns the lines with their marks.
func (l *layout) finish() string {
	const maxDepth = 8
	l.endLine()
	var out strings.Builder
	above := 0
	for _, line := range l.lines {
		quotes := min(line.quotes, maxDepth)
		if line.gap && out.Len() > 0 {
			out.WriteString(strings.Repeat("> ", min(quotes, above)) + "\n")
		}
		above = quotes
		out.WriteString(strings.Repeat("> ", quotes))
		if item, typed := bullet.Cut(line.text); typed || line.bullet {
			out.WriteString(strings.Repeat("  ", min(max(line.lists-1, 0), maxDepth)) + "- " + item)
		} else if line.bold {
			out.WriteString("# " + line.text)
		} else {
			out.WriteString(line.text)
		}
		out.WriteByte('\n')
	}
	return Plain(out.String())
}
