package delivery

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/pace"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	surveyEvery = time.Minute
	// maxLanePause bounds the wait of a failing lane. Each series has a backoff
	// of its own too, but a thousand of them would keep a dead server busy.
	maxLanePause = 30 * time.Second
	// parting is how long a server may delay the end. What is cut off stays due.
	parting = 5 * time.Second
)

// A Keeper delivers all day.
type Keeper struct {
	*Courier
	// Changed is raised when the ledger has something to deliver.
	Changed pace.Signal
	// Status is told how each round of each part went. A write tool goes by its
	// name and hook; the parts "calendar" and "notes" have no hook.
	Status func(hook sdk.Hook, part string, err error)
}

// Run delivers until running ends. It then delivers what is left, unless
// working ends too.
func (k Keeper) Run(running, working context.Context) {
	remote, hangUp := context.WithCancel(working)
	defer hangUp()
	defer context.AfterFunc(running, func() { time.AfterFunc(parting, hangUp) })()

	// The first survey makes the folder, and the write tools known.
	surveyErr := k.survey(running, 0)
	k.report(running, "", "calendar", surveyErr)
	var lanes sync.WaitGroup
	lanes.Go(func() { k.keepSurveying(running, surveyErr) })

	// The writers outlast the notes, whose last changes they carry.
	writing, stopWriting := context.WithCancel(working)
	var writers []pace.Signal
	for _, hook := range k.Config.On(sdk.HookWrite) {
		noted, ctx := pace.NewSignal(), working
		if writers = append(writers, noted); isRemote(hook) {
			ctx = remote
		}
		lanes.Go(func() { k.keepWriting(writing, ctx, hook, noted) })
	}
	k.Changed.Raise() // for what an earlier run left
	for more := true; more; {
		more = k.Changed.Wait(running, pace.LookAgain)
		k.report(remote, "", "notes", k.annotate(remote))
		for _, writer := range writers {
			writer.Raise()
		}
	}
	stopWriting()
	lanes.Wait()
}

func (k Keeper) keepSurveying(ctx context.Context, err error) {
	for surveyed := time.Now(); pace.Sleep(ctx, pace.LookAgain); {
		_, statErr := os.Stat(string(k.folder()))
		if err != nil || errors.Is(statErr, fs.ErrNotExist) || time.Since(surveyed) > surveyEvery {
			err, surveyed = k.survey(ctx, 0), time.Now()
			k.report(ctx, "", "calendar", err)
		}
	}
}

// keepWriting writes under ctx until writing ends, and then once more. It never
// lets go of a lane that talks to a server, so that no command has to.
func (k Keeper) keepWriting(writing, ctx context.Context, hook *config.Hook, noted pace.Signal) {
	name := hook.Tool.Name
	lane := k.lane("write-" + name)
	defer lane.Close()
	for more, failures := true, 0; more; {
		if failures > 0 && isRemote(hook) {
			more = pace.Sleep(writing, min(pace.Backoff(failures), maxLanePause))
		} else {
			more = noted.Wait(writing, notesPatience)
		}
		_, err := lane.TryLockContext(ctx, lockPoll)
		if err == nil {
			err = k.write(ctx, hook)
		}
		if !isRemote(hook) {
			lane.Close()
		}
		if failures++; err == nil {
			failures = 0
		}
		k.report(ctx, hook.Name, name, err)
	}
}

func (k Keeper) report(ctx context.Context, hook sdk.Hook, part string, err error) {
	if ctx.Err() == nil {
		k.Status(hook, part, err)
	}
}
