package calendar

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

var errRuleCannotFollow = errors.New("the way it repeats cannot follow to that day; choose anew how it repeats")

// Replan changes every date of a series, as [Fold] gives it, in the way that
// turns was into is. was is the series itself or one of its occurrences. Dates
// that were cancelled stay so, and dates that were moved stay where they are.
func Replan(series []sdk.Event, was, is sdk.Event, repeat Repeat, zone *time.Location) ([]sdk.Event, error) {
	if repeat.Pattern == Once || repeat.Pattern == "" && !Repeats(series[0]) {
		is.RecurrenceID, is.ThisAndFuture, is.RRule, is.RDates, is.ExDates = sdk.Time{}, false, "", nil, nil
		return []sdk.Event{is}, nil
	}
	p := newPlan(series[0], was, is, zone)
	var err error
	switch {
	case repeat.Pattern != "":
		p.repeatAnew(repeat)
	case p.retimes:
		err = p.followRule()
	}
	if err != nil {
		return nil, err
	}
	return p.carry(series), nil
}

// A plan is how the slots of a series move.
type plan struct {
	old, head sdk.Event
	was, is   sdk.Event
	zone      *time.Location
	// from is the slot that the user edited, and to where it goes.
	from, to sdk.Time
	// moved is the days by which the user moved it, and skew those that only
	// the clock of the series shows.
	moved, skew               int
	retimes, newClock, resize bool
	// dayOf returns the new day of a slot of the rule.
	dayOf func(time.Time) time.Time
}

func newPlan(head, was, is sdk.Event, zone *time.Location) *plan {
	p := &plan{old: head, head: head, was: was, is: is, zone: zone, from: head.Start}
	if !was.RecurrenceID.IsZero() {
		p.from = inZoneOf(head.Start, was.RecurrenceID)
	}
	shown, wanted, slot := OnClock(was.Start, zone), OnClock(is.Start, zone), OnClock(p.from, zone)
	p.moved = daysBetween(Day(shown), Day(wanted))
	p.newClock = was.AllDay != is.AllDay || timeOfDay(shown) != timeOfDay(wanted)
	p.retimes, p.resize = p.moved != 0 || p.newClock, was.AllDay != is.AllDay || length(was) != length(is)

	if p.to = p.from; p.retimes {
		if p.newClock {
			slot = onDayAt(Day(slot), wanted)
		}
		slot.Wall = slot.Wall.AddDate(0, 0, p.moved)
		p.to = OnClock(slot, Home(head.Start.Zone, zone))
	}
	p.skew = daysBetween(Day(p.from), Day(p.to)) - p.moved
	p.dayOf = func(d time.Time) time.Time { return d.AddDate(0, 0, p.moved+p.skew) }
	return p
}

// Home returns the zone that an event is kept in when the user gives it a new
// time: its own if that is a place, and else the user's.
func Home(own sdk.Zone, user *time.Location) *time.Location {
	if location, err := time.LoadLocation(own.Name); err == nil && own.Name != "" && own.Name != "UTC" && len(own.Rules) == 0 {
		return location
	}
	return user
}

func inZoneOf(model, t sdk.Time) sdk.Time {
	if IsDate(model) || IsDate(t) {
		return onDayAt(Day(t), model)
	}
	if t.Zone.Name == model.Zone.Name {
		return t
	}
	at, guess := t.Instant(), sdk.Time{Wall: t.Wall, Zone: model.Zone}
	guess.Wall = guess.Wall.Add(at.Sub(guess.Instant()))
	guess.Wall = guess.Wall.Add(at.Sub(guess.Instant())) // again, for a change of offset in between
	return guess
}

func timeOfDay(t sdk.Time) time.Duration { return t.Wall.Sub(Day(t)) }

func onDayAt(date time.Time, clock sdk.Time) sdk.Time {
	return sdk.Time{Wall: date.Add(timeOfDay(clock)), Zone: clock.Zone}
}

