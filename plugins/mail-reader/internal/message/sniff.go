package message

import (
	"bytes"
	"strconv"
	"strings"
)

// Is reports whether data is a mail. Pasted text such as "Date: Saturday" above
// "Time: 3 pm" is not.
func Is(data []byte) bool {
	header, _ := splitHeader(unwrap(data[:min(len(data), 64<<10)]))
	if from := header.Get("From"); strings.Contains(from, "@") || from != "" && header.Get("Subject") != "" {
		return true
	}
	for line := range bytes.Lines(header) {
		if name, _ := cutField(line); isTransportField(name) {
			return true
		}
	}
	// With no sender, only a Date as a program writes it makes a mail.
	date := header.Get("Date")
	return strings.Count(date, ":") == 2 && header.Get("Subject") != ""
}

// unwrap takes off what mail stores put around a message: the "From " line of
// an mbox, and the length and property list of Apple Mail's .emlx. It also
// mends lines that end in a bare CR.
func unwrap(raw []byte) []byte {
	raw = bytes.TrimLeft(raw, " \t\r\n")
	if line, _ := cutLine(raw); bytes.ContainsRune(line, '\r') {
		raw = bytes.ReplaceAll(bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	line, rest := cutLine(raw)
	if _, err := strconv.Atoi(string(bytes.TrimSpace(line[:min(len(line), 20)]))); err == nil {
		// The stated length is wrong in a .partial.emlx and after any change of line ends.
		raw = rest
		if at := bytes.LastIndex(raw, []byte("<?xml")); at >= 0 && bytes.Contains(raw[at:], []byte("<plist")) {
			raw = raw[:at]
		}
		line, rest = cutLine(raw)
	}
	if name, _ := cutField(line); name == nil && bytes.HasPrefix(bytes.TrimPrefix(line, []byte(">")), []byte("From ")) {
		return rest
	}
	return raw
}
