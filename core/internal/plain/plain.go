// Package plain keeps text from mail and from chambers as text: it makes what
// a terminal or a log would obey into something that it shows.
package plain

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line escapes control characters, line breaks included.
func Line(text string) string { return escape(text, "") }

// Block is like [Line] but keeps newlines and tabs.
func Block(text string) string { return escape(strings.ReplaceAll(text, "\r\n", "\n"), "\n\t") }

func escape(text, keep string) string {
	var out strings.Builder
	for _, r := range text {
		if active(r) && !strings.ContainsRune(keep, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func active(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// Clip shortens text to at most limit bytes, and marks the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	cut := max(limit-len("…"), 0)
	for cut > 0 && !utf8.RuneStart(text[cut]) {
		cut--
	}
	return text[:cut] + "…"
}

// JSON writes value as one line. It also escapes the control characters that
// encoding/json lets through.
func JSON[T any](w io.Writer, value T) error {
	var encoded, line bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range encoded.String() {
		if active(r) && r != '\n' {
			fmt.Fprintf(&line, `\u%04x`, r)
		} else {
			line.WriteRune(r)
		}
	}
	_, err := w.Write(line.Bytes())
	return err
}

// Writer returns a writer that applies [Block] to a stream bound for a terminal.
func Writer(w io.Writer) io.Writer { return &writer{to: w} }

type writer struct {
	to      io.Writer
	partial []byte // the start of a rune that the last write cut
}

func (w *writer) Write(p []byte) (int, error) {
	data := append(w.partial, p...) //nolint:gocritic // partial is replaced below
	end := len(data)
	for i := max(end-utf8.UTFMax+1, 0); i < end; i++ {
		if utf8.RuneStart(data[i]) && !utf8.FullRune(data[i:]) {
			end = i
		}
	}
	w.partial = bytes.Clone(data[end:])
	_, err := io.WriteString(w.to, Block(string(data[:end])))
	return len(p), err
}
