package booking

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxTextNodes bounds the nodes that one value's text is gathered from, since
// values can lie within each other.
const maxTextNodes = 200

// markup returns a page's top-level microdata items and its JSON-LD scripts.
func markup(page *html.Node) (items []*item, scripts []string) {
	var walk func(n *html.Node, scope *item)
	walk = func(n *html.Node, scope *item) {
		if kind, _ := attribute(n, "type"); n.DataAtom == atom.Script && strings.Contains(strings.ToLower(kind), "ld+json") {
			if n.FirstChild != nil {
				scripts = append(scripts, n.FirstChild.Data)
			}
			return
		}
		names, _ := attribute(n, "itemprop")
		types, typed := attribute(n, "itemtype")
		_, scoped := attribute(n, "itemscope")
		belongs := strings.TrimSpace(names) != "" && len(items) > 0
		if belongs && scope == nil {
			// HTML ends a <p> at the first <div> in it, which strands the rest of its item.
			scope = items[len(items)-1]
		}
		var value *item
		switch {
		case scoped || typed:
			value = new(item)
			for t := range strings.FieldsSeq(types) {
				value.types = append(value.types, term(t))
			}
			if !belongs {
				items = append(items, value)
			}
		case belongs:
			value = &item{literal: strings.TrimSpace(literal(n))}
		}
		if belongs {
			for name := range strings.FieldsSeq(names) {
				scope.add(name, value)
			}
		}
		if scoped || typed {
			scope = value
		}
		for child := range n.ChildNodes() {
			walk(child, scope)
		}
	}
	walk(page, nil)
	return items, scripts
}

// literal returns an element's value. Senders put it in whichever attribute they like.
func literal(n *html.Node) string {
	for _, name := range [...]string{"content", "datetime", "value"} {
		if value, ok := attribute(n, name); ok {
			return value
		}
	}
	// A link that is marked as a name means its text.
	names, _ := attribute(n, "itemprop")
	if href, ok := attribute(n, "href"); ok && (n.DataAtom != atom.A || names != "name") {
		return href
	}
	var text strings.Builder
	count := 0
	for node := range n.Descendants() {
		switch {
		case node.Type == html.TextNode:
			text.WriteString(node.Data[:min(len(node.Data), maxProse-text.Len())])
		case node.DataAtom == atom.Br || node.DataAtom == atom.P || node.DataAtom == atom.Div:
			text.WriteByte('\n')
		}
		if count++; count == maxTextNodes || text.Len() >= maxProse {
			break
		}
	}
	return text.String()
}

func attribute(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}
