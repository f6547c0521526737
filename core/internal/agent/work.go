package agent

import (
	"context"
	"runtime"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/pace"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
)

const pruneEvery = time.Hour

// AtOnce is how many mails are read at the same time.
func AtOnce() int { return min(max(runtime.NumCPU(), 2), 8) }

// Work processes the queue until taking ends. It then finishes the mails that
// it has begun, unless working ends too.
func (a *Agent) Work(taking, working context.Context) {
	busy := map[int64]bool{}
	finished := make(chan int64, AtOnce())
	for more := true; more; more = a.queued.Wait(taking, pace.LookAgain) {
		// Before the query, which could otherwise still list a mail that is done.
		for len(finished) > 0 {
			delete(busy, <-finished)
		}
		queue, err := a.Store.Read(taking).Queue(2 * AtOnce())
		a.complain(taking, "cannot read the queue", err)
		for _, mail := range queue {
			if busy[mail.ID] || len(busy) == AtOnce() || !isDue(mail) {
				continue
			}
			busy[mail.ID] = true
			go func() {
				if !a.processAndLog(working, mail) {
					pace.Sleep(taking, time.Second) // the failure may not have been stored
				}
				finished <- mail.ID
				a.queued.Raise()
			}()
		}
	}
	for range len(busy) {
		<-finished
	}
}

// isDue also holds for a mail that is put off for longer than any ever is: the
// clock was wrong then, and has been put back since.
func isDue(mail store.Mail) bool {
	wait := time.Until(mail.Due)
	return wait <= 0 || wait > takeOverAfter
}

func (a *Agent) processAndLog(ctx context.Context, mail store.Mail) (ok bool) {
	log := a.Log.With("trace", mail.Trace, "mail", mail.ID)
	report, err := a.Process(ctx, mail, nil)
	if err != nil && ctx.Err() == nil {
		log.Warn("cannot read a mail", "source", plain.Line(mail.Source), "error", plain.Line(err.Error()))
	}
	for _, warning := range report.Warnings {
		log.Warn(plain.Line(warning))
	}
	for _, outcome := range report.Outcomes {
		log.Info("event", "action", outcome.Action, "title", plain.Line(outcome.Event.Title))
	}
	return err == nil
}

// KeepPruning prunes now and then, until ctx ends.
func (a *Agent) KeepPruning(ctx context.Context) {
	for more := true; more; more = pace.Sleep(ctx, pruneEvery) {
		a.complain(ctx, "cannot prune old mail", a.Prune(ctx))
	}
}

// Prune forgets the content of mail that is older than keep_mail.
func (a *Agent) Prune(ctx context.Context) error {
	return a.Store.Update(ctx, func(tx store.Tx) error { return tx.Prune(time.Now().Add(-a.Config.KeepMail)) })
}

func (a *Agent) complain(ctx context.Context, what string, err error) {
	if err != nil && ctx.Err() == nil {
		a.Log.Error(what, "error", plain.Line(err.Error()))
	}
}
