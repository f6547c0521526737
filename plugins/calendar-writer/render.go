package main

import (
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/ics"
	"github.com/emaildrop/emaildrop/sdk"
)

// maxFiles keeps a result under the 8 MiB that emaildrop accepts.
const maxFiles = 7 << 20

func render(all []sdk.Series, style ics.Style) *sdk.Result {
	var result sdk.Result
	size := 0
	for _, series := range all {
		file, err := fileOf(series, style)
		if err != nil {
			result.Written = append(result.Written, refuse(series, err))
			continue
		}
		written := filed(series, file)
		if more := len(series.UID) + len(written.File) + len(written.Receipt); size+more <= maxFiles { // else it is offered again
			size += more
			result.Written = append(result.Written, written)
		}
	}
	return &result
}

// fileOf returns a series' calendar file, or nil if nothing of it belongs on a calendar.
func fileOf(series sdk.Series, style ics.Style) ([]byte, error) {
	events := slices.DeleteFunc(slices.Clone(series.Events), func(e sdk.Event) bool {
		return e.Status == sdk.Cancelled && e.Start.IsZero() && e.RecurrenceID.IsZero()
	})
	if len(events) == 0 {
		return nil, nil
	}
	// One file is one UID (RFC 4791, 4.1).
	for i := range events {
		events[i].UID = series.UID
	}
	file, err := ics.Render(events, style)
	if len(series.UID)+len(file) > maxFiles {
		return nil, fmt.Errorf("its file would be larger than %d MiB, which is the limit", maxFiles>>20)
	}
	return file, err
}

// refuse is for a series that no second try would get written.
func refuse(series sdk.Series, cause error) sdk.Written {
	return sdk.Written{UID: series.UID, Refusal: cause.Error()}
}

func notWritten(series sdk.Series, cause error) string {
	return fmt.Sprintf("%s was not written: %v", called(series), cause)
}

func called(series sdk.Series) string {
	if len(series.Events) > 0 && series.Events[0].Title != "" {
		return fmt.Sprintf("%.80q", series.Events[0].Title)
	}
	return fmt.Sprintf("the event with the UID %.80q", series.UID)
}
