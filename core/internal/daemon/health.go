package daemon

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/google/renameio/v2"
	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/web"
	"github.com/emaildrop/emaildrop/sdk"
)

// healthFile is not in the store, which may be what fails.
const healthFile = "health.json"

// A Trouble is a part of the daemon that was seen to fail.
type Trouble struct {
	Part string `json:"part"`
	// Hook tells apart the jobs of one tool, and a tool from a listener of its name.
	Hook   sdk.Hook  `json:"hook,omitempty"`
	Detail string    `json:"detail"`
	Since  time.Time `json:"since"`
}

// LastSeen returns what was failing when serve last looked, whether or not it
// still runs. It leaves out the tools that have gone from the configuration.
func LastSeen(settings *config.Config) (troubles []Trouble, _ error) {
	path := filepath.Join(settings.DataDir, healthFile)
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &troubles)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading %s: %w; serve writes it anew when it starts", path, err)
	}
	return slices.DeleteFunc(troubles, func(t Trouble) bool {
		return t.Hook != "" && !slices.ContainsFunc(settings.On(t.Hook), func(hook *config.Hook) bool { return hook.Tool.Name == t.Part })
	}), nil
}

// health holds the troubles that are not in the store, and keeps them in a file
// for `emaildrop doctor` and for the next run.
type health struct {
	dataDir string
	log     hclog.Logger

	mu       sync.Mutex
	troubles []Trouble
	unsaved  bool
}

// resume takes over the troubles of mailboxes and readers, which a restart does
// not cure: they stand until a call succeeds. It reports whether a reader is among them.
func (h *health) resume(settings *config.Config) (reader bool) {
	troubles, _ := LastSeen(settings) // a damaged file is replaced
	h.mu.Lock()
	defer h.mu.Unlock()
	h.troubles = slices.DeleteFunc(troubles, func(t Trouble) bool { return t.Hook != sdk.HookPoll && t.Hook != sdk.HookMail })
	h.save()
	return slices.ContainsFunc(h.troubles, func(t Trouble) bool { return t.Hook == sdk.HookMail })
}

// set records, or with nil clears, the trouble of a part that is no tool.
func (h *health) set(part string, err error) { h.of("")(part, err) }

// of returns the like of set for the tools on a hook.
func (h *health) of(hook sdk.Hook) func(tool string, err error) {
	return func(part string, err error) {
		h.mu.Lock()
		defer h.mu.Unlock()
		switch i := slices.IndexFunc(h.troubles, func(t Trouble) bool { return t.Part == part && t.Hook == hook }); {
		case i < 0 && err != nil:
			h.troubles = append(h.troubles, Trouble{part, hook, err.Error(), time.Now()})
		case i >= 0 && err == nil:
			h.troubles = slices.Delete(h.troubles, i, i+1)
		case i >= 0 && h.troubles[i].Detail != err.Error():
			h.troubles[i].Detail = err.Error()
		case !h.unsaved:
			return
		}
		h.save()
	}
}

func (h *health) save() {
	text, err := json.Marshal(h.troubles)
	if err == nil {
		err = renameio.WriteFile(filepath.Join(h.dataDir, healthFile), text, 0o600, renameio.WithTempDir(h.dataDir))
	}
	if err != nil && !h.unsaved {
		h.log.Warn("`emaildrop doctor` will not know what fails", "error", err)
	}
	h.unsaved = err != nil
}

func (h *health) list() (problems []web.Problem) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, t := range h.troubles {
		problems = append(problems, web.Problem{Part: t.Part, Detail: t.Detail})
	}
	return problems
}

// StoredHealth returns what the store alone tells of health.
func StoredHealth(read store.Tx, settings *config.Config) (report web.Health, err error) {
	if report.Queued, err = read.CountMails(store.Queued); err != nil {
		return report, err
	}
	for _, hook := range settings.On(sdk.HookWrite) {
		backlog, err := read.Backlog(hook.Tool.Name)
		if err != nil {
			return report, err
		}
		if report.Unwritten += backlog.Count; backlog.Error != "" {
			report.Problems = append(report.Problems, web.Problem{
				Part: hook.Tool.Name, Detail: fmt.Sprintf("%d events are not written yet: %s", backlog.Count, backlog.Error),
			})
		}
	}
	listeners, err := read.Listeners()
	if err != nil {
		return report, err
	}
	for _, l := range listeners {
		if tool, err := settings.Tool(l.Tool); err == nil && tool.On(l.Hook) != nil && l.Error != "" {
			report.Problems = append(report.Problems, web.Problem{Part: l.Tool, Detail: fmt.Sprintf("its %s hook fails: %s", l.Hook, l.Error)})
		}
	}
	report.Mishaps, err = read.Mishaps(time.Now())
	return report, err
}

func (s *service) checkHealth(ctx context.Context) (web.Health, error) {
	report, err := StoredHealth(s.agent.Store.Read(ctx), s.host.Config)
	problems := slices.Concat(report.Problems, s.health.list())
	slices.SortStableFunc(problems, func(a, b web.Problem) int { return cmp.Compare(a.Part, b.Part) })
	report.Problems = slices.CompactFunc(problems, func(a, b web.Problem) bool { return a.Part == b.Part })
	report.Waiting = s.runner.Waiting()
	return report, err
}
