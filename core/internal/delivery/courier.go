// Package delivery takes what changed in the ledger to the calendars. It asks
// the event tools for notes, gives the write tools batches of series, and keeps
// the calendar folder.
//
// The notes and each write tool are a lane of their own, with a lock of its
// own, so a server that hangs holds up only the tool that talks to it. The
// calendar folder's lock is never held during a call.
package delivery

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/pace"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/core/internal/vdir"
	"github.com/emaildrop/emaildrop/sdk"
)

// Tools calls a tool in a chamber, with the user's clock and zone.
type Tools interface {
	Call(context.Context, *config.Tool, sdk.Call, *tool.Budget) (*sdk.Result, error)
}

// A Courier is safe for concurrent use, also beside other processes on its store.
type Courier struct {
	Config *config.Config
	Tools  Tools
	Store  *store.Store
	Ledger *ledger.Ledger
	Audit  *audit.Log
	// Now gives the time in the user's zone.
	Now func() time.Time
	// Warn is told what the user should know, one line at a time.
	Warn func(warning string)

	warning sync.Mutex
	tally   tally
}

const (
	// notesPatience is how long the writers wait for notes, so that as a rule an
	// event is written once, with them.
	notesPatience = 3 * time.Second
	// lanePatience is how long a command waits for a lane that talks to a server
	// and that another process has.
	lanePatience = 5 * time.Second
	lockPoll     = 20 * time.Millisecond
)

// Deliver runs the event tools and the write tools on every event that is due.
// What fails stays due, and is tried again.
func (c *Courier) Deliver(ctx context.Context) error {
	var notesErr error
	noted := make(chan struct{})
	go func() {
		defer close(noted)
		notesErr = c.annotate(ctx)
	}()
	select {
	case <-noted:
	case <-time.After(notesPatience):
	}
	hooks := c.Config.On(sdk.HookWrite)
	failures := make([]error, len(hooks))
	var lanes sync.WaitGroup
	for i, hook := range hooks {
		lanes.Go(func() {
			select {
			case <-noted:
			default:
				if failures[i] = c.catchUp(ctx, hook); failures[i] != nil {
					return
				}
				<-noted
			}
			failures[i] = c.catchUp(ctx, hook)
		})
	}
	lanes.Wait()
	<-noted
	return errors.Join(append(failures, notesErr)...)
}

// catchUp brings one write tool up to date, or leaves that to the process that
// has its lane.
func (c *Courier) catchUp(ctx context.Context, hook *config.Hook) error {
	name := hook.Tool.Name
	lane := c.lane("write-" + name)
	defer lane.Close()
	for began := time.Now(); ; {
		if mine, err := lane.TryLock(); err != nil {
			return err
		} else if mine {
			return c.write(ctx, hook)
		}
		due, err := c.Store.Read(ctx).WritesDue(name, time.Now(), 1)
		switch {
		case err != nil:
			return err
		case len(due) == 0:
			return c.lastFailure(ctx, name)
		case isRemote(hook) && time.Since(began) > lanePatience:
			c.warn(fmt.Sprintf("tool %q has not written all yet; another emaildrop is at it, and will go on", name))
			return nil
		case !pace.Sleep(ctx, lockPoll):
			return ctx.Err()
		}
	}
}

func (c *Courier) lastFailure(ctx context.Context, name string) error {
	backlog, err := c.Store.Read(ctx).Backlog(name)
	if backlog.Error != "" {
		return errors.New(backlog.Error)
	}
	return err
}

func isRemote(hook *config.Hook) bool { return hook.Tool.Online() || len(hook.Tool.MayCall) > 0 }

// lane returns the lock that keeps two processes from doing one job twice, or
// in the wrong order.
func (c *Courier) lane(name string) *flock.Flock {
	return flock.New(filepath.Join(c.Config.DataDir, "."+name+".lock"))
}

func (c *Courier) folder() vdir.Dir { return vdir.In(c.Config.DataDir) }

func (c *Courier) warn(warnings ...string) {
	c.warning.Lock()
	defer c.warning.Unlock()
	for _, warning := range warnings {
		c.Warn(warning)
	}
}
