// Package message splits a mail into its MIME parts, however badly it is formed.
//
// Parts are slices of the raw mail, and a body is decoded only when asked for,
// so that photos cost no more than the search for the boundary behind them.
package message

import (
	"bytes"
	"fmt"
	"strings"
)

// The limits of one message.
const (
	MaxDepth = 32
	MaxParts = 2000
)

// A Part is a message or one of its parts.
type Part struct {
	Header Header
	// Type is the media type in lower case, or empty if none was declared.
	Type string
	// Parts are those of a multipart. An attached message is not split.
	Parts []*Part

	body []byte
}

// Parse splits a message. It fails only past [MaxDepth] or [MaxParts].
func Parse(raw []byte) (*Part, error) {
	var p parser
	return p.parse(unwrap(raw), 0)
}

// Param returns a parameter of the Content-Type field, such as "charset".
func (p *Part) Param(name string) string { return param(p.Header.Get("Content-Type"), name) }

// Filename returns the name that the sender gave the part, if any.
func (p *Part) Filename() string {
	name := param(p.Header.Get("Content-Disposition"), "filename")
	if name == "" {
		name = p.Param("name")
	}
	return decodeWords(name, "")
}

// IsAttachment reports whether the part is meant to be shown apart from the body.
func (p *Part) IsAttachment() bool {
	return firstToken(p.Header.Get("Content-Disposition")) == "attachment"
}

type parser struct{ parts int }

func (p *parser) parse(raw []byte, depth int) (*Part, error) {
	if depth > MaxDepth {
		return nil, fmt.Errorf("the mail's parts are nested more than %d deep, which is the limit", MaxDepth)
	}
	if p.parts++; p.parts > MaxParts {
		return nil, fmt.Errorf("the mail has more than %d parts, which is the limit", MaxParts)
	}
	part := &Part{}
	part.Header, part.body = splitHeader(raw)
	part.Type = firstToken(part.Header.Get("Content-Type"))
	if !strings.Contains(part.Type, "/") {
		part.Type = ""
	}
	for section := range part.sections() {
		child, err := p.parse(section, depth+1)
		if err != nil {
			return nil, err
		}
		part.Parts = append(part.Parts, child)
	}
	if len(part.Parts) == 0 && strings.HasPrefix(part.Type, "multipart/") {
		part.Type = ""
	}
	return part, nil
}

// firstToken returns a field's value without parameters and comments, in lower case.
func firstToken(value string) string {
	value = strings.TrimLeft(value, `"' `)
	if end := strings.IndexAny(value, ";,(\"' \t"); end >= 0 {
		value = value[:end]
	}
	return strings.ToLower(value)
}

// cutLine returns the first line, without its end, and what follows it.
func cutLine(data []byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(data, []byte("\n"))
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	return line, rest
}
