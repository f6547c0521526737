package agent

import (
	"context"
	"fmt"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/pace"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

// trialMail is a mail that any working reader reads.
const trialMail = "From: emaildrop@example.invalid\r\nTo: you@example.invalid\r\nSubject: A trial\r\n" +
	"Date: Mon, 14 Sep 2026 12:00:00 +0000\r\nMessage-ID: <trial@example.invalid>\r\n" +
	"MIME-Version: 1.0\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n" +
	"emaildrop wrote this mail, to see whether its reader works.\r\n"

// WatchReaders tells a bad mail from a broken reader, until ctx ends. After a
// mail has failed it gives each mail tool a mail that is known to be good, and
// goes on doing so while one fails. It tells status how each tool did. With
// suspect, it begins with such a trial.
func (a *Agent) WatchReaders(ctx context.Context, suspect bool, status func(tool string, err error)) {
	for failures := 0; ; suspect = false {
		if !suspect && failures == 0 {
			select {
			case <-a.unread:
			case <-ctx.Done():
				return
			}
		}
		if a.tryReaders(ctx, status) {
			failures = 0
		} else {
			failures++
		}
		// Health should not fail for long after the cure.
		if !pace.Sleep(ctx, min(pace.Backoff(failures+1), time.Minute)) {
			return
		}
	}
}

func (a *Agent) tryReaders(ctx context.Context, status func(tool string, err error)) (ok bool) {
	ok = true
	for _, hook := range a.Config.On(sdk.HookMail) {
		_, err := a.call(ctx, hook, config.Facts{}, sdk.Call{Trace: tool.NewTrace(), Raw: []byte(trialMail)}, &tool.Budget{})
		if ctx.Err() != nil {
			return false
		}
		if err != nil {
			ok, err = false, fmt.Errorf("it cannot read even a plain mail: %w", err)
		}
		status(hook.Tool.Name, err)
	}
	return ok
}
