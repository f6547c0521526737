package charset

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ name, data, label, want string }{
		{"as declared", "\xa4 5", "ISO-8859-15", "€ 5"},
		{"Latin-1 means Windows-1252", "5\x967 pm", "iso-8859-1", "5–7 pm"},
		{"undeclared", "M\xe4rz", "", "März"},
		{"unknown label", "M\xe4rz", "x-unknown", "März"},
		{"undeclared UTF-8, late in the text", strings.Repeat(" ", 2000) + "café", "us-ascii", strings.Repeat(" ", 2000) + "café"},
		{"a stray escape in UTF-8", "\x1b$B Réunion", "", "\x1b$B Réunion"},
		{"a byte that the charset lacks", "März \xa9", "utf-8", "März \ufffd"},
		{"a meta element", "<meta charset=koi8-r>\xf0", "", "<meta charset=koi8-r>П"},
		{"UTF-8 mark", "\xef\xbb\xbfMärz", "koi8-r", "März"},
		{"UTF-16LE mark", "\xff\xfeM\x00\xe4\x00", "utf-8", "Mä"},
		{"UTF-16BE mark", "\xfe\xff\x00M\x00\xe4", "", "Mä"},
		{"a code page", "\x93\xfa", "cp932", "日"},
		{"ISO-2022-JP", "\x1b$BF|\x1b(B", "iso-2022-jp", "日"},
	} {
		if got := Decode([]byte(c.data), c.label); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("M\xe4rz"), "utf-8")
	f.Add([]byte("\xff\xfeM\x00"), "cp932")
	f.Fuzz(func(t *testing.T, data []byte, label string) {
		if text := Decode(data, label); !utf8.ValidString(text) {
			t.Errorf("not UTF-8: %q", text)
		}
	})
}
