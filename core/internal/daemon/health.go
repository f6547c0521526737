package daemon

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/web"
	"github.com/emaildrop/emaildrop/sdk"
)

// health holds the troubles that are not in the store.
type health struct {
	mu       sync.Mutex
	problems map[string]web.Problem
}

// set records, or with nil clears, the trouble of one part.
func (h *health) set(part string, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.problems == nil {
		h.problems = map[string]web.Problem{}
	}
	if delete(h.problems, part); err != nil {
		h.problems[part] = web.Problem{Part: part, Detail: err.Error()}
	}
}

func (h *health) list() (problems []web.Problem) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, part := range slices.Sorted(maps.Keys(h.problems)) {
		problems = append(problems, h.problems[part])
	}
	return problems
}

func (s *service) checkHealth(ctx context.Context) (web.Health, error) {
	read := s.agent.Store.Read(ctx)
	queued, err := read.CountMails(store.Queued)
	if err != nil {
		return web.Health{}, err
	}
	report := web.Health{Problems: s.health.list(), Queued: queued, Waiting: s.runner.Waiting()}
	for _, hook := range s.host.Config.On(sdk.HookWrite) {
		behind, err := read.WritesBehind(hook.Tool.Name)
		if err != nil {
			return report, err
		}
		if report.Unwritten += len(behind); len(behind) > 0 && behind[0].Error != "" {
			report.Problems = append(report.Problems, web.Problem{
				Part: hook.Tool.Name, Detail: fmt.Sprintf("%d events are not written yet: %s", len(behind), behind[0].Error),
			})
		}
	}
	return report, nil
}
