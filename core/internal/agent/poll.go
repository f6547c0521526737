package agent

import (
	"context"
	"errors"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	// pollPause keeps a tool that returns at once with nothing from spinning.
	pollPause = 5 * time.Second
	// A poll that has not failed by now is connected and waiting for mail.
	pollSettled = 20 * time.Second
)

// Poll calls a poll tool over and over until ctx ends. It tells status why the
// sync has stopped, and nil when it runs again.
func (a *Agent) Poll(ctx context.Context, hook *config.Hook, status func(error)) {
	for failures, began := 0, time.Now(); ; began = time.Now() {
		settled := time.AfterFunc(pollSettled, func() { status(nil) })
		fetched, err := a.pollOnce(ctx, hook)
		settled.Stop()
		if ctx.Err() != nil {
			return
		}
		status(err)
		if err == nil || time.Since(began) > pollSettled {
			failures = 0
		}
		var pause time.Duration
		if err != nil {
			failures++
			pause = backoff(failures)
			a.Log.Warn("cannot fetch mail", "retry_in", pause, "error", plain.Line(err.Error()))
		} else if fetched == 0 {
			pause = pollPause - time.Since(began)
		}
		signal(nil).wait(ctx, pause)
	}
}

func (a *Agent) pollOnce(ctx context.Context, hook *config.Hook) (fetched int, err error) {
	name := hook.Tool.Name
	cursor, err := a.Store.Read(ctx).Cursor(name)
	if err != nil {
		return 0, err
	}
	result, err := a.call(ctx, hook, config.Event{}, sdk.Call{Trace: tool.NewTrace(), Cursor: cursor}, &tool.Budget{})
	if err != nil {
		return 0, err
	}
	for _, warning := range result.Warnings {
		a.Log.Warn(plain.Line(warning), "tool", name)
	}
	defer a.queued.raise()
	return len(result.Mails), a.Store.Update(ctx, func(tx store.Tx) (err error) {
		for _, raw := range result.Mails {
			_, acceptErr := a.accept(tx, Arrival{Raw: raw, Way: store.Polled, Source: name})
			err = errors.Join(err, acceptErr)
		}
		if err != nil || len(result.Cursor) == 0 {
			return err
		}
		return tx.SaveCursor(name, result.Cursor)
	})
}
