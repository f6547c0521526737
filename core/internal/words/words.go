// Package words reduces a title or a sentence to what can be compared, in
// English, German, French and Spanish.
package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/emaildrop/emaildrop/core/internal/plain"
)

// maxText bounds what is read of one text.
const maxText = 1000

// A Set is telling words, sorted, without case, accents or plural endings.
type Set []string

// Of returns the telling words of some texts.
func Of(texts ...string) (set Set) {
	for _, text := range texts {
		for _, word := range split(text) {
			if word = fold(word); !idle[word] {
				set = append(set, stem(word))
			}
		}
	}
	return set.sorted()
}

func (s Set) sorted() Set {
	slices.Sort(s)
	return slices.Compact(s)
}

// Has also finds a long word at either end of a compound: "Training" in "Handballtraining".
func (s Set) Has(word string) bool {
	const long = 5
	if _, found := slices.BinarySearch(s, word); found || len(word) < long {
		return found
	}
	return slices.ContainsFunc(s, func(own string) bool {
		short, whole := own, word
		if len(short) > len(whole) {
			short, whole = whole, short
		}
		return len(short) >= long && (strings.HasPrefix(whole, short) || strings.HasSuffix(whole, short))
	})
}

// Share returns the part of s that other has too, and 0 if s is empty.
func (s Set) Share(other Set) float64 {
	count := 0
	for _, word := range s {
		if other.Has(word) {
			count++
		}
	}
	return float64(count) / float64(max(len(s), 1))
}

// Within reports whether s has words, and other has them all.
func (s Set) Within(other Set) bool { return s.Share(other) == 1 }

// Vague reports whether s says no more than "the class" does.
func (s Set) Vague() bool {
	return !slices.ContainsFunc(s, func(word string) bool { return !slices.Contains(vague, word) })
}

// Alike reports whether the shorter of two titles has most of its words in the longer.
func Alike(a, b Set) bool { return max(a.Share(b), b.Share(a)) > 0.6 }

// Names returns the words by which texts say whom something is for: "for Mason Novak", "Emma's".
func Names(texts ...string) (set Set) {
	for _, text := range texts {
		all, naming := split(text), false
		for i, word := range all {
			folded := fold(word)
			isName := isCapitalised(word) && !idle[folded]
			if isName && (naming || i+1 < len(all) && all[i+1] == "s") {
				set = append(set, stem(folded))
			}
			naming = naming && isName || beforeName[folded]
		}
	}
	return set.sorted()
}

// Capitalised returns the words of a sentence, after the first, that begin with a capital.
func Capitalised(text string) []string {
	all := split(text)
	return slices.DeleteFunc(all[min(len(all), 1):], func(word string) bool { return !isCapitalised(word) })
}

func isCapitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

// Numbers holds what texts number, such as "Grade 3" or "U11", by the word before the number.
type Numbers map[string][]string

// NumbersOf finds the numbers in some texts.
func NumbersOf(texts ...string) Numbers {
	numbers := Numbers{}
	for _, text := range texts {
		before := ""
		for _, word := range split(fold(text)) {
			if at := strings.IndexFunc(word, unicode.IsDigit); at >= 0 {
				if at > 0 {
					before = word[:at]
				}
				if before != "" && !idle[before] {
					numbers[stem(before)] = append(numbers[stem(before)], stem(word[at:]))
				}
				word = ""
			}
			before = word
		}
	}
	return numbers
}

// Clash reports whether both number one thing, and never alike.
func (n Numbers) Clash(other Numbers) bool {
	for thing, ours := range n {
		if theirs := other[thing]; theirs != nil && !slices.ContainsFunc(ours, func(number string) bool { return slices.Contains(theirs, number) }) {
			return true
		}
	}
	return false
}

// Squash returns only the letters and digits of text, folded, so that
// "TN-4XK92" is found in "tn 4xk92", and a domain's name in a signature.
func Squash(text string) string { return strings.Join(strings.FieldsFunc(fold(text), isGap), "") }

func split(text string) []string {
	return strings.FieldsFunc(norm.NFC.String(plain.Clip(text, maxText)), isGap)
}

func isGap(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
}

func stem(word string) string { return strings.TrimSuffix(word, "s") }
