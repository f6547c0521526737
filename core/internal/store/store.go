// Package store keeps mail, events and unfinished work in SQLite. Any number of
// processes may use one store at once.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/semaphore"
	sqlite3 "modernc.org/sqlite/lib"
)

// FileName is the database's name in the data folder.
const FileName = "emaildrop.db"

// ErrNotFound is returned, wrapped, for an id that names nothing.
var ErrNotFound = errors.New("not found")

const (
	// busyLimit is how long another process may keep the database to itself.
	busyLimit = time.Minute
	// busyStep is how long SQLite, which cannot be interrupted then, waits to write.
	busyStep = 200 * time.Millisecond
	lockPoll = 10 * time.Millisecond
)

// A Store is an open database.
type Store struct {
	db   *sql.DB
	path string
	use  *flock.Flock
	// writing queues this process's writers, which SQLite would make poll.
	writing *semaphore.Weighted
}

// Open opens the store in dataDir, creating or migrating it as needed.
func Open(ctx context.Context, dataDir string) (*Store, error) {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, err
	}
	s := &Store{path: filepath.Join(dataDir, FileName), use: useLock(dataDir), writing: semaphore.NewWeighted(1)}
	options := url.Values{"_txlock": {"immediate"}, "_pragma": {
		busyTimeout(busyLimit), "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(ON)",
		"secure_delete(ON)", "journal_size_limit(8388608)", "cache_size(-256)",
	}}
	var err error
	if s.db, err = sql.Open("sqlite", (&url.URL{Scheme: "file", Path: s.path, RawQuery: options.Encode()}).String()); err != nil {
		return nil, err
	}
	s.db.SetMaxOpenConns(3)
	s.db.SetMaxIdleConns(3)
	if err := s.connect(ctx); err != nil {
		s.Close()
		return nil, fmt.Errorf("opening %s: %w", s.path, err)
	}
	return s, nil
}

func (s *Store) connect(ctx context.Context) error {
	if _, err := s.use.TryRLockContext(ctx, lockPoll); err != nil {
		return err
	}
	// SQLite does not wait for another process that is switching to WAL.
	opening := flock.New(s.path + ".lock")
	if _, err := opening.TryLockContext(ctx, lockPoll); err != nil {
		return err
	}
	defer opening.Close()
	// SQLite gives its journal the database's mode. O_EXCL, as closing a
	// descriptor of an existing database would drop this process's locks on it.
	if file, err := os.OpenFile(s.path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	}
	return s.migrate(ctx)
}

func busyTimeout(limit time.Duration) string {
	return fmt.Sprintf("busy_timeout(%d)", limit.Milliseconds())
}

// Close closes the store.
func (s *Store) Close() error { return errors.Join(s.db.Close(), s.use.Close()) }

// A Tx runs statements, within [Store.Update] or, from [Store.Read], one by one.
// Once its context has ended it starts no more of them. The driver is not shown
// that end: it would spend a goroutine on each statement to watch for it.
type Tx struct {
	ctx context.Context
	db  interface {
		Exec(string, ...any) (sql.Result, error)
		Query(string, ...any) (*sql.Rows, error)
	}
}

// Read is for queries that need no transaction.
func (s *Store) Read(ctx context.Context) Tx { return Tx{ctx, s.db} }

// Update runs change as one transaction, which is on disk when it returns nil.
// If ctx ends first, nothing of it is stored.
func (s *Store) Update(ctx context.Context, change func(Tx) error) error {
	if err := s.writing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.writing.Release(1)
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return explain(err)
	}
	defer conn.Close()
	tx, err := begin(ctx, conn)
	if err != nil {
		return explain(err)
	}
	if err := change(Tx{ctx, tx}); err != nil {
		_ = tx.Rollback() // err is the cause
		return err
	}
	return explain(tx.Commit())
}

// begin waits for other processes' transactions in short steps, and heeds ctx between them.
func begin(ctx context.Context, conn *sql.Conn) (*sql.Tx, error) {
	steady := context.WithoutCancel(ctx)
	if _, err := conn.ExecContext(steady, "PRAGMA "+busyTimeout(busyStep)); err != nil {
		return nil, err
	}
	// It can only fail with the connection, which is then not used again.
	defer func() { _, _ = conn.ExecContext(steady, "PRAGMA "+busyTimeout(busyLimit)) }()
	for began := time.Now(); ctx.Err() == nil; {
		tx, err := conn.BeginTx(steady, nil)
		if code(err) != sqlite3.SQLITE_BUSY || time.Since(began) > busyLimit {
			return tx, err
		}
	}
	return nil, ctx.Err()
}

func (t Tx) exec(statement string, args ...any) error {
	if err := t.ctx.Err(); err != nil {
		return err
	}
	_, err := t.db.Exec(statement, args...)
	return explain(err)
}

// all scans each row into the fields that columns points to.
func all[T any](t Tx, columns func(*T) []any, query string, args ...any) ([]T, error) {
	if err := t.ctx.Err(); err != nil {
		return nil, err
	}
	rows, err := t.db.Query(query, args...)
	if err != nil {
		return nil, explain(err)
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
	return list, explain(rows.Err())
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
