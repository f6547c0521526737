package tool

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	// quiet is how long a tool must go uncalled before its chamber is replaced.
	// In a burst of mail, warming up would only take the CPU from real calls.
	quiet      = 200 * time.Millisecond
	refillWait = time.Minute // after a failure
	// clockDrift between the two clocks means that the machine has slept.
	clockDrift = time.Second
)

// A pool holds, for each of some tools, one chamber whose plugin is started
// and has seen nothing from outside.
type pool struct {
	mu    sync.Mutex
	slots map[*config.Tool]*slot
}

type slot struct {
	waiting *session
	since   time.Time
	calls   int           // under way
	changed chan struct{} // a call has ended
	closing sync.WaitGroup
	retired bool // nobody will wait for closing again
}

// take returns tool's waiting chamber, or nil. Either way release must be
// called when the call has ended. It destroys the chamber, but does not wait
// for the kernel to take a machine apart, which is slower than many a call.
func (p *pool) take(ctx context.Context, tool *config.Tool) (s *session, release func()) {
	p.mu.Lock()
	slot := p.slots[tool]
	if slot == nil {
		p.mu.Unlock()
		return nil, func() {}
	}
	s, since := slot.waiting, slot.since
	slot.waiting = nil
	slot.calls++
	p.mu.Unlock()

	if s != nil && !usable(ctx, s, since) {
		s.close()
		s = nil
	}
	return s, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if s != nil && slot.retired {
			s.close()
		} else if s != nil {
			slot.closing.Go(s.close)
		}
		slot.calls--
		select {
		case slot.changed <- struct{}{}:
		default:
		}
	}
}

// usable reports whether s still lives, and sets its clock if the host's has jumped.
func usable(ctx context.Context, s *session, since time.Time) bool {
	select {
	case <-s.process.exited:
		return false
	case <-s.chamber.Done():
		return false
	default:
	}
	if s.keys != nil && s.keys.Err() != nil {
		return false
	}
	if byWallClock := time.Since(since.Round(0)); (byWallClock - time.Since(since)).Abs() < clockDrift {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	return s.chamber.SyncClock(ctx) == nil && (s.keys == nil || s.keys.SyncClock(ctx) == nil)
}

// KeepWarm keeps a chamber waiting for each tool that every mail passes, as far
// as pool_memory goes, until ctx ends.
func (r *Runner) KeepWarm(ctx context.Context) {
	var keepers sync.WaitGroup
	for _, tool := range r.pooledTools() {
		keepers.Go(func() { r.keepOneWarm(ctx, tool) })
	}
	keepers.Wait()
}

// Waiting counts the chambers that are ready for a call.
func (r *Runner) Waiting() (count int) {
	r.pool.mu.Lock()
	defer r.pool.mu.Unlock()
	for _, slot := range r.pool.slots {
		if slot.waiting != nil {
			count++
		}
	}
	return count
}

func (r *Runner) pooledTools() (tools []*config.Tool) {
	budget := r.Config.Chamber.PoolMemory
	for _, hook := range slices.Concat(r.Config.On(sdk.HookMail), r.Config.On(sdk.HookWrite), r.Config.On(sdk.HookText)) {
		memory := cmp.Or(hook.Tool.Memory, chamber.DefaultMemory)
		if needsKeyChamber(hook.Tool) {
			memory += keyChamberMemory
		}
		if memory <= budget && !slices.Contains(tools, hook.Tool) {
			budget -= memory
			tools = append(tools, hook.Tool)
		}
	}
	return tools
}

func (r *Runner) keepOneWarm(ctx context.Context, tool *config.Tool) {
	p, mine := &r.pool, &slot{changed: make(chan struct{}, 1)}
	p.mu.Lock()
	if p.slots == nil {
		p.slots = map[*config.Tool]*slot{}
	}
	p.slots[tool] = mine
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		mine.retired = true
		p.mu.Unlock()
		_, release := p.take(ctx, tool)
		release()
		mine.closing.Wait()
	}()

	refill := time.NewTimer(0)
	for {
		select {
		case <-ctx.Done():
			return
		case <-mine.changed:
			refill.Reset(quiet)
		case <-refill.C:
			if err := r.refill(ctx, tool, mine); err != nil && ctx.Err() == nil {
				r.Log.Warn("cannot keep a chamber waiting", "tool", tool.Name, "error", plain.Line(err.Error()))
				refill.Reset(refillWait)
			}
		}
	}
}

func (r *Runner) refill(ctx context.Context, tool *config.Tool, slot *slot) error {
	r.pool.mu.Lock()
	wanted := slot.waiting == nil && slot.calls == 0
	r.pool.mu.Unlock()
	if !wanted {
		return nil
	}
	began := time.Now()
	s, err := r.launch(ctx, tool)
	if err != nil {
		return err
	}
	ctx, cancel := withTimeout(ctx, tool.Timeout)
	defer cancel()
	if err := s.warm(ctx); err != nil {
		s.close()
		return err
	}
	r.pool.mu.Lock()
	defer r.pool.mu.Unlock()
	slot.waiting, slot.since = s, began
	return nil
}
