package ics

import (
	"bytes"
	"io"
	"iter"
	"mime/quotedprintable"
	"strings"
	"unicode/utf8"

	"github.com/emersion/go-ical"
	"golang.org/x/text/encoding/charmap"
)

const (
	byteOrderMark = "\uFEFF"
	// wrapWidth is the length from which a line looks cut rather than ended.
	wrapWidth = 70
	maxParams = 32
)

// contentLines undoes the folding of RFC 5545, 3.1, and the ways it goes wrong:
// any line ending, blank lines, an indented file, folds that lost their space.
// Each line is valid until the next is asked for.
func contentLines(data []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var (
			line, indent []byte
			name         string // of line
			encoded      bool   // whether line is quoted-printable
			width        int    // of the last physical line
		)
		for piece := range bytes.FieldsFuncSeq(data, func(r rune) bool { return r == '\r' || r == '\n' }) {
			piece = bytes.TrimPrefix(piece, []byte(byteOrderMark))
			if bare := bytes.TrimLeft(piece, " \t"); name == "" && bytes.EqualFold(bare, []byte("BEGIN:VCALENDAR")) {
				indent = piece[:len(piece)-len(bare)]
			}
			if piece = bytes.TrimPrefix(piece, indent); len(piece) == 0 {
				continue
			}
			next := nameOf(piece)
			switch {
			case encoded && bytes.HasSuffix(line, []byte("=")) && next != "END":
				line = append(line[:len(line)-1], piece...)
			case piece[0] == ' ' || piece[0] == '\t':
				line = append(line, piece[1:]...)
			case next != "" && (!isText(name) || !readsAsProse(piece, next)):
				if len(line) > 0 && !yield(line) {
					return
				}
				line, name = append(line[:0], piece...), next
				head, _, _ := bytes.Cut(piece, []byte(":"))
				encoded = bytes.Contains(bytes.ToUpper(head), []byte("QUOTED-PRINTABLE"))
			case isText(name) && width < wrapWidth:
				line = append(append(line, `\n`...), piece...)
			case name != "" && (width >= wrapWidth || strings.IndexByte(":;,=", line[len(line)-1]) >= 0):
				line = append(line, piece...)
			}
			width = len(piece)
		}
		if len(line) > 0 {
			yield(line)
		}
	}
}

// nameOf returns the property name that starts a line, in upper case, or "".
func nameOf(line []byte) string {
	for i, c := range line {
		switch {
		case c == ':' || c == ';':
			return strings.ToUpper(string(line[:i]))
		case c|0x20 >= 'a' && c|0x20 <= 'z':
		case i > 0 && (c == '-' || c == '_' || c == '.' || isDigit(c)):
		default:
			return ""
		}
	}
	return ""
}

func isText(name string) bool {
	return name == ical.PropDescription || name == ical.PropSummary || name == ical.PropLocation
}

// readsAsProse tells "Room: 4" and "https://…" in an unescaped text from a property.
func readsAsProse(line []byte, name string) bool {
	rest := line[len(name):]
	return string(line[:len(name)]) != name && (bytes.HasPrefix(rest, []byte(": ")) || bytes.HasPrefix(rest, []byte("://")))
}

// parseLine splits a content line. A parameter keeps its commas, as none that
// is read here is a list, while zone names often have them.
func parseLine(raw []byte) *ical.Prop {
	prop := ical.NewProp(nameOf(raw))
	rest := toUTF8(raw[len(prop.Name):])
	for strings.HasPrefix(rest, ";") {
		var name, value string
		name, value, rest = cutParam(rest[1:])
		if name != "" && len(prop.Params) < maxParams {
			prop.Params.Set(name, value)
		}
	}
	prop.Value = strings.TrimPrefix(rest, ":")

	_, bare := prop.Params["QUOTED-PRINTABLE"]
	if bare || strings.EqualFold(prop.Params.Get(ical.ParamEncoding), "QUOTED-PRINTABLE") {
		if decoded, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(prop.Value))); err == nil {
			prop.Value = toUTF8(decoded)
		}
	}
	return prop
}

// cutParam takes one parameter off s. rest is empty or starts with ';' or ':'.
func cutParam(s string) (name, value, rest string) {
	end := strings.IndexAny(s, "=;:")
	if end < 0 {
		return "", "", ""
	}
	name = strings.ToUpper(strings.TrimSpace(s[:end]))
	if s[end] != '=' {
		return name, "", s[end:]
	}
	s = s[end+1:]
	quoted := false
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ';', c == ':' && (name != ical.ParamTimezoneID || !isInZoneName(s[i+1:])):
			return name, strings.ReplaceAll(s[:i], `"`, ""), s[i:]
		}
	}
	// A quote was closed after the property's value, or never.
	value, rest, _ = strings.Cut(strings.TrimSuffix(s, `"`), ":")
	return name, strings.ReplaceAll(value, `"`, ""), ":" + rest
}

// isInZoneName reports whether a colon followed by rest belongs to an unquoted
// zone name, as in "(UTC+01:00) Paris" and "tzone://Microsoft/Utc".
func isInZoneName(rest string) bool {
	if len(rest) < 4 {
		return false
	}
	return rest[0] == '/' || rest[0] == ':' || isDigit(rest[0]) && isDigit(rest[1]) && strings.IndexByte(" ):;", rest[2]) >= 0
}

// toUTF8 reads what is not UTF-8 as Windows-1252, the usual alternative.
func toUTF8(b []byte) string {
	if utf8.Valid(b) {
		return string(b)
	}
	var s strings.Builder
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(b[0])
		}
		s.WriteRune(r)
		b = b[size:]
	}
	return s.String()
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
