package assemble

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/decide"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
	"github.com/emaildrop/emaildrop/sdk"
)

// Apply is the confidence under which a change waits for review.
const Apply = 0.7

var intents = map[decide.Question]sdk.Intent{
	decide.Moves: sdk.Move, decide.MovesOn: sdk.Move, decide.Cancels: sdk.Cancel,
	decide.Ends: sdk.EndSeries, decide.Reinstates: sdk.Reinstate, decide.Reminds: sdk.Remind,
}

// clues are those of one side of a turn, the likeliest first.
type clues []features.Vote[propose.Clue]

func (cs clues) first(kind when.Kind) (propose.Clue, bool) {
	for _, c := range cs {
		if c.For.Kind == kind {
			return c.For, true
		}
	}
	return propose.Clue{}, false
}

// days returns each day that the clues of the most exact kind name.
func (cs clues) days(sheet *propose.Sheet, near time.Time, kinds ...when.Kind) (days []propose.Day) {
	for _, kind := range kinds {
		for _, c := range cs {
			if c.For.Kind != kind {
				continue
			}
			for _, day := range sheet.Days(c.For, near) {
				if !slices.ContainsFunc(days, func(d propose.Day) bool {
					return d.Weekday() == day.Weekday() && (d.Equal(day.Time) || bare(d) || bare(day))
				}) {
					days = append(days, day)
				}
			}
		}
		if len(days) > 0 {
			break
		}
	}
	return days
}

func bare(day propose.Day) bool { return day.Words.Kind == when.Dates && day.Words.Days[0].Bare() }

// changesOf writes a turn. One that calls off several days gives a change for each.
// One that names no day is about the event of the message that it answers, if that has just one.
func changesOf(sheet *propose.Sheet, t decide.Turn, answered []sdk.Event) (changes []sdk.Change) {
	c := sdk.Change{
		Intent: intents[t.Intent], Origin: sdk.FromProse, Stamp: sheet.MessageOf(t.At).Sent,
		Evidence: remarkOf(sheet, t), Confidence: math.Ceil(100*t.Confidence) / 100,
	}
	sentence := &sheet.Sentences[t.At]
	hypothetical := sentence.Asks() || sentence.Tokens.At(0).Is(lang.Condition)
	if (t.Confidence < Apply || hypothetical) && c.Intent != sdk.Remind {
		c.Review = "The mail does not plainly say that the plan has changed."
	}
	if t.About != nil {
		c.Target.Words = title(sheet, t.About)
	}
	days := clues(t.Old).days(sheet, time.Time{}, when.Dates, when.Week)
	if c.Intent != sdk.Cancel || len(days) == 0 {
		days = append(days, propose.Day{})[:1]
	}
	for _, day := range days {
		c.Target = target(sheet, t, c.Target.Words, day, len(days) == 1)
		if day.IsZero() && len(answered) == 1 && means(sheet, t, answered[0]) {
			c.Target.Start, c.Target.Clock = answered[0].Start, sdk.Clock{}
		}
		if t.Intent == decide.MovesOn && c.Target.Start.IsZero() {
			c.Target.Start.Wall = sheet.LaterMonth(t.At) // "from October"
		}
		if c.Intent == sdk.Move || c.Intent == sdk.EndSeries {
			var doubt string
			c.New, doubt = revision(sheet, t, c.Target)
			c.Review = cmp.Or(doubt, c.Review)
		}
		changes = append(changes, c)
	}
	return changes
}

// means reports whether a turn is about an event of the message that it answers: it names it, or that message has no other day.
func means(sheet *propose.Sheet, t decide.Turn, e sdk.Event) bool {
	named := t.About != nil && t.About.At < sheet.News() && t.About.Keys.Shared(lang.KeysOf(e.Title)) > 0
	quotedDates := sheet.Dates[propose.Before(sheet.Dates, propose.Spot{At: sheet.News()}):]
	otherDay := func(date propose.Ref) bool {
		return !sheet.MayName(date, when.Midnight(e.Start.Wall)) && sheet.DayOf(date).After(sheet.Today())
	}
	return e.RRule == "" && t.Intent != decide.Ends && (named || !slices.ContainsFunc(quotedDates, otherDay))
}

// remarkOf quotes a turn's sentence, widened to the name of its event and its clues where those are near.
func remarkOf(sheet *propose.Sheet, t decide.Turn) string {
	var others []int
	for _, c := range slices.Concat(t.New, t.Old) {
		others = append(others, c.For.At)
	}
	if t.About != nil {
		others = append(others, t.About.At)
	}
	return quote(sheet, t.At, others...)
}

