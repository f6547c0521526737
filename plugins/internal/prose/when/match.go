package when

import (
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// These keep the search linear, and quick even on a page of bare numbers: each
// token adds to an allowance of steps, of which only so many can be saved up.
const (
	stepsPerToken = 250
	maxSteps      = 20000
	maxTokens     = 48
	// lookAhead is how many tokens can lie between a pattern's start and a terminal among its first items.
	lookAhead = 12
)

type capture struct {
	slot  slot
	value int
	// padded marks a number with a leading zero.
	padded bool
}

// A reading is what the grammar can make of one token.
type reading struct {
	set
	// ahead holds the terminals of this token and of the next few.
	ahead uint64
}

// A Finder finds the mentions of time in one language. It keeps its buffers
// between calls, so it serves one goroutine.
type Finder struct {
	grammar *grammar
	goal    *goal
	tokens  lang.Tokens
	// readings holds what the grammar can make of each token.
	readings []reading

	// The state of the search at one token.
	kind     Kind
	captures []capture
	frames   []frame
	steps    int
	noticed  bool
	best     Mention
}

// NewFinder returns a Finder for a language.
func NewFinder(id lang.ID) *Finder {
	return &Finder{grammar: grammars[id](), steps: maxSteps, captures: make([]capture, 0, 16), frames: make([]frame, 0, 16)}
}

// Find returns the mentions in ts, which must have their cues. From left to
// right, it takes the longest that the grammar allows.
func (f *Finder) Find(ts lang.Tokens) []Mention { return f.find(ts, &f.grammar.mentions) }

// Amounts returns those by which something may be put off or brought forward. They can overlap other mentions.
func (f *Finder) Amounts(ts lang.Tokens) []Mention { return f.find(ts, &f.grammar.amounts) }

func (f *Finder) find(ts lang.Tokens, goal *goal) []Mention {
	f.goal = goal
	f.tokens, f.readings = ts, slices.Grow(f.readings[:0], len(ts))[:len(ts)]
	for i := range ts {
		f.readings[i].set = f.read(&ts[i])
	}
	for i := range ts {
		f.readings[i].ahead = 0
		if f.readings[i].set != (set{}) {
			for _, r := range f.readings[i:min(i+lookAhead, len(ts))] {
				f.readings[i].ahead |= r.terminals
			}
		}
	}
	var found []Mention
	free := 0
	for i := 0; i < len(ts); i++ {
		f.steps = min(max(f.steps, 0)+stepsPerToken, maxSteps)
		if !f.promising(i) || i > free && !f.canStart(i, free) {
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
			f.steps += stepsPerToken * (m.To - 1 - i)
			i, free = m.To-1, m.To
		}
	}
	return found
}

func (f *Finder) read(t *lang.Token) set {
	is := f.grammar.lookup(t.Word).is
	switch digits := len(t.Word); {
	case t.Kind != lang.Number:
	case digits <= 2:
		is.add(f.grammar.numbers[digits-1][number(t)])
	case digits <= 4:
		is.add(fitting(number(t), digits))
	}
	return is
}

// number returns the value of a token of a few digits.
func number(t *lang.Token) int {
	n := 0
	for _, digit := range []byte(t.Word) {
		n = 10*n + int(digit-'0')
	}
	return n
}

// promising reports whether a mention may begin at i. A small word such as "the"
// leads to one only if a weightier word of the grammar comes soon after.
func (f *Finder) promising(i int) bool {
	if !f.readings[i].meets(f.goal.opens) {
		return false
	}
	for n := i; n < min(i+4, len(f.readings)); n++ {
		if is, t := f.readings[n], &f.tokens[n]; is.terminals != 0 || is.words != 0 && !t.Is(lang.Function) && (n == i || t.Kind == lang.Word) {
			return true
		}
	}
	return false
}

// canStart refuses a number that is part of a code, an amount or a longer number, and the end of a longer word.
func (f *Finder) canStart(i, free int) bool {
	t, before := f.tokens[i], f.tokens[i-1]
	if t.Kind != lang.Number {
		return t.Gap != lang.Joined || before.Kind != lang.Number && (i-2 < free || !f.endsCompound(i))
	}
	if t.Gap != lang.Joined {
		return true
	}
	if before.Kind == lang.Word {
		return before.Word == "t" && i-1 == free // 2027-03-09T07:45
	}
	return before.Word != "$" && before.Word != "#" && (i-1 == free || !continues(f.tokens, i-1))
}

// endsCompound reports whether a hyphen ties the i'th word to another word of the grammar, as in "après-midi".
func (f *Finder) endsCompound(i int) bool {
	hyphen := f.tokens[i-1]
	return hyphen.Word == "-" && hyphen.Gap == lang.Joined && f.tokens[i-2].Kind == lang.Word && f.readings[i-2].words != 0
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
		return last.Word != "." || !continues(f.tokens, end-1)
	}
	if next.Kind == lang.Word {
		return next.Word == "t"
	}
	if next.Word == "-" && f.tokens.At(end+2).Word == ":" {
		return true // 5/30-11:30
	}
	return !next.Is(lang.Measure) && !continues(f.tokens, end)
}

