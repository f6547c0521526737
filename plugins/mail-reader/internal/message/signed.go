package message

import "bytes"

// The object identifiers of RFC 5652, as encoded.
const (
	oidData       = "\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x01"
	oidSignedData = "\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02"
)

// IsSigned reports whether data begins as S/MIME signed-data, in which Outlook
// can wrap a mail that is not encrypted.
func IsSigned(data []byte) bool {
	return bytes.Contains(data[:min(len(data), 20)], []byte(oidSignedData))
}

// SignedContent returns the message within signed-data, or nil. The signature is not checked.
func SignedContent(data []byte) (content []byte) {
	const explicit, octets, constructed = 0xa0, 0x04, 0x20
	_, rest, _ := bytes.Cut(data, []byte(oidData))
	// The content is one octet string or, in BER, a run of them within another.
	for {
		tag, length, after := cutTag(rest)
		switch {
		case tag == octets && length <= len(after):
			content, rest = append(content, after[:length]...), after[length:]
		case content == nil && (tag == explicit || tag == octets|constructed):
			rest = after
		default:
			return content
		}
	}
}

// cutTag reads a BER tag and length. The tag is zero if there is none.
func cutTag(data []byte) (tag byte, length int, rest []byte) {
	if len(data) < 2 {
		return 0, 0, nil
	}
	if data[1] < 0x80 {
		return data[0], int(data[1]), data[2:]
	}
	end := 2 + int(data[1]&0x7f)
	if end > min(len(data), 6) {
		return 0, 0, nil
	}
	for _, c := range data[2:end] {
		length = length<<8 | int(c)
	}
	return data[0], length, data[end:]
}
