package trust

import (
	"bytes"
	"io"
	"mime"
	"net/mail"
	"strings"
)

const (
	maxHeader  = 256 << 10
	maxField   = 16 << 10
	maxAddress = 320
)

// A Header is the fields of a mail that decide trust.
type Header struct {
	// From is a bare address in lower case. It is empty unless the mail has
	// exactly one From field, with exactly one address.
	From string
	// Own marks a notice or digest that emaildrop sent. Whoever forges the mark only goes unread.
	Own     bool
	results results
}

// ReadHeader reads at most the first 256 KiB of raw. A header that is longer,
// or malformed, gives the zero Header, which nobody trusts.
func ReadHeader(raw []byte) Header {
	var from, results, marks []string
	var open *[]string // the list whose last field is being unfolded
	relayed := false   // a Received has come below the topmost results
	for line := range bytes.Lines(raw[:min(len(raw), maxHeader)]) {
		line = bytes.TrimRight(line, "\r\n")
		switch {
		case len(line) == 0:
			h := header(from, results)
			h.Own = len(marks) > 0
			return h
		case bytes.ContainsAny(line, "\r\x00"): // other parsers would see more fields here
			return Header{}
		case line[0] == ' ' || line[0] == '\t':
			if open != nil {
				last := &(*open)[len(*open)-1]
				if *last += string(line); len(*last) > maxField {
					return Header{}
				}
			}
			continue
		}
		name, value, _ := bytes.Cut(line, []byte(":"))
		switch foldASCII(string(bytes.TrimRight(name, " \t"))) {
		case "from":
			open = &from
		case "authentication-results":
			if open = &results; relayed {
				open = nil
				continue
			}
		case "received":
			open, relayed = nil, len(results) > 0
			continue
		case "x-emaildrop":
			open = &marks
		default:
			open = nil
			continue
		}
		*open = append(*open, string(value))
	}
	return Header{}
}

func header(from, results []string) Header {
	if len(from) != 1 || len(from[0]) > maxField {
		return Header{}
	}
	// The display name is of no use here, so its charset need not be known.
	parser := mail.AddressParser{WordDecoder: &mime.WordDecoder{
		CharsetReader: func(_ string, input io.Reader) (io.Reader, error) { return input, nil },
	}}
	address, err := parser.Parse(strings.ToValidUTF8(from[0], "?"))
	if err != nil || len(address.Address) > maxAddress || strings.Count(address.Address, "@") != 1 {
		return Header{}
	}
	h := Header{From: foldASCII(address.Address)}
	if len(results) > 0 {
		h.results = stamp(results)
	}
	return h
}
