package match

import (
	"math"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/words"
	"github.com/emaildrop/emaildrop/sdk"
)

// A score is in points that add up, as log-odds do.
const (
	// worthAsking is the least for which a change may be about an event.
	worthAsking = 1
	// clearLead is how far a sure fit leads the next, and asGood how little a fit of equal rank trails.
	clearLead = 2
	asGood    = 0.5
)

var (
	tiePoints    = [...]float64{stranger: -3, quoter: 0, colleague: 2.5, owner: 3}
	timingPoints = [...]float64{otherDay: -6, otherTime: -1.5, untold: 0, sameClock: 3, sameDay: 3.5, sameDate: 4, sameStart: 5}
)

// score ranks the fits of one mention. own counts the candidates of its sender's organisation.
func (e evidence) score(own int) (points float64) {
	points = tiePoints[e.tie] + timingPoints[e.when] + 4*e.named + e.around + 2*e.quoted + 1.5*float64(min(e.singling, 2))
	for _, fact := range []struct {
		holds  bool
		points float64
	}{
		{e.inThread, 2},
		{e.again, 1},
		{e.sameUID, 4},
		{e.booking == agree, 8},
		{e.booking == clash, -8},
		{e.people == agree, 2},
		{e.people == clash, -2},
		{e.numberClash, -4},
		{e.venue == agree, 1},
		{e.venue == clash, -1},
		{e.kind != agree, -3},
		{len(e.told.title) > 0 && e.around == 0, -1},
		{e.arrived && e.when == untold, 4},
		{e.sameNewDay && e.when == untold, 2.5},
		{e.former && !e.arrived, -2},
		{e.off && e.Intent == sdk.Reinstate, 3},
		{e.off && e.Intent != sdk.Reinstate, -1},
		{e.Intent == sdk.Skip && e.event.RecurrenceID.IsZero(), -1},
		{e.New.Onward && e.event.RecurrenceID.IsZero(), -3},
		// The more events a sender has, the less it says that this is one of them.
		{e.when == untold, -math.Log2(float64(max(own, 1))) / 2},
	} {
		if fact.holds {
			points += fact.points
		}
	}
	return points
}

// sameness judges an announcement: is it this known event, told again?
func (e evidence) sameness() Verdict {
	told := e.Otherwise
	if verdict := e.readAgain(); verdict != Apart {
		return verdict
	}
	switch {
	case e.kind == clash, e.booking == clash, e.lookAlike(), e.when == otherDay && e.booking != agree && !e.sameUID:
		return Apart
	case calendar.Repeats(told) && (e.off || !e.event.RecurrenceID.IsZero()):
		return Apart // what is known is one occurrence of it
	case Keyed(told):
		return e.takesOver()
	case e.Unwanted:
		return e.plainly()
	case !e.Own():
		return e.fromElsewhere()
	}
	return e.fromOwn()
}

// readAgain judges what a mail gives now against what it gave before, perhaps
// to a reader that chose other titles, kinds and times.
func (e evidence) readAgain() Verdict {
	predatesKinds := e.event.Kind == ""
	if !e.again || e.kind == clash && !predatesKinds {
		return Apart
	}
	// A series must not grow over dates that were read one by one.
	otherShape := e.kind == clash || calendar.Repeats(e.Otherwise) && !calendar.Repeats(e.event)
	stands := !e.former && !e.off
	switch {
	case e.when >= sameDay && stands && e.alike && !otherShape:
		return Sure
	case e.when >= sameDay:
		return Repeats
	case !e.OnlyHere || !e.sameQuote && (!e.alike || e.when == otherDay):
		return Apart
	case !stands || otherShape:
		return verdictIf(e.when == otherTime, Repeats)
	}
	return Unsure
}

// lookAlike reports whether the two differ in just what tells two of a sort apart.
func (e evidence) lookAlike() bool {
	twoRooms := e.tie == colleague && e.venue == clash && e.told.place.Share(e.place) > 0
	return e.named > 0 && e.booking != agree && (e.people == clash || e.numberClash || twoRooms)
}

// takesOver lets an invitation or a booking replace only prose that plainly announced it.
func (e evidence) takesOver() Verdict {
	sameSort := e.event.RecurrenceID.IsZero() && calendar.Repeats(e.Otherwise) == calendar.Repeats(e.event)
	if sameSort && e.when >= sameDate && (e.alike && e.Own() || e.when == sameStart && (e.alike || e.booking == agree || e.Own() && e.named > 0)) {
		return Sure
	}
	return Apart
}

func (e evidence) plainly() Verdict {
	if e.alike && !e.former && e.event.RecurrenceID.IsZero() && (e.when == sameStart || e.when >= sameDay && e.Own()) {
		return Sure
	}
	return Apart
}

// fromOwn judges an announcement from the event's own sender or organisation.
func (e evidence) fromOwn() Verdict {
	recalls := e.Intent == sdk.Remind || e.inThread
	switch {
	case e.when >= sameDay && (e.former || e.off):
		return verdictIf(e.alike, Unsure) // stale news, or a change of mind
	case e.when >= sameDay && e.alike, e.sameUID:
		return Sure
	case e.when == sameStart && (!e.parallel() || recalls):
		return verdictIf(!calendar.Repeats(e.Otherwise) || calendar.Repeats(e.event), Repeats)
	case e.when >= sameDay:
		return verdictIf(e.booking == agree || recalls && (e.when == sameDay || e.around > 0), Repeats)
	case e.off || e.again:
		return Apart
	}
	return verdictIf(e.alike && (e.when == otherTime || e.booking == agree), MayReplace)
}

