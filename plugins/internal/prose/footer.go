package prose

import (
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// workingDay is the least that opening hours span.
const workingDay = 7 * time.Hour

// markFooter takes the weekdays and hours in the small print below a letter for routine.
func (p *page) markFooter() {
	last := p.sentences[len(p.sentences)-1].paragraph
	first := slices.IndexFunc(p.sentences[1:], func(s sentence) bool { return s.has(when.Dates) }) + 1
	if first == 0 {
		return
	}
	p.markSuggestions(first)
	for at := len(p.sentences) - 1; last >= 3 && at > first && p.sentences[at].paragraph >= last-1; at-- {
		s := &p.sentences[at]
		closing := s.paragraph == last && s.paragraph > p.sentences[first].paragraph && p.smallPrint(at)
		s.routine = s.routine || closing || s.timetable()
	}
}

// smallPrint reports whether a sentence of the last paragraph gives standing hours rather than news.
func (p *page) smallPrint(at int) bool {
	s := &p.sentences[at]
	if s.explicit() || s.label != 0 || s.line.Bullet || s.only() || s.cues.Has(lang.Announce|lang.Move|lang.Cancel|lang.Pronoun|lang.Propose) {
		return false
	}
	if day := s.find(when.Dates); day != nil {
		return day.Days[0].Bare() && day.Days[0].Which == when.Any && slices.ContainsFunc(p.sentences[1:at], func(s sentence) bool { return s.explicit() })
	}
	hours := s.find(when.Times)
	return hours != nil && hours.Ranged && hours.Span(0, false).End-hours.Span(0, false).Start >= workingDay
}

// timetable reports whether s gives hours by weekday alone, as a letterhead does: "Sat 4:30; Sun 8:00 and 10:30".
func (s *sentence) timetable() bool {
	weekdays := 0
	for _, m := range s.mentions {
		switch {
		case m.Kind != when.Dates:
		case !m.Days[0].Bare() || m.Days[0].Which != when.Any:
			return false
		default:
			weekdays += len(m.Days)
		}
	}
	return weekdays > 1 && !s.prose && s.has(when.Times) && !s.line.Bullet && !s.cues.Has(lang.Or|lang.Propose|lang.Move) && !s.asks()
}

// markSuggestions sets aside what stands under "You might also like", after the mail's own date.
func (p *page) markSuggestions(first int) {
	under := false
	for at := first + 1; at < len(p.sentences); at++ {
		s := &p.sentences[at]
		if s.line.Heading || s.whole() && s.tokens[0].Is(lang.Sale) {
			under = s.tokens[0].Is(lang.Sale) && s.cues.Has(lang.Pronoun)
		}
		s.taken = s.taken || under
	}
}
