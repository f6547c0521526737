package delivery

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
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
		size += len(s.Edited) + len(s.Receipt)
		for _, e := range s.Events {
			size += 2<<10 + len(e.Description) + len(e.Evidence) + 40*(len(e.RDates)+len(e.ExDates))
		}
		if i == maxBatch || i > 0 && size > maxBatchBytes {
			return i
		}
	}
	return len(series)
}

// nextLimit sizes a batch after one of count series took so long. It grows with
// care, and to no more than half the time-out would hold.
func nextLimit(limit, count int, took, timeout time.Duration) int {
	fitting := int(timeout / 2 / max(took/time.Duration(count), 1))
	return max(min(2*limit, fitting, maxBatch), 1)
}

// nextBatch returns up to limit series that are due, and how a tool is shown
// them. Those that the tool need not hear of are passed.
func (c *Courier) nextBatch(ctx context.Context, hook *config.Hook, limit int) (batch []*parcel, shown []sdk.Series, passed []*parcel, _ error) {
	read := c.Store.Read(ctx)
	writes, err := read.WritesDue(hook.Tool.Name, time.Now(), limit)
	if err != nil {
		return nil, nil, nil, err
	}
	for _, w := range writes {
		s, err := read.Series(w.Series)
		if err != nil {
			return nil, nil, nil, err
		}
		p := &parcel{Write: w, series: s, entry: c.Ledger.Labelled(s)}
		if !c.choose(hook, p) {
			p.written.Receipt = p.Receipt
			passed = append(passed, p)
			continue
		}
		series := Shown(s.UID, p.entry.Events)
		if p.Offered, series.Receipt = true, w.Receipt; p.leaves {
			series.Events = nil
		}
		if err := c.showEdits(hook, p, &series); err != nil {
			return nil, nil, nil, err
		}
		batch, shown = append(batch, p), append(shown, series)
	}
	size := batchSize(shown)
	return batch[:size], shown[:size], passed, nil
}

// traceOf returns the trace for a batch's call: that of its mail or, if it has
// several, a new one, to which a line under each of theirs leads.
func (c *Courier) traceOf(batch []*parcel) (string, error) {
	var traces []string
	for _, p := range batch {
		traces = append(traces, p.traces()...)
	}
	slices.Sort(traces)
	if traces = slices.Compact(traces); len(traces) == 1 {
		return cmp.Or(traces[0], tool.NewTrace()), nil
	}
	shared := tool.NewTrace()
	for _, trace := range traces {
		if trace == "" {
			continue
		}
		if err := c.Audit.Append(audit.Entry{Trace: trace, Kind: audit.KindBatch, Tool: batch[0].Tool, Batch: shared}); err != nil {
			return "", err
		}
	}
	return shared, nil
}

// traces returns those of the mails whose changes the tool has not had yet. If
// no mail changed the series, it is the trace of the mail that it stands on.
func (p *parcel) traces() (traces []string) {
	for _, v := range p.series.Versions {
		if v.State == store.Accepted && v.Change > p.Change && v.Trace != "" {
			traces = append(traces, v.Trace)
		}
	}
	if len(traces) == 0 {
		return []string{p.entry.Trace}
	}
	return traces
}
