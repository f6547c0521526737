package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	// Notices are sent together once none has come for lull, or the first has waited for patience.
	lull     = 2 * time.Second
	patience = 30 * time.Second
	maxBatch = 200

	// Strangers' notices get a few rounds at once, and then one each hour. A
	// round shows some of them, and counts the rest.
	strangerRounds = 3
	strangerRest   = time.Hour
	strangersShown = 5
	strangersRead  = 10_000
)

// sendNotices keeps the two classes apart, so that strangers never delay other news.
func (n *Notifier) sendNotices(ctx context.Context, hook *config.Hook, l *store.Listener, hurry bool) error {
	for _, doubted := range []bool{false, true} {
		first, last, err := n.Store.Read(ctx).PostedBetween(l.Tool, doubted)
		if err != nil {
			return err
		}
		now := n.Clock()
		settled := hurry || now.Sub(last).Abs() >= lull || now.Sub(first).Abs() >= patience
		switch {
		case first.IsZero() || !settled:
		case doubted:
			err = n.sendStrangers(ctx, hook, l)
		default:
			err = n.sendOthers(ctx, hook)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (n *Notifier) sendOthers(ctx context.Context, hook *config.Hook) error {
	for {
		posts, err := n.Store.Read(ctx).Posts(hook.Tool.Name, false, maxBatch)
		if err != nil {
			return err
		}
		notices, err := n.wanted(ctx, hook, posts)
		if err != nil {
			return err
		}
		if err := n.deliver(ctx, hook, notices, nil); err != nil {
			return err
		}
		if err := n.forget(ctx, postIDs(posts)); err != nil || len(posts) < maxBatch {
			return err
		}
	}
}

func (n *Notifier) sendStrangers(ctx context.Context, hook *config.Hook, l *store.Listener) error {
	now := n.Clock()
	if owed := l.Rested.Sub(now); owed < 0 || owed > strangerRounds*strangerRest {
		l.Rested = time.Time{} // the whole allowance is there, or the clock was put back
	} else if owed > (strangerRounds-1)*strangerRest {
		return nil
	}
	posts, err := n.Store.Read(ctx).Posts(l.Tool, true, strangersRead)
	if err != nil {
		return err
	}
	notices, err := n.wanted(ctx, hook, posts)
	if err != nil {
		return err
	}
	shown, omitted := sample(notices, strangersShown)
	if err := n.deliver(ctx, hook, shown, omitted); err != nil {
		return err
	}
	if len(shown) > 0 {
		l.Rested = cmp.Or(l.Rested, now).Add(strangerRest)
	}
	return n.forget(ctx, postIDs(posts))
}

// sample shows each sender's first notice before anyone's second, so that one cannot bury the rest.
func sample(notices []sdk.Notice, limit int) (shown, omitted []sdk.Notice) {
	rank, seen := map[int64]int{}, map[string]int{}
	for _, notice := range notices {
		rank[notice.ID] = seen[notice.Event.Sender]
		seen[notice.Event.Sender]++
	}
	slices.SortStableFunc(notices, func(a, b sdk.Notice) int { return cmp.Compare(rank[a.ID], rank[b.ID]) })
	shown = notices[:min(len(notices), limit)]
	slices.SortFunc(shown, func(a, b sdk.Notice) int { return cmp.Compare(a.ID, b.ID) })
	return shown, notices[len(shown):]
}

// wanted returns the notices that are still news, and that the hook's `when` lets through.
func (n *Notifier) wanted(ctx context.Context, hook *config.Hook, posts []store.Post) ([]sdk.Notice, error) {
	notices, err := n.complete(ctx, posts)
	return slices.DeleteFunc(notices, func(notice sdk.Notice) bool {
		wanted, err := hook.Wants(config.FactsOfNotice(notice, n.Now()))
		if err != nil {
			n.Warn(fmt.Sprintf("a notice is left out: %v", err))
		}
		return !wanted
	}), err
}

// A Batch is the notices for which a hook's argv comes out the same.
type Batch struct {
	Argv    []string
	Notices []sdk.Notice
}

// Batches parts into calls those of notices that the hook wants.
func (n *Notifier) Batches(hook *config.Hook, notices []sdk.Notice) (batches []Batch) {
	for _, notice := range notices {
		argv, wanted, err := hook.Argv(config.FactsOfNotice(notice, n.Now()))
		if err != nil {
			n.Warn(fmt.Sprintf("a notice is left out: %v", err))
		}
		if !wanted {
			continue
		}
		i := slices.IndexFunc(batches, func(b Batch) bool { return slices.Equal(b.Argv, argv) })
		if i < 0 {
			i, batches = len(batches), append(batches, Batch{Argv: argv})
		}
		batches[i].Notices = append(batches[i].Notices, titled(notice))
	}
	return batches
}

// deliver takes each batch out of the outbox as it is sent. omitted go with the first.
func (n *Notifier) deliver(ctx context.Context, hook *config.Hook, notices, omitted []sdk.Notice) error {
	page, err := n.Store.Read(ctx).PageURL()
	if err != nil {
		return err
	}
	for _, batch := range n.Batches(hook, notices) {
		err := n.call(ctx, hook, sdk.Call{Argv: batch.Argv, Notices: batch.Notices, Omitted: len(omitted), Page: page})
		if errors.Is(err, tool.ErrRefused) {
			// A mail chose a word of the argv. No second try would pass, and it must not hold up the rest.
			n.Warn(fmt.Sprintf("a notice is left out: %v", err))
		} else if err != nil {
			return err
		}
		var ids []int64
		for _, notice := range slices.Concat(batch.Notices, omitted) {
			ids = append(ids, notice.ID)
		}
		if err := n.forget(ctx, ids); err != nil {
			return err
		}
		omitted = nil
	}
	return nil
}

func postIDs(posts []store.Post) (ids []int64) {
	for _, post := range posts {
		ids = append(ids, post.ID)
	}
	return ids
}

func (n *Notifier) forget(ctx context.Context, ids []int64) error {
	return n.Store.Update(context.WithoutCancel(ctx), func(tx store.Tx) error { return tx.ForgetPosts(ids) })
}