// repeatAnew gives the series a new rule, over the same span of days.
func (p *plan) repeatAnew(repeat Repeat) {
	repeat.Days = slices.Clone(repeat.Days)
	for i, d := range repeat.Days {
		repeat.Days[i] = weekdayAfter(d, daysBetween(Day(OnClock(p.to, p.zone)), Day(p.to)))
	}
	r, begin := repeat.rule(Day(p.to)), p.dayOf(Day(p.old.Start))
	if repeat.Pattern == Fortnightly { // the edited date's week is one of its weeks
		monday := func(d time.Time) time.Time { return d.AddDate(0, 0, -int(weekdayAfter(d.Weekday(), -1))) }
		if daysBetween(monday(begin), monday(Day(p.to)))%14 != 0 {
			begin = monday(begin).AddDate(0, 0, 7)
		}
	}
	first := r.firstDay(begin)
	p.head.Start = onDayAt(first, p.to)
	if ruleOf(p.old.RRule).ends() {
		r = r.through(onDayAt(later(p.lastDay(), first), p.to))
	}
	p.head.RRule = r.String()
}

// followRule moves the old rule with the edited date.
func (p *plan) followRule() (err error) {
	r := ruleOf(p.old.RRule)
	days, plainDays := r.weekdays()
	frequency := r.get("FREQ")
	ofDays, ofMonths := frequency == "DAILY" || frequency == "WEEKLY", frequency == "MONTHLY" || frequency == "YEARLY"
	switch {
	case len(r) == 0:
	case p.moved == 0 && p.skew == 0 && (ofDays || ofMonths) && r.only("BYDAY", "BYMONTHDAY", "BYMONTH", "BYSETPOS", "BYYEARDAY", "BYWEEKNO"):
	case ofDays && r.only():
	case ofDays && plainDays && r.only("BYDAY"):
		r, err = p.followWeekdays(r, days)
	case ofMonths && r.picksOneDay():
		r = p.followMonths(r)
	default:
		err = errRuleCannotFollow
	}
	if err != nil {
		return err
	}
	var first time.Time
	for i, start := range firstStarts(p.old, 7) {
		if d := p.dayOf(Day(start)); i == 0 || d.Before(first) {
			first = d
		}
	}
	if p.head.Start = onDayAt(first, p.to); r.get("UNTIL") != "" {
		r = r.through(onDayAt(p.lastDay(), p.to))
	}
	p.head.RRule = r.without("BYHOUR", "BYMINUTE", "BYSECOND").String()
	if planned := startsUntil(sdk.Event{Start: p.head.Start, RRule: p.head.RRule}, p.to); !p.isListed(p.from) && !planned[p.to.Instant().Unix()] {
		return errRuleCannotFollow
	}
	return nil
}

func firstStarts(e sdk.Event, count int) (starts []sdk.Time) {
	for start := range ruleStarts(e) {
		if starts = append(starts, start); len(starts) == count {
			break
		}
	}
	return starts
}

// lastDay returns the last day that the slots of a rule which ends move to.
func (p *plan) lastDay() (last time.Time) {
	starts := firstStarts(p.old, maxOccurrences)
	for _, start := range starts[max(len(starts)-7, 0):] {
		last = later(last, p.dayOf(Day(start)))
	}
	return last
}

