package agent

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/sdk"
)

// amend applies what a text tool asks for the events so far. An event that it
// hands back under a known UID is taken out of result, and counts as an amendment.
func (r *Reading) amend(hook *config.Hook, result *sdk.Result) {
	result.Events = slices.DeleteFunc(result.Events, func(e sdk.Event) bool {
		i := slices.IndexFunc(r.Events, func(known sdk.Event) bool {
			return known.UID == e.UID && calendar.OccurrenceKey(known) == calendar.OccurrenceKey(e) && known.Sequence >= e.Sequence
		})
		if i >= 0 {
			r.takeBack(hook, &r.Events[i], e)
		}
		return i >= 0
	})
	for _, amendment := range result.Amendments {
		first := slices.IndexFunc(r.Events, func(e sdk.Event) bool { return e.UID == amendment.UID })
		if first < 0 {
			r.Warnings = append(r.Warnings, fmt.Sprintf("tool %q amended %.80q, which is the UID of no event so far", hook.Tool.Name, amendment.UID))
			continue
		}
		whole := r.Events[first]
		for i, e := range r.Events {
			if e.UID == amendment.UID {
				r.apply(hook, &r.Events[i], sparing(amendment, whole, e))
			}
		}
	}
}

// sparing leaves a changed occurrence the title or place in which it differs from its series.
func sparing(a sdk.Amendment, series, occurrence sdk.Event) sdk.Amendment {
	if occurrence.Title != series.Title {
		a.Title = ""
	}
	if occurrence.Location != series.Location {
		a.Location = ""
	}
	return a
}

func (r *Reading) takeBack(hook *config.Hook, known *sdk.Event, returned sdk.Event) {
	amendment := sdk.Amendment{Title: returned.Title, Location: returned.Location}
	if returned.Review != known.Review {
		amendment.Hold = returned.Review
	}
	r.apply(hook, known, amendment)
	if returned.Title, returned.Location = known.Title, known.Location; !calendar.Same(returned, *known) {
		r.Warnings = append(r.Warnings, fmt.Sprintf(
			"tool %q changed more of %.80q than its title and place, which is all that a text tool can amend", hook.Tool.Name, known.Title))
	}
}

func (r *Reading) apply(hook *config.Hook, e *sdk.Event, a sdk.Amendment) {
	title, location := cmp.Or(a.Title, e.Title), cmp.Or(a.Location, e.Location)
	if changes := title != e.Title || location != e.Location; changes && isModel(hook) {
		r.hold(ledger.Hold{UID: e.UID, Code: ledger.ByModel, Reason: fmt.Sprintf("tool %q, which asks a server, changed its title or place", hook.Tool.Name)})
	}
	if e.Title, e.Location = title, location; a.Hold != "" {
		r.hold(ledger.Hold{UID: e.UID, Code: ledger.ToolHold, Reason: a.Hold})
	}
}

func (r *Reading) hold(hold ledger.Hold) {
	if !slices.Contains(r.Holds, hold) {
		r.Holds = append(r.Holds, hold)
	}
}

// Shown returns the events with each hold as a reason for review, for a command that has no ledger.
func (r Reading) Shown() []sdk.Event {
	events := slices.Clone(r.Events)
	for _, hold := range r.Holds {
		for i, e := range events {
			if e.UID == hold.UID && e.Review == "" {
				events[i].Review = hold.Reason
			} else if e.UID == hold.UID {
				events[i].Review += "; " + hold.Reason
			}
		}
	}
	return events
}
