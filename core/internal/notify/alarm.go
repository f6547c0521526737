package notify

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/pace"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// grace is how long a part must fail, or work again, before that is news.
const grace = 20 * time.Second

// Watch tells of each part that begins to fail and that recovers, until ctx
// ends. failing lists those that fail now.
func (n *Notifier) Watch(ctx context.Context, failing func(context.Context) ([]store.Alarm, error)) {
	since := map[string]time.Time{}
	for pace.Sleep(ctx, pace.LookAgain) {
		// A store that fails can hold no notice, and health tells of it.
		if parts, err := failing(ctx); err == nil {
			_ = n.compare(ctx, parts, since)
		}
	}
}

// compare holds what fails against what the user was told. since has, for each
// part on which the two differ, when they began to.
func (n *Notifier) compare(ctx context.Context, failing []store.Alarm, since map[string]time.Time) error {
	told, err := n.Store.Read(ctx).Alarms()
	if err != nil {
		return err
	}
	news := map[string]sdk.Notice{}
	for _, alarm := range told {
		news[alarm.Part] = sdk.Notice{Kind: sdk.NoticeRecovered, Part: alarm.Part}
	}
	for _, alarm := range failing {
		if slices.ContainsFunc(told, func(t store.Alarm) bool { return t.Part == alarm.Part }) {
			delete(news, alarm.Part)
		} else {
			news[alarm.Part] = sdk.Notice{Kind: sdk.NoticeFailing, Part: alarm.Part, Reason: plain.Clip(alarm.Detail, 1000)}
		}
	}
	maps.DeleteFunc(since, func(part string, _ time.Time) bool { return news[part].Kind == "" })
	for _, part := range slices.Sorted(maps.Keys(news)) {
		if since[part].IsZero() {
			since[part] = n.Clock()
		}
		if n.Clock().Sub(since[part]) >= grace {
			delete(since, part)
			err = errors.Join(err, n.Store.Update(ctx, func(tx store.Tx) error { return raise(tx, news[part]) }))
		}
	}
	return err
}

func raise(tx store.Tx, notice sdk.Notice) error {
	if err := tx.Post(store.Post{Notice: notice}); err != nil {
		return err
	}
	if notice.Kind == sdk.NoticeRecovered {
		return tx.ClearAlarm(notice.Part)
	}
	return tx.RaiseAlarm(store.Alarm{Part: notice.Part, Detail: notice.Reason})
}
