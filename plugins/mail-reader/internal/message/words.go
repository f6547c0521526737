package message

import (
	"strings"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/charset"
)

// Text returns a field of the part's header as a person would read it.
func (p *Part) Text(name string) string {
	value := p.Header.Get(name)
	if strings.ContainsFunc(value, func(r rune) bool { return r > '~' }) {
		return decodeWords(value, p.Param("charset"))
	}
	return decodeWords(value, "")
}

// Sender returns the name and the address in the From field. Either may be empty.
func (p *Part) Sender() (name, address string) {
	from := p.Text("From")
	if open := strings.LastIndexAny(from, "<["); open >= 0 && strings.Contains(from[open:], "@") {
		name, address = from[:open], strings.TrimPrefix(from[open+1:], "mailto:")
	} else if before, comment, _ := strings.Cut(from, "("); strings.Contains(before, "@") {
		name, address = strings.TrimSuffix(comment, ")"), before
	} else {
		name = from
	}
	address = strings.TrimSpace(address)
	if end := strings.IndexAny(address, ">], "); end >= 0 {
		address = address[:end]
	}
	return strings.Trim(strings.ReplaceAll(name, `\`, ""), `"' `), address
}

// decodeWords decodes RFC 2047 words, and bytes outside them as the charset
// fallback. Neighbouring words are joined first, because senders split them in
// the middle of a character.
func decodeWords(value, fallback string) string {
	var text strings.Builder
	var pending []byte
	var pendingLabel string
	flush := func() {
		text.WriteString(charset.Decode(pending, pendingLabel))
		pending = pending[:0]
	}
	for value != "" {
		before, rest, found := strings.Cut(value, "=?")
		label, data, after, ok := cutWord(rest)
		if found && !ok {
			before += "=?"
		}
		if !ok || len(pending) == 0 || strings.TrimSpace(before) != "" {
			flush()
			text.WriteString(charset.Decode([]byte(before), fallback))
		} else if label != pendingLabel {
			flush()
		}
		pending, pendingLabel, value = append(pending, data...), label, after
	}
	flush()
	return text.String()
}

// cutWord decodes "charset?Q?text?=". If that is not what text begins with, rest is text.
func cutWord(text string) (label string, data []byte, rest string, ok bool) {
	label, rest, _ = strings.Cut(text, "?")
	kind, rest, _ := strings.Cut(rest, "?")
	encoded, rest, closed := strings.Cut(rest, "?=")
	label, _, _ = strings.Cut(label, "*")
	switch {
	case closed && strings.EqualFold(kind, "b"):
		return label, decodeBase64([]byte(encoded)), rest, true
	case closed && strings.EqualFold(kind, "q"):
		return label, appendUnescaped(nil, []byte(strings.ReplaceAll(encoded, "_", " ")), '='), rest, true
	}
	return "", nil, text, false
}
