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
type Link struct{ URL, Text string }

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

func (r *renderer) noteLink(node *html.Node, s style, from spot) {
	if address := strings.TrimSpace(attribute(node, "href")); address != "" && s.isLegible() && len(r.page.Links) < maxLinks {
		r.page.Links = append(r.page.Links, Link{address, r.since(from)})
	}
}
