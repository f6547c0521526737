package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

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
		file, err := fileOf(series, s.style)
		if err != nil {
			result.Warnings = append(result.Warnings, notWritten(series, err))
			continue
		}
		written, err := write(ctx, calendar, series, file)
		if errors.Is(err, dav.ErrUIDTaken) {
			// The user's provider took the same invitation. That copy is theirs.
			written, err = sdk.Written{UID: series.UID, Conflict: sdk.UserEdited}, nil
			result.Warnings = append(result.Warnings, called(series)+" is on the calendar already, and was left as it is")
		}
		if err == nil {
			result.Written = append(result.Written, written)
			continue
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
