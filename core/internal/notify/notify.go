// Package notify tells the user what needs them. It takes the notices that the
// ledger put in the store's outbox to the notify tools, raises those about
// failing parts, and sends the daily digests.
//
// A notice leaves the outbox only when its tool has succeeded, so none is lost,
// and one is sent twice only if emaildrop dies between the two.
package notify

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/pace"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

// Tools calls a tool in a chamber, with the user's clock and zone.
type Tools interface {
	Call(context.Context, *config.Tool, sdk.Call, *tool.Budget) (*sdk.Result, error)
}

// A Notifier is safe for concurrent use, also beside other processes on its store.
type Notifier struct {
	Config *config.Config
	Tools  Tools
	Store  *store.Store
	Ledger *ledger.Ledger
	// Now gives the time in the user's zone.
	Now func() time.Time
	// Clock gives the true time, which paces the calls.
	Clock func() time.Time
	// Warn is told what the user should know, from any goroutine.
	Warn func(warning string)
}

// staleAfter is how long a notice is tried before it is no news any more.
const staleAfter = 7 * 24 * time.Hour

func (n *Notifier) hooks() []*config.Hook {
	return slices.Concat(n.Config.On(sdk.HookNotify), n.Config.On(sdk.HookDigest))
}

// Enrol makes the configured tools known, so that they hear of what happens from now on.
func (n *Notifier) Enrol(ctx context.Context) error {
	if len(n.hooks()) == 0 {
		return nil
	}
	return n.Store.Update(ctx, n.enrol)
}

func (n *Notifier) enrol(tx store.Tx) (err error) {
	// From the start of this minute, so that a digest can be tried by setting it for now.
	since := n.Clock().Truncate(time.Minute).Add(-time.Millisecond)
	for _, hook := range n.hooks() {
		err = errors.Join(err, tx.AddListener(hook.Tool.Name, hook.Name, since))
	}
	return errors.Join(err, tx.PrunePosts(n.Clock().Add(-staleAfter)))
}

// Open is [Notifier.Enrol] for the daemon. It also stores where the page is, and
// forgets the tools that have gone, which a command under another file must not.
func (n *Notifier) Open(ctx context.Context, pageURL string) error {
	return n.Store.Update(ctx, func(tx store.Tx) error {
		listeners, err := tx.Listeners()
		for _, l := range listeners {
			if !slices.ContainsFunc(n.Config.On(l.Hook), func(hook *config.Hook) bool { return hook.Tool.Name == l.Tool }) {
				err = errors.Join(err, tx.ForgetListener(l))
			}
		}
		return errors.Join(err, n.enrol(tx), tx.SavePageURL(pageURL))
	})
}

// Flush sends the notices that are due, for a command that is about to end. What
// fails costs a warning, and stays in the outbox.
func (n *Notifier) Flush(ctx context.Context) {
	for _, hook := range n.Config.On(sdk.HookNotify) {
		if err := n.round(ctx, hook, true); err != nil && ctx.Err() == nil {
			n.Warn(fmt.Sprintf("a notice is not sent yet, and will be tried again: %v", err))
		}
	}
}

// Run serves each hook in a lane of its own until running ends. A call that is
// under way by then goes on while working lasts, so that it is not made twice.
func (n *Notifier) Run(running, working context.Context) {
	var lanes sync.WaitGroup
	for _, hook := range n.hooks() {
		lanes.Go(func() {
			for pace.Sleep(running, pace.LookAgain) {
				if err := n.round(working, hook, false); err != nil && working.Err() == nil {
					n.Warn(fmt.Sprintf("cannot send on the %s hook yet: %v", hook.Name, err))
				}
			}
		})
	}
	lanes.Wait()
}

// round makes the calls that are due on one hook, unless another process is
// doing so. With hurry, it does not wait for more notices to come.
func (n *Notifier) round(ctx context.Context, hook *config.Hook, hurry bool) error {
	lane := flock.New(filepath.Join(n.Config.DataDir, fmt.Sprintf(".%s-%s.lock", hook.Name, hook.Tool.Name)))
	defer lane.Close()
	if mine, err := lane.TryLock(); err != nil || !mine {
		return err
	}
	l, err := n.Store.Read(ctx).Listener(hook.Tool.Name, hook.Name)
	if errors.Is(err, store.ErrNotFound) {
		return n.Enrol(ctx)
	}
	// Only a clock that has since been put back gives a longer wait.
	if wait := l.Due.Sub(n.Clock()); err != nil || wait > 0 && wait <= pace.MaxBackoff {
		return err
	}
	before := l
	if hook.Name == sdk.HookDigest {
		err = n.sendDigest(ctx, hook, &l)
	} else {
		err = n.sendNotices(ctx, hook, &l, hurry)
	}
	if err == nil {
		l.Attempts, l.Due, l.Error = 0, time.Time{}, ""
	} else if ctx.Err() == nil {
		l.Attempts++
		l.Due, l.Error = n.Clock().Add(pace.Backoff(l.Attempts)), err.Error()
	}
	if l == before {
		return err
	}
	return errors.Join(err, n.Store.Update(context.WithoutCancel(ctx), func(tx store.Tx) error {
		return errors.Join(tx.SaveListener(l), tx.PrunePosts(n.Clock().Add(-staleAfter)))
	}))
}

func (n *Notifier) call(ctx context.Context, hook *config.Hook, call sdk.Call) error {
	call.Trace, call.Hook = tool.NewTrace(), hook.Name
	result, err := n.Tools.Call(ctx, hook.Tool, call, &tool.Budget{})
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		n.Warn(fmt.Sprintf("tool %q: %s", hook.Tool.Name, warning))
	}
	return nil
}
