package debian

import (
	"iter"
	"strings"
)

// A stanza is one paragraph of a control file (deb822(5)): a release, a package
// or an apt source. It is kept as text, as an index has 60,000 of them and
// only a handful are wanted.
type stanza string

// stanzas splits a control file at its blank lines.
func stanzas(text string) iter.Seq[stanza] {
	return func(yield func(stanza) bool) {
		start, end := 0, 0
		for line := range strings.Lines(text) {
			if strings.TrimSpace(line) != "" {
				end += len(line)
				continue
			}
			if end > start && !yield(stanza(text[start:end])) {
				return
			}
			end += len(line)
			start = end
		}
		if end > start {
			yield(stanza(text[start:end]))
		}
	}
}

// field returns the value of the named field with its continuation lines, or "".
func (s stanza) field(name string) string {
	var value strings.Builder
	found := false
	for line := range strings.Lines(string(s)) {
		switch {
		case line[0] == '#':
		case line[0] == ' ' || line[0] == '\t':
			if found {
				value.WriteString(line)
			}
		case found:
			return strings.TrimSpace(value.String())
		default:
			if key, rest, _ := strings.Cut(line, ":"); strings.EqualFold(key, name) {
				found = true
				value.WriteString(rest)
			}
		}
	}
	return strings.TrimSpace(value.String())
}
