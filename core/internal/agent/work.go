package agent

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
)

const (
	// lookAgain is how soon work is noticed that another process left, or whose backoff has run out.
	lookAgain   = 2 * time.Second
	surveyEvery = time.Minute
)

// AtOnce is how many mails are read at the same time.
func AtOnce() int { return min(max(runtime.NumCPU(), 2), 8) }

// A signal wakes one waiting loop. Raising it never blocks.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// wait returns false once ctx has ended. A nil signal only sleeps.
func (s signal) wait(ctx context.Context, limit time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-s:
	case <-time.After(limit):
	}
	return ctx.Err() == nil
}

// Changed tells [Agent.Work] that the ledger has something to deliver.
func (a *Agent) Changed() { a.changed.raise() }

// Work processes the queue and delivers its changes until taking ends. It then
// finishes the mails that it has begun, unless working ends too.
func (a *Agent) Work(taking, working context.Context) {
	var delivering sync.WaitGroup
	delivering.Go(func() { a.keepDelivering(taking, working) })
	a.keepProcessing(taking, working)
	delivering.Wait()
	a.deliver(working)
}

func (a *Agent) keepProcessing(taking, working context.Context) {
	busy := map[int64]bool{}
	finished := make(chan int64, AtOnce())
	for more := true; more; more = a.queued.wait(taking, lookAgain) {
		// Before the query, which could otherwise still list a mail that is done.
		for len(finished) > 0 {
			delete(busy, <-finished)
		}
		queue, err := a.Store.Read(taking).Queue(2 * AtOnce())
		a.complain("cannot read the queue", err)
		for _, mail := range queue {
			if busy[mail.ID] || len(busy) == AtOnce() || mail.Due.After(time.Now()) {
				continue
			}
			busy[mail.ID] = true
			go func() {
				if !a.processAndLog(working, mail) {
					signal(nil).wait(taking, time.Second) // the failure may not have been stored
				}
				finished <- mail.ID
				a.queued.raise()
			}()
		}
	}
	for range len(busy) {
		<-finished
	}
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

func (a *Agent) keepDelivering(taking, working context.Context) {
	var surveyed time.Time
	for more := true; more; more = a.changed.wait(taking, lookAgain) {
		if time.Since(surveyed) > surveyEvery || a.calendarIsGone() {
			err := a.Survey(working)
			if a.complain("cannot survey the calendar folder", err); err == nil {
				surveyed = time.Now()
			}
			a.complain("cannot prune old mail", a.Prune(working))
		}
		a.deliver(working)
	}
}

func (a *Agent) deliver(ctx context.Context) {
	warnings, err := a.Deliver(ctx)
	for _, warning := range warnings {
		a.Log.Warn(plain.Line(warning))
	}
	if ctx.Err() == nil {
		a.complain("cannot write the calendar yet", err)
	}
}

// Prune forgets the content of mail that is older than keep_mail.
func (a *Agent) Prune(ctx context.Context) error {
	return a.Store.Update(ctx, func(tx store.Tx) error { return tx.Prune(time.Now().Add(-a.Config.KeepMail)) })
}

func (a *Agent) complain(what string, err error) {
	if err != nil {
		a.Log.Error(what, "error", plain.Line(err.Error()))
	}
}