func (f *Finder) longest(start int) (Mention, bool) {
	f.best = Mention{From: start}
	for _, top := range f.goal.tops {
		f.kind = top.kind
		f.rule(top.rule, start, accept)
	}
	return f.best, f.best.To > 0
}

// offer keeps a match that ends at end, if it is the longest yet and makes sense.
func (f *Finder) offer(end int) {
	if end <= f.best.To || !f.canEnd(end) {
		return
	}
	if m, ok := build(f.kind, f.captures); ok && !f.counted(f.best.From, m) {
		m.From, m.To = f.best.From, end
		f.best = m
	}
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
	inName := before.Case == lang.Capital && m.Days != nil && m.Days[0].Year == 0 && f.tokens.At(start+1).Case == lang.Capital
	return inName || m.Weak || m.Ranged || len(m.Days) > 1 || f.tokens.At(start+2).Kind == lang.Number && len(f.tokens.At(start+2).Word) < 3 && f.tokens.At(start+1).Kind == lang.Word
}

// A sequel is what must match once the current pattern has: an index into the
// Finder's frames, or one of the two ends below.
type sequel int

const (
	accept sequel = -1 - iota // offer the match
	notice                    // only note that there was one
)

type frame struct {
	rest []item
	then sequel
}

// rule tries every way in which r, and then the sequel, can match at i.
func (f *Finder) rule(r *rule, i int, then sequel) {
	is := f.readings[i].set
	if !r.opens.meets(is) {
		return
	}
	for n := range r.patterns {
		if p := &r.patterns[n]; p.opens.meets(is) && f.supplies(p.needs, i) {
			f.items(p.items, i, then)
		}
	}
}

// supplies reports whether the few tokens from i on include each of some terminals.
func (f *Finder) supplies(terminals uint64, i int) bool {
	return f.readings[i].ahead&terminals == terminals
}

func (f *Finder) items(items []item, i int, then sequel) {
	if f.steps--; f.steps < 0 {
		return
	}
	if len(items) == 0 {
		switch then {
		case accept:
			f.offer(i)
		case notice:
			f.noticed = true
		default:
			f.items(f.frames[then].rest, i, f.frames[then].then)
		}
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
	case !f.admits(it, i):
		if it.optional || it.negate {
			f.items(rest, i, then)
		}
	case it.negate:
		outer := f.noticed
		f.noticed = false
		f.choices(it, nil, i, notice)
		seen := f.noticed
		if f.noticed = outer; !seen {
			f.items(rest, i, then)
		}
	default:
		f.choices(it, rest, i, then)
		if it.optional {
			f.items(rest, i, then)
		}
	}
}

// admits reports whether an item may match at i.
func (f *Finder) admits(it *item, i int) bool {
	return i < min(len(f.tokens), f.best.From+maxTokens) && it.opens.meets(f.readings[i].set) && (!it.joined || f.tokens[i].Gap == lang.Joined)
}

func (f *Finder) choices(it *item, rest []item, i int, then sequel) {
	t, is := &f.tokens[i], f.readings[i].set
	for _, c := range it.choices {
		switch {
		case c.rule != nil:
			if c.rule.opens.meets(is) {
				f.frames = append(f.frames, frame{rest, then})
				f.rule(c.rule, i, sequel(len(f.frames)-1))
				f.frames = f.frames[:len(f.frames)-1]
			}
		case c.word != "":
			if c.word == t.Word {
				f.items(rest, i+1, then)
			}
		case is.terminals&(1<<c.terminal) == 0:
		case terminals[c.terminal].maxDigits > 0:
			f.with(capture{terminals[c.terminal].slot, number(t), t.Word[0] == '0'}, rest, i+1, then)
		default:
			f.terms(c.terminal, rest, i, then)
		}
	}
}

func (f *Finder) terms(terminal int, rest []item, i int, then sequel) {
	for _, term := range f.grammar.lookup(f.tokens[i].Word).terms {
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

func (f *Finder) with(c capture, rest []item, i int, then sequel) {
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
	return t.Is(lang.Function|lang.Former) || f.readings[i].terminals != 0
}

// Month returns the month that a word names, or 0.
func (f *Finder) Month(t lang.Token) int { return f.value(t, slotMonth) }

// Nth returns the number that a word such as "second" stands for, or 0.
func (f *Finder) Nth(t lang.Token) int { return f.value(t, slotNth) }

// Names reports whether a word names a month or a weekday.
func (f *Finder) Names(t lang.Token) bool { return f.Month(t) != 0 || f.value(t, slotWeekday) != 0 }

func (f *Finder) value(t lang.Token, of slot) int {
	for _, term := range f.grammar.lookup(t.Word).terms {
		if terminals[term.terminal].slot == of {
			return term.value
		}
	}
	return 0
}
