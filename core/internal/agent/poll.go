package agent

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/pace"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

// pollPause keeps a tool that returns at once with nothing from spinning.
const pollPause = 5 * time.Second

// Poll calls a poll tool over and over until ctx ends, and tells status how
// each call went. A call that is under way proves nothing, as it may be waiting
// for mail or for a server that will never answer. So until one has succeeded,
// the tool is asked not to wait.
func (a *Agent) Poll(ctx context.Context, hook *config.Hook, status func(error)) {
	for failures, proven := 0, false; ; {
		began := time.Now()
		fetched, err := a.pollOnce(ctx, hook, !proven)
		if ctx.Err() != nil {
			return
		}
		status(err)
		var pause time.Duration
		if err != nil {
			failures++
			pause = pace.Backoff(failures)
			a.Log.Warn("cannot fetch mail", "retry_in", pause, "error", plain.Line(err.Error()))
		} else if failures = 0; fetched == 0 {
			pause = pollPause - time.Since(began)
		}
		proven = err == nil
		pace.Sleep(ctx, pause)
	}
}

func (a *Agent) pollOnce(ctx context.Context, hook *config.Hook, noWait bool) (fetched int, err error) {
	name := hook.Tool.Name
	cursor, err := a.Store.Read(ctx).Cursor(name)
	if err != nil {
		return 0, err
	}
	result, err := a.call(ctx, hook, config.Facts{}, sdk.Call{Trace: tool.NewTrace(), Cursor: cursor, NoWait: noWait}, &tool.Budget{})
	if err != nil {
		return 0, err
	}
	for _, warning := range result.Warnings {
		a.Log.Warn(plain.Line(warning), "tool", name)
	}
	defer a.queued.Raise()
	return len(result.Mails), a.Store.Update(ctx, func(tx store.Tx) (err error) {
		for _, raw := range result.Mails {
			_, acceptErr := a.accept(tx, Arrival{Raw: raw, Way: store.Polled, Source: name})
			err = errors.Join(err, acceptErr)
		}
		for _, missed := range result.Missed {
			err = errors.Join(err, a.recordMissed(tx, name, missed))
		}
		if err != nil || len(result.Cursor) == 0 {
			return err
		}
		return tx.SaveCursor(name, result.Cursor)
	})
}

// missedPrefix begins what stands for the digest of a mail that was never
// fetched, so that a tool's report can never name a real mail.
const missedPrefix = "missed-"

// recordMissed lists a mail that a poll tool stepped over among the failed ones.
func (a *Agent) recordMissed(tx store.Tx, name string, missed sdk.Missed) error {
	digest := fmt.Sprintf("%s%x", missedPrefix, sha256.Sum256([]byte(name+"/"+missed.ID)))
	if missed.Reason == "" {
		return tx.ForgetMissed(digest)
	}
	a.Log.Warn("cannot fetch a mail", "tool", name, "error", plain.Line(missed.Reason))
	_, lookErr := tx.MailWithDigest(digest)
	err := tx.SaveMissed(store.Mail{
		Trace: tool.NewTrace(), Digest: digest, Way: store.Polled, Source: name, Received: time.Now(),
		Error: missed.Reason, Sender: strings.ToLower(missed.From), Subject: missed.Subject,
	})
	if err != nil || lookErr == nil {
		return err // a mail that was reported before is no news
	}
	mail, err := tx.MailWithDigest(digest)
	if err != nil {
		return err
	}
	return tx.Post(mail.Failure())
}
