package message

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// Is reports whether data is a mail. Pasted text such as "Date: Saturday" above
// "Time: 3 pm" is not.
func Is(data []byte) bool {
	header := ParseHeader(unwrap(data[:min(len(data), 64<<10)]))
	if from := header.Get("From"); strings.Contains(from, "@") || from != "" && header.Get("Subject") != "" {
		return true
	}
	if header.isTransported() {
		return true
	}
	// With no sender, only a Date as a program writes it makes a mail.
	date := header.Get("Date")
	return strings.Count(date, ":") == 2 && header.Get("Subject") != ""
}

// isTransported reports whether h has a field that only a mail program would write.
func (h Header) isTransported() bool {
	return slices.ContainsFunc([]string{
		"Received", "Return-Path", "Delivered-To", "Message-ID", "MIME-Version", "DKIM-Signature",
		"Content-Type", "Content-Transfer-Encoding", "Content-Disposition", "X-Mailer",
	}, h.fields.Has)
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
	if sender, found := bytes.CutPrefix(bytes.TrimPrefix(line, []byte(">")), []byte("From ")); found && !bytes.HasPrefix(bytes.TrimSpace(sender), []byte(":")) {
		return rest
	}
	return raw
}
