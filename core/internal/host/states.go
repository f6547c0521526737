package host

import (
	"context"
	"sync"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// states keeps the tools' state in the store, which only a call of such a tool opens.
type states struct {
	mu   sync.Mutex
	host *Host
}

func (s *states) open(ctx context.Context) (*store.Store, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.host.Store(ctx)
}

func (s *states) State(ctx context.Context, tool *config.Tool) (sdk.State, error) {
	db, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	return db.Read(ctx).State(tool.Name, tool.Plugin)
}

func (s *states) SaveState(ctx context.Context, tool *config.Tool, state sdk.State) error {
	db, err := s.open(ctx)
	if err != nil {
		return err
	}
	return db.Update(ctx, func(tx store.Tx) error { return tx.SaveState(tool.Name, tool.Plugin, state) })
}
