package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// spell writes tokens as the mail has them, on one line.
func (p *page) spell(ts lang.Tokens) string {
	if len(ts) == 0 {
		return ""
	}
	var b strings.Builder
	b.Grow(min(max(ts[len(ts)-1].End-ts[0].Start, 0), 256))
	for i, t := range ts {
		if b.Len() > 200 {
			break
		}
		if t.Kind == lang.Symbol || t.Word == "*" || t.End-t.Start > 200 {
			continue
		}
		if i > 0 && t.Gap != lang.Joined && b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(p.text[t.Start:t.End])
	}
	return b.String()
}

// title spells a name with a capital, and without shouting.
func (p *page) title(ts lang.Tokens) string {
	text := strings.TrimSpace(strings.ReplaceAll(p.spell(ts), `"`, ""))
	if len(text) > 5 && !strings.ContainsFunc(text, unicode.IsLower) {
		text = unshout(text)
	}
	if first, size := utf8.DecodeRuneInString(text); unicode.IsLower(first) {
		return string(unicode.ToUpper(first)) + text[size:]
	}
	return text
}

// unshout leaves capitals only at the start of words, and in what may be initials.
func unshout(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		_, size := utf8.DecodeRuneInString(word)
		if len(word) > 3 || strings.ContainsAny(word[size:], "AEIOUYFN") && word != "PTA" && word != "PTO" {
			words[i] = word[:size] + strings.ToLower(word[size:])
		}
	}
	return strings.Join(words, " ")
}

// displayName returns the name in `"Ann Lee" <ann@example.org>`.
func displayName(from string) string {
	if at := strings.IndexAny(from, "<[("); at >= 0 {
		from = from[:at]
	}
	if strings.Contains(from, "@") {
		return ""
	}
	return strings.Trim(from, " \t\"*")
}
