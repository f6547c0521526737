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
	advise func(broker.Decision) string
	log    hclog.Logger
	stop   func()

	mu     sync.Mutex
	advice []string
}

func (r *Runner) openEgress(ctx context.Context, c *chamber.Chamber, tool *config.Tool, detour broker.Detour, trace string, log hclog.Logger) *egress {
	e := &egress{Recorder: r.Audit.Recorder(trace, tool.Name), log: log}
	e.advise = func(d broker.Decision) string { return d.Advice(tool.Name) }
	e.serve(ctx, c, broker.Broker{Policy: tool.Egress, Detour: detour})
	return e
}

func (e *egress) serve(ctx context.Context, c *chamber.Chamber, door broker.Broker) {
	door.Recorder = e
	ctx, cancel := context.WithCancel(ctx)
	var serving sync.WaitGroup
	serving.Go(func() {
		_ = door.Serve(ctx, c.Egress()) // it ends with the call, which has the better error
	})
	e.stop = func() {
		cancel()
		serving.Wait()
	}
}

func (e *egress) Decided(decision broker.Decision) error {
	e.log.Debug("egress", "target", decision.Target, "allowed", decision.Allowed, "reason", decision.Reason)
	e.mu.Lock()
	if advice := e.advise(decision); advice != "" && len(e.advice) < maxWarnings && !slices.Contains(e.advice, advice) {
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
