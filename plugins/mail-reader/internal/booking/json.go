package booking

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"strings"
)

// parseJSON reads JSON as templates produce it: with commas missing or to
// spare, comments, single quotes, raw line breaks in strings, and text around it.
// On an error it still returns the items that were complete.
func parseJSON(source string) ([]*item, error) {
	if len(source) > maxJSON {
		return nil, fmt.Errorf("it is larger than %d MiB, which is the limit", maxJSON>>20)
	}
	if !strings.Contains(source, `"`) {
		source = html.UnescapeString(source)
	}
	p := jsonParser{rest: source}
	var items []*item
	for p.err == nil {
		start := strings.IndexByte(p.rest, '{')
		if start < 0 {
			break
		}
		p.rest = p.rest[start:]
		if values := p.value(0); p.err == nil {
			items = append(items, values...)
		}
	}
	return items, p.err
}

type jsonParser struct {
	rest string
	err  error
}

// next returns the first byte of the next token, and 0 after an error.
func (p *jsonParser) next() byte {
	for p.err == nil {
		p.rest = strings.TrimLeft(p.rest, " \t\r\n,:\x00\u00a0")
		switch {
		case p.rest == "":
			p.err = errors.New("its JSON breaks off")
		case strings.HasPrefix(p.rest, "//"):
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		case strings.HasPrefix(p.rest, "/*"):
			_, p.rest, _ = strings.Cut(p.rest, "*/")
		default:
			return p.rest[0]
		}
	}
	return 0
}

// value reads one value. An array gives all its elements, and null none.
func (p *jsonParser) value(depth int) []*item {
	if depth > maxDepth {
		p.err = fmt.Errorf("its JSON is nested more than %d deep, which is the limit", maxDepth)
	}
	switch p.next() {
	case 0, '}', ']':
		return nil
	case '{':
		object := new(item)
		for p.rest = p.rest[1:]; p.more(); {
			name := p.word()
			// A template that has no value leaves nothing before the comma.
			if !strings.HasPrefix(strings.TrimLeft(p.rest, " \t\r\n:"), ",") {
				object.add(name, p.value(depth+1)...)
			}
		}
		return []*item{object}
	case '[':
		var elements []*item
		for p.rest = p.rest[1:]; p.more(); {
			elements = append(elements, p.value(depth+1)...)
		}
		return elements
	}
	if word := strings.TrimSpace(p.word()); word != "null" {
		return []*item{{literal: word}}
	}
	return nil
}

// more reports whether an object or array goes on, and else passes its end.
func (p *jsonParser) more() bool {
	c := p.next()
	if c == '}' || c == ']' {
		p.rest = p.rest[1:]
		return false
	}
	return c != 0
}

// word reads a string, or a token with no quotes.
func (p *jsonParser) word() string {
	quote := p.rest[0]
	if quote != '"' && quote != '\'' {
		end := 1
		for end < len(p.rest) && strings.IndexByte(" \t\r\n,:{}[]\"", p.rest[end]) < 0 {
			end++
		}
		word := p.rest[:end]
		p.rest = p.rest[end:]
		return word
	}
	for i := 1; i < len(p.rest); i++ {
		switch p.rest[i] {
		case '\\':
			i++
		case quote:
			if endsString(p.rest[i+1:]) {
				word := unescape(p.rest[1:i])
				p.rest = p.rest[i+1:]
				return word
			}
		}
	}
	p.rest = ""
	return ""
}

// endsString tells a closing quote from one in a name that nobody escaped.
func endsString(after string) bool {
	rest := strings.TrimLeft(after, " \t")
	return rest == "" || strings.IndexByte(",:}]\r\n/", rest[0]) >= 0 || rest[0] == '"' && len(rest) < len(after)
}

// unescape keeps an escape that JSON does not have as the character after it.
func unescape(s string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(s, `\`)
		out.WriteString(before)
		if !found || after == "" {
			return out.String()
		}
		size := 1
		if after[0] == 'u' && len(after) >= 5 {
			if size = 5; len(after) >= 11 && after[1]|0x20 == 'd' && after[5:7] == `\u` {
				size = 11 // a surrogate pair
			}
		}
		decoded := after[:size]
		_ = json.Unmarshal([]byte(`"\`+decoded+`"`), &decoded)
		out.WriteString(decoded)
		s = after[size:]
	}
}
