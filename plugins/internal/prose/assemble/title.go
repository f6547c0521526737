package assemble

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/decide"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
)

// title spells a name with a capital, and without shouting.
func title(sheet *propose.Sheet, name *propose.Phrase) string {
	text := strings.TrimSpace(strings.ReplaceAll(sheet.Spell(name.Words), `"`, ""))
	if before := sheet.Sentences[name.At].Tokens.At(name.From - 1).Word; before == "vs" || before == "v" {
		text = "vs " + text // an opponent's name alone tells little
	}
	if len(text) > 5 && !strings.ContainsFunc(text, unicode.IsLower) {
		text = unshout(text)
	}
	if first, size := utf8.DecodeRuneInString(text); unicode.IsLower(first) {
		return string(unicode.ToUpper(first)) + text[size:]
	}
	return text
}

// unshout leaves capitals only at the start of words, and in what may be initials.
func unshout(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		_, size := utf8.DecodeRuneInString(word)
		if len(word) > 3 || strings.ContainsAny(word[size:], "AEIOUYFN") && word != "PTA" && word != "PTO" {
			words[i] = word[:size] + strings.ToLower(word[size:])
		}
	}
	return strings.Join(words, " ")
}

// dueTitle spells a deadline's name so that, on a calendar, it is not taken for the event that it belongs to.
func dueTitle(sheet *propose.Sheet, f decide.Finding) string {
	name, at := f.Title.For, f.Lead().At
	switch {
	case name.Words.Has(lang.Deadline):
		return title(sheet, name)
	case slices.ContainsFunc(sheet.Sentences[at].Tokens, func(t lang.Token) bool { return t.Word == "rsvp" }):
		return "RSVP: " + title(sheet, name)
	}
	return sheet.MessageOf(at).Language.Due + ": " + title(sheet, name)
}
