package delivery

import (
	"context"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// Wants reports whether a write hook's `when` holds for a series, by its next occurrence.
func Wants(hook *config.Hook, events []sdk.Event, now time.Time) (bool, error) {
	if !hook.Selects() || len(events) == 0 {
		return true, nil
	}
	next, coming := calendar.Next(events, now)
	if !coming {
		next = events[0]
	}
	return hook.Wants(config.FactsOf(next, now))
}

// Shown returns a series as a write tool is shown it.
func Shown(uid string, events []sdk.Event) sdk.Series {
	series := sdk.Series{UID: uid}
	for _, e := range events {
		series.Events = append(series.Events, calendar.Titled(e))
	}
	return series
}

// choose decides whether a parcel belongs on its tool's calendar. It reports
// whether the tool is to hear of it, which it never does of what it never wanted.
func (c *Courier) choose(hook *config.Hook, p *parcel) (tell bool) {
	wanted, err := Wants(hook, p.entry.Events, c.Now())
	switch {
	case err != nil:
		p.written.Refusal = err.Error()
		return false
	case !wanted:
		p.leaves, p.unfiles = true, !isRemote(hook) && !c.filedByAnother(hook, p.entry.Events)
	case len(p.entry.Events) > 0 || !hook.Selects():
		return true
	}
	return p.Offered
}

func (c *Courier) filedByAnother(hook *config.Hook, events []sdk.Event) bool {
	return slices.ContainsFunc(c.Config.On(sdk.HookWrite), func(other *config.Hook) bool {
		_, on, _ := other.Argv(config.Facts{})
		wanted, _ := Wants(other, events, c.Now())
		return other != hook && !isRemote(other) && on && wanted
	})
}

// offer notes which series a tool that chooses may have, before it can have
// them: after a crash, one that has stopped matching must still be taken off.
func (c *Courier) offer(ctx context.Context, hook *config.Hook, batch []*parcel) error {
	if !hook.Selects() {
		return nil
	}
	return c.Store.Update(ctx, func(tx store.Tx) error {
		for _, p := range batch {
			if err := tx.Offer(p.Write); err != nil {
				return err
			}
		}
		return nil
	})
}

// followSettings has the coming events written again once the tool's settings,
// its `when` or the labels have changed. It is for whoever has the lane to say,
// as a daemon may still run under an earlier configuration.
func (c *Courier) followSettings(ctx context.Context, hook *config.Hook, writer store.Writer) error {
	fingerprint := c.Config.Fingerprint(hook, c.Now())
	if fingerprint == writer.Fingerprint {
		return nil
	}
	// What a tool wrote before there were fingerprints stands, unless there is a
	// reason to doubt it: a choice, a label, or the bundled writer's midnight alarms.
	stands := writer.Fingerprint == "" && !hook.Selects() && len(c.Config.Rules) == 0 && hook.Tool.Plugin != "calendar-writer"
	return c.Store.Update(ctx, func(tx store.Tx) error {
		if err := tx.SaveFingerprint(writer.Tool, fingerprint); err != nil || stands {
			return err
		}
		return tx.Rewrite(writer.Tool, c.Now())
	})
}
