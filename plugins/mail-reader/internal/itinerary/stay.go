package itinerary

import (
	"slices"
	"strconv"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/booking"
	"github.com/emaildrop/emaildrop/sdk"
)

const longestStay = 120 * day

// stays returns an entry for each room or rental car, and the times that they took.
func (r *reading) stays(facts []*fact) (entries []booking.Entry, taken []*fact) {
	days := ofKind(facts, isDay)
	for i := 0; i+1 < len(days); i++ {
		first, last := stop{day: days[i]}, stop{day: days[i+1]}
		kind := r.stayKind(first.day, last.day, facts)
		if length := last.day.day.Sub(first.day.day.Time); kind == "" || length < 0 || length > longestStay || length == 0 && kind == booking.Stay {
			continue
		}
		first.clock, last.clock = clockOf(first.day, facts), clockOf(last.day, facts)
		entries = append(entries, r.stay(kind, first, last, facts))
		taken = append(taken, first.clock, last.clock)
		i++
	}
	if len(entries) == 0 && r.all.has(lodging) && !r.all.has(modes) {
		return r.looseStay(facts)
	}
	return entries, taken
}

// looseStay finds a stay with no label for its last day: "a room from 3 to 7 May", or "Arrival: 3 May" and "4 nights".
func (r *reading) looseStay(facts []*fact) (entries []booking.Entry, taken []*fact) {
	if r.number == "" || !r.all.has(booked|bookable) {
		return nil, nil
	}
	days := slices.DeleteFunc(slices.Clone(facts), func(f *fact) bool { return f.kind != isDay })
	for i, date := range days {
		first, last := stop{day: date, clock: clockOf(date, facts)}, *date
		if i+1 < len(days) && days[i+1].cell == date.cell && r.sensesIn(date.cell.span).has(lodging) {
			last = *days[i+1]
		} else if date.role.has(checkIn | arrives) {
			last.day.Time = date.day.AddDate(0, 0, r.nights(date))
		}
		if length := last.day.Sub(date.day.Time); date.role != aside && length > 0 && length <= longestStay {
			e := r.stay(booking.Stay, first, stop{day: &last}, facts)
			e.Review = joined(" ", e.Review, "The mail does not label both days of the stay.")
			return []booking.Entry{e}, []*fact{first.clock}
		}
	}
	return nil, nil
}

// nights reads "4 nights" or "Nights: 4" near a date. It returns 0 if there is neither.
func (r *reading) nights(date *fact) int {
	const reach = 40
	for i := max(date.from-reach, 0); i < date.to+reach; i++ {
		if !r.sense(i).has(night) {
			continue
		}
		number := r.tokens.At(i - 1)
		if r.tokens.At(i + 1).OneOf(":") {
			number = r.tokens.At(i + 2)
		}
		if n, err := strconv.Atoi(number.Word); err == nil && len(number.Word) <= 2 {
			return n
		}
	}
	return 0
}

// stayKind says what lasts from one day to the other, if anything.
func (r *reading) stayKind(first, last *fact, facts []*fact) string {
	const reach = 150
	isLodging := r.sensesIn(span{first.from - reach, last.to + reach}).has(lodging) || r.all.has(booked) && !r.all.has(modes)
	// A travel agent's printout has "HOTEL  28OCT NAME" above "31OCT STREET".
	leads := r.sense(first.from - 1)
	printed := first.cell.column == 1 && last.cell.line == first.cell.line+1 && first.cell.indent == last.cell.indent && r.beginsLine(first.from-1)
	switch {
	case first.day.IsZero(), distance(first, last) > 2*pairReach:
	case first.role == checkIn && last.role == checkOut, printed && leads.has(lodging):
		return booking.Stay
	case first.role.has(arrives|checkIn) && last.role.has(departs|checkOut) && isLodging && !departsBefore(first, facts):
		return booking.Stay
	case first.role == pickUp && r.all.has(hiring) && last.role != pickUp:
		return booking.RentalCar
	}
	return ""
}

// departsBefore reports whether an arrival ends a leg.
func departsBefore(arrival *fact, facts []*fact) bool {
	return slices.ContainsFunc(facts[max(arrival.index-factReach, 0):arrival.index], func(f *fact) bool {
		return f.kind == isClock && f.role == departs && distance(f, arrival) <= pairReach
	})
}

// clockOf returns the time that goes with a day of a stay, or nil.
func clockOf(date *fact, facts []*fact) (found *fact) {
	const reach = 6
	for _, f := range facts[max(date.index-1, 0):min(date.index+reach, len(facts))] {
		isOwn := f.role != 0 && f.role == date.role && f.cell.line >= date.cell.line || f.index > date.index && f.cell == date.cell
		if f.kind == isClock && isOwn && distance(f, date) <= 3*lineDistance {
			return f
		}
	}
	return nil
}

func (r *reading) stay(kind string, first, last stop, facts []*fact) booking.Entry {
	e := booking.Entry{Kind: kind}
	e.Evidence, e.Review = r.source(span{first.day.cell.from, last.day.cell.to}), first.day.day.Doubt
	if kind == booking.Stay {
		if e.Provider = r.house(first.day, facts); e.Provider == "" {
			e.Provider, e.Review = r.mail.FromName, joined(" ", e.Review, "The name of the house was not found, so this is the sender's.")
		}
		e.Title, e.Location = joined(" at ", kind, e.Provider), r.address(first.day, e.Provider)
	} else {
		e.Title = joined(" from ", kind, r.mail.FromName)
		if places := ofKind(facts[max(first.day.index-2, 0):last.day.index], isPlace); len(places) > 0 {
			e.Location = r.source(places[len(places)-1].span)
		}
	}
	zone, sure := r.atlas.house(e.Provider, e.Location)
	if !strings.Contains(e.Location, e.Provider) {
		e.Location = joined(", ", e.Provider, e.Location)
	}
	if first.clock == nil {
		e.AllDay, e.Start, e.End = true, sdk.Time{Wall: first.day.day.Time}, sdk.Time{Wall: last.day.day.Add(day)}
		return e
	}
	if !sure {
		e.Review = joined(" ", e.Review, zoneDoubt("the place", zone))
	}
	e.Start = sdk.Time{Wall: first.day.day.Add(first.clock.clock.sinceMidnight), Zone: zone}
	if e.End = (sdk.Time{Wall: last.day.day.Add(day), Zone: zone}); last.clock != nil {
		e.End.Wall = last.day.day.Add(last.clock.clock.sinceMidnight)
	}
	return e
}
