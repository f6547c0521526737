package tool

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/sdk"
)

// comingFirst keeps at most limit events, in their order: what is to come,
// soonest first, and then the past, latest first. It keeps or drops a series
// whole, which would be wrong without its changed occurrences.
func comingFirst(events []sdk.Event, now time.Time, limit int) []sdk.Event {
	series := map[string][]sdk.Event{}
	for _, event := range events {
		series[event.UID] = append(series[event.UID], event)
	}
	const past = 100 * 365 * 24 * time.Hour // further off than anything to come
	distance := map[string]time.Duration{}
	for uid, events := range series {
		if next, coming := calendar.Next(events, now); coming {
			distance[uid] = min(next.Start.Instant().Sub(now), past)
		} else {
			distance[uid] = past + min(now.Sub(events[0].Start.Instant()).Abs(), past)
		}
	}
	kept := map[string]bool{}
	nearer := func(a, b string) int { return cmp.Or(cmp.Compare(distance[a], distance[b]), cmp.Compare(a, b)) }
	for _, uid := range slices.SortedFunc(maps.Keys(series), nearer) {
		if size := len(series[uid]); size <= limit {
			kept[uid], limit = true, limit-size
		}
	}
	return slices.DeleteFunc(events, func(e sdk.Event) bool { return !kept[e.UID] })
}
