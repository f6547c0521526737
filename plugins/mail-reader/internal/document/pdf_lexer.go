package document

import (
	"bytes"
	"encoding/hex"
	"iter"
	"strconv"
	"strings"
)

// An operand is a number, a string, a name or a bracket. Arrays and
// dictionaries are left flat, as no operator that bears on text nests them.
type operand struct {
	kind   byte // '0', '(', '/', '[' or ']'
	number float64
	text   string
}

const (
	maxOperands = 1 << 17
	whiteSpace  = "\x00\t\n\f\r "
	delimiters  = whiteSpace + "()<>[]{}/%"
)

// operations yields each operator of a content stream or CMap with its
// operands (ISO 32000, 7.8.2). The library's own stops at an inline image.
func operations(data []byte) iter.Seq2[string, []operand] {
	return func(yield func(string, []operand) bool) {
		var operands []operand
		for len(data) > 0 && len(operands) < maxOperands {
			var text string
			switch c := data[0]; {
			case c == '%':
				data = bytes.TrimLeftFunc(data, func(r rune) bool { return r != '\n' && r != '\r' })
			case c == '(':
				text, data = cutLiteral(data[1:])
				operands = append(operands, operand{kind: '(', text: text})
			case bytes.HasPrefix(data, []byte("<<")):
				data = data[2:]
			case c == '<':
				text, data = cutHex(data[1:])
				operands = append(operands, operand{kind: '(', text: text})
			case c == '/':
				text, data = cutWord(data[1:])
				operands = append(operands, operand{kind: '/', text: text})
			case c == '[' || c == ']':
				operands, data = append(operands, operand{kind: c}), data[1:]
			case strings.IndexByte(delimiters, c) >= 0:
				data = data[1:]
			case c >= '+' && c <= '9':
				text, data = cutWord(data)
				number, _ := strconv.ParseFloat(text, 64)
				operands = append(operands, operand{kind: '0', number: number})
			default:
				if text, data = cutWord(data); !yield(text, operands) {
					return
				}
				if operands = operands[:0]; text == "ID" {
					data = skipImage(data)
				}
			}
		}
	}
}

func cutWord(data []byte) (string, []byte) {
	end := 0
	for end < len(data) && strings.IndexByte(delimiters, data[end]) < 0 {
		end++
	}
	return string(data[:end]), data[end:]
}

func cutHex(data []byte) (string, []byte) {
	digits, rest, _ := bytes.Cut(data, []byte(">"))
	digits = bytes.Join(bytes.Fields(digits), nil)
	if len(digits)%2 == 1 {
		digits = append(digits, '0')
	}
	text, _ := hex.AppendDecode(nil, digits)
	return string(text), rest
}

// cutLiteral reads a string up to the bracket that balances the opening one.
func cutLiteral(data []byte) (string, []byte) {
	var text []byte
	for i, depth := 0, 1; i < len(data); i++ {
		c := data[i]
		switch {
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				return string(text), data[i+1:]
			}
		case c == '\\' && i+1 < len(data):
			i++
			c = data[i]
			if at := strings.IndexByte("nrtbf", c); at >= 0 {
				c = "\n\r\t\b\f"[at]
			} else if c == '\n' || c == '\r' {
				if bytes.HasPrefix(data[i:], []byte("\r\n")) {
					i++
				}
				continue
			} else if isOctal(c) {
				c -= '0'
				for last := i + 2; i < last && i+1 < len(data) && isOctal(data[i+1]); i++ {
					c = c<<3 | (data[i+1] - '0')
				}
			}
		}
		text = append(text, c)
	}
	return string(text), nil
}

func isOctal(c byte) bool { return c >= '0' && c <= '7' }

// skipImage passes over the bytes of an inline image, up to a lone "EI".
func skipImage(data []byte) []byte {
	for {
		before, after, found := bytes.Cut(data, []byte("EI"))
		if !found || len(after) == 0 {
			return nil
		}
		if len(before) > 0 && strings.IndexByte(whiteSpace+">", before[len(before)-1]) >= 0 && strings.IndexByte(whiteSpace, after[0]) >= 0 {
			return after
		}
		data = after
	}
}
