package tool

import (
	"context"
	"slices"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/broker"
	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/config"
)

// egress is the broker of one call. It keeps the refusals for the user.
type egress struct {
	broker.Recorder
	tool string
	log  hclog.Logger
	stop func()

	mu     sync.Mutex
	advice []string
}

func (r *Runner) openEgress(ctx context.Context, c *chamber.Chamber, tool *config.Tool, trace string, log hclog.Logger) *egress {
	e := &egress{Recorder: r.Audit.Recorder(trace, tool.Name), tool: tool.Name, log: log}
	ctx, cancel := context.WithCancel(ctx)
	var serving sync.WaitGroup
	serving.Go(func() {
		door := broker.Broker{Policy: tool.Egress, Recorder: e}
		_ = door.Serve(ctx, c.Egress()) // it ends with the call, which has the better error
	})
	e.stop = func() {
		cancel()
		serving.Wait()
	}
	return e
}

func (e *egress) Decided(decision broker.Decision) error {
	e.log.Debug("egress", "target", decision.Target, "allowed", decision.Allowed, "reason", decision.Reason)
	e.mu.Lock()
	if advice := decision.Advice(e.tool); advice != "" && len(e.advice) < maxWarnings && !slices.Contains(e.advice, advice) {
		e.advice = append(e.advice, advice)
	}
	e.mu.Unlock()
	return e.Recorder.Decided(decision)
}

// close ends every tunnel, and returns a line for each target that was refused.
func (e *egress) close() []string {
	e.stop()
	return e.advice
}
