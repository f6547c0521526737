// Package lang splits text into tokens and holds all that is known of each
// language: its vocabulary and its date grammar, as tables.
//
// In every table, entries are set apart by spaces, and an underscore stands for
// a space within a phrase.
package lang

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
)

// A Table describes one language.
type Table struct {
	// DayFirst says that 3/4 is the third of April whoever reads it, and
	// Clock24 that 8:00 is in the morning unless something says otherwise.
	DayFirst, Clock24 bool
	// Compounds says that the end of a long word gives its sense, and that
	// every noun has a capital.
	Compounds bool
	// PastEnding marks the past tense of a regular verb, and FutureEndings its future.
	PastEnding    string
	FutureEndings []string
	// Sooner lists the words that turn an amount of time towards the present.
	Sooner []string
	// Due goes before the title of a deadline that does not show itself to be one.
	Due string

	Terms   []Terms
	Grammar []Rule
	Cues    []Words
}

// Words lists the words and phrases that give a cue. A phrase hides what its
// words would suggest on their own.
type Words struct {
	Cue  Cue
	List string
}

// each lists every phrase that one of heads makes with one of tails.
func each(heads, tails string) string {
	var list strings.Builder
	for head := range strings.FieldsSeq(heads) {
		for tail := range strings.FieldsSeq(tails) {
			list.WriteString(head + "_" + tail + " ")
		}
	}
	return list.String()
}

// Terms lists the words that can fill a slot of the grammar. Each "|" in List
// raises the value by one. A full stop at an entry's end is optional, and an
// entry with capitals matches only words that have them.
type Terms struct {
	Slot  string
	First int
	List  string
}

// A Rule gives the patterns of one part of the date grammar, one a line. Rules
// with the same name add up. A pattern is a series of items:
//
//	at, -      that word or mark
//	MONTH      one of the Terms for that slot, or a number that fits it
//	BAR, TILDE the marks | and ~
//	<day>      the rule of that name
//	a|b        either
//	a?         optional
//	~a         with no space before it
//	!a         not before a; takes no token
//	$          not before a word that the last number may count or name
//	=thru      no token, but fills that slot; =hour:12 gives a value
type Rule struct {
	Name     string
	Patterns string
}

// A Language is a Table made ready for use.
type Language struct {
	Table
	words map[string]entry
}

type entry struct {
	cues    Cue
	phrases []phrase
}

type phrase struct {
	rest []string
	cue  Cue
}

// An ID names a language.
type ID int

// The languages that are understood.
const (
	English ID = iota
	German
	French
	Spanish
	// Count is the number of languages.
	Count
)

// languages are each built on first use, since a process may read only one mail.
var languages = [Count]func() *Language{once(english), once(german), once(french), once(spanish)}

// Language returns the language that id names.
func (id ID) Language() *Language { return languages[id]() }

func once(table func() Table) func() *Language {
	return sync.OnceValue(func() *Language {
		l := &Language{Table: table(), words: make(map[string]entry, 1700)}
		shared := common()
		l.Terms, l.Grammar = append(l.Terms, shared.Terms...), append(l.Grammar, shared.Grammar...)
		for _, words := range append(l.Cues, shared.Cues...) {
			for head, rest := range Entries(words.List) {
				e := l.words[head]
				if len(rest) == 0 {
					e.cues |= words.Cue
				} else {
					e.phrases = append(e.phrases, phrase{rest, words.Cue})
				}
				l.words[head] = e
			}
		}
		return l
	})
}

// Entries yields each entry of a list as its first word and the words after it.
func Entries(list string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		var tokens Tokens
		for text := range strings.FieldsSeq(list) {
			var rest []string
			if plain := !strings.ContainsFunc(text, func(r rune) bool { return r < '_' || r > 'z' }); plain {
				if head, tail, phrase := strings.Cut(text, "_"); phrase {
					text, rest = head, strings.Split(tail, "_")
				}
			} else {
				tokens = Tokenize(tokens[:0], text, 0, len(text))
				text = tokens[0].Word
				for _, t := range tokens[1:] {
					if t.Word != "_" {
						rest = append(rest, t.Word)
					}
				}
			}
			if !yield(text, rest) {
				return
			}
		}
	}
}

