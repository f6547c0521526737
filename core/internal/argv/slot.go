package argv

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// maxToken bounds a token, in bytes, whatever its slot.
const maxToken = 64 << 10

// A Slot stands for one whole token of an argv.
type Slot struct {
	source string
	match  func(token string) bool
	words  []string
	open   bool
}

// String returns the slot as emaildrop.hcl spells it.
func (s Slot) String() string { return s.source }

// Words returns all that a literal or a one_of accepts, and nil for any other slot.
func (s Slot) Words() []string { return s.words }

// Open reports whether the slot is a pattern or a text, whose words the caller chooses.
func (s Slot) Open() bool { return s.open }

// Accepts reports whether the slot takes token.
func (s Slot) Accepts(token string) bool { return len(token) <= maxToken && s.match(token) }

// Literal accepts word alone.
func Literal(word string) Slot {
	return Slot{source: strconv.Quote(word), words: []string{word}, match: func(token string) bool { return token == word }}
}

// OneOf accepts any of words.
func OneOf(words ...string) (Slot, error) {
	if len(words) == 0 {
		return Slot{}, errors.New("one_of needs at least one word")
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strconv.Quote(word)
	}
	source := "one_of(" + strings.Join(quoted, ", ") + ")"
	return Slot{source: source, words: words, match: func(token string) bool { return slices.Contains(words, token) }}, nil
}

// Number accepts a plain decimal from low to high: no exponent, hex or NaN.
func Number(low, high float64) (Slot, error) {
	if low > high {
		return Slot{}, fmt.Errorf("the minimum %v is above the maximum %v", low, high)
	}
	source := fmt.Sprintf("number(%s, %s)", strconv.FormatFloat(low, 'f', -1, 64), strconv.FormatFloat(high, 'f', -1, 64))
	return Slot{source: source, match: func(token string) bool {
		whole, fraction, pointed := strings.Cut(strings.TrimPrefix(token, "-"), ".")
		if !digits(whole) || pointed && !digits(fraction) {
			return false
		}
		value, err := strconv.ParseFloat(token, 64)
		return err == nil && low <= value && value <= high
	}}, nil
}

func digits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// Date accepts a day that exists, as YYYY-MM-DD.
func Date() Slot {
	return Slot{source: "date()", match: func(token string) bool {
		_, err := time.Parse(time.DateOnly, token)
		return err == nil
	}}
}

// Pattern accepts inert text that expression matches from end to end.
func Pattern(expression string) (Slot, error) {
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return Slot{}, err
	}
	// Wrapping the source in anchors would trust it to be balanced. The
	// leftmost-longest match is the whole token whenever any match is.
	compiled.Longest()
	return Slot{source: fmt.Sprintf("pattern(%q)", expression), open: true, match: func(token string) bool {
		return inert(token) && slices.Equal(compiled.FindStringIndex(token), []int{0, len(token)})
	}}, nil
}

// Text accepts inert text of at most length characters.
func Text(length int) (Slot, error) {
	if length < 1 {
		return Slot{}, errors.New("the length must be at least 1")
	}
	return Slot{source: fmt.Sprintf("text(%d)", length), open: true, match: func(token string) bool {
		return inert(token) && utf8.RuneCountInString(token) <= length
	}}, nil
}

// inert reports whether a program would take token for data: it is no flag,
// no @file, and holds no control character.
func inert(token string) bool {
	return !strings.HasPrefix(token, "-") && !strings.HasPrefix(token, "@") &&
		utf8.ValidString(token) && !strings.ContainsFunc(token, unicode.IsControl)
}
