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
	terms map[string][]term
	// tops are the rules that make a mention, and openers what they can begin with.
	tops    []top
	openers map[string]uint64
	// spare is room for the choices of many items, allocated at once.
	spare []choice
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
	// opens has a bit for each terminal that a match can begin with, and one,
	// shared with others, for each such word.
	opens uint64
}

type pattern struct {
	items []item
	opens uint64
}

type item struct {
	choices                  []choice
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
	g := &grammar{rules: make(map[string]*rule, 40), terms: make(map[string][]term, 400), openers: make(map[string]uint64, 100)}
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
			target.patterns = append(target.patterns, pattern{items: items})
		}
	}
	for _, r := range g.rules {
		g.open(r)
	}
	g.tops = []top{
		{Dates, g.rule("days")}, {Times, g.rule("times")}, {Times, g.rule("loose")},
		{Repeat, g.rule("repeat")}, {Week, g.rule("week")}, {Length, g.rule("length")},
	}
	return g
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
				g.terms[head] = append(g.terms[head], t)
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
func (g *grammar) open(r *rule) uint64 {
	if r.opens != 0 {
		return r.opens
	}
	for n := range r.patterns {
		p := &r.patterns[n]
		end := slices.IndexFunc(p.items, func(it item) bool { return it.choices != nil && !it.optional && !it.negate })
		for _, it := range p.items[:end+1] {
			for _, c := range it.choices {
				switch {
				case it.negate:
				case c.rule != nil:
					p.opens |= g.open(c.rule)
				case c.word == "":
					p.opens |= 1 << c.terminal
				default:
					if g.openers[c.word] == 0 {
						g.openers[c.word] = 1 << (len(terminals) + len(g.openers)%(64-len(terminals)))
					}
					p.opens |= g.openers[c.word]
				}
			}
		}
		r.opens |= p.opens
	}
	return r.opens
}
