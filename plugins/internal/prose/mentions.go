package prose

import (
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// mentions finds those of a line, drops the weak ones that nothing supports, and marks the rest.
func (p *page) mentions(ts lang.Tokens) []when.Mention {
	all := p.finder.Find(ts)
	if len(all) == 0 {
		return nil
	}
	kept := make([]when.Mention, 0, len(all))
	for i, m := range all {
		if m.Weak && (!supported(ts, all, i) || p.countsOnFromNothing(m, kept)) {
			continue
		}
		if m.Kind == when.Dates && m.Days[0].Bare() && (ts.At(m.From-1).Is(lang.Greeting) || partOfName(ts, all, i)) {
			continue // "Happy Friday"
		}
		if m.Kind == when.Times && (measures(ts, m) || beginsName(ts, all, i)) || m.Holiday && slices.ContainsFunc(all, byNumber) {
			continue
		}
		if m.Kind == when.Dates && ts.At(m.From-2).Word == "(" && ts[m.From-1].Is(lang.Clerical) {
			continue // "(born 3/2/2017)"
		}
		if m.Kind == when.Week && m.Days[0].Day != 0 && i+1 < len(all) && all[i+1].Kind == when.Repeat {
			m.Kind = when.Dates // the start of a series
		}
		kept = append(kept, m)
		if m.Kind == when.Length || m.Weak && m.Kind == when.Repeat {
			continue
		}
		for n := m.From; n < m.To; n++ {
			ts[n].Cues = lang.Dated | ts[n].Cues&(lang.Evening|lang.Morning)
		}
	}
	return kept
}

// countsOnFromNothing reports whether m is "the same day" or the like, with no day named before it.
func (p *page) countsOnFromNothing(m when.Mention, before []when.Mention) bool {
	return m.Kind == when.Dates && m.Days[0].Onward && !p.dated && !slices.ContainsFunc(before, func(m when.Mention) bool { return m.Kind == when.Dates })
}

// byNumber reports whether m gives a day of a month, beside which a holiday's name is only a name.
func byNumber(m when.Mention) bool { return m.Kind == when.Dates && !m.Holiday && m.Days[0].Day != 0 }

// measures reports whether what looks like a time of day is a result: "a 5:42 mile".
func measures(ts lang.Tokens, m when.Mention) bool {
	after := ts.At(m.To)
	unit := after.Kind == lang.Word && after.Case == lang.Lower && after.Cues&^lang.Measure == 0
	return unit && ts.At(m.From-1).Word == "a" && m.Start.Meridiem == 0 && m.Start.Minute%5 != 0
}

// beginsName reports whether a word for a time begins a name, beside a time in figures: "11.30pm Midnight Mass".
func beginsName(ts lang.Tokens, all []when.Mention, i int) bool {
	m := all[i]
	return m.To == m.From+1 && ts[m.From].Case == lang.Capital && ts.At(m.To).Case == lang.Capital && i > 0 && all[i-1].Kind == when.Times
}

// partOfName reports whether a weekday begins a name, such as Friday Harbor, or
// ends one, such as Ash Wednesday, whose date stands beside it.
func partOfName(ts lang.Tokens, all []when.Mention, i int) bool {
	m := all[i]
	before, after := ts.At(m.From-1), ts.At(m.To)
	inName := before.Case == lang.Capital && before.Cues&^(lang.Agree|lang.Generic) == 0 && after.Is(lang.Occasion) && len(all) == 1 ||
		!after.Is(lang.Occasion) && (m.Weak || after.Is(lang.Venue|lang.Street) && m.From > 0)
	if m.To == m.From+1 && after.Gap == lang.Space && after.Case == lang.Capital && !after.Is(lang.Function) && inName {
		return !slices.ContainsFunc(all, func(other when.Mention) bool { return other.From == m.To })
	}
	if m.To > m.From+1 || before.Case == lang.Lower || before.Is(lang.Function|lang.Dated|lang.Occasion|lang.Label|lang.Deadline|lang.Begin) || ts[m.From].Gap != lang.Space {
		return false
	}
	dates := func(n int) bool {
		return n >= 0 && n < len(all) && all[n].Kind == when.Dates && all[n].Days[0].Day != 0 && all[n].From-m.To < 4 && m.From-all[n].To < 5
	}
	heading := len(all) == 1 && m.From <= 2 && (m.To == len(ts) || ts[m.To].Word == "(")
	return heading || dates(i-1) || dates(i+1)
}

// supported reports whether the words around a weak mention show it to be a date or a time.
func supported(ts lang.Tokens, all []when.Mention, i int) bool {
	m := all[i]
	beside := func(kinds ...when.Kind) bool {
		return i > 0 && slices.Contains(kinds, all[i-1].Kind) && m.From-all[i-1].To <= 2 && glue(ts[all[i-1].To:m.From]) ||
			i+1 < len(all) && slices.Contains(kinds, all[i+1].Kind) && all[i+1].From-m.To <= 2 && glue(ts[m.To:all[i+1].From])
	}
	before, after := ts.At(m.From-1), ts.At(m.To)
	labelled := m.From <= 3 && ts[0].Is(lang.LabelWhen) && before.Kind == lang.Punct
	switch {
	case m.Kind == when.Repeat:
		return true
	case after.Is(lang.Measure) && after.Gap != lang.Wide && after.Case == lang.Lower:
		return false
	case m.Kind == when.Times && m.Ranged && m.Span(0, false).End-m.Span(0, false).Start > 9*time.Hour:
		return false // a score
	case m.Kind == when.Times:
		closes := i > 0 && all[i-1].Kind == when.Times && ts[m.From].Is(lang.End) // "back by 12"
		if len(ts[m.From].Word) == 4 && ts[m.From].Kind == lang.Number && m.Start.Meridiem == 0 {
			return labelled || m.Start.Padded && m.Start.Minute%15 == 0 && m.End.Minute%15 == 0 // 0800-1130, unlike 2026-2027
		}
		return labelled || closes || dottedTime(ts, m) || beside(when.Dates, when.Repeat) || m.Start.Meridiem != 0 && m.To-m.From > 2
	case m.Days[0].Bare() && before.Kind == lang.Word && before.Case != lang.Lower && i > 0 && all[0].Kind == when.Dates && all[0].Days[0].Day != 0:
		return false // "May 4: The Cat Sat In, 6pm"
	case m.Days[0].Bare() && m.To == m.From+1 && ts[m.From].Case == lang.Lower && after.Is(lang.Prep) && (i+1 == len(all) || all[i+1].From > m.To+1 || ts[m.To+1].Is(lang.Until)):
		return false // "sat up until 1"
	case m.Days[0].Onward:
		return beside(when.Times)
	case beside(when.Times), labelled, m.Holiday && after.Is(lang.Occasion) && slices.ContainsFunc(all, func(m when.Mention) bool { return m.Kind == when.Times }):
		return true
	case ts[m.From].Is(lang.Routine):
		return false // 24/7
	case m.Days[0].Swappable && len(addressIn(ts.Between(m.To-1, m.To+3))) > 2:
		return false // a flat: "3/18 Hope St"
	case m.Days[0].Swappable && i > 0 && all[0].Kind == when.Dates && all[0].From == 0 && m.To == len(ts) && (hardBreak(ts, m.From-1) || hardBreak(ts, m.From)) && !beside(when.Dates):
		return false // a mark at the end of a dated row
	case m.Days[0].Swappable && i > 0 && all[i-1].Weak && all[i-1].Kind == when.Dates && beside(when.Dates) && ts.At(all[0].From-1).Is(lang.Numbered):
		return false // "sizes 8/10 and 12/14"
	case m.Days[0].Swappable:
		if fraction := m.Days[0]; m.From > 0 && (before.Kind == lang.Number || before.Is(lang.Numbered)) || after.Word == "of" ||
			fraction.Month < fraction.Day && fraction.Day <= 4 && after.Kind == lang.Word && after.Case == lang.Lower && !after.Is(lang.Function) {
			return false
		}
		return before.Kind != lang.Word || before.Is(lang.Prep|lang.Future|lang.Occasion|lang.Joins|lang.And|lang.Until) || before.Case != lang.Lower
	case m.Days[0].Bare():
		return m.Ranged || ts[m.From].Case != lang.Lower && (before.Word == "on" || m.From == 0 && after.Kind == lang.Punct)
	}
	return m.Days[0].Weekday != 0 && ts[m.From].Case != lang.Lower
}

// glue reports whether ts only ties two mentions together.
func glue(ts lang.Tokens) bool {
	return !slices.ContainsFunc(ts, func(t lang.Token) bool {
		return t.Kind == lang.Number || t.Kind == lang.Word && !t.Is(lang.Prep|lang.At|lang.Article|lang.And|lang.Or|lang.Joins|lang.Until)
	})
}

// underMonth reads the number that begins a line under a month's name as a day of that month.
func underMonth(ts lang.Tokens, mentions []when.Mention, month int) []when.Mention {
	if len(mentions) > 0 && mentions[0].From == 0 {
		for i := range mentions[0].Days {
			if d := &mentions[0].Days[i]; d.Month == 0 && d.Day != 0 {
				d.Month = month
			}
		}
		return mentions
	}
	m, ok := when.LeadingDays(ts, month)
	if !ok || len(mentions) > 0 && mentions[0].From < m.To {
		return mentions
	}
	for n := range m.To {
		ts[n].Cues = lang.Dated
	}
	return append([]when.Mention{m}, mentions...)
}

// dottedTime reports whether a number such as 9.30 stands where a time does: after "meet there", or first in a row.
func dottedTime(ts lang.Tokens, m when.Mention) bool {
	if m.Ranged || m.To-m.From < 3 || ts[m.To-2].Word != "." || m.Start.Minute%5 != 0 || ts.At(m.From-1).Is(lang.Numbered) {
		return false
	}
	if m.From == 0 {
		return m.Start.Hour > 6 && ts.At(m.To).Case != lang.Lower
	}
	return ts.Between(m.From-2, m.From+1).Has(lang.Begin|lang.Announce|lang.Aside|lang.Depart|lang.Arrive) && !ts.Has(lang.Clerical|lang.Sale)
}

// holidayOver takes a line that is only a holiday's name for a day, if a time of day opens the next.
func (p *page) holidayOver(ts, next lang.Tokens) []when.Mention {
	if len(ts) > 3 || next[0].Kind != lang.Number {
		return nil
	}
	day := p.finder.Find(ts)
	if len(day) != 1 || !day[0].Holiday || day[0].To-day[0].From < len(ts) {
		return nil
	}
	if below := p.finder.Find(next); len(below) == 0 || below[0].Kind != when.Times || below[0].From > 0 {
		return nil
	}
	for i := range ts {
		ts[i].Cues = lang.Dated
	}
	return day
}
