package store

import (
	"context"
	"embed"
	"fmt"
)

//go:embed migrations/*.sql
var migrations embed.FS

// migrate runs the migrations that user_version has not counted yet. As there
// is no way back, it first keeps a copy of the database as it was.
func (s *Store) migrate(ctx context.Context) error {
	files, err := migrations.ReadDir("migrations")
	if err != nil {
		return err
	}
	version, err := one(s.Read(ctx), single[int], "PRAGMA user_version")
	if err != nil {
		return err
	}
	if version > len(files) {
		return fmt.Errorf("it has format %d and this emaildrop knows %d; upgrade emaildrop", version, len(files))
	}
	if version > 0 && version < len(files) {
		if err := s.CopyTo(ctx, fmt.Sprintf("%s.format-%d", s.path, version)); err != nil {
			return fmt.Errorf("keeping a copy before the migration: %w", err)
		}
	}
	for i := version; i < len(files); i++ {
		script, err := migrations.ReadFile("migrations/" + files[i].Name())
		if err != nil {
			return err
		}
		if err := s.Update(ctx, func(tx Tx) error { return tx.exec(fmt.Sprintf("%s; PRAGMA user_version = %d", script, i+1)) }); err != nil {
			return fmt.Errorf("migration %s: %w", files[i].Name(), err)
		}
	}
	return nil
}
