package reader

import (
	"bytes"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/charset"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/message"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/outlook"
)

// A file is what the user handed in, or a part of it. All but its content is
// the sender's claim.
type file struct {
	name, mediaType, charset string
	// inline is set for what is shown in the body, and not as an attachment.
	inline bool
	// whole is set for what the user handed in, and body for a mail's own text.
	whole, body bool
	// source names a file that a part tool made.
	source string
	size   int
	// head is the start of the content, and load decodes all of it or, with an error, what it can.
	head []byte
	load func() ([]byte, error)
}

func fileOf(data []byte) file {
	return file{whole: true, size: len(data), head: data[:min(len(data), 16<<10)], load: func() ([]byte, error) { return data, nil }}
}

// label names the file in a warning.
func (f file) label() string {
	switch {
	case f.source != "":
		return f.source + ","
	case f.whole:
		return "the file"
	case f.body:
		return "the mail's text"
	case f.name == "":
		return "an attachment with no name"
	}
	return "the attachment " + strconv.Quote(cut(f.name, 100))
}

type kind int

const (
	kindUnknown kind = iota
	kindEmpty
	kindText
	kindHTML
	kindJSON
	kindRTF
	kindCalendar
	kindMail
	kindOutlook
	kindPDF
	kindWord
	kindImage
	kindArchive
	kindSigned
	kindEncrypted
	// kindDateless is a signature, a key, a contact card, sound or film.
	kindDateless
)

// kind goes by the content, and asks the name and type only where that is silent.
func (f file) kind() kind {
	for _, known := range [...]struct {
		magic string
		kind  kind
	}{
		{"%PDF-", kindPDF}, {`{\rtf`, kindRTF}, {"\xd0\xcf\x11\xe0", kindOutlook}, {"\x78\x9f\x3e\x22", kindOutlook},
		{outlook.Base64TNEF, kindOutlook},
		{"\xff\xd8\xff", kindImage}, {"\x89PNG", kindImage}, {"GIF8", kindImage}, {"II*\x00", kindImage}, {"MM\x00*", kindImage},
		{"PK\x03\x04", kindWord}, {"\x1f\x8b", kindArchive}, {"Rar!\x1a", kindArchive}, {"7z\xbc\xaf", kindArchive},
		{"!BDN", kindArchive}, {"-----BEGIN PGP MESSAGE", kindEncrypted},
		{"-----BEGIN PGP SIGNATURE", kindDateless}, {"-----BEGIN PGP PUBLIC KEY", kindDateless},
	} {
		if bytes.HasPrefix(f.head, []byte(known.magic)) {
			return known.kind
		}
	}
	head := charset.Unmark(f.head)
	start := bytes.TrimSpace(head)
	switch {
	case len(start) == 0 && f.size == len(f.head):
		return kindEmpty
	case (strings.HasSuffix(f.mediaType, "pkcs7-mime") || f.hasExtension(".p7m")) && message.IsSigned(f.head):
		return kindSigned
	case hasPrefixFold(start, "BEGIN:VCALENDAR"), hasPrefixFold(start, "BEGIN:VEVENT"):
		return kindCalendar
	case hasPrefixFold(start, "BEGIN:VCARD"):
		return kindDateless
	case f.mediaType == "image/svg+xml":
		return kindImage
	case f.mediaType == "message/rfc822", f.mediaType == "message/global", message.Is(head):
		return kindMail
	case bytes.Contains(start[:min(len(start), 1024)], []byte("%PDF-1.")):
		return kindPDF
	case isBinary(head):
		return f.binaryKind()
	case f.mediaType == "text/calendar", bytes.Contains(start, []byte("\nBEGIN:VEVENT")):
		return kindCalendar
	case f.mediaType == "text/html", isHTML(start):
		return kindHTML
	case bytes.IndexAny(start, "{[") == 0 && bytes.Contains(start, []byte(`"@type"`)):
		return kindJSON
	}
	return kindText
}

func (f file) binaryKind() kind {
	brand := string(f.head[min(len(f.head), 4):min(len(f.head), 12)])
	mediaType := http.DetectContentType(f.head)
	if mediaType == "application/octet-stream" {
		mediaType = f.mediaType
	}
	switch family, _, _ := strings.Cut(mediaType, "/"); {
	case family == "image", strings.HasPrefix(brand, "ftyphei"), brand == "ftypavif":
		return kindImage
	case family == "audio", family == "video", family == "font", strings.HasSuffix(mediaType, "-signature"), mediaType == "application/applefile":
		return kindDateless
	case strings.HasSuffix(f.mediaType, "pkcs7-mime"), f.hasExtension(".p7m", ".rpmsg", ".pgp", ".gpg"):
		return kindEncrypted
	case f.mediaType == "application/pdf", f.hasExtension(".pdf"):
		return kindPDF
	}
	return kindUnknown
}

func (f file) hasExtension(extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(f.name)))
}

// isBinary allows text a stray control character, and any charset.
func isBinary(head []byte) bool {
	head = head[:min(len(head), 1024)]
	controls := 0
	for _, c := range head {
		if c < '\t' || c > '\r' && c < 0x1a {
			controls++
		}
	}
	return controls*50 > len(head)
}

// isHTML wants a tag at the very start, or several further on.
func isHTML(start []byte) bool {
	const enough = 3
	tags := 0
	for _, rest, found := bytes.Cut(start, []byte("<")); found; _, rest, found = bytes.Cut(rest, []byte("<")) {
		name := bytes.TrimPrefix(rest[:min(len(rest), 10)], []byte("/"))
		switch strings.ToLower(string(name[:max(bytes.IndexAny(name, "> /\r\n"), 0)])) {
		case "!doctype", "html", "head", "body", "meta", "style", "script", "table", "td", "div", "p", "br", "span", "a", "b", "li", "h1", "h2":
			if tags++; tags == enough || start[0] == '<' {
				return true
			}
		}
	}
	return false
}

func hasPrefixFold(data []byte, prefix string) bool {
	return len(data) >= len(prefix) && strings.EqualFold(string(data[:len(prefix)]), prefix)
}
