package visible

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// These keep the work for an element constant. Rules past them are ignored.
const (
	maxRulesPerElement = 32
	maxSelector        = 200
	maxDeclarations    = 2048
	maxAncestors       = 32
)

// A sheet holds a page's CSS rules by the last tag, ".class" or "#id" of their
// selector. It leaves out at-rules, so it shows the page as on a wide screen.
type sheet map[string][]rule

type rule struct {
	// path has the selector's steps, such as "td.note", outermost first.
	path         []string
	declarations string
	// rank orders rules by specificity and then by place.
	rank int
}

func readSheet(root *html.Node) sheet {
	rules, place := sheet{}, 0
	for node := range root.Descendants() {
		if node.DataAtom != atom.Style || node.FirstChild == nil || strings.ContainsAny(attribute(node, "media"), "(p") {
			continue // "print", or a condition on the screen's width
		}
		for css := withoutComments(strings.ToLower(node.FirstChild.Data)); css != ""; {
			var selectors, declarations string
			selectors, declarations, css = cutRule(css)
			if strings.Contains(selectors, "@") || len(declarations) > maxDeclarations {
				continue
			}
			for selector := range strings.SplitSeq(selectors, ",") {
				place++
				rules.add(selector, declarations, place)
			}
		}
	}
	return rules
}

func (s sheet) add(selector, declarations string, place int) {
	path := strings.Fields(strings.ReplaceAll(selector, ">", " "))
	if len(path) == 0 || len(selector) > maxSelector || strings.ContainsAny(selector, ":[+~*") {
		if strings.Contains(declarations, "background") && !strings.Contains(selector, ":hover") {
			// Light text may well lie on whatever this rule darkens.
			s.add("body", "background:url()", place)
		}
		return
	}
	last := path[len(path)-1]
	key := last[max(strings.LastIndexAny(last, ".#"), 0):]
	specificity := 100*strings.Count(selector, "#") + 10*strings.Count(selector, ".") + len(path)
	if len(s[key]) < maxRulesPerElement {
		s[key] = append(s[key], rule{path, declarations, specificity<<24 + place})
	}
}

// match returns the rules for node, weakest first.
func (s sheet) match(node *html.Node) []rule {
	if len(s) == 0 {
		return nil
	}
	found := slices.Clone(s[node.Data])
	if id := attribute(node, "id"); id != "" {
		found = append(found, s["#"+strings.ToLower(id)]...)
	}
	for class := range strings.FieldsSeq(attribute(node, "class")) {
		if len(found) < maxRulesPerElement {
			found = append(found, s["."+strings.ToLower(class)]...)
		}
	}
	found = slices.DeleteFunc(found, func(r rule) bool { return !r.matches(node) })
	slices.SortFunc(found, func(a, b rule) int { return cmp.Compare(a.rank, b.rank) })
	return found
}

func (r rule) matches(node *html.Node) bool {
	step := len(r.path) - 1
	if !stepMatches(r.path[step], node) {
		return false
	}
	for range maxAncestors {
		if node = node.Parent; step == 0 || node == nil {
			break
		}
		if stepMatches(r.path[step-1], node) {
			step--
		}
	}
	return step == 0
}

func stepMatches(step string, node *html.Node) bool {
	for step != "" {
		at := max(strings.LastIndexAny(step, ".#"), 0)
		var ok bool
		switch name := step[at:]; name[0] {
		case '.':
			classes := attribute(node, "class")
			for class := range strings.FieldsSeq(classes[:min(len(classes), maxSelector)]) {
				ok = ok || strings.EqualFold(class, name[1:])
			}
		case '#':
			ok = strings.EqualFold(attribute(node, "id"), name[1:])
		default:
			ok = node.Data == name
		}
		if !ok {
			return false
		}
		step = step[:at]
	}
	return true
}

// cutRule cuts off "selectors { declarations }", minding nested braces.
func cutRule(css string) (selectors, declarations, rest string) {
	selectors, css, _ = strings.Cut(css, "{")
	selectors = selectors[strings.LastIndexAny(selectors, ";}")+1:]
	selectors = strings.TrimPrefix(strings.TrimSpace(selectors), "<!--")
	depth := 1
	for i := range len(css) {
		switch css[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return selectors, css[:i], css[i+1:]
			}
		}
	}
	return selectors, css, ""
}

func withoutComments(css string) string {
	if !strings.Contains(css, "/*") {
		return css
	}
	var out strings.Builder
	for css != "" {
		before, comment, _ := strings.Cut(css, "/*")
		out.WriteString(before)
		_, css, _ = strings.Cut(comment, "*/")
	}
	return out.String()
}
