package prose

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// merge makes one event of the drafts that speak of the same, as a summary and its details do.
func merge(drafts []*draft) []*draft {
	var kept []*draft
	for _, d := range drafts {
		if i := slices.IndexFunc(kept, d.same); i >= 0 {
			kept[i].absorb(d)
		} else if n := len(kept) - 1; n >= 0 && d.prolongs(kept[n]) {
			kept[n].last = d.date.Time
		} else {
			kept = append(kept, d)
		}
	}
	return kept
}

// prolongs reports whether d is the next whole day of a break given as "18 and 19 February".
func (d *draft) prolongs(other *draft) bool {
	wholeDays := d.clock == nil && other.clock == nil && d.title.cues.Has(lang.Occasion) && !d.proposed
	return wholeDays && d.words != nil && d.at == other.at && d.title.text == other.title.text && d.date.Sub(cmp.Or(other.last, other.date.Time)) == oneDay
}

func (d *draft) same(other *draft) bool {
	if !d.date.Equal(other.date.Time) {
		within := d.date.After(other.date.Time) && !d.date.After(other.last)
		return within && !d.listed && (d.title.borrowed || d.title.rank < named || similar(d.title.text, other.title.text) && d.clock == nil)
	}
	vague := func(d *draft) bool {
		return d.title.rank < named && !d.listed || d.title.borrowed && (d.bare || !d.listed)
	}
	alike := similar(d.title.text, other.title.text) || vague(d) || vague(other) || d.headedBy(other.title) || other.headedBy(d.title)
	if d.cancelled != other.cancelled && d.title.rank >= named && other.title.rank >= named && (d.clock == nil) != (other.clock == nil) {
		return similar(d.title.text, other.title.text)
	}
	if d.clock == nil || other.clock == nil {
		return alike
	}
	if d.span().Start == other.span().Start {
		return alike || !d.listed || !other.listed || d.title.borrowed || other.title.borrowed
	}
	return alike && (d.cues.Has(lang.Aside) || other.cues.Has(lang.Aside) || d.clock.Zone != other.clock.Zone)
}

// headedBy reports whether title stands over the prose that d is in.
func (d *draft) headedBy(title name) bool {
	above := d.page.headingAbove(d.at)
	return d.sentence().prose && above != nil && (above.line.Heading || above.paragraph == d.sentence().paragraph) && similar(title.text, d.page.spell(above.tokens))
}

// absorb adds to d what other knows better.
func (d *draft) absorb(other *draft) {
	if !d.date.Equal(other.date.Time) {
		return
	}
	if other.betterTimed(d) {
		d.clock, d.end, d.part = other.clock, other.end, other.part
		d.at, d.from, d.to, d.words, d.page, d.evidence, d.cues = other.at, other.from, other.to, other.words, other.page, other.evidence, other.cues
		d.place = cmp.Or(other.place, d.place)
	}
	if d.bare && !other.bare {
		d.date, d.bare = other.date, false
	}
	if d.title.rank == unnamed {
		d.doubt = other.doubt
	}
	d.title = better(d.title, other.title)
	d.place, d.link = cmp.Or(d.place, other.place), cmp.Or(d.link, other.link)
	d.series, d.former, d.last = cmp.Or(d.series, other.series), cmp.Or(d.former, other.former), cmp.Or(d.last, other.last)
	d.cancelled = d.cancelled || other.cancelled
	d.proposed = d.proposed && (other.proposed || other.clock == nil)
}

// betterTimed reports whether d has a time where other has none, only one to arrive, or no end.
func (d *draft) betterTimed(other *draft) bool {
	if d.clock == nil || other.clock == nil || !other.last.IsZero() {
		return d.clock != nil && other.last.IsZero()
	}
	longer := d.clock.Ranged && !other.clock.Ranged && d.span().Start == other.span().Start
	return longer || other.cues.Has(lang.Aside) && !d.cues.Has(lang.Aside)
}

// keywords returns the words of a title, folded, without the shortest.
func keywords(title string) []string {
	words := strings.FieldsFunc(lang.Fold(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < 3 && word[0] > '9' || word == "the" || word == "and" })
}

// similar reports whether most words of the shorter title are in the longer.
func similar(a, b string) bool {
	short, long := keywords(a), keywords(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	shared := 0
	for _, word := range short {
		if slices.ContainsFunc(long, func(w string) bool { return strings.TrimSuffix(w, "s") == strings.TrimSuffix(word, "s") }) {
			shared++
		}
	}
	return 2*shared > len(short)
}