func target(sheet *propose.Sheet, t decide.Turn, words string, day propose.Day, only bool) sdk.Target {
	target := sdk.Target{Words: words, Start: sdk.Time{Wall: day.Time}}
	if !day.IsZero() && (t.Intent != decide.Moves || day.Words.Kind == when.Week || !slices.ContainsFunc(t.New, isLate)) {
		target.Through.Wall = day.Last
	}
	clock, timed := clues(t.Old).first(when.Times)
	if !timed || !only || !target.Through.IsZero() {
		return target
	}
	since, zone := sheet.Hours(clock, 0).Start, sheet.Zone(clock.Mention)
	if day.IsZero() {
		target.Clock = clockAt(since, zone)
	} else {
		target.Start = sdk.Time{Wall: day.Add(since), Zone: zone}
	}
	return target
}

func isLate(c features.Vote[propose.Clue]) bool { return c.For.Late }

func clockAt(sinceMidnight time.Duration, zone sdk.Zone) sdk.Clock {
	return sdk.Clock{Hour: int(sinceMidnight.Hours()) % 24, Minute: int(sinceMidnight.Minutes()) % 60, Zone: zone.Name}
}

// revision says what is new, and why that may be wrong. A part of the time that the mail leaves out is taken from the old one, or left to the host.
func revision(sheet *propose.Sheet, t decide.Turn, old sdk.Target) (r sdk.Revision, doubt string) {
	r.Onward = t.Intent == decide.MovesOn
	news := slices.DeleteFunc(slices.Clone(clues(t.New)), func(c features.Vote[propose.Clue]) bool {
		// In "Tuesdays from now on, until 6 July" the date is where the series ends.
		return r.Onward && c.For.Kind == when.Dates && sheet.Sentences[c.For.At].Tokens.Between(c.For.From-2, c.For.From).Has(lang.Until)
	})
	if t.Place != nil {
		r.Location = sheet.Spell(t.Place.Words)
	}
	var oldDay, day time.Time
	if !old.Start.IsZero() {
		oldDay = when.Midnight(old.Start.Wall)
	}
	amount, shifted := news.first(when.Amount)
	if days := news.days(sheet, oldDay, when.Dates, when.Repeat); len(days) > 0 && (!shifted || !days[0].Words.Weak) {
		day, doubt = days[0].Time, days[0].Doubt
		if words := days[0].Words; r.Onward && words.Kind == when.Dates && words.Days[0].Weekday == 0 {
			doubt = "The mail does not plainly say whether that date is the new day, or when the change begins."
		}
	}
	if shifted {
		r.ShiftDays, r.Shift = shift(sheet, amount)
	}
	// The day from which a series changes need not be one of its own.
	if day.IsZero() && !oldDay.IsZero() && old.Through.IsZero() && r.Shift == 0 && !r.Onward {
		day = oldDay.AddDate(0, 0, r.ShiftDays)
	}
	clock, timed := news.first(when.Times)
	if !timed && r.Shift != 0 && old.Start.Zone.Name != "" {
		return sdk.Revision{Start: sdk.Time{Wall: old.Start.Wall.Add(r.Shift), Zone: old.Start.Zone}, Onward: r.Onward, Location: r.Location}, doubt
	}
	if !timed {
		if !day.IsZero() && (!day.Equal(oldDay) || t.Intent == decide.Ends) {
			r.Start, r.ShiftDays, r.Shift = sdk.Time{Wall: day}, 0, 0
		}
		return r, doubt
	}
	oldHours := cmp.Or(old.Start.Wall.Sub(oldDay), time.Duration(old.Clock.Hour)*time.Hour)
	hours, zone := sheet.Hours(clock, oldHours), sheet.Zone(clock.Mention)
	switch {
	case day.IsZero() && r.ShiftDays != 0: // a change has room for only one of the two
		return r, "The mail gives a time of day as well, which may be new."
	case day.IsZero():
		r.Clock = clockAt(hours.Start, zone)
	default:
		r.Start = sdk.Time{Wall: day.Add(hours.Start), Zone: zone}
		if hours.End != 0 {
			r.End = sdk.Time{Wall: day.Add(hours.End), Zone: zone}
		}
	}
	r.ShiftDays, r.Shift = 0, 0
	return r, cmp.Or(doubt, hours.Doubt)
}

func shift(sheet *propose.Sheet, amount propose.Clue) (days int, rest time.Duration) {
	switch rest = amount.Duration(); amount.Unit {
	case when.Days:
		days = amount.Count
	case when.Weeks:
		days = 7 * amount.Count
	}
	if sheet.Sooner(amount) {
		return -days, -rest
	}
	return days, rest
}
