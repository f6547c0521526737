package ledger

import (
	"strings"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/words"
	"github.com/emaildrop/emaildrop/sdk"
)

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

// skipCalledOff takes out of a series in prose the days whose cancellation
// overtook its announcement.
func skipCalledOff(tx store.Tx, sender string, event sdk.Event) (sdk.Event, error) {
	if calendar.Structured(event) || !calendar.Repeats(event) {
		return event, nil
	}
	early, err := tx.SeriesNeverShown(event.Start)
	for _, s := range early {
		for _, v := range (series{s}).mailed() {
			newer := s.Owner == sender && !v.Event.Stamp.Before(event.Stamp)
			if newer && words.Alike(words.Of(v.Event.Title), words.Of(event.Title)) {
				event = calendar.Without(event, v.Event.Start)
			}
		}
	}
	return event, err
}
