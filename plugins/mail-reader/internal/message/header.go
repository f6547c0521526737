package message

import (
	"bufio"
	"bytes"
	"mime"
	"strings"

	"github.com/emersion/go-message/mail"
	"github.com/emersion/go-message/textproto"
)

// How much of a message's header, and of one field's value, is read.
const (
	maxHeader = 1 << 20
	maxField  = 4 << 10
)

// A Header is the fields above a body.
type Header struct{ fields textproto.Header }

// ParseHeader returns the fields of raw, as far as they are well formed.
func ParseHeader(raw []byte) Header {
	header, _, _ := cutHeader(raw)
	return header
}

// Get returns the first field of that name, unfolded but not decoded.
func (h Header) Get(name string) string {
	value := h.fields.Get(name)
	return value[:min(len(value), maxField)]
}

// cutHeader reads fields up to an empty line or, with an error, up to a line that is none.
func cutHeader(raw []byte) (header Header, body []byte, err error) {
	source := bytes.NewReader(raw[:min(len(raw), maxHeader)])
	buffered := bufio.NewReader(source)
	header.fields, err = textproto.ReadHeader(buffered)
	end := int(source.Size()) - source.Len() - buffered.Buffered()
	if err != nil {
		end = 0
		for fields := header.fields.Fields(); fields.Next(); {
			field, _ := fields.Raw()
			for range bytes.Count(field, []byte("\n")) {
				_, rest := cutLine(raw[end:])
				end = len(raw) - len(rest)
			}
		}
	}
	return header, raw[end:], err
}

// parseMediaType reads a Content-Type or Content-Disposition. Mail programs
// double semicolons, repeat parameters and leave out quotes, for which the
// library refuses all parameters; then they are taken as written.
func parseMediaType(value string) (mediaType string, params map[string]string) {
	mediaType, params, err := mime.ParseMediaType(value)
	if err == nil {
		return mediaType, params
	}
	first, rest, _ := strings.Cut(value, ";")
	mediaType, _, _ = mime.ParseMediaType(first) // empty if malformed
	params = make(map[string]string)
	for param := range strings.SplitSeq(rest, ";") {
		if name, text, found := strings.Cut(param, "="); found {
			params[strings.ToLower(strings.TrimSpace(name))] = strings.Trim(text, "\" \t")
		}
	}
	return mediaType, params
}

// MessageIDs returns the last few ids of a field such as References, parted by spaces.
func (h Header) MessageIDs(name string) string {
	const most = 20
	var bounded mail.Header
	bounded.Set(name, h.Get(name))
	ids, _ := bounded.MsgIDList(name) // as far as they are well formed
	return strings.Join(ids[max(len(ids)-most, 0):], " ")
}
