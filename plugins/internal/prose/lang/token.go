package lang

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Token is a word, a run of digits, a link or one mark of punctuation.
type Token struct {
	// Word is the text in lower case and without accents. Every dash is "-".
	Word string
	// Start and End are byte offsets in the text.
	Start, End int
	// Cues are set by [Language.Mark].
	Cues Cue
	Kind Kind
	Case Case
	// Gap is what lies between this token and the one before.
	Gap Gap
}

// Kind says what a token is made of.
type Kind uint8

// The kinds of token. A Symbol is an emoji or other ornament.
const (
	Word Kind = iota
	Number
	Punct
	Symbol
	Link
)

// Case says how a word is capitalised.
type Case uint8

// A single capital letter counts as Upper.
const (
	Lower Case = iota
	Capital
	Upper
)

// Gap is the white space before a token.
type Gap uint8

// A Wide gap is a tab or three spaces, such as sets columns apart.
const (
	Joined Gap = iota
	Space
	Wide
)

// Is reports whether t has any of the cues.
func (t Token) Is(cues Cue) bool { return t.Cues&cues != 0 }

// OneOf reports whether t is one of the marks of punctuation.
func (t Token) OneOf(marks string) bool {
	return t.Kind == Punct && t.Word != "" && strings.Contains(marks, t.Word)
}

// Tokens is a run of tokens.
type Tokens []Token

// At returns the i'th token, or outside the run a wordless mark after a wide gap.
func (ts Tokens) At(i int) Token {
	if i < 0 || i >= len(ts) {
		return Token{Kind: Punct, Gap: Wide}
	}
	return ts[i]
}

// Between returns the tokens from one index up to another, or none if the second comes first.
func (ts Tokens) Between(from, to int) Tokens {
	to = min(max(to, 0), len(ts))
	return ts[min(max(from, 0), to):to]
}

// Cues returns every cue that one of the tokens has.
func (ts Tokens) Cues() Cue {
	var all Cue
	for i := range ts {
		all |= ts[i].Cues
	}
	return all
}

// Has reports whether one of the tokens has one of the cues.
func (ts Tokens) Has(cues Cue) bool { return ts.Cues()&cues != 0 }

// Words counts the tokens that are words.
func (ts Tokens) Words() int {
	n := 0
	for i := range ts {
		if ts[i].Kind == Word {
			n++
		}
	}
	return n
}

// Tokenize appends the tokens of text[from:to] to ts.
func Tokenize(ts Tokens, text string, from, to int) Tokens {
	text = text[:to]
	spaces := 1
	for i := from; i < to; {
		if text[i] == ' ' {
			spaces, i = spaces+1, i+1
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		t := Token{Start: i, End: i + size, Gap: gapOf(spaces)}
		switch {
		case unicode.IsSpace(r):
			if spaces++; r == '\t' {
				spaces += 2
			}
			i += size
			continue
		case isDigit(r):
			for t.End < to && isDigit(rune(text[t.End])) {
				t.End++
			}
			t.Kind, t.Word = Number, text[i:t.End]
		case unicode.IsLetter(r):
			scanWord(&t, text)
		case r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Mn):
			i += size
			continue
		default:
			t.Kind, t.Word = mark(r, text[i:t.End])
		}
		ts, i, spaces = append(ts, t), t.End, 0
	}
	return ts
}

func gapOf(spaces int) Gap {
	if spaces >= 3 {
		return Wide
	}
	return Gap(min(spaces, 1))
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// scanWord extends t over the word or link that it begins.
func scanWord(t *Token, text string) {
	letters, capitals, plain := 0, 0, true
	end := t.Start
	for end < len(text) {
		if c := text[end]; 'a' <= c && c <= 'z' {
			letters, end = letters+1, end+1
			continue
		} else if c == ' ' {
			break
		}
		r, size := utf8.DecodeRuneInString(text[end:])
		if r == '\'' || r == '’' {
			if next, _ := utf8.DecodeRuneInString(text[end+size:]); !unicode.IsLetter(next) {
				break
			}
			if elided(text[t.Start:end]) {
				end, plain = end+size, false
				break
			}
		} else if !unicode.IsLetter(r) && (r < utf8.RuneSelf || !unicode.Is(unicode.Mn, r)) {
			break
		} else if letters++; unicode.IsUpper(r) {
			capitals++
		}
		end, plain = end+size, false
	}
	t.End, t.Word = end, text[t.Start:end]
	if rest := text[end:]; strings.HasPrefix(rest, "://") || t.Word == "www" || len(rest) > 1 && rest[0] == '@' && rest[1] > '9' {
		if n := strings.IndexAny(rest, " \t\r\n<>\"()[]"); n >= 0 {
			rest = rest[:n]
		}
		t.End += len(strings.TrimRight(rest, ".,;:!?"))
		t.Kind, t.Word = Link, text[t.Start:t.End]
		return
	}
	if capitals == letters {
		t.Case = Upper
	} else if capitals > 0 {
		t.Case = Capital
	}
	if !plain {
		t.Word = Fold(t.Word)
	}
}

// elided reports whether word is a French one that has lost its vowel, as in l'école.
func elided(word string) bool {
	return len(word) == 1 && strings.ContainsAny(word, "cdjlmnstCDJLMNST") || word == "qu" || word == "jusqu"
}

func mark(r rune, text string) (Kind, string) {
	switch r {
	case '‐', '‑', '‒', '–', '—', '−':
		return Punct, "-"
	case '‘', '’':
		return Punct, "'"
	case '“', '”', '„', '«', '»':
		return Punct, `"`
	case '·', '•', '│':
		return Punct, "|"
	case '€', '£', '¥':
		return Punct, "$"
	case '°', '©', '¿', '¡', '→':
		return Punct, text
	}
	if r < utf8.RuneSelf {
		return Punct, text
	}
	return Symbol, text
}

// Fold returns text in lower case and without accents.
func Fold(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	return strings.Map(func(r rune) rune {
		r = unicode.ToLower(r)
		const latin = "aaaaaaæceeeeiiiiðnooooo÷ouuuu" // U+00E0 to U+00FC
		switch {
		case r < utf8.RuneSelf:
			return r
		case r == '’':
			return '\''
		case 'à' <= r && r <= 'ü':
			return []rune(latin)[r-'à']
		case unicode.Is(unicode.Mn, r):
			return -1
		}
		return r
	}, text)
}

func isASCII(text string) bool {
	for _, c := range []byte(text) {
		if c >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
