package web

import (
	"strings"
	"testing"
)

func TestHighlight(t *testing.T) {
	for _, c := range []struct {
		text, words string
		want        excerpt
	}{
		{"\nHi. Swim at 3. Bye\n", "Swim at 3.", excerpt{"Hi. ", "Swim at 3.", " Bye"}},
		{"", "pruned", excerpt{Words: "pruned"}},
		{"no evidence", "", excerpt{}},
		{strings.Repeat("é", 200) + " Swim", "Swim", excerpt{"…" + strings.Repeat("é", 119) + " ", "Swim", ""}},
	} {
		if got := highlight(c.text, c.words); got != c.want {
			t.Errorf("%q in %q: %q", c.words, c.text, got)
		}
	}
}
