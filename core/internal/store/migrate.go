package store

import (
	"context"
	"embed"
	"fmt"
)

//go:embed migrations/*.sql
var migrations embed.FS

// format returns how many migrations a database has had, and refuses one from a newer emaildrop.
func format(t Tx) (int, error) {
	files, err := migrations.ReadDir("migrations")
	if err != nil {
		return 0, err
	}
	version, err := one(t, single[int], "PRAGMA user_version")
	if version > len(files) {
		return 0, fmt.Errorf("it has format %d and this emaildrop knows %d; upgrade emaildrop", version, len(files))
	}
	return version, err
}

// migrate runs the migrations that user_version has not counted yet. As there
// is no way back, it first keeps a copy of the database as it was.
func (s *Store) migrate(ctx context.Context) error {
	files, err := migrations.ReadDir("migrations")
	if err != nil {
		return err
	}
	version, err := format(s.Read(ctx))
	if err != nil {
		return err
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
