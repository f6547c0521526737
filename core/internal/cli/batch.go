package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/host"
	"github.com/emaildrop/emaildrop/core/internal/inbox"
)

// readingFlags say how to read mail, in place of the configuration.
type readingFlags struct{ zone, dateOrder, now string }

func (f *readingFlags) add(command *cobra.Command) {
	command.Flags().StringVar(&f.zone, "zone", "", "your IANA time `ZONE`, such as Europe/Berlin")
	command.Flags().StringVar(&f.dateOrder, "date-order", "", "how to read 3/4: mdy or dmy")
	command.Flags().StringVar(&f.now, "now", "", "the `TIME` to assume (RFC 3339), and the sent date of a file that has none")
	offer(command, "date-order", "mdy", "dmy")
	offer(command, "zone")
	offer(command, "now")
}

func (f *readingFlags) apply(h *host.Host) (err error) {
	if f.zone != "" {
		if h.Config.Zone, err = config.ParseZone(f.zone); err != nil {
			return usage(fmt.Errorf("--zone: %w", err))
		}
	}
	if f.dateOrder != "" {
		if h.Config.DateOrder, err = config.ParseDateOrder(f.dateOrder); err != nil {
			return usage(fmt.Errorf("--date-order: %w", err))
		}
	}
	if f.now != "" {
		if h.Clock, err = time.Parse(time.RFC3339, f.now); err != nil {
			return usage(fmt.Errorf("--now: %q is not a time such as 2027-01-30T09:00:00-05:00", f.now))
		}
	}
	return nil
}

// A messageJob deals with one message. After it has called turn, the jobs of all
// earlier messages have ended, and no later one is past its own turn.
type messageJob func(message inbox.Message, turn func()) error

// eachMessage runs job on several messages at once. It goes on past a failure,
// and then returns exit status 1.
func (a *app) eachMessage(ctx context.Context, paths []string, job messageJob) error {
	bar := progressbar.NewOptions(len(paths), progressbar.OptionSetWriter(a.stderr), progressbar.OptionShowCount(),
		progressbar.OptionSetVisibility(isTerminal(a.stderr)), progressbar.OptionClearOnFinish(), progressbar.OptionSetPredictTime(false))
	var jobs errgroup.Group
	jobs.SetLimit(agent.AtOnce() + 1)
	var failure error
	earlier := make(chan struct{})
	close(earlier)
	for _, path := range paths {
		count := 0
		for message := range a.messages(ctx, path) {
			if ctx.Err() != nil {
				break
			}
			if count++; count > 1 {
				bar.AddMax(1)
			}
			before, done := earlier, make(chan struct{})
			earlier = done
			turn := sync.OnceFunc(func() {
				<-before
				_ = bar.Clear()
			})
			jobs.Go(func() error {
				defer close(done)
				err := job(message, turn)
				if turn(); err != nil && ctx.Err() == nil {
					a.complain(message.Source + ": " + err.Error())
					failure = exit{status: 1}
				}
				_ = bar.Add(1)
				return nil
			})
		}
	}
	_ = jobs.Wait()
	_ = bar.Finish()
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return failure
}

func (a *app) messages(ctx context.Context, path string) iter.Seq[inbox.Message] {
	if path != "-" {
		return inbox.Open(path)
	}
	// A read of standard input cannot be interrupted, but a read of a pipe can.
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(writer, a.stdin)
		writer.CloseWithError(err)
	}()
	return inbox.Split(path, reader)
}
