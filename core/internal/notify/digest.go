package notify

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	// digestDays are today and the week after it.
	digestDays = 8
	// Bounds on a digest: the occurrences of one series, of all, and the notices.
	maxOccurrences = 64
	maxEvents      = 500
	maxWaiting     = 50
)

// sendDigest sends today's if its time has come. One that was missed is made up
// for on the same day, and no later.
func (n *Notifier) sendDigest(ctx context.Context, hook *config.Hook, l *store.Listener) error {
	now := n.Clock().In(n.Config.Zone)
	slot := time.Date(now.Year(), now.Month(), now.Day(), hook.At.Hour, hook.At.Minute, 0, 0, now.Location())
	if l.Served.Sub(now) > 24*time.Hour {
		l.Served = now // the clock was wrong then
	}
	if now.Before(slot) || !l.Served.Before(slot) {
		return nil
	}
	argv, wanted, err := hook.Argv(config.Facts{})
	if err == nil && wanted {
		var call sdk.Call
		if call, err = n.Digest(ctx, hook); err == nil {
			call.Argv = argv
			err = n.call(ctx, hook, call)
		}
	}
	if err == nil {
		l.Served = now
	}
	return err
}

// Digest returns what a digest hook is shown now.
func (n *Notifier) Digest(ctx context.Context, hook *config.Hook) (call sdk.Call, _ error) {
	read := n.Store.Read(ctx)
	page, pageErr := n.page(ctx)
	entries, entriesErr := n.Ledger.Coming(ctx)
	items, itemsErr := n.Ledger.Waiting(ctx)
	failures, failuresErr := n.failures(read, page)
	if err := errors.Join(pageErr, entriesErr, itemsErr, failuresErr); err != nil {
		return call, err
	}
	var events []sdk.Event
	for _, entry := range entries {
		events = append(events, Week(entry.Events, n.Now())...)
	}
	var err error
	if call.Events, err = n.Choose(hook, events); err != nil {
		return call, err
	}
	var waiting []sdk.Notice
	for _, item := range items {
		notice := n.waiting(item, page)
		wanted, err := hook.Wants(config.FactsOf(notice.Event, n.Now()))
		if err != nil || wanted { // what a stranger wrote must not stop the digest
			waiting = append(waiting, titled(notice))
		}
	}
	call.Page, call.Omitted = string(page), max(len(waiting)-maxWaiting, 0)
	call.Notices = slices.Concat(failures, waiting[:len(waiting)-call.Omitted])
	return call, nil
}

// Choose returns the occurrences that a digest hook wants, in order and as it is shown them.
func (n *Notifier) Choose(hook *config.Hook, events []sdk.Event) (chosen []sdk.Event, _ error) {
	now := n.Now()
	for _, e := range events {
		if wanted, err := hook.Wants(config.FactsOf(e, now)); err != nil {
			return nil, err
		} else if wanted {
			chosen = append(chosen, calendar.Titled(calendar.Brief(e)))
		}
	}
	slices.SortStableFunc(chosen, func(a, b sdk.Event) int {
		return cmp.Or(onUsersClock(a, now).Compare(onUsersClock(b, now)), cmp.Compare(a.Title, b.Title))
	})
	return chosen[:min(len(chosen), maxEvents)], nil
}

func onUsersClock(e sdk.Event, now time.Time) time.Time {
	if e.AllDay {
		return e.Start.Wall
	}
	return sdk.At(e.Start.Instant().In(now.Location())).Wall
}

// Week returns the occurrences of a series that are not over at now, and begin within the digest's days.
func Week(series []sdk.Event, now time.Time) []sdk.Event {
	next, coming := calendar.Next(series, now)
	if !coming {
		return nil
	}
	end := calendar.Day(sdk.At(now)).AddDate(0, 0, digestDays)
	return slices.DeleteFunc(calendar.From(series, calendar.Day(next.Start), maxOccurrences), func(e sdk.Event) bool {
		return e.Status == sdk.Cancelled || calendar.IsOver(e, now) || !onUsersClock(e, now).Before(end)
	})
}

func (n *Notifier) failures(read store.Tx, page page) (notices []sdk.Notice, _ error) {
	alarms, err := read.Alarms()
	if err != nil {
		return nil, err
	}
	for _, alarm := range alarms {
		notices = append(notices, sdk.Notice{Kind: sdk.NoticeFailing, Part: alarm.Part, Reason: alarm.Detail, URL: string(page)})
	}
	ids, err := read.MailsSetAside(n.Clock())
	for _, id := range ids[max(len(ids)-strangersShown, 0):] {
		mail, err := read.Mail(id)
		if err != nil {
			return nil, err
		}
		notice := mail.Failure().Notice
		notice.URL = page.link("mails", id)
		notices = append(notices, notice)
	}
	return notices, err
}
