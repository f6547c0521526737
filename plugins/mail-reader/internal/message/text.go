package message

import (
	"io"
	"mime"
	"net/mail"
	"strings"
	"unicode/utf8"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/charset"
)

// Text returns a field of the part's header as a person would read it.
func (p *Part) Text(name string) string { return decodeWords(p.Header.Get(name), p.Param("charset")) }

// Sender returns the name and the address in the From field. Either may be empty.
func (p *Part) Sender() (name, address string) {
	parser := mail.AddressParser{WordDecoder: wordDecoder()}
	if list, err := parser.ParseList(p.Header.Get("From")); err == nil && len(list) > 0 {
		return decodeWords(list[0].Name, ""), list[0].Address
	}
	// Outlook saves a mail as text with "Lee, Ann [mailto:ann@example.org]", or the name alone.
	from := p.Text("From")
	if open := strings.LastIndexAny(from, "<["); open >= 0 && strings.Contains(from[open:], "@") {
		from, address = from[:open], strings.TrimRight(strings.TrimPrefix(from[open+1:], "mailto:"), ">] ")
	}
	if address == "" && strings.Contains(from, "@") && !strings.Contains(from, " ") {
		return "", from // such as j..doe@example.org, which the standard forbids
	}
	return strings.Trim(from, `"' `), address
}

// decodeWords decodes RFC 2047 words. Bytes outside ASCII, which belong in no
// header, are taken to be UTF-8 or else in the charset of that label.
func decodeWords(value, label string) string {
	if !utf8.ValidString(value) {
		value = charset.Decode([]byte(value), label)
	}
	text, _ := wordDecoder().DecodeHeader(value) // fails only if the charset's reader does
	return strings.ToValidUTF8(text, "\ufffd")
}

func wordDecoder() *mime.WordDecoder {
	return &mime.WordDecoder{CharsetReader: func(label string, word io.Reader) (io.Reader, error) {
		data, err := io.ReadAll(word)
		return strings.NewReader(charset.Decode(data, label)), err
	}}
}
