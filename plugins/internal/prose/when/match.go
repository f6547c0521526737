package when

import (
	"strconv"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// maxSteps bounds the search at one token, which keeps the whole linear.
const maxSteps = 4000

type capture struct {
	slot  slot
	value int
	// padded marks a number with a leading zero.
	padded bool
}

// A reading is what the grammar can make of one token.
type reading struct {
	terms  []term
	opens  uint64
	number int
}

// A Finder finds the mentions of time in one language. It keeps its buffers
// between calls, so it serves one goroutine.
type Finder struct {
	grammar  *grammar
	tokens   lang.Tokens
	readings []reading
	captures []capture
	steps    int
}

// NewFinder returns a Finder for a language.
func NewFinder(id lang.ID) *Finder { return &Finder{grammar: grammars[id]()} }

// Find returns the mentions in ts, which must have their cues. From left to
// right, it takes the longest that the grammar allows.
func (f *Finder) Find(ts lang.Tokens) []Mention {
	f.tokens, f.readings = ts, f.readings[:0]
	for i := range ts {
		f.readings = append(f.readings, f.read(ts[i]))
	}
	var found []Mention
	free := 0
	for i := 0; i < len(ts); i++ {
		if f.readings[i].opens == 0 || i > free && !f.canStart(i, free) {
			continue
		}
		if m, ok := f.longest(i); ok {
			if ts[i].Is(lang.Function) && m.To > i+1 && (m.Kind != Dates || m.Weak) {
				// "at 8" gives way to "8 pm", and "for two weeks" to "two weeks from today".
				if rest, ok := f.longest(i + 1); ok && rest.To > m.To {
					m = rest
				}
			}
			found = append(found, m)
			i, free = m.To-1, m.To
		}
	}
	return found
}

func (f *Finder) read(t lang.Token) reading {
	r := reading{terms: f.grammar.terms[t.Word], opens: f.grammar.openers[t.Word]}
	for _, term := range r.terms {
		r.opens |= 1 << term.terminal
	}
	if digits := len(t.Word); t.Kind == lang.Number && digits <= 4 {
		r.number, _ = strconv.Atoi(t.Word) // four digits always parse
		for i := range terminals {
			if n := &terminals[i]; n.minDigits <= digits && digits <= n.maxDigits && n.least <= r.number && r.number <= n.most {
				r.opens |= 1 << i
			}
		}
	}
	return r
}

// canStart refuses a number that is part of a code, an amount or a longer number.
func (f *Finder) canStart(i, free int) bool {
	t, before := f.tokens[i], f.tokens[i-1]
	if t.Kind != lang.Number {
		return t.Gap != lang.Joined || before.Kind != lang.Number
	}
	if t.Gap != lang.Joined {
		return true
	}
	if before.Kind == lang.Word {
		return before.Word == "t" && i-1 == free // 2027-03-09T07:45
	}
	return before.Word != "$" && before.Word != "#" && (i-1 == free || !continues(f.tokens, i-1))
}

// continues reports whether the i'th token is a mark that ties two numbers together.
func continues(ts lang.Tokens, i int) bool {
	switch mark := ts.At(i); mark.Word {
	case ".", ":", "/", "-":
		return mark.Gap == lang.Joined && ts.At(i-1).Kind == lang.Number && ts.At(i+1).Kind == lang.Number && ts.At(i+1).Gap == lang.Joined
	}
	return false
}

// canEnd refuses a mention that stops in the middle of a code or a number.
func (f *Finder) canEnd(end int) bool {
	last, next := f.tokens[end-1], f.tokens.At(end)
	if last.Kind != lang.Number || next.Gap != lang.Joined {
		return true
	}
	if next.Kind == lang.Word {
		return next.Word == "t"
	}
	if next.Word == "-" && f.tokens.At(end+2).Word == ":" {
		return true // 5/30-11:30
	}
	return !next.Is(lang.Measure) && !continues(f.tokens, end)
}

func (f *Finder) longest(start int) (best Mention, found bool) {
	f.steps = maxSteps
	for _, top := range f.grammar.tops {
		if top.rule.opens&f.readings[start].opens == 0 {
			continue
		}
		f.rule(top.rule, start, func(end int) {
			if end <= best.To || !f.canEnd(end) {
				return
			}
			if m, ok := build(top.kind, f.captures); ok && !f.counted(start, m) {
				m.From, m.To = start, end
				best, found = m, true
			}
		})
	}
	return best, found
}

// counted reports whether m begins with a number that belongs to the word
// before, as in "Room 9 May 5" and "ages 7-11".
func (f *Finder) counted(start int, m Mention) bool {
	before := f.tokens.At(start - 1)
	if f.tokens[start].Kind != lang.Number || f.tokens[start].Gap == lang.Wide || !before.Is(lang.Numbered) {
		return false
	}
	if m.Kind == Times {
		return m.Weak || m.Ranged && f.tokens.At(start+1).Gap != lang.Joined || m.Start.Meridiem == 0 && !before.Is(lang.Occasion|lang.Venue)
	}
	return m.Weak || m.Ranged || len(m.Days) > 1 || f.tokens.At(start+2).Kind == lang.Number && len(f.tokens.At(start+2).Word) < 3 && f.tokens.At(start+1).Kind == lang.Word
}

// rule calls then with the end of each match of r at i.
func (f *Finder) rule(r *rule, i int, then func(end int)) {
	if i >= len(f.tokens) || r.opens&f.readings[i].opens == 0 {
		return
	}
	for _, pattern := range r.patterns {
		f.items(pattern, i, then)
	}
}

func (f *Finder) items(items []item, i int, then func(end int)) {
	if f.steps--; f.steps < 0 {
		return
	}
	if len(items) == 0 {
		then(i)
		return
	}
	it, rest := &items[0], items[1:]
	switch {
	case it.boundary:
		if f.boundary(i) {
			f.items(rest, i, then)
		}
	case it.choices == nil:
		f.with(it.fill, rest, i, then)
	case it.negate:
		seen := false
		f.choices(it, nil, i, func(int) { seen = true })
		if !seen {
			f.items(rest, i, then)
		}
	default:
		f.choices(it, rest, i, then)
		if it.optional {
			f.items(rest, i, then)
		}
	}
}

func (f *Finder) choices(it *item, rest []item, i int, then func(end int)) {
	if i >= len(f.tokens) || it.joined && f.tokens[i].Gap != lang.Joined {
		return
	}
	t, r := &f.tokens[i], &f.readings[i]
	for _, c := range it.choices {
		switch {
		case c.rule != nil:
			if c.rule.opens&r.opens != 0 {
				f.rule(c.rule, i, func(end int) { f.items(rest, end, then) })
			}
		case c.word != "":
			if c.word == t.Word {
				f.items(rest, i+1, then)
			}
		case r.opens&(1<<c.terminal) == 0:
		case terminals[c.terminal].maxDigits > 0:
			f.with(capture{terminals[c.terminal].slot, r.number, t.Word[0] == '0'}, rest, i+1, then)
		default:
			f.terms(c.terminal, rest, i, then)
		}
	}
}

func (f *Finder) terms(terminal int, rest []item, i int, then func(end int)) {
	for _, term := range f.readings[i].terms {
		if term.terminal != terminal || f.tokens[i].Case < term.needs || !f.tokens.Follow(i+1, term.rest) {
			continue
		}
		end := i + 1 + len(term.rest)
		if dot := f.tokens.At(end); term.dotted && dot.Word == "." && dot.Gap == lang.Joined {
			end++
		}
		f.with(capture{slot: terminals[terminal].slot, value: term.value}, rest, end, then)
	}
}

func (f *Finder) with(c capture, rest []item, i int, then func(end int)) {
	f.captures = append(f.captures, c)
	f.items(rest, i, then)
	f.captures = f.captures[:len(f.captures)-1]
}

// boundary reports whether the number before i stands alone, unlike those of
// "at 19 Bramble Close" and "at 5 dollars".
func (f *Finder) boundary(i int) bool {
	t := f.tokens.At(i)
	switch {
	case t.Gap == lang.Wide:
		return true
	case t.Is(lang.Measure):
		return false
	case t.Kind != lang.Word:
		return true
	case t.Case != lang.Lower && f.tokens[i:min(i+4, len(f.tokens))].Has(lang.Street):
		return t.Is(lang.At | lang.Prep)
	}
	return t.Is(lang.Function) || len(f.readings[i].terms) > 0
}

// Month returns the month that a word names, or 0.
func (f *Finder) Month(t lang.Token) int {
	for _, term := range f.grammar.terms[t.Word] {
		if terminals[term.terminal].slot == slotMonth {
			return term.value
		}
	}
	return 0
}

// Names reports whether a word names a month or a weekday.
func (f *Finder) Names(t lang.Token) bool {
	for _, term := range f.grammar.terms[t.Word] {
		if slot := terminals[term.terminal].slot; slot == slotMonth || slot == slotWeekday {
			return true
		}
	}
	return false
}
