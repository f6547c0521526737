package main

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestQuoteCannotCutANumber(t *testing.T) {
	got, ok := newSource("Due 12/10/26 at 5:30pm sharp").passage("10/26 at 5")
	if want := "12/10/26 at 5:30pm"; !ok || got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzJudge(f *testing.F) {
	f.Add(letter, "next friday, 6-8pm", "Party", "Miller Park")
	f.Add("İ 3/4/2027\xff", "i̇ 3 4", "x", "\xff")
	f.Fuzz(func(t *testing.T, text, quote, title, location string) {
		call := textCall(text)
		judge := newJudge(&call)
		judge.hear(claim{quote, title, location})
		events, _ := judge.verdict()
		for _, e := range events {
			if e.Review == "" || e.Evidence == "" || !strings.Contains(call.Mail.Subject+"\n"+text, e.Evidence) {
				t.Errorf("got %+v", e)
			}
		}
	})
}

func FuzzCompletion(f *testing.F) {
	f.Add(`{"choices":[{"message":{"content":"<think></think>{\"events\":[{\"quote\":\"x\"}]}"}}]}`)
	f.Add(`{"error":{"message":"\u001b[2J"}}`)
	f.Fuzz(func(t *testing.T, body string) {
		for _, err := range []error{decodeCompletion([]byte(body), &reply{}), statusError(400, []byte(body))} {
			if err != nil && (len(err.Error()) > 4000 || strings.ContainsAny(err.Error(), "\x1b\n")) {
				t.Errorf("the server wrote the error %q", err)
			}
		}
	})
}

func FuzzSplit(f *testing.F) {
	f.Add(letter, uint8(9))
	f.Add("語", uint8(0))
	f.Add("\x80", uint8(0))
	f.Fuzz(func(t *testing.T, unit string, extra uint8) {
		text, size := strings.Repeat(unit, 2000/(len(unit)+1)+1), minPiece/2+int(extra)
		pieces, total := split(text, size), 0
		for _, piece := range pieces {
			total += len(piece)
			if len(piece) > size || utf8.ValidString(text) && !utf8.ValidString(piece) || !strings.Contains(text, piece) {
				t.Fatalf("bad piece %q", piece)
			}
		}
		if total < len(text) || total > 3*len(text) || !strings.HasPrefix(text, pieces[0]) || !strings.HasSuffix(text, pieces[len(pieces)-1]) {
			t.Errorf("%d bytes became %d", len(text), total)
		}
	})
}
