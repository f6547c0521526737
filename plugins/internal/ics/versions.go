package ics

import (
	"cmp"
	"slices"

	"github.com/emaildrop/emaildrop/sdk"
)

// newest keeps the last version of each event, where its first stood. Events
// that share a UID only through their sender's neglect are given one each.
func newest(events []sdk.Event) []sdk.Event {
	type identity struct {
		uid        string
		occurrence int64
	}
	var kept []sdk.Event
	places := make(map[identity][]int)
	for _, event := range events {
		id := identity{event.UID, event.RecurrenceID.Instant().Unix()}
		rivals := places[id]
		i := slices.IndexFunc(rivals, func(place int) bool { return isVersion(&kept[place], &event) })
		if i < 0 {
			if len(rivals) > 0 {
				event.UID = derivedUID(event.UID, event)
			}
			places[id] = append(rivals, len(kept))
			kept = append(kept, event)
		} else if old := &kept[rivals[i]]; cmp.Or(cmp.Compare(event.Sequence, old.Sequence), event.Stamp.Compare(old.Stamp)) >= 0 {
			event.UID = old.UID
			*old = event
		}
	}
	return kept
}

// isVersion reports whether two events with one UID and RecurrenceID are the same event.
func isVersion(a, b *sdk.Event) bool {
	sameTitle := a.Title == b.Title
	switch {
	case !a.RecurrenceID.IsZero(), a.Start.IsZero(), b.Start.IsZero():
		return true
	case a.Sequence != b.Sequence:
		return sameTitle || a.Start.Wall.Truncate(day).Equal(b.Start.Wall.Truncate(day))
	}
	return a.Start.Wall.Equal(b.Start.Wall) && (sameTitle || !a.Stamp.Equal(b.Stamp))
}

// alignOverrides puts each RecurrenceID in the terms of its series, if that is there.
func alignOverrides(events []sdk.Event) {
	starts := make(map[string]sdk.Time)
	for _, event := range events {
		if event.RecurrenceID.IsZero() && !event.Start.IsZero() {
			starts[event.UID] = event.Start
		}
	}
	for i, event := range events {
		if start, ok := starts[event.UID]; ok && !event.RecurrenceID.IsZero() {
			events[i].RecurrenceID = like(start, event.RecurrenceID)
		}
	}
}