// parallel reports whether two things that start together have nothing else in
// common, and differ in their place or their end.
func (e evidence) parallel() bool {
	told, known := e.Otherwise.End, e.event.End
	otherEnd := !told.IsZero() && !known.IsZero() && !told.Instant().Equal(known.Instant())
	return e.named == 0 && (e.venue == clash || otherEnd && e.venue != agree && e.around == 0)
}

// fromElsewhere judges an announcement from another organisation. Two schools
// have their Picture Day on one day, so it takes a link between the mails.
func (e evidence) fromElsewhere() Verdict {
	linked := e.tie == quoter || e.inThread || e.booking == agree
	related := e.named > 0 || e.venue == agree || e.people == agree || e.Intent == sdk.Remind
	switch {
	case e.when < sameDay:
		return Apart
	case e.off:
		return verdictIf(e.alike && linked, Unsure)
	case e.former && linked:
		return verdictIf(e.alike, Unsure)
	case e.former:
		return verdictIf(e.alike && e.when == sameStart, MayRepeat)
	case linked && e.alike:
		return Sure
	case linked && e.when == sameStart:
		return Repeats
	case e.when == sameStart:
		return verdictIf(related && e.venue != clash, MayRepeat)
	}
	return verdictIf(e.alike && (e.passedOn || e.Intent == sdk.Remind), MayRepeat)
}

// aim judges a change, by itself: may it be applied to this event unasked?
func (e evidence) aim(own int) Verdict {
	brings := e.Intent == sdk.Move && !e.Otherwise.Start.IsZero()
	linked := e.inThread || e.booking == agree
	related := e.named > 0 || e.quoted > 0 || e.when == sameStart && e.around > 0
	switch {
	case e.Unwanted, e.kind == clash, e.OnlyHere && e.when < sameDay && !e.arrived:
		return Apart
	case e.when == otherDay && e.Intent != sdk.Move && e.booking != agree && !e.sameUID:
		return Apart // it is about another date of the same thing
	case !e.Own() && !linked && (!related || e.off):
		return Apart
	case !e.Own() && !linked && brings && !e.arrived:
		return MayReplace
	case !e.Own(), e.contradicted(), e.risky(), !e.anchored(own):
		return Unsure
	}
	return Sure
}

func (e evidence) contradicted() bool {
	if e.booking == agree || e.sameUID {
		return false
	}
	unknownName := len(e.told.names) > 0 && e.people != agree && e.named < 1
	if e.when >= sameDay { // then a name that is only in the quote is mostly that of a greeting or a reason
		unknownName = unknownName && len(e.Target.People)+len(words.Names(e.Target.Words, "")) > 0
	}
	// "The Under 13s match is off" is no news of the Under 9s.
	otherNumber := e.numberClash || e.Intent != sdk.Move && words.NumbersOf(e.Evidence).Clash(e.numbers)
	return e.when < untold || e.former && !e.arrived || e.booking == clash || e.kind != agree || e.people == clash || otherNumber || unknownName
}

// risky reports whether a change would need a guess even if it is about this event.
func (e evidence) risky() bool {
	inSeries := !e.event.RecurrenceID.IsZero()
	whichDate := inSeries && e.when < sameDay && !e.sameNewDay && e.Intent != sdk.EndSeries && !e.New.Onward
	// "An hour later" may be what an earlier mail has done already.
	shiftedBefore := calendar.Shifts(e.Change) && !e.event.MovedFrom.IsZero() && e.when != sameStart && (e.when < sameDay || e.New.ShiftDays == 0)
	return whichDate || shiftedBefore || e.otherHalfOfDay() || calendar.Postpones(e.Change)
}

// otherHalfOfDay reports whether a move is by about twelve hours, as when "6:45" was read for the evening.
func (e evidence) otherHalfOfDay() bool {
	hour := e.New.Clock.Hour
	if e.New.Clock.IsZero() {
		hour = e.New.Start.Wall.Hour()
	}
	timed := !e.event.AllDay && (!e.New.Clock.IsZero() || !e.New.Start.IsZero() && !calendar.IsDate(e.New.Start))
	apart := hour - e.event.Start.Wall.Hour()
	return timed && max(apart, -apart) >= 10
}

// anchored reports whether the clues point at this event, and not only away from the others.
func (e evidence) anchored(own int) bool {
	byPerson := e.people == agree && (len(e.told.title) == 0 || e.around > 0)
	byWords := e.named >= 0.5 || e.quoted > 0.6 || byPerson
	switch {
	case e.booking == agree, e.sameUID, e.when == sameStart && (e.around > 0 || len(e.told.title) == 0):
		return true
	case e.when >= sameClock:
		// That "swimming is off on Monday" says nothing of Monday's yoga.
		plainly := len(e.told.title) == 0 || e.told.title.Vague() && (own == 1 || !e.event.RecurrenceID.IsZero())
		return byWords || plainly || e.inThread || e.Intent == sdk.Move && e.tie == owner
	}
	onlySeries := e.Intent == sdk.EndSeries && e.told.title.Vague()
	// A wrong move leaves the event in sight, so it needs less than a cancellation.
	moved := e.Intent == sdk.Move && (own == 1 || e.singling > 0 || e.tie == owner && (e.named > 0 || e.quoted >= 0.25))
	return byWords || moved || own == 1 && (e.inThread || onlySeries)
}

func verdictIf(holds bool, verdict Verdict) Verdict {
	if holds {
		return verdict
	}
	return Apart
}
