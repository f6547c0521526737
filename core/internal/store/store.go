// Package store keeps mail, events and unfinished work in SQLite. Any number of
// processes may use one store at once.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the driver
)

// FileName is the database's name in the data folder.
const FileName = "emaildrop.db"

// ErrNotFound is returned, wrapped, for an id that names nothing.
var ErrNotFound = errors.New("not found")

//go:embed migrations/*.sql
var migrations embed.FS

// A Store is an open database.
type Store struct {
	db *sql.DB
	// writing queues this process's writers, which SQLite would make poll.
	writing sync.Mutex
}

// Open opens the store in dataDir, creating or migrating it as needed.
func Open(ctx context.Context, dataDir string) (*Store, error) {
	path := filepath.Join(dataDir, FileName)
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, err
	}
	// SQLite does not wait for another process that is switching to WAL.
	opening := flock.New(path + ".lock")
	if err := opening.Lock(); err != nil {
		return nil, err
	}
	defer opening.Close()
	// SQLite gives its journal the database's mode. O_EXCL, as closing a
	// descriptor of an existing database would drop this process's locks on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	}

	options := url.Values{"_txlock": {"immediate"}, "_pragma": {
		"busy_timeout(60000)", "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(ON)",
		"secure_delete(ON)", "journal_size_limit(8388608)", "cache_size(-256)",
	}}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options.Encode()}).String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(3)
	db.SetMaxIdleConns(3)
	s := &Store{db: db}
	if err := s.migrate(ctx); err != nil {
		db.Close()
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	return s, nil
}

// Close closes the store.
func (s *Store) Close() error { return s.db.Close() }

// migrate runs the migrations that user_version has not counted yet.
func (s *Store) migrate(ctx context.Context) error {
	files, err := migrations.ReadDir("migrations")
	if err != nil {
		return err
	}
	var version int
	if err := s.db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > len(files) {
		return fmt.Errorf("it has format %d and this emaildrop knows %d; upgrade emaildrop", version, len(files))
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

// A Tx runs statements, within [Store.Update] or, from [Store.Read], one by one.
type Tx struct {
	ctx context.Context
	db  interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	}
}

// Read is for queries that need no transaction.
func (s *Store) Read(ctx context.Context) Tx { return Tx{context.WithoutCancel(ctx), s.db} }

// Update runs change as one transaction, which is on disk when it returns nil.
// Once begun it is not cancelled: work that was done should be recorded.
func (s *Store) Update(ctx context.Context, change func(Tx) error) error {
	ctx = context.WithoutCancel(ctx)
	s.writing.Lock()
	defer s.writing.Unlock()
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := change(Tx{ctx, tx}); err != nil {
		_ = tx.Rollback() // err is the cause
		return err
	}
	return tx.Commit()
}

func (t Tx) exec(statement string, args ...any) error {
	_, err := t.db.ExecContext(t.ctx, statement, args...)
	return err
}

// all scans each row into the fields that columns points to.
func all[T any](t Tx, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := t.db.QueryContext(t.ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var list []T
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		list = append(list, row)
	}
	return list, rows.Err()
}

func one[T any](t Tx, columns func(*T) []any, query string, args ...any) (row T, err error) {
	list, err := all(t, columns, query, args...)
	if err != nil {
		return row, err
	}
	if len(list) == 0 {
		return row, ErrNotFound
	}
	return list[0], nil
}

// single is the columns of a query that selects one.
func single[T any](value *T) []any { return []any{value} }

// millis stores a time as Unix milliseconds, and the zero time as NULL.
func millis(t time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: t.UnixMilli(), Valid: !t.IsZero()}
}
