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
	var kept []when.Mention
	for i, m := range all {
		if m.Weak && !supported(ts, all, i) {
			continue
		}
		if m.Kind == when.Dates && m.Days[0].Bare() && ts.At(m.From-1).Is(lang.Greeting) {
			continue // "Happy Friday"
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
		return labelled || closes || beside(when.Dates, when.Repeat) || m.Start.Meridiem != 0 && m.To-m.From > 2
	case beside(when.Times), labelled:
		return true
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
