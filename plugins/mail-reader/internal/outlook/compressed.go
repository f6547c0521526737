package outlook

import "errors"

const maxRTF = 16 << 20

// rtfPreset is what the window holds at the start (MS-OXRTFCP, 2.1.2.1).
const rtfPreset = `{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript ` +
	`\fdecor MS Sans SerifSymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0` + "\r\n" +
	`\par \pard\plain\f0\fs20\b\i\u\tab\tx`

// decompressRTF undoes MS-OXRTFCP, an LZ77 with a window of 4 KiB.
func decompressRTF(data []byte) ([]byte, error) {
	c := cursor{data: data}
	_, _, method, _ := c.uint32(), c.uint32(), c.take(4), c.uint32()
	if string(method) != "LZFu" {
		return c.data, nil
	}
	const window = 4096
	out := []byte(rtfPreset)
	for rest := c.data; len(rest) > 0; {
		if len(out) > maxRTF {
			return nil, errors.New("its RTF unpacks to more than 16 MiB, which is the limit")
		}
		flags := rest[0]
		rest = rest[1:]
		for bit := 0; bit < 8 && len(rest) > 0; bit++ {
			if flags>>bit&1 == 0 {
				out, rest = append(out, rest[0]), rest[1:]
				continue
			}
			if len(rest) < 2 {
				return nil, errCutShort
			}
			offset, length := int(rest[0])<<4|int(rest[1])>>4, int(rest[1])&15+2
			distance := (len(out) - offset) & (window - 1)
			if distance == 0 {
				return out[len(rtfPreset):], nil
			}
			if distance > len(out) {
				return nil, errCutShort
			}
			for range length {
				out = append(out, out[len(out)-distance])
			}
			rest = rest[2:]
		}
	}
	return out[len(rtfPreset):], nil
}
