package ledger

import (
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// place returns the series that each event of a mail belongs to, new ones
// included. Sure matches are made first, and a mail speaks of a single event
// once, so that its 3:00 and its 3:30 never land on each other.
func place(tx store.Tx, sender string, events []sdk.Event) ([]int64, error) {
	ids := make([]int64, len(events))
	p := placer{tx: tx, sender: sender, claimed: map[int64]bool{}, around: map[[2]int64][]*store.Series{}}
	for _, find := range []func(sdk.Event) (int64, error){
		p.byUID,
		func(e sdk.Event) (int64, error) { return p.byLikeness(e, calendar.SameTime) },
		func(e sdk.Event) (int64, error) { return p.byLikeness(e, calendar.SameDay) },
		p.create,
	} {
		for i, event := range events {
			if ids[i] != 0 {
				continue
			}
			var err error
			if ids[i], err = find(event); err != nil {
				return nil, err
			}
			p.claimed[ids[i]] = true
		}
	}
	return ids, nil
}

// A placer's methods return 0 for no match.
type placer struct {
	tx      store.Tx
	sender  string
	claimed map[int64]bool
	around  map[[2]int64][]*store.Series // by an event's day and former day
}

func (p placer) byUID(event sdk.Event) (int64, error) {
	found, err := p.tx.SeriesWithUID(event.UID)
	if err != nil || len(found) == 0 {
		return 0, err
	}
	return found[0].ID, nil
}

func (p placer) create(event sdk.Event) (int64, error) {
	if id, err := p.byUID(event); id != 0 || err != nil {
		return id, err // an earlier event of this mail has made it
	}
	created, err := p.tx.NewSeries(event.UID)
	return created.ID, err
}

func (p placer) byLikeness(event sdk.Event, enough calendar.Likeness) (int64, error) {
	// An event with a UID of its own joins only prose that plainly announced it.
	structured := calendar.Structured(event)
	if structured && (enough < calendar.SameTime || !event.RecurrenceID.IsZero()) {
		return 0, nil
	}
	days := [2]int64{calendar.Day(event.Start).Unix(), calendar.Day(event.MovedFrom).Unix()}
	if _, known := p.around[days]; !known {
		var err error
		if p.around[days], err = p.tx.SeriesAround(event); err != nil {
			return 0, err
		}
	}
	for _, s := range p.around[days] {
		repeats := slices.ContainsFunc(s.Versions, func(v store.Version) bool { return calendar.Repeats(v.Event) })
		hasUID := slices.ContainsFunc(s.Versions, func(v store.Version) bool { return calendar.Structured(v.Event) })
		if p.claimed[s.ID] && !repeats || structured && (hasUID || repeats != calendar.Repeats(event)) {
			continue
		}
		owned := series{s}.firstAccepted() != nil
		if slices.ContainsFunc(s.Versions, func(v store.Version) bool {
			// What others only proposed must not lead a mail to somebody's event.
			counts := !owned || v.State == store.Accepted || v.Sender == p.sender
			return counts && calendar.Compare(event, v.Event, v.Sender == p.sender) >= enough
		}) {
			return s.ID, nil
		}
	}
	return 0, nil
}

// spellOutCancellations turns the cancellation of a whole reservation, which
// names no leg and no date, into one for each leg that its sender booked.
func spellOutCancellations(tx store.Tx, mail store.Mail, events []sdk.Event) (spelled []sdk.Event, _ error) {
	for _, event := range events {
		reservation, _, keyed := strings.Cut(event.UID, "-")
		count := len(spelled)
		if keyed && event.Origin == sdk.FromBooking && event.Status == sdk.Cancelled && event.Start.IsZero() {
			legs, err := tx.SeriesWithPrefix(reservation + "-")
			if err != nil {
				return nil, err
			}
			for _, leg := range legs {
				cancellation := event
				if cancellation.UID = leg.UID; leg.Owner == mail.Sender {
					cancellation.Review = ""
				} else if cancellation.Review == "" {
					cancellation.Review = "only the reservation number links this cancellation to the event"
				}
				spelled = append(spelled, cancellation)
			}
		}
		if len(spelled) == count {
			spelled = append(spelled, event)
		}
	}
	return spelled, nil
}
