// Package outlook reads Outlook's own formats: a saved .msg file (MS-OXMSG) and
// winmail.dat (MS-OXTNEF). Both hold MAPI properties, which may describe a
// meeting (MS-OXOCAL).
package outlook

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/charset"
)

// An Item is a mail, an appointment or a meeting message.
type Item struct {
	Attachments []Attachment

	properties properties
	// codePage is that of the item's 8-bit strings, if it states one.
	codePage int
}

// An Attachment is a file, or another [Item].
type Attachment struct {
	Name, Type string
	// Inline is set for an image shown in the body.
	Inline bool
	Size   int
	// Head is the start of the file, and Load returns all of it.
	Head []byte
	Load func() []byte
	// Open is set instead for an attached item.
	Open func() (*Item, error)
}

// headSize is enough of a file to tell its kind.
const headSize = 2048

var errCutShort = errors.New("the Outlook data is cut short or damaged; save it again")

// Base64TNEF begins a winmail.dat that was cut out of a mail and never decoded.
const Base64TNEF = "eJ8+I"

// Parse reads either format.
func Parse(data []byte) (*Item, error) {
	if bytes.HasPrefix(data, []byte(Base64TNEF)) {
		data, _ = base64.StdEncoding.AppendDecode(nil, data) // parseTNEF notices if it is cut short
	}
	if IsTNEF(data) {
		return parseTNEF(data)
	}
	return parseMSG(data)
}

// IsTNEF reports whether data is a winmail.dat, which holds the rest of the
// mail that it came with.
func IsTNEF(data []byte) bool { return bytes.HasPrefix(data, []byte("\x78\x9f\x3e\x22")) }

// Subject returns the item's subject.
func (i *Item) Subject() string { return i.text(tagSubject) }

// MessageID returns the Message-ID that the item had as a mail.
func (i *Item) MessageID() string { return i.text(tagMessageID) }

// Header returns the header that a received mail arrived with.
func (i *Item) Header() []byte { return []byte(i.text(tagTransportHeader)) }

// Sender returns who sent the item. Within Exchange there may be no mail address.
func (i *Item) Sender() (name, address string) {
	for _, id := range [...]id{tagAuthorSMTP, tagAuthorAddress, tagSenderSMTP, tagSenderAddress} {
		if text := i.text(id); address == "" && strings.Contains(text, "@") {
			address = text
		}
	}
	return cmp.Or(i.text(tagAuthorName), i.text(tagSenderName)), address
}

// Sent returns when the item was sent or else made, in UTC, or the zero time.
func (i *Item) Sent() time.Time {
	return cmp.Or(i.properties.time(tagSubmitted), i.properties.time(tagDelivered), i.properties.time(tagCreated))
}

// IsReport reports whether the item is a bounce or a read receipt.
func (i *Item) IsReport() bool {
	return i.hasClass("report.", "ipm.microsoft mail.non-delivery", "ipm.microsoft mail.read receipt")
}

// Text returns the plain version of the body.
func (i *Item) Text() string { return i.text(tagBody) }

// HTML returns the HTML version of the body.
func (i *Item) HTML() string {
	if body := i.properties[tagHTML]; body.kind == typeBinary {
		return charset.Decode(body.data, charset.CodePage(i.properties.number(tagInternetCodePage)))
	}
	return i.text(tagHTML)
}

// RTF returns the RTF version of the body, which may wrap HTML.
func (i *Item) RTF() ([]byte, error) { return decompressRTF(i.properties[tagRTF].data) }

func (i *Item) hasClass(prefixes ...string) bool {
	class := strings.ToLower(i.text(tagClass))
	for _, prefix := range prefixes {
		if strings.HasPrefix(class, prefix) {
			return true
		}
	}
	return false
}

func (i *Item) text(id id) string { return i.decode(i.properties[id]) }

func (i *Item) decode(v value) string {
	if v.kind == typeUnicode {
		return strings.TrimRight(charset.Decode(v.data, "utf-16le"), "\x00")
	}
	page := cmp.Or(i.codePage, i.properties.number(tagCodePage), i.properties.number(tagInternetCodePage))
	switch page {
	case 50220, 50221, 50222, 51932: // Japanese on the wire is stored as Shift JIS
		page = 932
	}
	return charset.Decode(bytes.TrimRight(v.data, "\x00"), charset.CodePage(page))
}

// attach adds a, described by its own properties. It leaves out the hidden
// items that repeat a series' changed occurrences.
func (i *Item) attach(p properties, a Attachment) {
	const isException = 2
	if p.number(tagAttachmentFlags)&isException != 0 || a.Load == nil && a.Open == nil {
		return
	}
	a.Name = cmp.Or(i.decode(p[tagLongFilename]), i.decode(p[tagFilename]), i.decode(p[tagDisplayName]))
	a.Type = strings.ToLower(i.decode(p[tagMediaType]))
	a.Inline = len(p[tagContentID].data) > 0
	i.Attachments = append(i.Attachments, a)
}
