package prose

import (
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// headingAbove returns the nearest line above a sentence that names an event, if no other event lies between.
func (p *page) headingAbove(at int) *sentence {
	var best *sentence
	own := &p.sentences[at]
	for i := at - 1; i >= max(1, at-reach/2); i-- {
		s := &p.sentences[i]
		gap := own.paragraph - s.paragraph
		if s.has(when.Dates) && s.tokens[0].Is(lang.Clerical) && !s.prose {
			continue
		}
		if s.has(when.Dates) || s.taken || gap > 2 || gap > 1 && best != nil && (!s.line.Heading || best.line.Heading || best.paragraph == own.paragraph) {
			break
		}
		if s.line == own.line && s.leadsIn() && p.telling(s.tokens) {
			return s
		}
		if !s.mayHead() || gap > 0 && (s.line.Bullet || p.closesCard(i)) {
			if best != nil {
				break
			}
			continue
		}
		title := p.headingTitle(s)
		switch names := title.rank > bland && s.tokens.At(len(s.tokens)-1).Word != "."; {
		case !names && s.line.Heading:
			return best
		case !names:
		case title.cues.Has(lang.Occasion) && (headline(s.tokens) || !p.underHeading(i) || p.sentences[i-1].paragraph != s.paragraph):
			return s
		case best != nil && similar(title.text, p.sender):
		case best == nil || s.line.Heading && !best.line.Heading:
			best = s
		}
	}
	return best
}

// mayHead reports whether s has the form of a heading.
func (s *sentence) mayHead() bool {
	return (!s.prose || s.line.Heading) && s.whole() && s.label == 0 && s.tokens[len(s.tokens)-1].Word != "," && !s.exclaims() &&
		!s.cues.Has(lang.Greeting) && !s.namesPerson() && !s.enumerates() && (s.columns == nil || s.line.Heading)
}

// exclaims reports whether s is a plain line such as "Howdy neighbours!".
func (s *sentence) exclaims() bool {
	return s.tokens[len(s.tokens)-1].Word == "!" && !s.line.Heading && !s.cues.Has(lang.Occasion) && s.paragraph == 1
}

// enumerates reports whether s is a run of things in small letters: "Games, pony rides, free cake".
func (s *sentence) enumerates() bool {
	n := 0
	for i, t := range s.tokens {
		if next := s.tokens.At(i + 1); t.Word == "," && next.Kind == lang.Word && next.Case == lang.Lower {
			n++
		}
	}
	return n > 1 && !s.introduces()
}

// namesPerson reports whether s is only a name such as "Dr. Lena Okoro".
func (s *sentence) namesPerson() bool {
	return s.tokens.Between(0, 2).Has(lang.Person) && !s.cues.Has(lang.Occasion) && !s.line.Heading && s.tokens.Words() <= 4
}

// closesCard reports whether a line is the last of a paragraph, right under a date, and so belongs to that.
func (p *page) closesCard(at int) bool {
	s, above := &p.sentences[at], &p.sentences[at-1]
	return at > 1 && above.paragraph == s.paragraph && above.has(when.Dates) && !s.line.Heading && p.sentences[at+1].paragraph != s.paragraph
}

// headingTitle takes a name from a heading. One that is marked as such names
// its event even if it reads like a place: "Teen Zine Lab".
func (p *page) headingTitle(s *sentence) name {
	title := p.cellTitle(s, 0, len(s.tokens))
	whole := trim(s.tokens)
	if bar := slices.IndexFunc(whole, func(t lang.Token) bool { return t.Word == "|" }); bar > 0 && p.telling(whole[:bar]) {
		whole = whole[:bar]
	}
	marked := s.leadsIn() || s.overDates || s.overCard || s.line.Heading && s.line.Opens && s.paragraph > 1 && s.tokens[0].Case != lang.Upper && !isAddress(whole)
	if marked && (title.rank == unnamed || s.leadsIn()) && len(s.mentions) == 0 && whole.Words() <= maxTitleWords && p.telling(whole) {
		return name{text: p.title(whole), cues: whole.Cues(), rank: p.rankOf(whole)}
	}
	return title
}

// leadsIn reports whether s is a heading that shares its line with what it heads: "FISH FRY. Join us on…"
func (s *sentence) leadsIn() bool {
	if !s.first || s.whole() || s.label != 0 || len(s.mentions) > 0 || s.tokens.Words() > 6 || s.asks() || s.cues.Has(lang.Greeting|lang.Agree|lang.Past) {
		return false
	}
	shouted := !slices.ContainsFunc(s.tokens, func(t lang.Token) bool { return t.Kind == lang.Word && t.Case != lang.Upper })
	return shouted || !s.prose && !s.cues.Has(lang.Pronoun|lang.Filler) && (s.cues.Has(lang.Occasion) || s.line.Bullet && s.tokens.Words() <= 3 || s.tokens.Words() > 1 && s.tokens.At(len(s.tokens)-2).Case != lang.Lower)
}

// ownHeading returns the heading of the prose that d is in, where that names it better than its sentence does.
func (d *draft) ownHeading() name {
	above := d.page.headingAbove(d.at)
	if above == nil || d.from > 0 || !above.leadsIn() && (!above.line.Heading || above.paragraph <= 1) {
		return name{}
	}
	heading := d.page.headingTitle(above)
	// Under "Winter Carnival", "the big day" or "the sleigh ride" is only part of it.
	part := heading.rank == named && strings.Contains(heading.text, " ") && !capitalised(d.title.text) && !similar(heading.text, d.title.text) &&
		(d.title.cues.Has(lang.Generic) || !strings.HasSuffix(heading.text, "s") && above.paragraph == d.sentence().paragraph)
	slight := d.title.rank < named || !strings.Contains(d.title.text, " ") || d.title.cues.Has(lang.Venue) || d.title.loose || part
	switch {
	case heading.rank == guessed && slight && d.sentence().prose && (d.words == nil || !d.words.Weak) && above.line.Heading && !d.title.cues.Has(lang.Occasion) && strings.Contains(heading.text, " "):
		heading.rank = named
	case heading.rank < guessed:
	case above.leadsIn() && (above.tokens[0].Case == lang.Upper && (slight || heading.rank == named) || above.line.Bullet && !similar(heading.text, d.title.text)):
		heading.rank = named
	case !slight || !d.sentence().prose:
		return name{}
	}
	return heading
}

// sharesHeading reports whether s and d's sentence are both mere dates in one list.
func (d *draft) sharesHeading(s *sentence) bool {
	own := d.sentence()
	return s.paragraph == own.paragraph && s.only() && own.only() && s.label == 0
}

// headsDate reports whether a sentence is the heading of the date on the next line.
func (p *page) headsDate(at int) bool {
	if at+1 == len(p.sentences) {
		return false
	}
	s, next := &p.sentences[at], &p.sentences[at+1]
	return s.first && !s.prose && (s.introduces() || s.overDates || !isPlace(s.tokens)) && next.paragraph == s.paragraph && next.has(when.Dates) && next.only()
}

// overhangs reports whether s opens a paragraph whose next line is set in under it.
func (s *sentence) overhangs(next *sentence) bool {
	return s.line.Opens && !s.line.Bullet && (next.line.Indent > s.line.Indent && s.line.Indent == 0 || next.line.Bullet) && !isAddress(s.tokens)
}

// placed reports whether the at'th sentence, or a field right under it, names a place.
func (p *page) placed(at int) bool {
	s := &p.sentences[at]
	return s.cues.Has(lang.Venue) || at+1 < len(p.sentences) && p.sentences[at+1].label == lang.LabelWhere
}

// underHeading reports whether a plain line comes right after a marked heading with no date.
func (p *page) underHeading(at int) bool {
	above := &p.sentences[at-1]
	return !p.sentences[at].line.Heading && above.line.Heading && !above.has(when.Dates)
}

// prefixHeading puts the heading of a short piece before a title that says nothing of it: "Bike Rodeo: Skills course".
func (d *draft) prefixHeading() {
	above := d.page.headingAbove(d.at)
	if above == nil || !above.line.Heading || above.paragraph <= 1 || above.prose || !d.sentence().prose || d.title.borrowed || capitalised(d.title.text) {
		return
	}
	heading := trim(above.tokens)
	text := d.page.title(heading)
	if n := heading.Words(); n > 1 && n <= 4 && d.page.weight(heading) > 1 && !heading.Has(lang.Generic|lang.Person) && !similar(text, d.title.text) {
		d.title.text = text + ": " + d.title.text
	}
}
