package document

import (
	"bytes"
	"errors"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/charset"
)

const maxGroupDepth = 1000

// RTF returns a document as HTML. Where Outlook has wrapped HTML in RTF
// (MS-OXRTFEX), that is the original HTML.
func RTF(data []byte) (string, error) {
	r := rtfReader{rest: data, group: rtfGroup{fallback: 1}, codePage: 1252}
	var outer []rtfGroup
	for len(r.rest) > 0 {
		c := r.rest[0]
		r.rest = r.rest[1:]
		switch c {
		case '{':
			if outer = append(outer, r.group); len(outer) > maxGroupDepth {
				return "", errors.New("its RTF is nested more than 1000 deep, which is the limit")
			}
		case '}':
			if r.flush(); len(outer) > 0 {
				r.group, outer, r.skip = outer[len(outer)-1], outer[:len(outer)-1], 0
			}
		case '\\':
			r.control()
		case '\r', '\n', 0:
		default:
			r.character(c)
		}
	}
	r.flush()
	return r.out.String(), nil
}

type rtfReader struct {
	rest []byte
	out  strings.Builder
	// pending is text in the code page, of which a character may take two bytes.
	pending  []byte
	codePage int
	// wrapsHTML is set by \fromhtml.
	wrapsHTML bool
	group     rtfGroup
	// skip counts the characters that stand in for the last \u.
	skip int
}

// An rtfGroup is the state that a closing brace restores.
type rtfGroup struct {
	ignored, hidden, struck bool
	// markup is set within an HTML tag, and rtfOnly in what HTML does not have.
	markup, rtfOnly bool
	fallback        int
}

func (r *rtfReader) character(c byte) {
	if r.skip > 0 {
		r.skip--
	} else {
		r.pending = append(r.pending, c)
	}
}

func (r *rtfReader) flush() {
	if len(r.pending) > 0 {
		r.text(charset.Decode(r.pending, charset.CodePage(r.codePage)))
		r.pending = r.pending[:0]
	}
}

func (r *rtfReader) text(text string) {
	if !r.group.markup {
		text = html.EscapeString(text)
	}
	r.emit(text)
}

func (r *rtfReader) emit(markup string) {
	if g := r.group; !g.ignored && !g.hidden && !g.struck && !g.rtfOnly {
		r.out.WriteString(markup)
	}
}

// control reads what follows a backslash.
func (r *rtfReader) control() {
	afterName := bytes.TrimLeftFunc(r.rest, func(c rune) bool { return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' })
	if len(afterName) == len(r.rest) {
		r.symbol()
		return
	}
	afterNumber := bytes.TrimLeft(bytes.TrimPrefix(afterName, []byte("-")), "0123456789")
	name, digits := r.rest[:len(r.rest)-len(afterName)], afterName[:len(afterName)-len(afterNumber)]
	number := 1
	if len(digits) > 0 {
		number, _ = strconv.Atoi(string(digits))
	}
	r.rest = bytes.TrimPrefix(afterNumber, []byte(" "))
	r.flush()
	r.word(string(name), number)
}

func (r *rtfReader) symbol() {
	if len(r.rest) == 0 {
		return
	}
	c := r.rest[0]
	r.rest = r.rest[1:]
	switch c {
	case '\'':
		digits := r.rest[:min(len(r.rest), 2)]
		if code, err := strconv.ParseUint(string(digits), 16, 8); err == nil {
			r.character(byte(code))
			r.rest = r.rest[len(digits):]
		}
	case '*':
		r.flush()
		r.group.ignored = r.group.ignored || !bytes.HasPrefix(r.rest, []byte(`\htmltag`))
	case '\\', '{', '}':
		r.character(c)
	case '~':
		r.character(' ')
	case '_':
		r.character('-')
	case '\n', '\r':
		r.flush()
		r.word("par", 1)
	}
}

func (r *rtfReader) word(name string, number int) {
	switch name {
	case "fromhtml":
		r.wrapsHTML = true
	case "ansicpg":
		r.codePage = number
	case "htmltag":
		r.group.markup, r.group.rtfOnly = true, false
	case "htmlrtf":
		r.group.rtfOnly = number != 0
	case "fonttbl", "colortbl", "stylesheet", "info", "pict", "object", "header", "footer", "fldinst":
		r.group.ignored = true
	case "bin":
		r.rest = r.rest[min(max(number, 0), len(r.rest)):]
	case "v":
		r.group.hidden = number != 0
	case "strike":
		r.group.struck = number != 0
	case "plain":
		r.group.hidden, r.group.struck = false, false
	case "uc":
		r.group.fallback = number
	case "u":
		r.text(strings.TrimPrefix(string(rune(uint16(number))), "\ufffd")) // half an emoji is dropped
		r.skip = r.group.fallback
	case "par", "line", "row":
		if r.wrapsHTML {
			r.emit("\n")
		} else {
			r.emit("<br>")
		}
	case "cell":
		r.emit(" | ")
	case "tab", "emspace", "enspace":
		r.emit(" ")
	case "endash", "emdash":
		r.emit("–")
	case "lquote", "rquote":
		r.emit("'")
	case "ldblquote", "rdblquote":
		r.emit(`"`)
	case "bullet":
		r.emit("•")
	}
}
