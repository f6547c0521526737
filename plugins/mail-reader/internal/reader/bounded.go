package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// A load is what some events take of a result.
type load struct{ events, bytes, fields int }

func (l load) plus(other load) load {
	return load{l.events + other.events, l.bytes + other.bytes, l.fields + other.fields}
}

func (l load) fits() bool {
	return l.events <= maxEvents && l.bytes <= maxEventData && l.fields <= maxEventFields
}

// bounded returns as many events as fit in the result, in their order. What is
// still to come is kept first, and then the latest of the past. It keeps or drops
// a series whole: without its changed occurrences it would be wrong.
func (r *reading) bounded(events []sdk.Event, now time.Time) []sdk.Event {
	var uids []string
	loads, distances := map[string]load{}, map[string]time.Duration{}
	for _, event := range events {
		distance := distanceOf(event, now)
		if nearest, known := distances[event.UID]; known {
			distance = min(distance, nearest)
		} else {
			uids = append(uids, event.UID)
		}
		loads[event.UID], distances[event.UID] = loads[event.UID].plus(loadOf(event)), distance
	}
	slices.SortStableFunc(uids, func(a, b string) int { return cmp.Compare(distances[a], distances[b]) })
	var total load
	cutOff := map[string]bool{}
	for _, uid := range uids {
		if more := total.plus(loads[uid]); more.fits() {
			total = more
		} else {
			cutOff[uid] = true
		}
	}
	if len(cutOff) > 0 {
		r.warn(fmt.Sprintf("only %d events were kept, those still to come first, as the limit for one mail is %d events or %d MiB; split the file",
			total.events, maxEvents, maxEventData>>20))
	}
	return slices.DeleteFunc(events, func(event sdk.Event) bool { return cutOff[event.UID] })
}

// distanceOf orders events by how much they matter at now: those under way, those
// to come, series that may have ended, and the past. It expands no rule.
func distanceOf(e sdk.Event, now time.Time) time.Duration {
	const day, century = 24 * time.Hour, 100 * 365 * 24 * time.Hour
	last := slices.MaxFunc(append([]sdk.Time{e.Start, e.End, e.RecurrenceID}, e.RDates...),
		func(a, b sdk.Time) int { return a.Wall.Compare(b.Wall) }).Wall
	_, until, _ := strings.Cut(e.RRule, "UNTIL=")
	if end, err := time.Parse("20060102", until[:min(len(until), 8)]); err == nil && end.After(last) {
		last = end
	}
	counted := strings.Contains(e.RRule, "COUNT=")
	endless := e.RRule != "" && until == "" && !counted
	switch since := now.Sub(last); {
	case endless || since < 2*day: // a plain date lasts a day, and zones differ by another
		return min(max(e.Start.Wall.Sub(now), 0), century)
	case counted:
		return century
	default:
		return century + min(since, century)
	}
}

// loadOf errs on the high side of what an event takes on the wire.
func loadOf(e sdk.Event) load {
	l := load{events: 1, bytes: 256, fields: 23 + len(e.People)}
	for _, text := range append([]string{e.UID, e.Organizer, e.Title, e.Location, e.Description, e.URL, e.RRule, e.Evidence, e.Review, e.Reference, e.FoundIn}, e.People...) {
		l.bytes += len(text)
	}
	for _, times := range [...][]sdk.Time{{e.Start, e.End, e.RecurrenceID, e.MovedFrom}, e.RDates, e.ExDates} {
		for _, t := range times {
			l.bytes += len(t.Zone.Name) + 64*(1+len(t.Zone.Rules))
			l.fields += 4 + 10*len(t.Zone.Rules)
		}
	}
	return l
}
