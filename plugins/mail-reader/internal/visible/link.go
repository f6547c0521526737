package visible

import (
	"strings"

	"golang.org/x/net/html"
)

const (
	maxLinks    = 1000
	maxLinkText = 200
)

// A Link is an anchor that the page shows. Its URL is as the page has it.
type Link struct {
	URL, Text string
	// Before and After are the words on either side, or the line above a link that begins one.
	Before, After string
	Quoted        bool
}

// A spot is a place in the layout, from which the text written since can be had.
type spot struct{ line, offset int }

func (l *layout) here() spot { return spot{len(l.lines), len(l.text)} }

// since returns the first line of what was written after a spot.
func (l *layout) since(from spot) string {
	rest := func(text string) string {
		text = text[min(from.offset, len(text)):]
		from.offset = 0
		return strings.TrimSpace(strings.ToValidUTF8(text[:min(len(text), maxLinkText)], ""))
	}
	for _, line := range l.lines[min(from.line, len(l.lines)):] {
		if text := rest(line.text); text != "" {
			return text
		}
	}
	return rest(string(l.text[:min(len(l.text), from.offset+maxLinkText)]))
}

// before returns the end of what has been written.
func (l *layout) before() string {
	text := string(l.text[max(len(l.text)-maxLinkText, 0):])
	if text == "" && len(l.lines) > 0 {
		text = l.lines[len(l.lines)-1].text
	}
	return strings.ToValidUTF8(text[max(len(text)-maxLinkText, 0):], "")
}

func after(node *html.Node) string {
	if next := node.NextSibling; next != nil && next.Type == html.TextNode {
		return strings.ToValidUTF8(next.Data[:min(len(next.Data), maxLinkText)], "")
	}
	return ""
}

func (r *renderer) noteLink(node *html.Node, s style, from spot, before string) {
	if address := strings.TrimSpace(attribute(node, "href")); address != "" && s.isLegible() && len(r.page.Links) < maxLinks {
		r.page.Links = append(r.page.Links, Link{address, r.since(from), before, after(node), s.quotes > 0})
	}
}
