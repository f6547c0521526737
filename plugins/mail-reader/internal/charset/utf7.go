package charset

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"strings"
	"unicode/utf16"
)

const base64Alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// decodeUTF7 follows RFC 2152. Old Exchange servers still send it.
func decodeUTF7(data []byte) string {
	var text strings.Builder
	for {
		plain, shifted, found := bytes.Cut(data, []byte("+"))
		text.Write(plain)
		if !found {
			return text.String()
		}
		data = bytes.TrimLeft(shifted, base64Alphabet)
		run := shifted[:len(shifted)-len(data)]
		if wide, err := base64.RawStdEncoding.AppendDecode(nil, run); err == nil && len(wide) > 0 {
			text.WriteString(UTF16(wide))
		} else {
			text.WriteString("+" + string(run))
		}
		data = bytes.TrimPrefix(data, []byte("-"))
	}
}

// UTF16 decodes big-endian UTF-16.
func UTF16(data []byte) string { return decodeUTF16(data, binary.BigEndian) }

// UTF16LE decodes little-endian UTF-16.
func UTF16LE(data []byte) string { return decodeUTF16(data, binary.LittleEndian) }

func decodeUTF16(data []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}
