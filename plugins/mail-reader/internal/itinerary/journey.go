package itinerary

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/booking"
	"github.com/emaildrop/emaildrop/sdk"
)

const day = 24 * time.Hour

// journeys returns an entry for each leg that is plainly one. The times in taken are those of stays.
func (r *reading) journeys(facts, taken []*fact) (entries []booking.Entry) {
	legs := slices.DeleteFunc(r.legs(facts, taken), func(l *leg) bool { return !r.isLeg(l) })
	var towns []string
	for _, l := range legs {
		if l.from.place != nil && r.modeOf(l) != byAir {
			towns = append(towns, l.from.place.place.name, l.to.place.place.name)
		}
	}
	slices.Sort(towns)
	land, sure := r.atlas.land(slices.Compact(towns))
	j := journey{reading: r, land: land, landIsSure: sure}
	// One time that can only be of a 24-hour clock shows that all are.
	j.exactClocks = r.language.DayFirst || slices.ContainsFunc(ofKind(facts, isClock), func(f *fact) bool { return f.clock.exact })
	for _, l := range legs {
		if entry, ok := j.entry(l); ok && !r.isFormer(l) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// isLeg wants more of times than that they stand in a booking: those of a play or a parcel do too.
func (r *reading) isLeg(l *leg) bool {
	if l.from.place == nil {
		return l.from.clock.role.has(departs) && l.service != nil && l.service.service.mode != 0
	}
	isReserved := r.number != "" && r.all.has(booked|bookable)
	isTravel := r.all.has(travel) || l.service != nil || l.hasCodes()
	switch signs := r.signs(l); {
	case l.to.clock == nil && r.modeOf(l) == 0:
		return false
	case signs >= 2:
		return isReserved || isTravel
	default:
		return signs == 1 && isReserved && isTravel && r.modeOf(l) != 0
	}
}

// signs counts what shows that the times and the two places of l are those of a ride.
func (r *reading) signs(l *leg) int {
	from, to := l.from.place, l.to.place
	labelled, paired := l.from.clock.role.has(departs), l.to.clock != nil
	signs := count(
		labelled,
		paired && l.to.clock.role.has(arrives),
		l.service != nil,
		r.isRoute(from, to) || from.role.has(origin) && to.role.has(destination),
		r.merit(from) > 0 && r.merit(to) > 0,
		l.hasCodes(),
		paired && from.cell.line == l.from.clock.cell.line && to.cell.line == l.to.clock.cell.line && r.all.has(modes),
	)
	return signs - count(!paired && !labelled)
}

func count(facts ...bool) (n int) {
	for _, holds := range facts {
		if holds {
			n++
		}
	}
	return n
}

// isFormer reports whether a leg stands under a heading such as "Original flight".
func (r *reading) isFormer(l *leg) bool {
	const reach = 40
	if !r.all.has(former) {
		return false
	}
	from := max(l.from.clock.from-reach, 0)
	if len(l.before) > 0 && l.before[0].index > 0 {
		from = max(from, l.before[0].from-3)
	} else if len(l.before) == 0 {
		from = l.from.clock.cell.from
	}
	for i := from; i < l.from.clock.from; i++ {
		if r.senses[i].has(former) && r.beginsLine(i) && (r.sense(i+1) != 0 || r.tokens[i+1].OneOf(":|")) {
			return true
		}
	}
	return false
}

// modeOf goes by the leg's own number and codes, and else by the words nearest to it.
func (r *reading) modeOf(l *leg) sense {
	if l.service != nil && l.service.service.mode != 0 && (l.service.service.mode != byRoad || !r.all.has(byRail)) {
		return l.service.service.mode
	}
	if l.hasCodes() && r.mayFly() {
		return byAir
	}
	const reach = 2000
	weights := make(map[sense]float64)
	at := l.from.clock.from
	for i := max(at-reach, 0); i < min(at+reach, len(r.senses)); i++ {
		// On a train, "Coach C" is a carriage, and an airport may be its station.
		isCarriage := r.tokens[i].Word == "coach" && len(r.tokens.At(i+1).Word) <= 2
		if mode := r.senses[i] & modes; isCarriage {
			weights[byRail] += 1 / float64(20+abs(at-i))
		} else if mode != 0 {
			weights[mode] += 1 / float64(20+abs(at-i))
		}
	}
	var best sense
	for _, mode := range [...]sense{byAir, byRail, byRoad, bySea} {
		if weights[mode] > weights[best] {
			best = mode
		}
	}
	return best
}

// A journey makes entries of legs, in order.
type journey struct {
	*reading
	land                    sdk.Zone
	landIsSure, exactClocks bool
	// reached is when the last leg ended, on the clock of that place.
	reached time.Time
}

func (j *journey) entry(l *leg) (e booking.Entry, ok bool) {
	var from, to place
	if l.from.place != nil {
		from, to = l.from.place.place, l.to.place.place
	}
	var number service
	if l.service != nil {
		number = l.service.service
	}
	var doubts []string
	mode := j.modeOf(l)
	if mode == byAir {
		e, doubts = j.flight(number, from, to)
	} else {
		e, doubts = j.ride(mode, number, from, to)
	}
	late, ok := j.schedule(&e, l)
	e.Review = joined(" ", slices.Concat(doubts, j.doubts(l, mode), late)...)
	e.Evidence = j.source(span{l.from.clock.cell.from, l.last().cell.to})
	return e, ok
}

// doubts says what is unsure in the way that l was put together.
func (j *journey) doubts(l *leg, mode sense) (doubts []string) {
	add := func(holds bool, doubt string) {
		if holds {
			doubts = append(doubts, doubt)
		}
	}
	departure, date := l.from.clock, l.from.day
	add(mode == 0, "The mail does not say by what means you travel.")
	add(l.from.place == nil || j.signs(l) < 2 || l.from.place.role == destination, "It is not plain where this leg starts and ends.")
	add(l.guessed || l.to.clock == nil && departure.role == 0, "The mail does not say which of its times are departures.")
	add(!departure.clock.exact && !j.exactClocks, "The mail does not say whether it leaves in the morning or the evening.")
	if date != nil {
		isToday := date.day.Format(time.DateOnly) == j.mail.Sent.Format(time.DateOnly)
		add(isToday || distance(date, departure) > placeReach, "The date may not be that of this leg.")
	}
	return doubts
}

// flight names a flight as package booking does, and sets the zones of its ends.
func (j *journey) flight(number service, from, to place) (e booking.Entry, doubts []string) {
	var towns [2]string
	for i, end := range [...]struct {
		place
		time *sdk.Time
	}{{from, &e.Start}, {to, &e.End}} {
		a, sure := j.atlas.airport(end.place)
		towns[i] = end.town()
		if end.code != "" && a.Code == end.code || towns[i] == "" {
			towns[i] = cmp.Or(a.City, towns[i], end.code)
		}
		if end.time.Zone = (sdk.Zone{Name: a.Zone}); a.Zone == "" {
			end.time.Zone = j.atlas.home
		}
		if !sure {
			doubts = append(doubts, zoneDoubt(cmp.Or(towns[i], "the airport"), end.time.Zone))
		}
	}
	e.Kind, e.Provider = booking.Flight, number.operator
	e.Leg = joined(" to ", cmp.Or(from.code, towns[0]), cmp.Or(to.code, towns[1]))
	e.Title = joined(" to ", joined(" ", e.Kind, number.String()), towns[1])
	e.Location = joined(", ", cmp.Or(titled(from.name), towns[0]), from.code)
	e.Description = joined(" to ", towns[0], towns[1])
	return e, slices.Compact(doubts)
}

// ride is like flight for a train, a coach or a ferry.
func (j *journey) ride(mode sense, number service, from, to place) (e booking.Entry, doubts []string) {
	e.Kind = map[sense]string{byRail: booking.Train, byRoad: booking.Bus, bySea: booking.Ferry, 0: "Trip"}[mode]
	if number.mode != 0 && number.mode != mode {
		number = service{}
	}
	e.Leg = joined(" to ", cmp.Or(from.town(), from.code), cmp.Or(to.town(), to.code))
	e.Title = joined(": ", joined(" ", e.Kind, number.String()), e.Leg)
	e.Location = cmp.Or(titled(from.name), from.code)
	e.Start.Zone, e.End.Zone = j.atlas.station(from.name, j.land), j.atlas.station(to.name, j.land)
	if !j.landIsSure {
		doubts = append(doubts, zoneDoubt("the journey", e.Start.Zone))
	}
	return e, doubts
}

// schedule sets the times of e, whose zones are set. It fails if the leg has no day.
func (j *journey) schedule(e *booking.Entry, l *leg) (doubts []string, ok bool) {
	const longestWait, longestRide = 6 * time.Hour, 20 * time.Hour
	switch {
	case l.from.day != nil:
		e.Start.Wall = l.from.day.day.Add(l.from.clock.clock.sinceMidnight)
		doubts = append(doubts, l.from.day.day.Doubt)
	case j.reached.IsZero():
		return nil, false
	default:
		if e.Start.Wall = j.reached.Truncate(day).Add(l.from.clock.clock.sinceMidnight); e.Start.Wall.Before(j.reached) {
			e.Start.Wall = e.Start.Wall.Add(day)
		}
		if e.Start.Wall.Sub(j.reached) > longestWait {
			doubts = append(doubts, "This leg has no date of its own, so it was taken to follow the one before.")
		}
	}
	if j.reached = e.Start.Wall; l.to.clock == nil {
		e.End = sdk.Time{}
		return doubts, true
	}
	// It arrives as soon as a clock there shows that time, unless the mail names a later day.
	e.End.Wall = e.Start.Wall.Truncate(day).Add(l.to.clock.clock.sinceMidnight - day)
	for !e.End.Instant().After(e.Start.Instant()) {
		e.End.Wall = e.End.Wall.Add(day)
	}
	if l.to.day != nil && e.End.Wall.Before(l.to.day.day.Time) && l.to.day.day.Sub(e.End.Wall) < 2*day {
		e.End.Wall = l.to.day.day.Add(l.to.clock.clock.sinceMidnight)
	}
	if e.End.Instant().Sub(e.Start.Instant()) > longestRide {
		doubts = append(doubts, "The times of departure and arrival may not belong together.")
	}
	j.reached = e.End.Wall
	return doubts, true
}

// joined leaves out the parts that are empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
