package booking

import (
	"html"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// The most bytes that are read of a name and of a description.
const (
	maxName  = 300
	maxProse = 8 << 10
)

// An item is a thing in schema.org's terms, from either kind of markup. A plain
// value is an item with only a literal, as markup may give a name where a thing
// is expected. A nil item has no properties.
type item struct {
	// types and the keys of props are [term]s.
	types   []string
	props   map[string][]*item
	literal string
}

// term reduces "https://schema.org/Flight" and "schema:Flight" to "flight".
func term(name string) string {
	name = strings.TrimRight(strings.TrimSpace(name), "/")
	return strings.ToLower(name[strings.LastIndexAny(name, "/:#")+1:])
}

func (it *item) add(name string, values ...*item) {
	if name = term(name); name == "@type" {
		for _, value := range values {
			it.types = append(it.types, term(value.literal))
		}
		return
	}
	if it.props == nil {
		it.props = make(map[string][]*item)
	}
	it.props[name] = append(it.props[name], values...)
}

func (it *item) is(types ...string) bool {
	return it != nil && slices.ContainsFunc(it.types, func(t string) bool { return slices.Contains(types, t) })
}

func (it *item) all(name string) []*item {
	if it == nil {
		return nil
	}
	return it.props[strings.ToLower(name)]
}

func (it *item) has(name string) bool { return it.get(name) != nil }

// get returns the first value of the named properties that is not empty.
func (it *item) get(names ...string) *item {
	for _, name := range names {
		values := it.all(name)
		for _, value := range values[:min(len(values), 8)] {
			if len(value.props) > 0 || value.literal != "" {
				return value
			}
		}
	}
	return nil
}

// raw returns a plain value as it was given, or the one that an item wraps.
func (it *item) raw() string {
	if it == nil {
		return ""
	}
	if inner := it.get("@value", "name"); inner != nil {
		if value := inner.get("@value"); value != nil {
			return value.literal
		}
		return inner.literal
	}
	return it.literal
}

// String returns the item's name on one line.
func (it *item) String() string { return strings.Join(strings.Fields(plain(it.raw(), maxName)), " ") }

func (it *item) text(names ...string) string { return it.get(names...).String() }

// plain undoes the HTML escapes that templates leave in values.
func plain(s string, limit int) string {
	s = html.UnescapeString(strings.ToValidUTF8(s[:min(len(s), limit)], ""))
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, s)
}

// link makes each reference by @id stand for the item that it names.
func link(roots []*item) {
	var references []*item
	named := make(map[string]*item)
	seen := make(map[*item]bool)
	for todo := slices.Clone(roots); len(todo) > 0; todo = todo[1:] {
		it := todo[0]
		if seen[it] {
			continue
		}
		seen[it] = true
		if id := it.get("@id").raw(); id != "" && len(it.props) == 1 {
			references = append(references, it)
		} else if id != "" && named[id] == nil {
			named[id] = it
		}
		// In order, so that the same one wins each time if two items claim an id.
		for _, name := range slices.Sorted(maps.Keys(it.props)) {
			todo = append(todo, it.props[name]...)
		}
	}
	for _, reference := range references {
		id := reference.get("@id").raw()
		if target := named[id]; target != nil {
			*reference = *target
		} else {
			*reference = item{literal: id}
		}
	}
}
