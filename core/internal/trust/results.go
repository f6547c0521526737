package trust

import (
	"cmp"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// results is what one server says in Authentication-Results (RFC 8601).
type results struct {
	server string
	checks []check
}

// A check is a method, its result, and the domain that it was about.
type check struct{ method, result, domain string }

// vouchFor reports whether a check passed for a domain that is aligned with
// from, in DMARC's relaxed sense (RFC 7489, 3.1), and DMARC itself did not fail.
func (r results) vouchFor(from string) (passed bool) {
	for _, c := range r.checks {
		switch {
		case c.method == "dmarc" && c.result == "fail":
			return false
		case c.result == "pass" && c.domain != "" && organization(c.domain) == organization(from):
			passed = true
		}
	}
	return passed
}

func organization(domain string) string {
	registered, _ := publicsuffix.EffectiveTLDPlusOne(domain)
	return cmp.Or(registered, domain)
}

func parseResults(field string) results {
	statements, ok := split(foldASCII(field))
	if !ok || len(statements[0]) == 0 {
		return results{}
	}
	parsed := results{server: microsoft}
	if first := statements[0][0]; !strings.HasPrefix(first, "spf=") {
		parsed.server, statements = strings.Trim(first, `"`), statements[1:]
	}
	for _, words := range statements {
		if len(words) > 0 {
			parsed.checks = append(parsed.checks, parseCheck(words))
		}
	}
	return parsed
}

func parseCheck(words []string) check {
	property := func(name string) (value string) {
		for _, word := range words[1:] {
			if rest, ok := strings.CutPrefix(word, name+"="); ok && value == "" {
				value = domainOf(strings.TrimSuffix(strings.TrimPrefix(rest, `"`), `"`))
			}
		}
		return value
	}
	var c check
	c.method, c.result, _ = strings.Cut(words[0], "=")
	switch c.method {
	case "dmarc":
		c.domain = property("header.from")
	case "dkim":
		c.domain = cmp.Or(property("header.d"), property("header.i"))
	case "spf":
		c.domain = property("smtp.mailfrom")
	}
	return c
}

// split cuts a field into statements and their words. Providers repeat the
// sender's own text inside comments and quoted strings, so a ";" there must
// never start a statement. That rules out go-msgauth, which splits at each one.
func split(field string) (statements [][]string, balanced bool) {
	statements = [][]string{nil}
	var word strings.Builder
	endWord := func() {
		if word.Len() > 0 {
			last := &statements[len(statements)-1]
			*last = append(*last, word.String())
			word.Reset()
		}
	}
	depth, quoted, escaped := 0, false, false
	for _, r := range field {
		switch {
		case escaped:
			escaped = false
		case r == '\\':
			escaped = true
		case r == '"':
			// Inside a comment too: a quoted local part there may hold a ")".
			if quoted = !quoted; depth == 0 {
				word.WriteRune(r)
			}
		case quoted:
			if depth == 0 {
				word.WriteRune(r)
			}
		case r == '(':
			endWord()
			depth++
		case r == ')':
			if depth--; depth < 0 {
				return nil, false
			}
		case depth > 0:
		case r == ';':
			endWord()
			statements = append(statements, nil)
		case r == ' ' || r == '\t':
			endWord()
		default:
			word.WriteRune(r)
		}
	}
	endWord()
	return statements, depth == 0 && !quoted
}