// Follow reports whether the tokens from i on are the given words.
func (ts Tokens) Follow(i int, words []string) bool {
	if i+len(words) > len(ts) {
		return false
	}
	for n, word := range words {
		if ts[i+n].Word != word {
			return false
		}
	}
	return true
}

// Detect returns the language whose commonest words ts has most of.
func Detect(ts Tokens) ID {
	var votes [Count]int
	for i := range ts[:min(len(ts), 600)] {
		if id, ok := telltale(ts[i].Word); ok && (len(ts[i].Word) > 1 || ts[i].Case == Lower) {
			votes[id]++
		}
	}
	best := English
	for id := range Count {
		if votes[id] > votes[best] {
			best = id
		}
	}
	return best
}

// Mark sets the cues of each token.
func (l *Language) Mark(ts Tokens) {
	for i := 0; i < len(ts); {
		e := l.lookup(ts, i)
		length, cue := 1, Cue(0)
		for _, p := range e.phrases {
			if n := len(p.rest) + 1; n >= length && ts.Follow(i+1, p.rest) {
				if n > length {
					length, cue = n, 0
				}
				cue |= p.cue
			}
		}
		if length == 1 {
			ts[i].Cues = e.cues
			if e.cues&Function != 0 && (hyphenated(ts, i) || hyphenated(ts, i+2)) {
				ts[i].Cues &= Occasion
			}
			if l.Compounds && ts[i].Case == Lower && e.cues.Has(Verb) {
				ts[i].Cues &^= Occasion
			}
			i++
			continue
		}
		for end := i + length; i < end; i++ {
			kept := Abbrev
			if cue&(Occasion|Venue) == 0 {
				kept |= Function | Future | Modal | Presents
			}
			ts[i].Cues = cue | l.words[ts[i].Word].cues&kept
		}
	}
}

// hyphenated reports whether a hyphen ties the i'th token to the word before, as in weigh-in.
func hyphenated(ts Tokens, i int) bool {
	word, dash := ts.At(i), ts.At(i-1)
	return word.Kind == Word && word.Gap == Joined && dash.Word == "-" && dash.Gap == Joined &&
		dash.End-dash.Start == 1 && ts.At(i-2).Kind == Word
}

// lookup finds a word, or else guesses its sense from its form.
func (l *Language) lookup(ts Tokens, i int) entry {
	t := &ts[i]
	e := l.words[t.Word]
	switch {
	case t.Kind != Word || len(t.Word) <= 2:
	case e.cues == 0:
		if e.cues = l.noun(t); t.Case == Lower && i > 0 {
			e.cues = cmp.Or(l.verb(ts, i, e.cues), e.cues)
		}
	case l.Compounds && e.cues&^(Outdoor|Indoor|Evening|Morning) == 0:
		e.cues |= l.noun(t)
	}
	return e
}

// noun knows a plural by its singular, and a compound by its last part.
func (l *Language) noun(t *Token) Cue {
	const nouns = Occasion | Venue | Street | Evening | Morning | Outdoor | Indoor | Generic
	var cues Cue
	if singular, ok := strings.CutSuffix(t.Word, "s"); ok && len(singular) > 2 {
		cues = l.words[strings.TrimSuffix(singular, "'")].cues & (nouns | Aside | Numbered) &^ (Street | Venue)
	}
	if l.Compounds && t.Case != Lower && len(t.Word) < 40 {
		for cut := 3; cut <= len(t.Word)-3 && cues == 0; cut++ {
			cues = l.words[t.Word[cut:]].cues & nouns &^ Generic
		}
	}
	return cues
}

// verb knows a verb by its ending and by the word before it.
func (l *Language) verb(ts Tokens, i int, asNoun Cue) Cue {
	word, before := ts[i].Word, &ts[i-1]
	switch {
	case asNoun != 0 || before.Kind > Number || before.Is(Article|Prep|At|Joins):
		return 0
	case l.PastEnding != "" && len(word) > 4 && strings.HasSuffix(word, l.PastEnding) && word[len(word)-3] != 'e':
		if before.Is(Verb | Filler | And) {
			return Verb | Deed
		}
		return Verb | Past
	case before.Is(Modal) && !hyphenated(ts, i+2):
		return Verb | Deed
	case len(word) > 6 && slices.ContainsFunc(l.FutureEndings, func(end string) bool { return strings.HasSuffix(word, end) }):
		return Verb | Deed | Future
	}
	return 0
}
