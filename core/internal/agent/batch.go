package agent

import (
	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/sdk"
)

// A write call takes few enough series to end in time, and to have its files fit a result.
const (
	maxBatch      = 50
	maxBatchBytes = 2 << 20
)

// batchSize returns how many of series go into one call: at least one.
func batchSize(series []sdk.Series) int {
	size := 0
	for i, s := range series {
		for _, e := range s.Events {
			size += 2<<10 + len(e.Description) + len(e.Evidence) + 40*(len(e.RDates)+len(e.ExDates))
		}
		if i == maxBatch || i > 0 && size > maxBatchBytes {
			return i
		}
	}
	return len(series)
}

// bySeries groups events by UID, keeping the newest version of each.
func bySeries(events []sdk.Event) []sdk.Series {
	var series []sdk.Series
	versions := map[string][]calendar.Version{}
	for _, e := range events {
		if versions[e.UID] == nil {
			series = append(series, sdk.Series{UID: e.UID})
		}
		versions[e.UID] = append(versions[e.UID], calendar.Version{Event: e})
	}
	for i, s := range series {
		for _, v := range calendar.Winners(versions[s.UID]) {
			series[i].Events = append(series[i].Events, v.Event)
		}
	}
	return series
}
