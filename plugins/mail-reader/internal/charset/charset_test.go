package charset

import (
	"testing"
	"unicode/utf8"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ name, data, label, want string }{
		{"as declared", "\xa4 5", "ISO-8859-15", "€ 5"},
		{"Latin-1 means Windows-1252", "5\x967 pm", "iso-8859-1", "5–7 pm"},
		{"undeclared", "M\xe4rz", "", "März"},
		{"unknown label", "M\xe4rz", "x-unknown", "März"},
		{"Latin-1 called UTF-8", "M\xe4rz", "utf-8", "März"},
		{"UTF-8 called Latin-1", "März", "iso-8859-1", "März"},
		{"UTF-8 called UTF-16", "März", "utf-16", "März"},
		{"UTF-8 with a Latin-1 footer", "März \xa9", "utf-8", "März ©"},
		{"Latin-1 with a UTF-8 footer", "M\xe4rz 5–7", "iso-8859-1", "März 5–7"},
		{"Latin-1 that is UTF-8 by chance", "\xe9t\xe9\xa0\xbb", "", "été\u00a0»"},
		{"UTF-8 mark", "\xef\xbb\xbfMärz", "koi8-r", "März"},
		{"UTF-16LE mark", "\xff\xfeM\x00\xe4\x00", "utf-8", "Mä"},
		{"UTF-16BE mark", "\xfe\xff\x00M\x00\xe4", "", "Mä"},
		{"UTF-16 with no mark", "T\x00h\x00u\x00r\x00s\x00d\x00a\x00y\x00", "", "Thursday"},
		{"UTF-32", "\xff\xfe\x00\x00M\x00\x00\x00", "", "M"},
		{"UTF-7", "M+AOQ-rz 1 +- 1", "utf-7", "März 1 + 1"},
		{"a code page", "\x93\xfa", "cp932", "日"},
		{"ISO-2022-JP", "\x1b$BF|\x1b(B", "", "日"},
		{"a label that browsers refuse", "caf\xe9", "iso-2022-kr", "café"},
	} {
		if got := Decode([]byte(c.data), c.label); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("M+AOQ-rz"), "utf-7")
	f.Add([]byte("\xff\xfeM\x00"), "cp932")
	f.Fuzz(func(t *testing.T, data []byte, label string) {
		if text := Decode(data, label); !utf8.ValidString(text) {
			t.Errorf("not UTF-8: %q", text)
		}
	})
}
