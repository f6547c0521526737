package when

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// A slot is a fact that a pattern can capture.
type slot uint8

const (
	slotNone slot = iota
	slotYear
	slotShortYear
	slotMonth
	slotDay
	slotFirst  // of two numbers, of which one is the month
	slotSecond // the other
	slotWeekday
	slotOffset
	slotWhich
	slotInWeek
	slotOnward
	slotHoliday
	slotEaster
	slotPart
	slotNth
	slotCount
	slotUnit
	slotEvery
	slotHour
	slotAsHour // the next count is an hour
	slotHourMinute
	slotMinute
	slotMeridiem
	slotZone
	slotEast
	slotWest
	slotThru // what follows ends a range
	slotAlso // what follows is the next of a list
	slotOr
	slotWeak
)

// A terminal is a name that patterns use. It matches the terms listed under
// that name, or else a number from least to most, of so many digits.
type terminal struct {
	name                 string
	slot                 slot
	least, most          int
	minDigits, maxDigits int
}

var terminals = [...]terminal{
	{"YYYY", slotYear, 1900, 2199, 4, 4},
	{"OLD", slotYear, 1000, 1899, 4, 4},
	{"YY", slotShortYear, 0, 99, 2, 2},
	{"MM", slotMonth, 1, 12, 1, 2},
	{"DAY", slotDay, 1, 31, 1, 2},
	{"A", slotFirst, 1, 31, 1, 2},
	{"B", slotSecond, 1, 31, 1, 2},
	{"HOUR", slotHour, 0, 24, 1, 2},
	{"HHMM", slotHourMinute, 100, 2359, 3, 4},
	{"MILITARY", slotHourMinute, 500, 2359, 4, 4},
	{"MINUTE", slotMinute, 0, 59, 2, 2},
	{"SECOND", slotNone, 0, 59, 2, 2},
	{"COUNT", slotCount, 1, 240, 1, 3},
	{"EAST", slotEast, 0, 14, 1, 2},
	{"WEST", slotWest, 0, 12, 1, 2},
	{name: "MONTH", slot: slotMonth},
	{name: "ORDINAL", slot: slotDay},
	{name: "WEEKDAY", slot: slotWeekday},
	{name: "WEEKDAYS", slot: slotWeekday},
	{name: "WD", slot: slotWeekday},
	{name: "OFFSET", slot: slotOffset},
	{name: "WHICH", slot: slotWhich},
	{name: "PART", slot: slotPart},
	{name: "MERIDIEM", slot: slotMeridiem},
	{name: "NTH", slot: slotNth},
	{name: "SPELT", slot: slotCount},
	{name: "UNIT", slot: slotUnit},
	{name: "ZONE", slot: slotZone},
	{name: "YEAR", slot: slotYear},
	{name: "EVERY", slot: slotEvery},
	{name: "INWEEK", slot: slotInWeek},
	{name: "ONWARD", slot: slotOnward},
	{name: "HOLIDAY", slot: slotHoliday},
	{name: "EASTER", slot: slotEaster},
	{name: "ASHOUR", slot: slotAsHour},
	{name: "THRU", slot: slotThru},
	{name: "ALSO", slot: slotAlso},
	{name: "OR", slot: slotOr},
	{name: "WEAK", slot: slotWeak},
}

// terminalNamed panics on an unknown name, which can only be a slip in a table.
func terminalNamed(name string) int {
	for i := range terminals {
		if len(terminals[i].name) == len(name) && strings.EqualFold(terminals[i].name, name) {
			return i
		}
	}
	panic("when: the grammar has no slot " + name)
}

// A grammar is a language's rules and terms, ready to match.
type grammar struct {
	rules map[string]*rule
	words map[string]*word
	// mentions and amounts are the two things that can be looked for.
	mentions, amounts goal
	// shapes has, by first byte, a bit for the length of each of words. It spares most tokens a look-up.
	shapes [256]uint32
	// numbers holds the terminals that each number of one or two digits fits.
	numbers [2][100]set
	// literals counts the words that patterns spell out.
	literals int
	// spare is room for the choices of many items, allocated at once.
	spare []choice
}

// A set holds terminals, and words that patterns spell out. Words share bits, so
// a set can only show that one is not in it.
type set struct{ terminals, words uint64 }

func (s set) meets(t set) bool { return s.terminals&t.terminals|s.words&t.words != 0 }

func (s *set) add(t set) { s.terminals, s.words = s.terminals|t.terminals, s.words|t.words }

// A word is what the grammar knows of one.
type word struct {
	terms []term
	is    set
}

// A goal is the rules that make a mention, and what they can begin with.
type goal struct {
	tops  []top
	opens set
}

type top struct {
	kind Kind
	rule *rule
}

type term struct {
	terminal, value int
	rest            []string
	dotted          bool
	needs           lang.Case
}

type rule struct {
	patterns []pattern
	// opens is what a match can begin with.
	opens set
}

type pattern struct {
	items []item
	opens set
	// needs holds the terminals without which its first items cannot match.
	needs uint64
}

type item struct {
	choices                  []choice
	opens                    set
	optional, joined, negate bool
	boundary                 bool
	fill                     capture
}

// A choice is a word, a rule or else a terminal.
type choice struct {
	word     string
	rule     *rule
	terminal int
}

var grammars = [lang.Count]func() *grammar{once(lang.English), once(lang.German), once(lang.French), once(lang.Spanish)}

func once(id lang.ID) func() *grammar {
	return sync.OnceValue(func() *grammar { return compile(id.Language()) })
}

