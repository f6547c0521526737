package lang

import (
	"slices"
	"strings"
)

// Keys are the telling words of a name, each once, without case, accents or a plural's s.
type Keys []string

// KeysOf returns the keys of a name in any of the languages.
func KeysOf(name string) Keys {
	const longest = 1000
	return Tokenize(nil, name, 0, min(len(name), longest)).Keys()
}

// Keys returns those of the tokens.
func (ts Tokens) Keys() Keys {
	keys := make(Keys, 0, len(ts))
	for _, t := range ts {
		if t.Kind > Number || filler(t.Word) {
			continue
		}
		key := strings.TrimSuffix(strings.TrimSuffix(t.Word, "s"), "'")
		if key != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func filler(word string) bool {
	switch word {
	case "the", "a", "an", "and", "at", "for", "in", "of", "on", "our", "to", "with", "your",
		"der", "die", "das", "und", "im", "le", "la", "les", "l'", "d'", "de", "du", "des", "et", "el", "los", "las", "del", "y":
		return true
	}
	return false
}

// Shared counts the keys that both have.
func (k Keys) Shared(other Keys) int {
	n := 0
	for _, key := range k {
		if slices.Contains(other, key) {
			n++
		}
	}
	return n
}

// Likeness is the share of all their keys that both have, from 0 to 1.
func (k Keys) Likeness(other Keys) float64 {
	return 2 * float64(k.Shared(other)) / float64(max(len(k)+len(other), 1))
}

// Within is the share of the shorter's keys that the longer has, from 0 to 1.
func (k Keys) Within(other Keys) float64 {
	return float64(k.Shared(other)) / float64(max(min(len(k), len(other)), 1))
}
