package reader

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// The limits of one call. Those of a single format are in its own package.
const (
	maxMessage = 64 << 20
	// maxAttachedDepth bounds mail within mail, and maxFiles the parts of all of them.
	maxAttachedDepth = 8
	maxFiles         = 2000
	// maxDecoded bounds the parts that are read, which nesting could multiply.
	maxDecoded = 2 * maxMessage
	// maxSource bounds one body or calendar before it is parsed.
	maxSource = 16 << 20

	// maxCompared bounds the events that each other one is compared with.
	maxCompared = 500

	// Together these keep a result under the 24 MiB and 250,000 fields that emaildrop accepts.
	maxText        = 1 << 20
	maxEvents      = 5000
	maxEventData   = 20 << 20
	maxEventFields = 230_000
	maxChanges     = 100
	maxSuggestions = 10
	maxWarnings    = 50
	maxLine        = 500
)

var errTooDeep = errors.New("mail is attached to mail more than 8 deep, which is the limit")

// admit returns as much of text as still fits in the result.
func (r *reading) admit(text string) string {
	if room := maxText - r.textSize; len(text) > room {
		r.warn(fmt.Sprintf("only the first %d MiB of text was read, which is the limit", maxText>>20))
		r.textSize = maxText
		// Between words, since half a number is another number.
		return text[:max(strings.LastIndexAny(text[:room], " \n"), 0)]
	}
	r.textSize += len(text)
	return text
}

// cut shortens text to at most size bytes, between two characters.
func cut(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}
