package features

import (
	"cmp"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
)

// Weighed is a record with the chances that it announces an event and a deadline.
type Weighed struct {
	*propose.Record
	Event, Deadline float64
}

// Chance is that of the likelier.
func (w Weighed) Chance() float64 { return max(w.Event, w.Deadline) }

// IsDeadline reports which is likelier.
func (w Weighed) IsDeadline() bool { return w.Deadline > w.Event }

func (w Weighed) describe(s *Sample) {
	s.count("kind", int(w.Kind))
	s.count("nth", w.Nth)
	s.share("event", w.Event)
	s.share("deadline", w.Deadline)
}

// A Vote is an option and the chance that it is the right one.
type Vote[T any] struct {
	For    T
	Chance float64
}

// A Reading is a record with its likeliest starts and titles, the best first.
type Reading struct {
	Weighed
	Starts []Vote[propose.Start]
	Titles []Vote[*propose.Phrase]
	// Cancelled and Offered are the chances that its event is called off, and only one of the times on offer.
	Cancelled, Offered float64
}

// Start returns the likeliest.
func (r *Reading) Start() propose.Start { return r.Starts[0].For }

// Title returns the likeliest.
func (r *Reading) Title() *propose.Phrase { return r.Titles[0].For }

// Strength is the chance that the reading stands by itself.
func (r *Reading) Strength() float64 { return r.Chance() * r.Starts[0].Chance }

// A Group is the readings of one event, the strongest first, and what they agree on.
type Group struct {
	Readings []*Reading
	Start    Vote[propose.Start]
	Title    Vote[*propose.Phrase]
	// Cancelled and Offered are as in a reading.
	Cancelled, Offered float64
}

// Lead returns the strongest reading.
func (g *Group) Lead() *Reading { return g.Readings[0] }

// Pair describes two readings of one day, the stronger first, for the question whether they are one event.
func (m *Mail) Pair(a, b *Reading) Sample {
	s := &Sample{naming: m.Naming, Facts: make([]int32, 0, 100)}
	for i, r := range []*Reading{a, b} {
		s.under([]string{"first", "second"}[i], func() {
			r.describe(s)
			m.shape(s, "sentence", r.At, r.At)
			s.share("start", r.Starts[0].Chance)
			s.share("title", r.Titles[0].Chance)
			s.is("all day", r.Start().AllDay())
			s.is("ranged", !r.Start().Day.Last.IsZero())
			s.count("title words", len(r.Title().Keys))
			m.siblings(s, r.Record)
			s.count("title's distance", r.Title().At-r.At)
			s.cues("title", r.Title().Words.Cues(), lang.Occasion|lang.Aside|lang.Generic)
		})
	}
	var titles, starts float64
	for _, x := range a.Titles {
		for _, y := range b.Titles {
			titles += x.Chance * y.Chance * x.For.Keys.Within(y.For.Keys)
		}
	}
	for _, x := range a.Starts {
		for _, y := range b.Starts {
			starts += x.Chance * y.Chance * float64(bit(x.For.Same(y.For)))
		}
	}
	s.share("titles agree", titles)
	s.share("starts agree", starts)
	s.share("title likeness", a.Title().Keys.Likeness(b.Title().Keys))
	s.share("title within", a.Title().Keys.Within(b.Title().Keys))
	s.share("first title in second", shareIn(a.Title().Keys, m.keys[b.At]))
	s.share("second title in first", shareIn(b.Title().Keys, m.keys[a.At]))
	shared := a.Title().Keys.Shared(b.Title().Keys)
	s.count("words that each title alone has", min(len(a.Title().Keys), len(b.Title().Keys))-shared)
	s.is("each names itself", a.Title().At == a.At && b.Title().At == b.At && a.At != b.At)
	s.is("same kind", a.Kind == b.Kind)
	s.is("same title line", a.Title().At == b.Title().At)
	s.is("same start", a.Start().Same(b.Start()))
	s.is("same clock", !a.Start().AllDay() && a.Start().Clock == b.Start().Clock)
	s.is("same date", a.Start().Day.Words == b.Start().Day.Words)
	s.is("within hours", b.Start().Hours.Start >= a.Start().Hours.Start && b.Start().Hours.Start <= a.Start().Hours.End)
	s.count("minutes later", int((b.Start().Hours.Start - a.Start().Hours.Start).Minutes()))
	s.count("dated sentences", m.messages[m.Sentences[a.At].Message].dates)
	m.apart(s, a.Spot, b.Spot)
	s.under("titles", func() { m.apart(s, a.Title().Spot, b.Title().Spot) })
	return *s
}

