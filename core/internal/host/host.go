// Package host puts the parts of a running emaildrop together.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/backup"
	"github.com/emaildrop/emaildrop/core/internal/catalog"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/delivery"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/notify"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/core/internal/vdir"
	"github.com/emaildrop/emaildrop/sdk"
)

// A Host opens each part when it is first asked for, so that a command needs
// only what it uses. It is not for concurrent use; its parts are.
type Host struct {
	Config *config.Config
	Log    hclog.Logger
	// Clock, if not zero, is the time to assume.
	Clock time.Time

	audit    *audit.Log
	runner   *tool.Runner
	launcher *chamber.Launcher
	store    *store.Store
	ledger   *ledger.Ledger
}

// Now returns the time in the user's zone.
func (h *Host) Now() time.Time {
	if h.Clock.IsZero() {
		return time.Now().In(h.Config.Zone)
	}
	return h.Clock.In(h.Config.Zone)
}

// BuiltDir is where `emaildrop setup` keeps the guest and plugins that it built.
func BuiltDir() (string, error) {
	cache, err := chamber.DefaultCacheDir()
	return filepath.Join(cache, "built", Version()), err
}

// Catalog returns the plugins there are.
func (h *Host) Catalog() catalog.Catalog {
	bundles := catalog.Bundles()
	if built, err := BuiltDir(); err == nil {
		bundles = append(bundles, built)
	}
	return catalog.Catalog{Bundles: bundles, DataDir: h.Config.DataDir}
}

// Chambers returns how chambers are to be made, and an error if the guest is missing.
func (h *Host) Chambers() (chamber.Config, error) {
	guest, err := h.Catalog().Guest()
	return chamber.Config{Backend: h.Config.Chamber.Backend, Snapshot: h.Config.Chamber.Snapshot, Guest: guest, Log: h.Log}, err
}

func (h *Host) openAudit() (err error) {
	if h.audit == nil {
		h.audit, err = audit.Open(h.Config.DataDir)
	}
	return err
}

// Runner returns the caller of tools.
func (h *Host) Runner() (*tool.Runner, error) {
	if h.runner != nil {
		return h.runner, nil
	}
	chambers, err := h.Chambers()
	if err != nil {
		return nil, noChamber{err}
	}
	launcher, err := chamber.NewLauncher(chambers)
	if err != nil {
		return nil, noChamber{err}
	}
	if err := h.openAudit(); err != nil {
		return nil, err
	}
	h.launcher = launcher
	h.runner = &tool.Runner{Config: h.Config, Catalog: h.Catalog(), Launcher: launcher, Audit: h.audit, Log: h.Log, States: &states{host: h}}
	return h.runner, nil
}

// Commands returns the programs that a chamber with packages has, or nil if none can be made.
func (h *Host) Commands(packages []string) []string {
	if _, err := h.Runner(); err != nil {
		return nil
	}
	common, commonErr := h.launcher.Commands()
	added, addedErr := h.launcher.CommandsOf(packages)
	if commonErr != nil || addedErr != nil {
		return nil
	}
	return append(common, added...)
}

// noChamber is a [tool.ErrChamber] that is already well worded.
type noChamber struct{ error }

func (noChamber) Is(target error) bool { return target == tool.ErrChamber }

// Reader returns an agent that stores nothing.
func (h *Host) Reader() (agent.Reader, error) {
	runner, err := h.Runner()
	return agent.Reader{Config: h.Config, Tools: runner, Now: h.Now}, err
}

// Store returns the database. It refuses one that knows nothing of the events
// in the calendar folder: going on would add each of them a second time.
func (h *Host) Store(ctx context.Context) (*store.Store, error) {
	if h.store != nil {
		return h.store, nil
	}
	// The folder first, as an event is stored before its file is written.
	folder := vdir.In(h.Config.DataDir)
	filed, err := folder.HasFiles()
	if err != nil {
		return nil, err
	}
	lost := fmt.Errorf("%s holds events, but the database beside it is missing or empty; %s", folder, store.Cure)
	if filed && !store.Exists(h.Config.DataDir) {
		return nil, lost
	}
	db, err := store.Open(ctx, h.Config.DataDir)
	if err != nil {
		return nil, err
	}
	if known, err := db.Read(ctx).HasSeries(); err != nil || filed && !known {
		db.Close()
		return nil, cmp.Or(err, lost)
	}
	h.store = db
	return db, nil
}

// Ledger returns the events.
func (h *Host) Ledger(ctx context.Context) (*ledger.Ledger, error) {
	if h.ledger != nil {
		return h.ledger, nil
	}
	if err := h.openAudit(); err != nil {
		return nil, err
	}
	db, err := h.Store(ctx)
	if err != nil {
		return nil, err
	}
	h.ledger = ledger.New(db, h.audit, h.Now)
	h.ledger.Rules = h.Config.Rules
	for _, hook := range h.Config.On(sdk.HookWrite) {
		h.ledger.Writers = append(h.ledger.Writers, hook.Tool.Name)
	}
	return h.ledger, nil
}

// Agent returns the whole agent.
func (h *Host) Agent(ctx context.Context) (*agent.Agent, error) {
	reader, err := h.Reader()
	if err != nil {
		return nil, err
	}
	events, err := h.Ledger(ctx)
	if err != nil {
		return nil, err
	}
	return agent.New(reader, h.store, events, h.Log), nil
}

// Courier returns what takes a's changes to the calendars, and tells warn what the user should know.
func (h *Host) Courier(a *agent.Agent, warn func(string)) *delivery.Courier {
	return &delivery.Courier{Config: h.Config, Tools: a.Reader, Store: a.Store, Ledger: a.Ledger, Audit: h.audit, Now: h.Now, Warn: warn}
}

// Notifier returns what sends a's notices and digests, and tells warn what the user should know.
func (h *Host) Notifier(a *agent.Agent, warn func(string)) *notify.Notifier {
	return &notify.Notifier{Config: h.Config, Tools: a.Reader, Store: a.Store, Ledger: a.Ledger, Now: h.Now, Clock: time.Now, Warn: warn}
}

// Backup returns what a backup is made from.
func (h *Host) Backup(ctx context.Context) (backup.Source, error) {
	if !store.Exists(h.Config.DataDir) {
		return backup.Source{}, fmt.Errorf("%s has no database, so there is nothing to back up", h.Config.DataDir)
	}
	db, err := h.Store(ctx)
	if err == nil {
		err = h.openAudit()
	}
	return backup.Source{DataDir: h.Config.DataDir, Store: db, Audit: h.audit}, err
}

// Close closes what was opened.
func (h *Host) Close() (err error) {
	if h.store != nil {
		err = h.store.Close()
	}
	if h.audit != nil {
		err = errors.Join(err, h.audit.Close())
	}
	return err
}
