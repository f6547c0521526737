package prose

import (
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// phraseEnd returns the end of the noun phrase that begins at i, or i if none does.
func (p *page) phraseEnd(ts lang.Tokens, i int) int {
	end := i
	for n := i; n < len(ts) && n < i+2*maxTitleWords; n++ {
		t, before, after := ts[n], ts.At(n-1), ts.At(n+1)
		opensName := after.Case == lang.Capital && (before.Kind == lang.Word || before.Word == "@" || n == 0 && after.Is(lang.Prep) && !after.Is(lang.Dated))
		proper := t.Case == lang.Capital && !t.Is(lang.Pronoun) && (n > i || opensName || before.Is(lang.Article) && after.Is(lang.Joins))
		switch {
		case t.Is(lang.Dated), n > i && t.Gap == lang.Wide:
			return end
		case t.Kind == lang.Number, t.Kind == lang.Word && (!t.Is(lang.Function) || t.Gap == lang.Joined && before.Kind == lang.Number || t.Is(lang.Occasion) || proper):
			end = n + 1
		case n == i:
			return end
		case t.Gap == lang.Joined && t.OneOf("'-/") && !hardBreak(ts, n):
		case t.Gap == lang.Joined && t.Word == "." && (before.Is(lang.Abbrev) || len(before.Word) == 1):
		case t.Is(lang.And|lang.Article) && before.Case != lang.Lower && after.Case != lang.Lower && !p.language.Compounds:
		case t.Is(lang.And) && !before.Is(lang.Occasion|lang.Venue) && before.Case == lang.Lower && ts[n:min(n+3, len(ts))].Has(lang.Occasion) && !after.Is(lang.Function):
		default:
			return end
		}
	}
	return end
}

// sentenceTitle picks the noun phrase that best names an event whose date is in another sentence.
func (p *page) sentenceTitle(s *sentence) name {
	return p.phraseTitle(s, 0, len(s.tokens), len(s.tokens))
}

// phraseTitle picks the noun phrase of a sentence that best names an event whose date is at anchor.
func (p *page) phraseTitle(s *sentence, from, to, anchor int) name {
	ts := s.tokens[:to]
	var best name
	top := 2
	for i := max(from, s.value); i < to; i++ {
		end := p.phraseEnd(ts, i)
		if end == i {
			continue
		}
		score := p.score(ts, i, end, anchor)
		if datesOwn(ts, i, end, anchor) && p.telling(ts[i:end]) {
			score = max(score, 5)
		}
		if i > anchor && best.rank == named && !best.loose && !best.referring && !ts[i:end].Has(lang.Verb) && ts.At(i-1).Word == "of" {
			score -= 3 // "closed on May 31 in observance of Memorial Day"
		}
		if core := ts[i:end]; score > top {
			subject := ts.At(end).Is(lang.Future) && len(core) > 1 && core[0].Case != lang.Lower && anchor-end <= 4 && !ts.Between(end, anchor).Has(lang.Pronoun)
			whole := trim(ts[i:p.complement(ts, i, end)])
			if rank := p.rankOf(whole); rank > unnamed {
				doer := p.doer(ts, i, end)
				text := p.title(slices.Concat(doer, whole))
				if rank == guessed && (score >= 6 || datesOwn(ts, i, end, anchor) || presented(ts, i, end) || ts.At(i-1).Is(lang.Announce) && score >= 4 || score >= 5 && subject) {
					rank = named
				}
				if rank == named && !p.telling(core) && whole.Words() <= 3 && whole[len(whole)-1].Case != lang.Lower && !whole.Has(lang.Person) {
					rank = bland // "appointment for Wren"
				}
				if rank == named && len(whole) == 2 && whole[0].Is(lang.Begin) && whole[0].Case == lang.Lower {
					rank = bland // "your first lesson"
				}
				if rank == bland && p.telling(doer) {
					rank = named
				}
				incidental := i > anchor && !slices.ContainsFunc(whole, func(t lang.Token) bool { return t.Case != lang.Lower })
				best, top = name{text: text, cues: whole.Cues(), rank: rank, loose: !tied(ts, i, i+len(whole), anchor)}, score
				best.referring = len(whole) == 1 && (ts.At(i-1).Is(lang.Article) || whole.Has(lang.LabelWhat)) || incidental
			}
		}
		i = end - 1
	}
	return best
}

// datesOwn reports whether grammar alone makes ts[from:to] the event of the date
// at anchor: "tonight's investiture", "the Harvest Moot on Friday".
func datesOwn(ts lang.Tokens, from, to, anchor int) bool {
	before, phrase := ts.At(from-1), ts[from:to]
	if before.Is(lang.Dated) {
		return from == anchor+1 && strings.HasSuffix(before.Word, "'s")
	}
	return before.Word == "the" && !ts.At(from-2).Is(lang.At|lang.Prep|lang.Joins) && ts.At(to).Word == "on" && anchor == to+1 && len(phrase) > 1 && titleCase(phrase) && !isPlace(phrase)
}

// doer returns the "library" of "the library will be closed", where the word for the event stands alone after a verb.
func (p *page) doer(ts lang.Tokens, from, to int) lang.Tokens {
	end := from
	for end > 0 && from-end < 4 && (ts[end-1].Is(lang.Verb) || ts[end-1].Word == "to") {
		end--
	}
	start := end
	for start > 0 && end-start < 3 && ts[start-1].Kind == lang.Word && !ts[start-1].Is(lang.Function|lang.Dated) {
		start--
	}
	if end == from || to-from > 1 || ts[from].Case != lang.Lower || !ts[end].Is(lang.Future) {
		return nil
	}
	return ts[start:end]
}

// complement extends a phrase over "with Dr. Szabo" or "to the zoo".
func (p *page) complement(ts lang.Tokens, start, end int) int {
	if joint := ts.At(end); (joint.Word == "," || joint.Word == ":") && ts[end-1].Is(lang.Occasion) && ts[end-1].Case == lang.Lower {
		from := end + 1
		if ts.At(from).Word == `"` {
			from++
		}
		// "our webinar, Screens Without Screaming,"
		if n := slices.IndexFunc(ts.Between(from, from+maxTitleWords), func(t lang.Token) bool { return t.OneOf(`,"`) }); n > 2 {
			if work := ts[from : from+n]; work[0].Case != lang.Lower && headline(work) && !work.Has(lang.Dated|lang.Person) && (!isPlace(work) || work.Has(lang.Joins)) {
				return from + n
			}
		}
		if to := p.phraseEnd(ts, from); to > from+1 && ts[from].Case != lang.Lower && ts[to-1].Case != lang.Lower && !isPlace(ts[from:to]) && !ts[from:to].Has(lang.Person) {
			return to
		}
	}
	if end == start+1 && pairs(ts, start) {
		end += 2 // "a cut and color"
	}
	for range 2 {
		next := end + 1
		if !ts.At(end).Is(lang.Joins) && (!ts.At(end).Is(lang.At) && ts.At(end).Word != "from" || p.telling(ts[start:end])) {
			break
		}
		if ts.At(next).Word == "." {
			next++
		}
		article := ts.At(next).Is(lang.Article)
		if article {
			next++
		}
		further := p.phraseEnd(ts, next)
		if further == next || further-start > maxTitleWords || ts[end].Word == "to" && !article && ts[next].Case == lang.Lower || ts[next].Kind == lang.Number {
			break
		}
		end = further
	}
	return end
}

// score weighs the signs that ts[from:to] names an event.
func (p *page) score(ts lang.Tokens, from, to, anchor int) int {
	phrase, score := ts[from:to], 0
	lead := from - 1
	if ts.At(lead).Is(lang.Article) {
		lead--
	}
	if cause := ts.At(lead); cause.Is(lang.Prep) && cause.Is(lang.Clause) {
		return 0 // "due to the tournament"
	}
	if ts.At(lead).Is(lang.At) && (isAddress(phrase) || p.isSender(phrase)) {
		return 0
	}
	capitals, shared := 0, 0
	for i, t := range phrase {
		if t.Kind != lang.Word {
			continue
		}
		if t.Case != lang.Lower && (from+i > 0 || phrase.At(1).Case != lang.Lower) && !p.language.Compounds {
			capitals++
		}
		if !t.Is(lang.Generic|lang.Function) && slices.ContainsFunc(p.subject().tokens, func(u lang.Token) bool { return u.Word == t.Word }) {
			shared++
		}
	}
	head := phrase[len(phrase)-1]
	switch {
	case !phrase.Has(lang.Occasion) && presented(ts, from, to) && p.telling(phrase):
		score += 4
	case !phrase.Has(lang.Occasion):
		enrolled := ts.At(lead-1).Is(lang.Announce) || anchor == len(ts) && ts.At(lead).Word == "in" && capitals > 1 // "a place in Clay Basics"
		if isPlace(phrase) && !ts.At(to).Is(lang.Future) || phrase.Has(lang.Person) || ts.At(lead).Is(lang.At) && !enrolled {
			return 0
		}
		opensClause := ts.At(lead).Kind == lang.Punct || ts.At(lead).Is(lang.Clause|lang.And)
		if opensClause && ts.At(to).Is(lang.Verb) && to < anchor && anchor < len(ts) && !ts[to:anchor].Has(lang.Occasion) {
			score += 3 // what the sentence is about
		}
		if enrolled {
			score++
		}
	case head.Is(lang.Venue) && !head.Is(lang.Occasion) && ts.At(lead).Is(lang.At|lang.Joins) && (!phrase[0].Is(lang.Occasion) || ts.At(lead).Is(lang.At) && len(phrase) == 2):
		return 0
	case head.Is(lang.Venue) && !head.Is(lang.Occasion), ts.At(lead).Is(lang.At) && !ts.At(lead-1).Is(lang.Announce) && head.Is(lang.Venue):
		score++
	case p.telling(phrase), p.telling(p.doer(ts, from, to)):
		score += 5
	case p.rankOf(phrase) > unnamed:
		score += 3
	}
	if capitals > 1 || capitals == 1 && phrase.Has(lang.Occasion) {
		score += min(capitals, 3)
	}
	if capitals > 1 || shared > 1 || score > 0 {
		score += min(shared, 3)
	}
	if next := ts.At(to); to <= anchor && anchor-to <= 5 && anchor < len(ts) {
		score++
		if ts[to:anchor].Has(lang.Announce) || next.Is(lang.Future) && ts[to:anchor].Words() <= 3 && glue(ts[to+1:max(anchor, to+1)]) {
			score += 2
		}
	}
	if before := ts.At(from - 1); before.Is(lang.Announce) && before.Is(lang.Verb) && capitals > 0 {
		score += 3 // "we are hosting Muffins with Mom"
	}
	if anchor == len(ts) && score >= 5 && ts.At(to).Is(lang.Future) {
		score++ // what the sentence is about
	}
	if score > 3 && slices.ContainsFunc(ts.Between(to, anchor), beginsClause) {
		score = max(score-3, 3)
	}
	if ts.At(from-1).Word == `"` {
		score += 2
	}
	if from > anchor && ts.At(lead).Is(lang.At) {
		score -= 3
	}
	if ts.At(lead).Is(lang.Prep) && !ts.At(lead).Is(lang.Joins|lang.At) {
		score -= 2 // "after practice"
	}
	return score
}

// isSender reports whether ts is the sender's name, or several words that begin it.
func (p *page) isSender(ts lang.Tokens) bool {
	words := p.spell(ts)
	return p.sender != "" && words == p.sender || len(ts) > 1 && strings.HasPrefix(p.sender, words+" ")
}

// presented reports whether ts[from:to] follows words that lead to an event: "we are holding our", "you are booked in for a".
func presented(ts lang.Tokens, from, to int) bool {
	phrase := ts[from:to]
	if phrase.Has(lang.Person) || phrase[0].Kind == lang.Number || len(phrase) == 1 && !ts.At(from-1).Is(lang.Article) && !ts.At(to).Is(lang.Joins) {
		return false
	}
	for i := from - 1; i >= max(from-5, 0); i-- {
		switch t := ts[i]; {
		case t.Is(lang.Presents):
			where := ts[i+1:from].Has(lang.At) && !ts[i+1:from].Has(lang.Joins) // "celebrating at", unlike "enrolled at"
			return !where || !t.Is(lang.Verb) || strings.HasSuffix(t.Word, "ed")
		case t.Word == "with":
			return false
		case !ts[i+1:from].Has(lang.Joins) && (t.Is(lang.At) && isPlace(phrase) || t.Is(lang.Prep) && !t.Is(lang.Joins|lang.At)):
			return false
		case !t.Is(lang.Article|lang.At|lang.Prep|lang.Joins|lang.Pronoun) && t.Word != `"`:
			return false
		}
	}
	return false
}

// beginsClause reports whether t is a "so" or a "but". A "which" says more of what came before.
func beginsClause(t lang.Token) bool { return t.Is(lang.Clause) && t.Word != "which" || t.Word == ";" }

// tied reports whether the sentence makes ts[from:to] the thing that happens on the date at anchor.
func tied(ts lang.Tokens, from, to, anchor int) bool {
	if presented(ts, from, to) || to-from > 1 && ts[from].Case != lang.Lower && ts.At(to-1).Case != lang.Lower && ts.At(to-1).Is(lang.Occasion) {
		return true
	}
	if anchor == len(ts) {
		return false
	}
	between := ts.Between(min(to, anchor), max(from, anchor))
	words := 0
	for _, t := range between {
		if t.Kind == lang.Word && !t.Is(lang.Function|lang.Dated|lang.Announce) && t.Case == lang.Lower {
			words++
		}
	}
	if from < anchor && words > 0 && between.Has(lang.Deed) {
		return false // "the class will present their projects"
	}
	return words <= 2 && !slices.ContainsFunc(between, beginsClause)
}

// pairs reports whether "and" ties the noun at i to one more.
func pairs(ts lang.Tokens, i int) bool {
	second, after := ts.At(i+2), ts.At(i+3)
	noun := second.Kind == lang.Word && second.Cues == 0 && second.Case == ts[i].Case
	return ts.At(i+1).Is(lang.And) && noun && after.Is(lang.Prep|lang.At|lang.Joins|lang.Dated)
}
