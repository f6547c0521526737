package audit

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/plain"
)

// Each line ends in ,"prev":"…","hash":"…"}. The hash covers the stored bytes
// before its own field, so checking a line takes no knowledge of the others.
const (
	prevField = `,"prev":"`
	hashField = `","hash":"`
	lineEnd   = `"}`

	hashSize = 2 * sha256.Size
	sealSize = len(prevField) + hashSize + len(hashField) + hashSize + len(lineEnd)

	// origin is the prev of the first line.
	origin = "0000000000000000000000000000000000000000000000000000000000000000"
)

// seal returns e as the line that follows the one whose hash is prev.
func seal(e Entry, prev string) (line []byte, hash string, err error) {
	e.Prev, e.Hash = "", ""
	if line, err = e.MarshalJSON(); err != nil {
		return nil, "", err
	}
	if slices.ContainsFunc(line, func(b byte) bool { return b > '~' }) {
		var escaped bytes.Buffer
		if err := plain.JSON(&escaped, json.RawMessage(line)); err != nil {
			return nil, "", err
		}
		line = bytes.TrimSpace(escaped.Bytes())
	}
	line = slices.Grow(line[:len(line)-len("}")], sealSize+1)
	line = append(append(line, prevField...), prev...)
	hash = digest(line)
	line = append(append(line, hashField...), hash...)
	return append(line, lineEnd+"\n"...), hash, nil
}

// unseal returns the hashes that a line, without its newline, claims, and
// whether its own is true.
func unseal(line []byte) (prev, hash string, intact bool) {
	if len(line) < sealSize {
		return "", "", false
	}
	hashed := len(line) - len(lineEnd) - hashSize - len(hashField)
	prev = string(line[hashed-hashSize : hashed])
	hash = digest(line[:hashed])
	return prev, hash, string(line[hashed:]) == hashField+hash+lineEnd
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
