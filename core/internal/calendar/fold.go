package calendar

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/emaildrop/emaildrop/sdk"
)

// A Version is one thing that a mail, or the user, said about a series.
//
// Three counters are easily confused:
//
//   - Event.Sequence is the sender's. With Event.Stamp it orders their own
//     versions, in whatever order the mails arrive.
//   - Epoch is the user's, and outranks it. It goes up when the user overrules
//     what stands, and again when they accept a mail over their own edit. A
//     mail's version takes the epoch of the mailed ones that it competes with.
//   - store.Series.Revision orders no versions. It counts how often their fold
//     has changed, so that a write tool is known to be behind.
type Version struct {
	Event  sdk.Event
	Epoch  int
	ByUser bool
}

// WholeSeries is the [OccurrenceKey] of an event that is no changed occurrence.
const WholeSeries = math.MinInt64

// OccurrenceKey is the same for all versions of one occurrence.
func OccurrenceKey(e sdk.Event) int64 {
	if e.RecurrenceID.IsZero() {
		return WholeSeries
	}
	return e.RecurrenceID.Instant().Unix()
}

// Winners returns the newest version of the series itself, if there is one,
// and then of each changed occurrence. Neither the order of versions nor
// repeats among them matter.
func Winners(versions []Version) []Version {
	newest := map[int64]Version{}
	for _, v := range versions {
		key := OccurrenceKey(v.Event)
		if best, ok := newest[key]; !ok || compare(v, best) > 0 {
			newest[key] = v
		}
	}
	var winners []Version
	for _, key := range slices.Sorted(maps.Keys(newest)) {
		winners = append(winners, newest[key])
	}
	return winners
}

// Fold returns what belongs on the calendar: nothing, or the event followed by
// its changed occurrences, cancelled ones among them.
func Fold(versions []Version) (events []sdk.Event) {
	winners := Winners(versions)
	planned := sync.OnceValue(func() map[int64]bool {
		return startsUntil(winners[0].Event, winners[len(winners)-1].Event.RecurrenceID)
	})
	for _, v := range winners {
		if v.Event.RecurrenceID.IsZero() || !outdated(v, winners[0], planned) {
			events = append(events, v.Event)
		}
	}
	if len(events) == 0 || Repeats(events[0]) && events[0].Status != sdk.Cancelled {
		return events
	}
	// With no series to cut them from, cancelled entries have nothing to say.
	return slices.DeleteFunc(events, func(e sdk.Event) bool { return e.Status == sdk.Cancelled })
}

// outdated reports whether a changed occurrence went down with its series: that
// was cancelled, or has since been planned anew without this occurrence.
func outdated(change, series Version, planned func() map[int64]bool) bool {
	switch {
	case !series.Event.RecurrenceID.IsZero():
		return false
	case series.Event.Status == sdk.Cancelled:
		return true
	case cmp.Or(cmp.Compare(series.Epoch, change.Epoch), cmp.Compare(series.Event.Sequence, change.Event.Sequence)) <= 0:
		return false
	}
	return !planned()[OccurrenceKey(change.Event)]
}

// Changes reports whether adding v to versions changes what they fold to.
func Changes(versions []Version, v Version) bool {
	key := OccurrenceKey(v.Event)
	rivals := slices.DeleteFunc(slices.Clone(versions), func(other Version) bool { return OccurrenceKey(other.Event) != key })
	if len(rivals) > 0 && compare(v, Winners(rivals)[0]) <= 0 {
		return false
	}
	return !SameSeries(Fold(versions), Fold(append(slices.Clip(versions), v)))
}

// compare orders versions as RFC 5546, 2.1.5 does, and breaks its ties.
func compare(a, b Version) int {
	if order := cmp.Or(
		cmp.Compare(a.Epoch, b.Epoch),
		compareBool(Structured(a.Event), Structured(b.Event)),
		cmp.Compare(a.Event.Sequence, b.Event.Sequence),
		a.Event.Stamp.Compare(b.Event.Stamp),
		compareBool(a.Event.Status == sdk.Cancelled, b.Event.Status == sdk.Cancelled),
	); order != 0 {
		return order
	}
	return bytes.Compare(substance(a.Event), substance(b.Event))
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// Structured reports whether e came with a UID of its sender's making.
func Structured(e sdk.Event) bool {
	return e.Origin == sdk.FromInvitation || e.Origin == sdk.FromBooking
}

// KindOf returns the kind of any event, also of one that was stored before there were kinds.
func KindOf(e sdk.Event) sdk.Kind { return cmp.Or(e.Kind, sdk.KindEvent) }

// Same reports whether two events would look alike on a calendar.
func Same(a, b sdk.Event) bool { return bytes.Equal(substance(a), substance(b)) }

// SameSeries is [Same] for what [Fold] returns.
func SameSeries(a, b []sdk.Event) bool { return slices.EqualFunc(a, b, Same) }

func substance(e sdk.Event) []byte {
	shown := sdk.Event{RecurrenceID: e.RecurrenceID, ThisAndFuture: e.ThisAndFuture, Status: e.Status}
	if e.Status != sdk.Cancelled {
		shown.Title, shown.Location, shown.Description, shown.URL = e.Title, e.Location, e.Description, e.URL
		shown.Start, shown.End, shown.AllDay = e.Start, e.End, e.AllDay
		shown.RRule, shown.RDates, shown.ExDates = e.RRule, e.RDates, e.ExDates
		shown.Kind = KindOf(e)
	}
	data, _ := shown.MarshalBinary() // fails only on invalid UTF-8, which the sdk mends
	return data
}