func compile(l *lang.Language) *grammar {
	g := &grammar{rules: make(map[string]*rule, 40), words: make(map[string]*word, 400)}
	for _, terms := range l.Terms {
		g.addTerms(terms)
	}
	for _, r := range l.Grammar {
		target := g.rule(r.Name)
		for line := range strings.Lines(strings.TrimSpace(r.Patterns)) {
			items := make([]item, 0, strings.Count(line, " ")+1)
			for text := range strings.FieldsSeq(line) {
				items = append(items, g.item(text))
			}
			target.patterns = append(target.patterns, pattern{items: items, needs: required(items)})
		}
	}
	for _, r := range g.rules {
		for _, p := range r.patterns {
			for n := range p.items {
				p.items[n].opens = g.first(p.items[n].choices)
			}
		}
	}
	for n := range 100 {
		g.numbers[0][n], g.numbers[1][n] = fitting(n, 1), fitting(n, 2)
	}
	g.mentions = g.goal([]top{
		{Dates, g.rule("days")}, {Times, g.rule("times")}, {Times, g.rule("loose")},
		{Repeat, g.rule("repeat")}, {Week, g.rule("week")}, {Length, g.rule("length")},
	})
	g.amounts = g.goal([]top{{Amount, g.rule("amount")}})
	return g
}

func (g *grammar) goal(tops []top) goal {
	found := goal{tops: tops}
	for _, top := range tops {
		found.opens.add(g.open(top.rule))
	}
	return found
}

// required returns the terminals that the first few items of a pattern insist on.
func required(items []item) (needs uint64) {
	for _, it := range items[:min(len(items), 4)] {
		if len(it.choices) == 1 && !it.optional && !it.negate && it.choices[0].rule == nil && it.choices[0].word == "" {
			needs |= 1 << it.choices[0].terminal
		}
	}
	return needs
}

// fitting returns the terminals that a number of so many digits fits.
func fitting(number, digits int) set {
	var s set
	for i := range terminals {
		if n := &terminals[i]; n.minDigits <= digits && digits <= n.maxDigits && n.least <= number && number <= n.most {
			s.terminals |= 1 << i
		}
	}
	return s
}

func (g *grammar) word(text string) *word {
	w := g.words[text]
	if w == nil {
		w = &word{}
		g.words[text] = w
		g.shapes[text[0]] |= 1 << (len(text) % 32)
	}
	return w
}

func (g *grammar) addTerms(terms lang.Terms) {
	terminal := terminalNamed(terms.Slot)
	for n, list := range strings.Split(terms.List, "|") {
		for text := range strings.FieldsSeq(list) {
			t := term{terminal: terminal, value: terms.First + n}
			text, t.dotted = strings.CutSuffix(text, ".")
			if unicode.IsUpper(rune(text[0])) && text[0] < unicode.MaxASCII {
				t.needs = lang.Capital
			}
			for head, rest := range lang.Entries(text) {
				t.rest = rest
				w := g.word(head)
				w.terms = append(w.terms, t)
				w.is.terminals |= 1 << terminal
			}
		}
	}
}

func (g *grammar) rule(name string) *rule {
	if g.rules[name] == nil {
		g.rules[name] = &rule{}
	}
	return g.rules[name]
}

func (g *grammar) item(text string) item {
	var it item
	if text == "$" {
		return item{boundary: true}
	}
	if fill, ok := strings.CutPrefix(text, "="); ok {
		name, value, _ := strings.Cut(fill, ":")
		it.fill.slot = terminals[terminalNamed(name)].slot
		it.fill.value, _ = strconv.Atoi(value) // no value means 0
		return it
	}
	text, it.negate = strings.CutPrefix(text, "!")
	text, it.joined = strings.CutPrefix(text, "~")
	text, it.optional = strings.CutSuffix(text, "?")
	n := strings.Count(text, "|") + 1
	if len(g.spare) < n {
		g.spare = make([]choice, 256)
	}
	it.choices, g.spare = g.spare[:0:n], g.spare[n:]
	for name := range strings.SplitSeq(text, "|") {
		c := choice{word: name}
		switch {
		case name == "BAR":
			c.word = "|"
		case name == "TILDE":
			c.word = "~"
		case name[0] == '<':
			c = choice{rule: g.rule(strings.Trim(name, "<>"))}
		case 'A' <= name[0] && name[0] <= 'Z':
			c = choice{terminal: terminalNamed(name)}
		}
		it.choices = append(it.choices, c)
	}
	return it
}

// open works out what r can begin with, so that matching can skip it at a glance.
func (g *grammar) open(r *rule) set {
	if r.opens != (set{}) {
		return r.opens
	}
	for n := range r.patterns {
		p := &r.patterns[n]
		end := slices.IndexFunc(p.items, func(it item) bool { return it.choices != nil && !it.optional && !it.negate })
		for _, it := range p.items[:end+1] {
			if !it.negate {
				p.opens.add(g.first(it.choices))
			}
		}
		r.opens.add(p.opens)
	}
	return r.opens
}

// first returns what one of the choices can begin with.
func (g *grammar) first(choices []choice) set {
	var s set
	for _, c := range choices {
		switch {
		case c.rule != nil:
			s.add(g.open(c.rule))
		case c.word == "":
			s.terminals |= 1 << c.terminal
		default:
			w := g.word(c.word)
			if w.is.words == 0 {
				w.is.words = 1 << (g.literals % 64)
				g.literals++
			}
			s.words |= w.is.words
		}
	}
	return s
}

// lookup returns what is known of a token's word.
func (g *grammar) lookup(text string) word {
	if text != "" && g.shapes[text[0]]&(1<<(len(text)%32)) != 0 {
		if w := g.words[text]; w != nil {
			return *w
		}
	}
	return word{}
}
