package ics

import (
	"fmt"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// A change to "this and all later" occurrences is spelled out for at most this
// many of them, and this many bytes of description.
const (
	maxSpelledOut  = 100
	maxSpelledText = 256 << 10
)

// arrange returns the events as phones understand them, each series in one
// piece with its changed occurrences in order after it.
func arrange(events []sdk.Event) ([]sdk.Event, error) {
	var x expander
	var order []string
	byUID := make(map[string][]sdk.Event)
	for _, event := range events {
		if event.Start.IsZero() && event.Status == sdk.Cancelled {
			if event.Start = event.RecurrenceID; event.Start.IsZero() {
				continue
			}
		}
		event, err := strict(event, &x)
		if err != nil {
			return nil, fmt.Errorf("the event %s cannot be written: %w", quote(event.Title), err)
		}
		if byUID[event.UID] == nil {
			order = append(order, event.UID)
		}
		byUID[event.UID] = append(byUID[event.UID], event)
	}
	var arranged []sdk.Event
	for _, uid := range order {
		arranged = append(arranged, arrangeSeries(byUID[uid], &x)...)
	}
	return arranged, nil
}

func arrangeSeries(events []sdk.Event, x *expander) []sdk.Event {
	slices.SortStableFunc(events, func(a, b sdk.Event) int { return a.RecurrenceID.Instant().Compare(b.RecurrenceID.Instant()) })
	master := events[0]
	if !master.RecurrenceID.IsZero() {
		return events
	}
	taken := make(map[time.Time]bool)
	for i := 1; i < len(events); i++ {
		if id := &events[i].RecurrenceID; !id.IsZero() {
			*id = like(master.Start, *id)
			taken[id.Wall] = true
		}
	}
	// Where the day alone names an occurrence, the time of day is ignored:
	// senders get it wrong, and it goes stale when the whole series is moved.
	dayDecides := master.RRule != "" && atMostDaily(master)
	var changes []sdk.Event
	for _, change := range events[1:] {
		if change.RecurrenceID.IsZero() {
			changes = append(changes, change)
			continue
		}
		if meant := like(master.Start, dateOf(change.RecurrenceID)); dayDecides && !taken[meant.Wall] {
			change.RecurrenceID, taken[meant.Wall] = meant, true
		}
		if change.Status != sdk.Cancelled || master.Status == sdk.Cancelled {
			changes = append(changes, change)
			continue
		}
		// Phones go on showing an occurrence that is only marked as cancelled.
		if change.ThisAndFuture {
			master = endedBefore(master, change.RecurrenceID, x)
			break
		}
		master.ExDates = append(master.ExDates, change.RecurrenceID)
	}
	master.ExDates = sortedTimes(master.ExDates)
	spelled := spellOut(master, changes, x)
	deferRanges(changes, spelled)
	return slices.Concat([]sdk.Event{master}, changes, spelled)
}

// deferRanges moves RANGE=THISANDFUTURE to where the occurrences that are spelled out end.
// That means the same, and khal lets a range overwrite the single changes after it.
func deferRanges(changes, spelled []sdk.Event) {
	if len(spelled) == 0 {
		return
	}
	last := &spelled[len(spelled)-1]
	last.ThisAndFuture = true
	for i := range changes {
		if changes[i].RecurrenceID.Wall.Before(last.RecurrenceID.Wall) {
			changes[i].ThisAndFuture = false
		}
	}
}

// atMostDaily reports whether all of an event's occurrences start at one time of day.
func atMostDaily(e sdk.Event) bool {
	if r, err := parseRule(e.RRule); err == nil && (period(r.get("FREQ")) < day || r.get("BYHOUR")+r.get("BYMINUTE")+r.get("BYSECOND") != "") {
		return false
	}
	return !slices.ContainsFunc(e.RDates, func(t sdk.Time) bool { return timeOfDay(t.Wall) != timeOfDay(e.Start.Wall) })
}

func endedBefore(master sdk.Event, id sdk.Time, x *expander) sdk.Event {
	if !id.Wall.After(master.Start.Wall) {
		master.Status = sdk.Cancelled
		return master
	}
	master.RDates = slices.DeleteFunc(master.RDates, func(t sdk.Time) bool { return !t.Wall.Before(id.Wall) })
	if r, err := parseRule(master.RRule); err == nil {
		master.RRule = x.endingBefore(r, master.Start, id).String()
	}
	return master
}

// spellOut returns a changed occurrence for each one that a RANGE=THISANDFUTURE
// reaches (RFC 5545, 3.8.4.4), since most clients ignore that parameter.
func spellOut(master sdk.Event, changes []sdk.Event, x *expander) (spelled []sdk.Event) {
	ranges := slices.DeleteFunc(slices.Clone(changes), func(e sdk.Event) bool { return !e.ThisAndFuture || e.RecurrenceID.IsZero() })
	if len(ranges) == 0 {
		return nil
	}
	starts := slices.Clone(master.RDates)
	if r, err := parseRule(master.RRule); err == nil {
		dates, _ := x.expand(r, master.Start, ranges[len(ranges)-1].RecurrenceID.Wall.Year()+listedYears, 5*maxDates)
		starts = append(starts, dates...)
	}
	settled := make(map[time.Time]bool)
	for _, t := range master.ExDates {
		settled[t.Wall] = true
	}
	for _, change := range changes {
		settled[change.RecurrenceID.Wall] = true
	}
	size := 0
	for _, id := range sortedTimes(starts) {
		for len(ranges) > 1 && !ranges[1].RecurrenceID.Wall.After(id.Wall) {
			ranges = ranges[1:]
		}
		change := ranges[0]
		if settled[id.Wall] || id.Wall.Before(change.RecurrenceID.Wall) {
			continue
		}
		if size += len(change.Description); len(spelled) == maxSpelledOut || size > maxSpelledText {
			break
		}
		moved := func(t sdk.Time) sdk.Time {
			if !t.IsZero() {
				t.Wall = t.Wall.Add(id.Wall.Sub(change.RecurrenceID.Wall))
			}
			return t
		}
		spelled = append(spelled, occurrence(change, id, moved(change.Start), moved(change.End)))
	}
	return spelled
}
