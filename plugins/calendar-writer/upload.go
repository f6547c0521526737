package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/calendar-writer/internal/dav"
	"github.com/emaildrop/emaildrop/sdk"
)

func check(ctx context.Context, s settings) (*sdk.Result, error) {
	calendar, err := dav.Find(ctx, sdk.HTTPClient(), s.account)
	if err != nil {
		return nil, err
	}
	return &sdk.Result{Text: fmt.Sprintf("Events go to the calendar %q at %s\n", calendar.Name, calendar.URL)}, nil
}

// upload fails only if the server is at fault and nothing was achieved. Else the
// receipts so far are worth keeping, and what is left out is offered again.
func upload(ctx context.Context, all []sdk.Series, s settings) (*sdk.Result, error) {
	var result sdk.Result
	if len(all) == 0 {
		return &result, nil
	}
	calendar, err := dav.Find(ctx, sdk.HTTPClient(), s.account)
	if err != nil {
		return nil, err
	}
	var outage error
	for _, series := range all {
		series.Events = withMaster(series.Events)
		file, err := fileOf(series, s.style)
		if err != nil {
			result.Written = append(result.Written, refuse(series, err))
			continue
		}
		written, err := write(ctx, calendar, series, file)
		if errors.Is(err, dav.ErrUIDTaken) {
			// The user's provider took the same invitation. That copy is theirs to keep up.
			written, err = sdk.Written{UID: series.UID}, nil
			result.Warnings = append(result.Warnings, called(series)+" is on the calendar already, and was left as it is")
		}
		if errors.Is(err, dav.ErrUnacceptable) {
			written, err = refuse(series, err), nil
		}
		if err == nil {
			result.Written = append(result.Written, written)
			continue
		}
		if ctx.Err() != nil && len(result.Written) > 0 {
			break // time is up, and the next call goes on from here
		}
		result.Warnings = append(result.Warnings, notWritten(series, err))
		refusal, answered := errors.AsType[*dav.StatusError](err)
		if !answered || refusal.Temporary() {
			outage = cmp.Or(outage, err)
		}
		// One event can make a server fail, so only its silence ends the batch.
		if !answered {
			break
		}
	}
	if outage != nil && len(result.Written) == 0 {
		return nil, outage
	}
	return &result, nil
}

// withMaster gives a series to occurrences that came without one, as when the
// user is invited to only some of them. Servers such as Radicale refuse them alone.
func withMaster(events []sdk.Event) []sdk.Event {
	if len(events) == 0 || slices.ContainsFunc(events, func(e sdk.Event) bool { return e.RecurrenceID.IsZero() }) {
		return events
	}
	master := slices.MinFunc(events, func(a, b sdk.Event) int { return a.RecurrenceID.Instant().Compare(b.RecurrenceID.Instant()) })
	first := master.RecurrenceID
	master.RecurrenceID, master.RRule, master.RDates, master.ExDates = sdk.Time{}, "", nil, nil
	if len(events) == 1 && !master.Start.IsZero() {
		return []sdk.Event{master}
	}
	master.Start, master.End, master.AllDay = first, sdk.Time{}, first.Zone.Name == ""
	for _, event := range events {
		master.RDates = append(master.RDates, event.RecurrenceID)
		if event.Status != sdk.Cancelled {
			master.Status = event.Status
		}
	}
	return append([]sdk.Event{master}, events...)
}
