// Package message gives a mail as a tree of MIME parts, which go-message splits.
//
// Parts are slices of the raw mail, and a body is decoded only when asked for,
// so that photos cost no more than the search for the boundary behind them.
package message

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/emersion/go-message/textproto"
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
	// Damage, if set, is what kept some of the part from being understood.
	Damage error

	params map[string]string
	body   []byte
}

var (
	errHeader    = errors.New("a line of its header is no field, so the rest of the header was read as text")
	errNoParts   = errors.New("its parts could not be told apart, so it was read as one text")
	errLastParts = errors.New("it breaks off or has a malformed part, and what follows that was not read")
)

// Parse splits a message. It fails only past [MaxDepth] or [MaxParts].
func Parse(raw []byte) (*Part, error) {
	header, body, err := cutHeader(unwrap(raw))
	var p parser
	root, refusal := p.parse(header, body, 0)
	// Mail that was copied from a window has no empty line below its fields.
	if refusal == nil && err != nil && header.isTransported() {
		root.Damage = errHeader
	}
	return root, refusal
}

// Param returns a parameter of the Content-Type field, such as "charset".
func (p *Part) Param(name string) string { return p.params[name] }

// Filename returns the name that the sender gave the part, if any.
func (p *Part) Filename() string {
	_, params := parseMediaType(p.Header.Get("Content-Disposition"))
	if name := params["filename"]; name != "" {
		return decodeWords(name, "")
	}
	return decodeWords(p.Param("name"), "")
}

// IsAttachment reports whether the part is meant to be shown apart from the body.
func (p *Part) IsAttachment() bool {
	disposition, _ := parseMediaType(p.Header.Get("Content-Disposition"))
	return disposition == "attachment"
}

type parser struct{ parts int }

func (p *parser) parse(header Header, body []byte, depth int) (*Part, error) {
	if depth > MaxDepth {
		return nil, fmt.Errorf("the mail's parts are nested more than %d deep, which is the limit", MaxDepth)
	}
	if p.parts++; p.parts > MaxParts {
		return nil, fmt.Errorf("the mail has more than %d parts, which is the limit", MaxParts)
	}
	part := &Part{Header: header, body: body}
	if part.Type, part.params = parseMediaType(header.Get("Content-Type")); !strings.Contains(part.Type, "/") {
		part.Type = ""
	}
	if !strings.HasPrefix(part.Type, "multipart/") {
		return part, nil
	}
	sections := textproto.NewMultipartReader(bytes.NewReader(body), part.Param("boundary"))
	for {
		section, err := sections.NextPart()
		if err != nil {
			part.end(err, body)
			return part, nil
		}
		var content []byte
		content, body = locate(section, body)
		child, err := p.parse(Header{section.Header}, content, depth+1)
		if err != nil {
			return nil, err
		}
		part.Parts = append(part.Parts, child)
	}
}

// end notes why a multipart has no more parts, with rest left of its body.
func (p *Part) end(err error, rest []byte) {
	switch {
	case len(p.Parts) == 0:
		p.Type, p.Damage = "", errNoParts
	case errors.Is(err, io.EOF):
	case len(bytes.TrimSpace(rest)) == 0 && len(p.Parts[len(p.Parts)-1].Parts) > 0: // the inner one knows if it is whole
	default:
		p.Damage = errLastParts
	}
}

// locate returns the slice of raw that section streams, and what follows it.
// The library tells no offsets, and a copy would double the memory for a mail.
func locate(section io.Reader, raw []byte) (content, rest []byte) {
	const telling = 4 << 10
	// Reading fails only where the mail breaks off, which the next part reports.
	start, _ := io.ReadAll(io.LimitReader(section, telling))
	more, _ := io.Copy(io.Discard, section)
	from := bytes.Index(raw, start)
	to := from + len(start) + int(more)
	return raw[from:to], raw[to:]
}

// cutLine returns the first line, without its end, and what follows it.
func cutLine(data []byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(data, []byte("\n"))
	return bytes.TrimRight(line, "\r"), rest
}
