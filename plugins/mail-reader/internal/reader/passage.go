package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/emaildrop/emaildrop/sdk"
)

// A passage is the text of a body or of an attachment.
type passage struct {
	text string
	// source and unsure are those of the [sdk.Document] that it is from, if any.
	source string
	unsure []string
	// transcribed is set for words that a tool has read off a file.
	transcribed bool
}

// shown heads the words of a tool with where they came from.
func (p passage) shown() string {
	if p.source == "" {
		return p.text
	}
	return fmt.Sprintf("---------- From %s ----------\n%s", p.source, p.text)
}

// mark says where an event was found, and holds it if it rests on a word that may have been misread.
func (p passage) mark(event sdk.Event) sdk.Event {
	event.FoundIn, event.Review = p.source, cmp.Or(event.Review, p.doubt(event.Evidence, event.Title))
	if day := strconv.Itoa(event.Start.Wall.Day()); p.transcribed && event.Review == "" && event.RRule == "" && !p.hasNumber(day) {
		event.Review = "No date was made out in figures, so the day is counted from when the mail was sent."
	}
	return event
}

func (p passage) markChange(change sdk.Change) sdk.Change {
	if change.Review = cmp.Or(change.Review, p.doubt(change.Evidence, "")); change.Otherwise.UID != "" {
		change.Otherwise = p.mark(change.Otherwise)
	}
	return change
}

// doubt looks at the title, and at the numbers in and near the evidence, since
// a flyer gives the day and the time on lines of their own.
func (p passage) doubt(evidence, title string) string {
	if len(p.unsure) == 0 {
		return ""
	}
	near := slices.DeleteFunc(strings.Fields(p.around(evidence)), func(word string) bool { return !hasDigit(word) })
	bare := func(word string) string { return strings.ToLower(strings.TrimFunc(word, unicode.IsPunct)) }
	for _, word := range slices.Concat(near, strings.Fields(title)) {
		if slices.ContainsFunc(p.unsure, func(unsure string) bool { return bare(unsure) == bare(word) && bare(word) != "" }) {
			return fmt.Sprintf("%q may have been misread; compare it with the original.", cut(word, 40))
		}
	}
	return ""
}

func (p passage) hasNumber(number string) bool {
	for digits := range strings.FieldsFuncSeq(p.text, func(r rune) bool { return !unicode.IsDigit(r) }) {
		if strings.TrimPrefix(digits, "0") == number {
			return true
		}
	}
	return false
}

func hasDigit(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }

// around returns the evidence and the lines next to it. A row of a table stands by itself.
func (p passage) around(evidence string) string {
	const reach = 2
	first, _, _ := strings.Cut(evidence, "\n")
	before, after, found := strings.Cut(p.text, first)
	if !found || first == "" {
		return evidence
	}
	isBreak := func(r rune) bool { return r == '\n' }
	start, end := strings.LastIndex(before, "\n")+1, len(before)+len(first)+strings.Index(after+"\n", "\n")
	line := p.text[start:end]
	if strings.Contains(line, " | ") {
		return evidence + "\n" + line
	}
	above := strings.FieldsFunc(p.text[max(start-maxLine, 0):start], isBreak)
	below := strings.FieldsFunc(cut(p.text[end:], maxLine), isBreak)
	return strings.Join(slices.Concat([]string{evidence, line}, above[max(len(above)-reach, 0):], below[:min(len(below), reach)]), "\n")
}