// Group describes the i'th of a mail's groups, which go from strong to weak, for the question whether it is right.
func (m *Mail) Group(groups []*Group, i int) Sample {
	s := &Sample{naming: m.Naming}
	g := groups[i]
	lead, start, title := g.Lead(), g.Start.For, g.Title.For
	best, none, nearest := 0.0, 1.0, 99
	for _, r := range g.Readings {
		best, none = max(best, r.Chance()), none*(1-r.Chance())
		nearest = min(nearest, max(r.At-title.At, title.At-r.At))
	}
	lead.describe(s)
	s.is("is deadline", lead.IsDeadline())
	s.count("readings", len(g.Readings))
	s.share("best chance", best)
	s.share("joint chance", 1-none)
	s.share("start", g.Start.Chance)
	s.share("title", g.Title.Chance)
	s.share("all three", best*g.Start.Chance*g.Title.Chance)
	s.share("lead's start", lead.Starts[0].Chance)
	s.share("lead's title", lead.Titles[0].Chance)
	s.share("unsure of status", min(g.Cancelled, 1-g.Cancelled))
	s.share("offered", g.Offered)
	s.is("all day", start.AllDay())
	s.is("doubted", start.Day.Doubt != "" || start.Hours.Doubt != "")
	s.count("days ahead", days(start.Day.Sub(m.Today())))
	s.count("days long", days(max(start.Day.Last.Sub(start.Day.Time), 0)))
	s.is("with month", start.Day.Words.Mention != nil && start.Day.Words.Days[0].Month != 0)
	s.is("with end", start.Hours.End != 0)
	s.count("clock's distance", spotOf(start.Clock, lead.Spot).At-lead.At)
	s.share("least of three", min(best, g.Start.Chance, g.Title.Chance))
	s.share("best title", slices.MaxFunc(g.Readings, func(a, b *Reading) int { return cmp.Compare(a.Titles[0].Chance, b.Titles[0].Chance) }).Titles[0].Chance)
	s.share("title in subject", shareIn(title.Keys, m.keys[0]))
	s.is("title heads", m.Sentences[title.At].Line.Heading)
	s.is("title after at", m.Sentences[title.At].Tokens.At(title.From-1).Is(lang.At))
	s.cues("sentence", m.Sentences[lead.At].Cues, urging|lang.Condition|lang.Propose|lang.Others|lang.Pronoun)
	m.shape(s, "own", lead.At, lead.At)
	m.message(s, lead.At)
	s.count("title words", len(title.Keys))
	s.count("title's distance", nearest)
	s.is("title is subject", m.Sentences[title.At].Subject)
	s.is("title in prose", m.Sentences[title.At].Prose)
	s.cues("title", title.Words.Cues(), lang.Occasion|lang.Venue|lang.Deadline|lang.Verb)
	s.words(Inside, title.Words)
	m.changed(s, start.Day.Time, start.Clock)
	m.rivalry(s, groups, i)
	return *s
}

// rivalry describes how the i'th group stands to the others, by the strongest of each sort.
func (m *Mail) rivalry(s *Sample, groups []*Group, i int) {
	const most = 60
	g := groups[i]
	var sameDay, sameStart, sameName, covering, newer, total float64
	for n, other := range groups[:min(len(groups), most)] {
		strength, day := other.Lead().Strength(), other.Start.For.Day
		if total += strength; n == i {
			continue
		}
		note := func(strongest *float64, applies bool) { *strongest = max(*strongest, strength*float64(bit(applies))) }
		alike := other.Lead().IsDeadline() == g.Lead().IsDeadline()
		note(&sameDay, alike && day.Equal(g.Start.For.Day.Time))
		note(&sameStart, alike && other.Start.For.Same(g.Start.For))
		note(&sameName, other.Title.For.Keys.Likeness(g.Title.For.Keys) > 0.6)
		note(&covering, day.Before(g.Start.For.Day.Time) && !day.Last.Before(g.Start.For.Day.Time))
		note(&newer, m.Sentences[other.Lead().At].Message < m.Sentences[g.Lead().At].Message)
	}
	own := g.Lead().Strength()
	s.count("rank", min(i, 5))
	s.count("all strength", int(min(total, 4)))
	s.share("lead over same day", own-sameDay)
	s.share("same day", sameDay)
	s.share("same start", sameStart)
	s.share("lead over same name", own-sameName)
	s.share("same name", sameName)
	s.share("covering", covering)
	s.share("newer", newer)
}
