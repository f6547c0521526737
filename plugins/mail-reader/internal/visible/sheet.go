package visible

import (
	"cmp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The limits of one page's CSS. Rules past them are ignored.
const (
	maxSheet    = 1 << 20
	maxSelector = 200
	// maxSteps bounds matching, in which a selector may try every choice of ancestors.
	maxSteps = 50_000_000
)

// A sheet holds a page's CSS, and says which of it applies to an element.
type sheet struct {
	// rules are filed under a tag, ".class" or "#id" that an element needs to match them, or else "".
	rules map[string][]rule
	// inline holds the style attributes read so far, as a mail repeats a few many times.
	inline       map[string][]declaration
	count, steps int
	// cut is set once a limit is passed.
	cut bool
}

type rule struct {
	selector     cascadia.Sel
	declarations []declaration
	// descents counts the selector's descendant combinators, and place the rules before it.
	descents, place int
}

func readSheet(root *html.Node) *sheet {
	s := &sheet{rules: make(map[string][]rule), inline: make(map[string][]declaration)}
	size := 0
	for node := range root.Descendants() {
		if node.DataAtom != atom.Style || node.FirstChild == nil || strings.ContainsAny(attribute(node, "media"), "(p") {
			continue // "print", or a condition on the screen's width
		}
		if size += len(node.FirstChild.Data); size > maxSheet {
			s.cut = true
			break
		}
		for _, set := range parseRulesets(node.FirstChild.Data) {
			for _, selector := range set.selectors {
				s.add(selector, set.declarations)
			}
		}
	}
	return s
}

func (s *sheet) add(tokens []css.Token, declarations []declaration) {
	text := joinTokens(tokens)
	// Pseudo-classes and later siblings can each cost a search of the whole page.
	if len(text) > maxSelector || strings.ContainsAny(text, ":~") {
		paints := slices.ContainsFunc(declarations, func(d declaration) bool { return strings.HasPrefix(d.property, "background") })
		if !paints || strings.Contains(text, ":hover") {
			return
		}
		// Light text may well lie on whatever this rule darkens.
		text, tokens, declarations = "body", nil, []declaration{{property: "background", value: "url()"}}
	}
	selector, err := cascadia.Parse(text)
	if err != nil {
		return // as a browser does
	}
	key := keyOf(tokens)
	s.count++
	s.rules[key] = append(s.rules[key], rule{selector, declarations, strings.Count(text, " "), s.count})
}

// keyOf returns the tag, ".class" or "#id" that a selector ends in, if any.
func keyOf(tokens []css.Token) string {
	if len(tokens) == 0 {
		return ""
	}
	last := tokens[len(tokens)-1]
	name := string(last.Data)
	switch {
	case last.TokenType != css.HashToken && last.TokenType != css.IdentToken, strings.Contains(name, `\`):
		return ""
	case last.TokenType == css.HashToken:
		return name
	case len(tokens) > 1 && string(tokens[len(tokens)-2].Data) == ".":
		return "." + name
	}
	return strings.ToLower(name)
}

// match returns the blocks of declarations for node, weakest first.
func (s *sheet) match(node *html.Node) (blocks [][]declaration) {
	for _, r := range s.matching(node) {
		blocks = append(blocks, r.declarations)
	}
	source := attribute(node, "style")
	if source == "" {
		return blocks
	}
	if _, known := s.inline[source]; !known {
		s.inline[source] = parseDeclarations(source)
	}
	return append(blocks, s.inline[source])
}

func (s *sheet) matching(node *html.Node) (found []rule) {
	if len(s.rules) == 0 {
		return nil
	}
	keys := []string{"", node.Data, "#" + attribute(node, "id")}
	for class := range strings.FieldsSeq(attribute(node, "class")) {
		keys = append(keys, "."+class)
	}
	depth := 0
	for range node.Ancestors() {
		depth++
	}
	for _, key := range keys {
		for _, r := range s.rules[key] {
			if s.steps += r.cost(depth) + len(keys); s.steps > maxSteps {
				s.rules, s.cut = nil, true
				return nil
			}
			if r.selector.Match(node) {
				found = append(found, r)
			}
		}
	}
	slices.SortFunc(found, func(a, b rule) int {
		first, second := a.selector.Specificity(), b.selector.Specificity()
		return cmp.Or(slices.Compare(first[:], second[:]), cmp.Compare(a.place, b.place))
	})
	return found
}

// cost is the most steps that r can take for an element so deep in the page.
func (r rule) cost(depth int) int {
	steps, choices := len(r.declarations), 1
	for n := 0; n < r.descents && steps <= maxSteps; n++ {
		choices = choices * max(depth-n, 0) / (n + 1)
		steps += choices
	}
	return steps
}