// followWeekdays moves the edited weekday, and leaves the others of "Mondays and Wednesdays" alone.
func (p *plan) followWeekdays(r rule, days []time.Weekday) (rule, error) {
	all, one, edited := p.skew+p.moved/7*7, p.moved%7, p.from.Wall.Weekday()
	switch taken := one != 0 && slices.Contains(days, weekdayAfter(edited, one)); {
	case len(days) == 1:
		all, one = all+one, 0
	case taken && p.from.Wall.Equal(p.old.Start.Wall): // the series begins on another of its days
		p.dayOf = func(d time.Time) time.Time {
			if d = d.AddDate(0, 0, all); d.Equal(Day(p.from).AddDate(0, 0, all)) || d.Before(Day(p.to)) {
				return Day(p.to)
			}
			return d
		}
		return shiftedWeek(r, days, all), nil
	case taken:
		return nil, fmt.Errorf("it is on %ss already; change this date alone, or choose anew how it repeats", OnClock(p.to, p.zone).Wall.Weekday())
	}
	p.dayOf = func(d time.Time) time.Time {
		if d.Weekday() == edited {
			d = d.AddDate(0, 0, one)
		}
		return d.AddDate(0, 0, all)
	}
	if i := slices.Index(days, edited); i >= 0 {
		days[i] = weekdayAfter(edited, one)
	}
	return shiftedWeek(r, days, all), nil
}

func shiftedWeek(r rule, days []time.Weekday, by int) rule {
	for i, d := range days {
		days[i] = weekdayAfter(d, by)
	}
	// Where a week begins decides which days of "every other week" go together.
	if len(days) > 1 && r.number("INTERVAL") > 1 && by%7 != 0 {
		weekStart := time.Monday
		if i := slices.Index(weekdayCodes, r.get("WKST")); i >= 0 {
			weekStart = time.Weekday(i)
		}
		r = r.with("WKST", weekdayCodes[weekdayAfter(weekStart, by)])
	}
	return r.withWeekdays(days)
}

// followMonths makes a monthly or yearly rule pick its day as the new date suggests.
func (p *plan) followMonths(r rule) rule {
	to := Day(p.to)
	n, _, byWeekday := r.nthWeekday()
	endsMonth := to.AddDate(0, 0, 1).Day() == 1
	switch {
	case byWeekday:
		r = r.withNthWeekday(to, n < 0)
	case to.Day() == 31, endsMonth && r.number("BYMONTHDAY") < 0:
		r = r.with("BYMONTHDAY", "-1")
	default:
		r = r.with("BYMONTHDAY", strconv.Itoa(to.Day()))
	}
	if r.get("FREQ") == "YEARLY" {
		r = r.with("BYMONTH", strconv.Itoa(int(to.Month())))
	}
	months := (to.Year()-p.from.Wall.Year())*12 + int(to.Month()-p.from.Wall.Month())
	p.dayOf = func(d time.Time) time.Time {
		return r.firstDay(time.Date(d.Year(), d.Month()+time.Month(months), 1, 0, 0, 0, 0, time.UTC))
	}
	return r
}

func (p *plan) isListed(slot sdk.Time) bool {
	return slices.ContainsFunc(p.old.RDates, func(t sdk.Time) bool { return compareTimes(t, slot) == 0 })
}

// slotOf returns where a slot goes.
func (p *plan) slotOf(slot sdk.Time) sdk.Time {
	if !p.retimes {
		return slot
	}
	slot = inZoneOf(p.old.Start, slot)
	if !p.isListed(slot) {
		return onDayAt(p.dayOf(Day(slot)), p.to)
	}
	if ownClock := timeOfDay(slot) != timeOfDay(p.old.Start) && timeOfDay(slot) != timeOfDay(p.from); ownClock && !IsDate(p.to) {
		slot.Wall = slot.Wall.AddDate(0, 0, p.moved)
		return inZoneOf(p.to, slot)
	}
	return onDayAt(Day(slot).AddDate(0, 0, p.moved+p.skew), p.to)
}

// placed returns e at a start, with the new length if it had the old one.
func (p *plan) placed(e sdk.Event, start sdk.Time) sdk.Event {
	span := length(e)
	if p.resize && (span == length(p.old) || span == length(p.was)) || e.AllDay != IsDate(start) {
		span = length(p.is)
	}
	if span == length(e) && compareTimes(e.Start, start) == 0 && e.Start.Zone.Name == start.Zone.Name {
		return e
	}
	if e.Start, e.End, e.AllDay = start, (sdk.Time{}), IsDate(start); e.AllDay {
		span = span.Truncate(day)
	}
	if span > 0 {
		e.End = sdk.Time{Wall: start.Wall.Add(span), Zone: start.Zone}
	}
	return e
}

