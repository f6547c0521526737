package message

import (
	"bytes"
	"iter"
	"strings"
)

// sections yields the raw parts of a multipart (RFC 2046, 5.1). The closing
// delimiter may be missing, and parts may follow it: that happens when a nested
// multipart uses its parent's boundary.
func (p *Part) sections() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		body, dashes := p.delimited()
		if dashes == nil {
			return
		}
		_, rest, closing, found := cutDelimiter(body, dashes)
		for found {
			inside := !closing
			var section []byte
			section, rest, closing, found = cutDelimiter(rest, dashes)
			if inside && len(section) > 0 && !yield(section) {
				return
			}
		}
	}
}

// delimited returns a multipart's body and the delimiter that it really uses.
func (p *Part) delimited() (body, dashes []byte) {
	if p.Type == "" && p.Header.Get("MIME-Version") != "" {
		return p.body, guessDelimiter(p.body[:min(len(p.body), 512)])
	}
	if !strings.HasPrefix(p.Type, "multipart/") {
		return nil, nil
	}
	if boundary := strings.TrimSpace(p.Param("boundary")); boundary != "" {
		dashes = []byte("--" + boundary)
		if _, _, closing, found := cutDelimiter(p.body, dashes); found && !closing {
			return p.body, dashes
		}
	}
	if dashes = guessDelimiter(p.body); dashes != nil {
		return p.body, dashes
	}
	// RFC 2045 forbids encoding a multipart as a whole, yet it is done.
	body = p.Body()
	return body, guessDelimiter(body)
}

// cutDelimiter cuts body around its first delimiter line.
func cutDelimiter(body, dashes []byte) (before, after []byte, closing, found bool) {
	for rest := body; ; {
		at := bytes.Index(rest, dashes)
		if at < 0 {
			return body, nil, false, false
		}
		before = bytes.TrimRight(body[:len(body)-len(rest)+at], " \t")
		var tail []byte
		tail, rest = cutLine(rest[at+len(dashes):])
		tail, closing = bytes.CutPrefix(bytes.TrimSpace(tail), []byte("--"))
		if len(tail) == 0 && (len(before) == 0 || before[len(before)-1] == '\n') {
			before = bytes.TrimSuffix(bytes.TrimSuffix(before, []byte("\n")), []byte("\r"))
			return before, rest, closing, true
		}
	}
}

// guessDelimiter returns the first line that has dashes before it and a MIME field below it.
func guessDelimiter(body []byte) []byte {
	for len(body) > 0 {
		var line []byte
		line, body = cutLine(body)
		if len(line) > 2 && bytes.HasPrefix(line, []byte("--")) && hasPrefixFold(body, "content-") {
			return bytes.TrimSpace(line)
		}
	}
	return nil
}

func hasPrefixFold(data []byte, prefix string) bool {
	return len(data) >= len(prefix) && strings.EqualFold(string(data[:len(prefix)]), prefix)
}
