package plain_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/emaildrop/emaildrop/core/internal/plain"
)

const hostile = "Fête\r\n\x1b[2J\u009b\u202e<b>\tend"

func TestLineAndBlock(t *testing.T) {
	if got, want := plain.Line(hostile), `Fête\r\n\x1b[2J\u009b\u202e<b>\tend`; got != want {
		t.Errorf("Line = %q, want %q", got, want)
	}
	if got, want := plain.Block(hostile), "Fête\n"+`\x1b[2J\u009b\u202e<b>`+"\tend"; got != want {
		t.Errorf("Block = %q, want %q", got, want)
	}
}

func TestJSONIsInertAndExact(t *testing.T) {
	var out strings.Builder
	if err := plain.JSON(&out, hostile); err != nil {
		t.Fatal(err)
	}
	line := strings.TrimSuffix(out.String(), "\n")
	var back string
	if err := json.Unmarshal([]byte(line), &back); err != nil || back != hostile || plain.Line(line) != line {
		t.Errorf("wrote %q, read back %q, %v", line, back, err)
	}
}

func TestWriterJoinsRunesAcrossWrites(t *testing.T) {
	var out strings.Builder
	w := plain.Writer(&out)
	for _, b := range []byte("é\u009b日") {
		_, _ = w.Write([]byte{b})
	}
	if got, want := out.String(), `é\u009b日`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestClipCutsBetweenRunes(t *testing.T) {
	for limit := 3; limit < 20; limit++ {
		if got := plain.Clip("日本語のテキスト", limit); len(got) > limit || !utf8.ValidString(got) {
			t.Errorf("Clip to %d = %q", limit, got)
		}
	}
}