// reworded gives e the new title and place, unless it has its own.
func (p *plan) reworded(e sdk.Event) sdk.Event {
	follow := func(own *string, old, was, is string) {
		if was != is && (*own == old || *own == was) {
			*own = is
		}
	}
	follow(&e.Title, p.old.Title, p.was.Title, p.is.Title)
	follow(&e.Location, p.old.Location, p.was.Location, p.is.Location)
	if KindOf(p.was) != KindOf(p.is) {
		e.Kind = p.is.Kind
	}
	return e
}

// carry returns the series under the plan.
func (p *plan) carry(series []sdk.Event) []sdk.Event {
	head := p.reworded(p.placed(p.old, p.head.Start))
	head.RRule, head.RDates, head.ExDates = p.head.RRule, nil, nil
	for _, t := range p.old.RDates {
		head.RDates = append(head.RDates, p.slotOf(t))
	}
	for _, t := range p.old.ExDates {
		if slot := p.slotOf(t); p.takesAlong(t, slot) {
			head.ExDates = append(head.ExDates, slot)
		}
	}
	var changes []sdk.Event
	for _, e := range series[1:] {
		if change := p.carryChange(e); e.Status != sdk.Cancelled || p.takesAlong(e.RecurrenceID, change.RecurrenceID) {
			changes = append(changes, change)
		}
	}
	if len(changes) == 0 {
		return []sdk.Event{head}
	}
	slices.SortStableFunc(changes, func(a, b sdk.Event) int { return compareTimes(a.RecurrenceID, b.RecurrenceID) })
	planned := startsUntil(head, changes[len(changes)-1].RecurrenceID)
	changes = slices.DeleteFunc(changes, func(e sdk.Event) bool { return e.Status == sdk.Cancelled && !planned[OccurrenceKey(e)] })
	for _, e := range changes {
		if !planned[OccurrenceKey(e)] { // a date with a change of its own outlasts the rule that gave it
			head.RDates = append(head.RDates, e.RecurrenceID)
			head.ExDates = slices.DeleteFunc(head.ExDates, func(t sdk.Time) bool { return compareTimes(t, e.RecurrenceID) == 0 })
		}
	}
	return replaced([]sdk.Event{head}, changes)
}

// takesAlong is false for a cancelled slot that would land on the date which the user has just chosen.
func (p *plan) takesAlong(slot, to sdk.Time) bool {
	return compareTimes(to, p.to) != 0 || compareTimes(slot, p.from) == 0
}

func (p *plan) carryChange(e sdk.Event) sdk.Event {
	slot, start := p.slotOf(e.RecurrenceID), e.Start
	switch {
	case OccurrenceKey(e) == OccurrenceKey(p.was):
		e = p.is
		e.RecurrenceID, e.ThisAndFuture = slot, p.was.ThisAndFuture
		return e
	case e.Status == sdk.Cancelled, compareTimes(e.Start, e.RecurrenceID) == 0:
		start = slot
	case e.ThisAndFuture && p.retimes:
		if start = OnClock(start, p.zone); p.newClock {
			start = onDayAt(Day(start), OnClock(p.is.Start, p.zone))
		}
		start.Wall = start.Wall.AddDate(0, 0, daysBetween(Day(OnClock(e.RecurrenceID, p.zone)), Day(OnClock(slot, p.zone))))
		start = OnClock(start, Home(p.to.Zone, p.zone)) // the later dates keep the series' own summer time
	case p.old.AllDay != IsDate(p.to): // it keeps its own day
		start = onDayAt(Day(OnClock(start, p.zone)), OnClock(p.to, p.zone))
	default:
		e.RecurrenceID = slot
		return p.reworded(e)
	}
	e = p.reworded(p.placed(e, start))
	e.RecurrenceID = slot
	return e
}
