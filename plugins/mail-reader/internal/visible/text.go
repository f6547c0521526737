// Package visible gives the text that a person sees in a plain or an HTML body.
//
// The text is UTF-8 with "\n" line ends and no control or zero-width
// characters. From HTML, a block is one line and blocks with margins are set
// apart by an empty one. A heading or a wholly bold line begins with "# ", a
// list item with "- " and a line quoted in a reply with "> ". A row of a data
// table is one line, its cells joined by " | ".
package visible

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Plain cleans text and keeps its lines. Tabs become spaces, to every eighth column.
func Plain(text string) string {
	out := make([]byte, 0, len(text))
	column := 0
	text = withoutColours(text)
	for i, r := range text {
		if r >= ' ' && r <= '~' {
			out, column = append(out, byte(r)), column+1
			continue
		}
		switch {
		case r == '\r' && (strings.HasPrefix(text[i+1:], "\n") || strings.HasPrefix(text[i+1:], "\r\n")):
		case r == '\n', r == '\r', r == '\v', r == '\f', r == '\u0085', r == '\u2028', r == '\u2029':
			for len(out) > 0 && out[len(out)-1] == ' ' && !endsInSignatureMark(out, column) {
				out = out[:len(out)-1]
			}
			out, column = append(out, '\n'), 0
		case r == '\t':
			width := 8 - column%8
			out, column = append(out, "        "[:width]...), column+width
		case unicode.IsSpace(r):
			out, column = append(out, ' '), column+1
		case !isInvisible(r):
			out, column = utf8.AppendRune(out, r), column+1
		}
	}
	return strings.TrimRight(strings.TrimLeft(string(norm.NFC.Bytes(out)), "\n"), " \n")
}

// withoutColours drops a terminal's colour codes, whose digits would run into a date.
func withoutColours(text string) string {
	if !strings.Contains(text, "\x1b[") {
		return text
	}
	var out strings.Builder
	for text != "" {
		before, code, _ := strings.Cut(text, "\x1b[")
		out.WriteString(before)
		text = strings.TrimPrefix(strings.TrimLeft(code, "0123456789;"), "m")
	}
	return out.String()
}

func endsInSignatureMark(out []byte, column int) bool {
	return column == 3 && bytes.HasSuffix(out, []byte("-- "))
}

// Line cleans text that must be a single line, such as a subject.
func Line(text string) string { return strings.Join(strings.Fields(Plain(text)), " ") }

// isInvisible includes the blank letters with which senders pad a preview line.
func isInvisible(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Cf, r) || unicode.Is(unicode.Variation_Selector, r) ||
		r == '\u034f' || r == '\u2800' || r == '\u3164'
}

// Unflow joins the lines of format=flowed text (RFC 3676). With delSp, the space
// that marks a line as flowed is not part of the text.
func Unflow(text string, delSp bool) string {
	var out strings.Builder
	out.Grow(len(text))
	flowing, depth := false, 0
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		content := strings.TrimLeft(line, ">")
		quotes := len(line) - len(content)
		content = strings.TrimPrefix(content, " ")
		if flowing && (quotes != depth || content == "" || content == "-- ") {
			out.WriteByte('\n')
			flowing = false
		}
		if !flowing && quotes > 0 {
			out.WriteString(line[:quotes] + " ")
		}
		flowing, depth = strings.HasSuffix(content, " ") && content != "-- ", quotes
		if flowing && delSp {
			content = content[:len(content)-1]
		}
		out.WriteString(content)
		if !flowing {
			out.WriteByte('\n')
		}
	}
	return out.String()
}
