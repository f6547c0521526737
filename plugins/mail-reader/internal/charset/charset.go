// Package charset turns bytes into UTF-8, as a browser does.
package charset

import (
	"mime"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// Decode returns data as valid UTF-8. It goes by a byte order mark, else by the
// label, else by an HTML meta element; what has none is UTF-8 or Windows-1252.
func Decode(data []byte, label string) string {
	if isDefault(label) {
		// The library would judge by the first KiB alone.
		if label = ""; utf8.Valid(data) {
			label = "utf-8"
		}
	}
	encoding, _, _ := charset.DetermineEncoding(data, mime.FormatMediaType("text/plain", map[string]string{"charset": standard(label)}))
	text, _ := encoding.NewDecoder().Bytes(data) // bad bytes are replaced, and give no error
	return strings.ToValidUTF8(strings.TrimPrefix(string(text), "\ufeff"), "\ufffd")
}

// Known reports whether [Decode] can follow a label.
func Known(label string) bool {
	_, name := charset.Lookup(standard(label))
	return isDefault(label) || name != "" && name != "replacement"
}

// standard renames labels such as "cp932", which mail programs write and browsers do not know.
func standard(label string) string {
	if number, err := strconv.Atoi(strings.TrimPrefix(strings.ToLower(label), "cp")); err == nil && number > 900 {
		return CodePage(number)
	}
	return label
}

// isDefault is true of the label that MIME assumes, and programs write, when they know no better.
func isDefault(label string) bool { return label == "" || strings.EqualFold(label, "us-ascii") }

// Unmark returns data as UTF-8 if it has a byte order mark, and else untouched.
func Unmark(data []byte) []byte {
	const longestMark = 3
	if _, _, marked := charset.DetermineEncoding(data[:min(len(data), longestMark)], ""); marked {
		return []byte(Decode(data, ""))
	}
	return data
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
	case number == 50220, number == 50221, number == 50222:
		return "iso-2022-jp"
	case number == 0, number == 20127:
		return "us-ascii"
	case number == 65001:
		return "utf-8"
	case number > 28590 && number <= 28606:
		return "iso-8859-" + strconv.Itoa(number-28590)
	}
	return "windows-" + strconv.Itoa(number)
}
