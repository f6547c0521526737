package message

import (
	"bytes"
	"encoding/base64"
	"strings"
)

// Body returns the part's content, freed of its transfer encoding.
func (p *Part) Body() []byte { return p.decode(p.body) }

// Head returns the start of the content, enough to tell what kind of file it is.
func (p *Part) Head() []byte { return p.decode(p.body[:min(len(p.body), 2048)]) }

// Size estimates the content's length without decoding it.
func (p *Part) Size() int {
	if p.encoding() == "base64" {
		return len(p.body) / 4 * 3
	}
	return len(p.body)
}

func (p *Part) encoding() string {
	return strings.ReplaceAll(firstToken(p.Header.Get("Content-Transfer-Encoding")), "-", "")
}

func (p *Part) decode(body []byte) []byte {
	switch encoding := p.encoding(); {
	case encoding == "base64" && looksLikeBase64(body):
		return decodeBase64(body)
	case encoding == "":
		return Decode(body)
	case strings.HasPrefix(encoding, "quoted"):
		return decodeQuotedPrintable(body)
	case strings.Contains(encoding, "uue"):
		return decodeUU(body)
	}
	return body
}

// looksLikeBase64 is false for text that a gateway decoded without changing the field.
func looksLikeBase64(body []byte) bool {
	line, _ := cutLine(bytes.TrimSpace(body[:min(len(body), 60)]))
	return !bytes.ContainsAny(line, " <:,")
}

// Decode returns data, or what it stands for if it is base64 that nobody decoded.
func Decode(data []byte) []byte {
	if isBareBase64(data) {
		return decodeBase64(data)
	}
	return data
}

// isBareBase64 wants several full lines of it, in both cases, and nothing else.
func isBareBase64(data []byte) bool {
	const sample = 160
	data = bytes.TrimSpace(data[:min(len(data), 2*sample)])
	line, _ := cutLine(data)
	return len(data) >= sample && len(line) >= 60 && len(bytes.TrimLeft(data, base64Digits+"=\r\n")) == 0 &&
		bytes.ContainsAny(line, base64Digits[:26]) && bytes.ContainsAny(line, base64Digits[26:52])
}

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// decodeBase64 passes over stray characters, starts afresh after padding, and
// stops at the footer that a mailing list added in plain text.
func decodeBase64(text []byte) []byte {
	out := make([]byte, 0, len(text)/4*3+3)
	if whole, err := base64.StdEncoding.AppendDecode(out, text); err == nil {
		return whole
	}
	var bits, count uint
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte("--")) || bytes.HasPrefix(line, []byte("__")) {
			break
		}
		for _, c := range line {
			digit := strings.IndexByte(base64Digits, c)
			if c == '=' {
				count = 0
			}
			if digit < 0 {
				continue
			}
			if bits, count = bits<<6|uint(digit), count+6; count >= 8 {
				count -= 8
				out = append(out, byte(bits>>count))
			}
		}
	}
	return out
}

// decodeQuotedPrintable keeps whatever is not a valid escape.
func decodeQuotedPrintable(text []byte) []byte {
	out := make([]byte, 0, len(text)+1)
	for len(text) > 0 {
		var line []byte
		line, text = cutLine(text)
		if joined, soft := bytes.CutSuffix(bytes.TrimRight(line, " \t"), []byte("=")); soft {
			out = appendUnescaped(out, joined, '=')
		} else {
			out = append(appendUnescaped(out, line, '='), '\n')
		}
	}
	return out
}

func decodeUU(text []byte) (out []byte) {
	for len(text) > 0 {
		var line []byte
		line, text = cutLine(text)
		if len(line) == 0 || line[0] > 'M' { // "begin", "end" and the empty last line
			continue
		}
		var bits, count uint
		end := len(out) + int((line[0]-' ')&63)
		for _, c := range line[1:] {
			if bits, count = bits<<6|uint((c-' ')&63), count+6; count >= 8 && len(out) < end {
				count -= 8
				out = append(out, byte(bits>>count))
			}
		}
	}
	return out
}
