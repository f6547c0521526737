// Package charset turns bytes into UTF-8, whether their charset is declared
// rightly, wrongly or not at all.
package charset

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Decode returns data as valid UTF-8. The bytes count for more than the label:
// a byte order mark wins, and so does well-formed UTF-8, which text in another
// charset almost never is. With no usable label, what is not UTF-8 is read as
// Windows-1252.
func Decode(data []byte, label string) string {
	if text, ok := Unicode(data); ok {
		data, label = text, ""
	}
	label = strings.ToLower(strings.Trim(label, `"' `))
	switch {
	case strings.HasSuffix(label, "utf-7"):
		return strings.ToValidUTF8(decodeUTF7(data), "\ufffd")
	case bytes.Contains(data, []byte("\x1b$B")):
		return decodeWith(japanese.ISO2022JP, data)
	case strings.HasPrefix(label, "utf-16") && (bytes.IndexByte(data, 0) >= 0 || !utf8.Valid(data)):
		return decodeWith(lookUp(label), data)
	case utf8.Valid(data):
		return string(data)
	}
	return decodeWith(lookUp(label), data)
}

// Unicode recognises data that has a byte order mark, or is plainly UTF-16
// without one, and returns it as UTF-8 with no mark.
func Unicode(data []byte) (text []byte, ok bool) {
	var wide encoding.Encoding
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return data[3:], true
	case bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")):
		wide = utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")), isWideLatin(data, 0):
		wide = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case isWideLatin(data, 1):
		wide = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	default:
		return data, false
	}
	text, err := wide.NewDecoder().Bytes(data)
	if err != nil {
		return data, false
	}
	return text, true
}

// isWideLatin reports whether data begins with Latin letters in UTF-16, each
// with its low byte at the offset low.
func isWideLatin(data []byte, low int) bool {
	const sample = 16
	if len(data) < sample {
		return false
	}
	for i := 0; i < sample; i += 2 {
		if data[i+low] < '\t' || data[i+1-low] != 0 {
			return false
		}
	}
	return true
}

// CodePage returns the label for the number of a Windows code page.
func CodePage(number int) string {
	switch {
	case number == 932:
		return "shift_jis"
	case number == 936, number == 54936:
		return "gb18030"
	case number == 949, number == 51949:
		return "euc-kr"
	case number == 950:
		return "big5"
	case number == 10000:
		return "macintosh"
	case number == 20866:
		return "koi8-r"
	case number == 21866:
		return "koi8-u"
	case number == 51932:
		return "euc-jp"
	case number == 65001:
		return "utf-8"
	case number > 28590 && number <= 28606:
		return "iso-8859-" + strconv.Itoa(number-28590)
	}
	return "windows-" + strconv.Itoa(number)
}

// lookUp returns Windows-1252 for a label that it does not know.
func lookUp(label string) encoding.Encoding {
	switch label {
	case "cp437", "ibm437":
		return charmap.CodePage437
	case "cp850", "ibm850":
		return charmap.CodePage850
	}
	if number, err := strconv.Atoi(strings.TrimLeft(label, "cpms-")); err == nil {
		label = CodePage(number)
	}
	found, err := htmlindex.Get(label)
	if err != nil || found == encoding.Replacement {
		return charmap.Windows1252
	}
	return found
}

func decodeWith(charset encoding.Encoding, data []byte) string {
	if charset != unicode.UTF8 && charset != charmap.Windows1252 {
		if text, err := charset.NewDecoder().Bytes(data); err == nil {
			return string(text)
		}
	}
	// These two are often mixed, as when a list adds its footer, so go rune by rune.
	var text strings.Builder
	text.Grow(len(data))
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size == 1 || charset != unicode.UTF8 && !isWestern(r) {
			r, size = charmap.Windows1252.DecodeByte(data[0]), 1
		}
		text.WriteRune(r)
		data = data[size:]
	}
	return text.String()
}

// isWestern is false for what Windows-1252 spells by chance, as "é »" does a Chinese character.
func isWestern(r rune) bool { return r < 0x180 || r >= 0x2000 && r < 0x2200 || r >= 0x1f000 }
