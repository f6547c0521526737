package calendar

import (
	"strings"

	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/sdk"
)

// Titled returns e with its label before its title, as calendars and notices show it.
func Titled(e sdk.Event) sdk.Event {
	if prefix := e.Label + ": "; e.Label != "" && e.Title != "" && !strings.HasPrefix(e.Title, prefix) {
		e.Title = prefix + e.Title
	}
	return e
}

// Brief returns what a notice or a digest shows of e, which is little enough for hundreds to fit a call.
func Brief(e sdk.Event) sdk.Event {
	e.Description, e.RDates, e.ExDates, e.Review = "", nil, nil, ""
	e.Evidence = plain.Clip(e.Evidence, 500)
	for _, t := range []*sdk.Time{&e.Start, &e.End, &e.RecurrenceID, &e.MovedFrom} {
		if len(t.Zone.Rules) > 0 {
			*t = sdk.At(t.Instant().UTC())
		}
	}
	return e
}
