package lang

import (
	"strings"
	"testing"
)

func tokens(text string) Tokens { return Tokenize(nil, text, 0, len(text)) }

func TestTokenize(t *testing.T) {
	for text, want := range map[string]string{
		"Fri. 3–5pm":                     "fri . 3 - 5 pm",
		"L’École d'été, aujourd’hui":     "l' ecole d' ete , aujourd'hui",
		"see <https://a.example/3/4>.":   "see < https://a.example/3/4 > .",
		"We’ll\u200b go to Cafe\u0301 ☕": "we'll go to cafe ☕",
	} {
		var got []string
		for _, token := range tokens(text) {
			got = append(got, token.Word)
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestDetectAndMark(t *testing.T) {
	for _, c := range []struct {
		text     string
		id       ID
		has, not Cue
	}{
		{"the bake sale", English, Occasion, Sale},
		{"the big sale", English, Sale, Occasion},
		{"weigh-in", English, Occasion, At},
		{"der Laternenumzug", German, Occasion, Venue},
		{"la réunion est annulée pour vous", French, Cancel, Move},
		{"el concierto", Spanish, Occasion, Venue},
	} {
		ts := tokens(c.text)
		id := Detect(ts)
		if id.Language().Mark(ts); id != c.id || !ts.Has(c.has) || ts.Has(c.not) {
			t.Errorf("%q: got language %d and cues %b", c.text, id, ts.Cues())
		}
	}
}

func BenchmarkFirstUse(b *testing.B) {
	for b.Loop() {
		once(english)()
	}
}
