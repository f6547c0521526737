package ics

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"github.com/emaildrop/emaildrop/sdk"
)

// horizon is a year by which every zone has settled into a yearly pattern, and
// has shown each day on which that can fall. Morocco's list ends in 2087.
const horizon = 2130

// ianaObservances describes a zone from the start of firstYear on, for ever.
//
// The zone's whole history is cut into observances in one fixed way, and those
// that ended too early are left out. So of two definitions of a zone the longer
// holds all of the shorter, and can stand in for it when files are merged.
func ianaObservances(name string, firstYear int) (observances []*ical.Component, err error) {
	location, err := time.LoadLocation(name)
	if err != nil {
		return nil, err
	}
	changes := history(location)
	inForce := changes[0].Start
	for _, c := range changes {
		if c.Start.Year() < min(firstYear, horizon) {
			inForce = c.Start
		}
	}
	for _, r := range runs(changes) {
		if !r.last.Start.Before(inForce) {
			c := observance(r.first.ZoneRule, r.recurrence())
			set(c, ical.PropTimezoneName, r.first.name)
			observances = append(observances, c)
		}
	}
	return observances, nil
}

// A change is one change of a zone's offset.
type change struct {
	sdk.ZoneRule
	name string
}

// history lists a zone's changes, the first one standing for how it began.
func history(location *time.Location) []change {
	at := dawn().In(location)
	name, offset := at.Zone()
	changes := []change{{sdk.ZoneRule{Start: dawn(), From: offset, To: offset}, name}}
	for {
		_, end := at.ZoneBounds()
		if end.IsZero() || end.Year() > horizon {
			return changes
		}
		if !end.After(at) {
			end = at.Add(day) // ZoneBounds ends a leap year a day early
		}
		at = end
		if name, next := at.Zone(); next != offset {
			wall := at.UTC().Add(time.Duration(offset) * time.Second)
			changes = append(changes, change{sdk.ZoneRule{Start: wall, From: offset, To: next, Daylight: at.IsDST()}, name})
			offset = next
		}
	}
}

// A run is the same change in successive years, always on the same weekday
// within the same seven days.
type run struct {
	first, last change
	// earliest and latest are the range of the changes' [position].
	earliest, latest int
}

// position numbers a date alike in common and leap years, as BYYEARDAY does:
// from the start of the year up to February, and then from its end.
func position(t time.Time) int {
	if t.Month() <= time.February {
		return t.YearDay()
	}
	return t.YearDay() - time.Date(t.Year(), time.December, 31, 0, 0, 0, 0, time.UTC).YearDay() - 1
}

// runs groups changes, starting from the future so that the rule in force reaches far back.
func runs(changes []change) []run {
	var all []run
	for _, c := range slices.Backward(changes) {
		at := position(c.Start)
		i := slices.IndexFunc(all, func(r run) bool { return r.follows(c) && max(r.latest, at)-min(r.earliest, at) < 7 })
		if i < 0 {
			all = append(all, run{c, c, at, at})
			continue
		}
		all[i] = run{c, all[i].last, min(all[i].earliest, at), max(all[i].latest, at)}
	}
	slices.SortFunc(all, func(a, b run) int { return a.first.Start.Compare(b.first.Start) })
	return all
}

func (r run) follows(c change) bool {
	next := r.first
	return next.Start.Year() == c.Start.Year()+1 && next.Start.Weekday() == c.Start.Weekday() &&
		timeOfDay(next.Start) == timeOfDay(c.Start) &&
		next.From == c.From && next.To == c.To && next.Daylight == c.Daylight && next.name == c.name
}

func (r run) recurrence() string {
	if r.first == r.last {
		return ""
	}
	recurrence := "FREQ=YEARLY;" + r.days()
	if r.last.Start.Year() < horizon {
		recurrence += ";UNTIL=" + r.last.Start.Add(-time.Duration(r.last.From)*time.Second).Format(utcLayout)
	}
	return recurrence
}

// days picks the plainest wording for the days on which the run falls.
func (r run) days() string {
	start := r.first.Start
	month, weekday := start.Month(), weekdayName(start.Weekday())
	shift := start.Day() - position(start)
	low, high := r.earliest+shift, r.latest+shift
	length := time.Date(2001, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
	switch {
	case low < 1 || high > length:
		return "BYYEARDAY=" + series(r.earliest, r.latest) + ";BYDAY=" + weekday
	case low > length-7 && month != time.February:
		return fmt.Sprintf("BYMONTH=%d;BYDAY=-1%s", month, weekday)
	case (low-1)/7 == (high-1)/7:
		return fmt.Sprintf("BYMONTH=%d;BYDAY=%d%s", month, (low-1)/7+1, weekday)
	}
	return fmt.Sprintf("BYMONTH=%d;BYMONTHDAY=%s;BYDAY=%s", month, series(low, high), weekday)
}

func series(low, high int) string {
	var numbers []string
	for n := low; n <= high; n++ {
		numbers = append(numbers, strconv.Itoa(n))
	}
	return strings.Join(numbers, ",")
}
