// Package bullet knows the marks with which a list's items begin.
package bullet

import (
	"strings"
	"unicode/utf8"
)

// Cut takes off a bullet that is part of the text, as in Word's lists.
func Cut(text string) (item string, found bool) {
	first, size := utf8.DecodeRuneInString(text)
	if !strings.ContainsRune("•·●○▪◦■‣\uf0b7\uf0a7", first) {
		return text, false
	}
	return strings.TrimLeft(text[size:], " "), true
}
