package message

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/charset"
)

// maxField is how much of a field's value is read.
const maxField = 4 << 10

// A Header is the raw lines above a body.
type Header []byte

// Get returns the first field of that name, unfolded but not decoded.
func (h Header) Get(name string) string {
	for rest := []byte(h); len(rest) > 0; {
		var line []byte
		line, rest = cutLine(rest)
		if !hasPrefixFold(line, name) {
			continue
		}
		if found, value := cutField(line); len(found) == len(name) {
			return unfold(value, rest)
		}
	}
	return ""
}

// unfold joins to value the lines that go on with it, indented or not.
func unfold(value, rest []byte) string {
	value = slices.Clip(value) // so that appending spares the raw mail
	for len(rest) > 0 && len(value) < maxField {
		var line []byte
		line, rest = cutLine(rest)
		if name, _ := cutField(line); name != nil {
			break
		}
		value = append(append(value, ' '), bytes.TrimLeft(line, " \t")...)
	}
	return string(bytes.TrimSpace(value[:min(len(value), maxField)]))
}

// cutField splits "Name: value". The name is nil for any other line.
func cutField(line []byte) (name, value []byte) {
	name, value, found := bytes.Cut(line, []byte(":"))
	name = bytes.TrimRight(name, " \t")
	if !found || len(name) == 0 || name[0] == '-' {
		return nil, nil
	}
	for _, c := range name {
		if c <= ' ' || c > '~' || c == '=' || c == '<' {
			return nil, nil
		}
	}
	return name, value
}

// splitHeader ends the header at an empty line or, if the sender forgot that,
// at a line that is no field and has no well-known field soon after it.
func splitHeader(raw []byte) (Header, []byte) {
	for rest := raw; len(rest) > 0; {
		line, next := cutLine(rest)
		header := Header(raw[:len(raw)-len(rest)])
		blank := len(bytes.TrimLeft(line, " \t")) == 0
		if len(line) == 0 || blank && !fieldFollows(next) {
			return header, next
		}
		folded := len(header) > 0 && (line[0] == ' ' || line[0] == '\t')
		if name, _ := cutField(line); name == nil && !folded && !isParameter(line) {
			if len(header) == 0 || bytes.HasPrefix(line, []byte("--")) || !fieldFollows(next) {
				return header, rest
			}
		}
		rest = next
	}
	return raw, nil
}

// isParameter spots a parameter on a line of its own that was not indented.
func isParameter(line []byte) bool {
	return hasPrefixFold(line, "boundary=") || hasPrefixFold(line, "charset=") ||
		hasPrefixFold(line, "name=") || hasPrefixFold(line, "filename=")
}

func fieldFollows(rest []byte) bool {
	const lookAhead = 12
	for range lookAhead {
		var line []byte
		if line, rest = cutLine(rest[:min(len(rest), 1024)]); len(line) == 0 {
			break
		}
		if name, _ := cutField(line); isTransportField(name) || isLetterField(name) {
			return true
		}
	}
	return false
}

// isTransportField reports whether only a mail program would write such a field.
func isTransportField(name []byte) bool {
	switch strings.ToLower(string(name)) {
	case "received", "return-path", "delivered-to", "message-id", "mime-version", "dkim-signature",
		"content-type", "content-transfer-encoding", "content-disposition", "x-mailer":
		return true
	}
	return false
}

func isLetterField(name []byte) bool {
	switch strings.ToLower(string(name)) {
	case "from", "to", "cc", "reply-to", "subject", "date":
		return true
	}
	return false
}

// param returns a parameter of a field's value. It forgives doubled and missing
// semicolons and missing quotes, and follows RFC 2231.
func param(value, name string) string {
	var pieces []byte
	var label string
	for {
		key, rest, found := strings.Cut(value, "=")
		if !found {
			break
		}
		key = strings.TrimSpace(key)
		key = key[strings.LastIndexAny(key, "; \t")+1:]
		var text string
		text, value = cutValue(strings.TrimLeft(rest, " \t"))
		base, section, extended := strings.Cut(key, "*")
		switch {
		case !strings.EqualFold(base, name):
		case !extended:
			return text
		case section == "" || strings.HasSuffix(section, "*"):
			if fields := strings.SplitN(text, "'", 3); len(fields) == 3 && pieces == nil {
				label, text = fields[0], fields[2]
			}
			pieces = appendUnescaped(pieces, []byte(text), '%')
		default:
			pieces = append(pieces, text...)
		}
	}
	if pieces == nil {
		return ""
	}
	return charset.Decode(pieces, label)
}

func cutValue(text string) (value, rest string) {
	if quoted, ok := strings.CutPrefix(text, `"`); ok {
		value, rest, _ = strings.Cut(quoted, `"`)
		return value, rest
	}
	value, rest, _ = strings.Cut(text, ";")
	if first, more, found := strings.Cut(value, " "); found && strings.ContainsAny(more, "=(") {
		return first, text[len(first):]
	}
	return strings.TrimSpace(value), rest
}

// appendUnescaped decodes pairs of hexadecimal digits after escape, and keeps all else.
func appendUnescaped(out, text []byte, escape byte) []byte {
	for {
		at := bytes.IndexByte(text, escape)
		if at < 0 || at+3 > len(text) {
			return append(out, text...)
		}
		if c, err := strconv.ParseUint(string(text[at+1:at+3]), 16, 8); err == nil {
			out, text = append(append(out, text[:at]...), byte(c)), text[at+3:]
		} else {
			out, text = append(out, text[:at+1]...), text[at+1:]
		}
	}
}
