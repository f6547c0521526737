package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Cure tells the user what to do about a database that is damaged or lost.
const Cure = "put a backup in its place with `emaildrop restore --force FILE`; " +
	"or, to begin anew, move the data folder aside and keep its calendar/ for your calendar program"

var (
	// ErrDamaged is returned, wrapped, when the database is not what SQLite wrote.
	ErrDamaged = errors.New("the database is damaged")
	// ErrInUse is returned by [Exclude].
	ErrInUse = errors.New("the database is in use")
)

// code returns SQLite's primary result code for err, or zero.
func code(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func isDamage(err error) bool {
	return code(err) == sqlite3.SQLITE_CORRUPT || code(err) == sqlite3.SQLITE_NOTADB
}

// explain adds the cure to an error that tells of damage.
func explain(err error) error {
	if isDamage(err) {
		return damaged(err.Error())
	}
	return err
}

func damaged(symptom string) error { return fmt.Errorf("%w: %s; %s", ErrDamaged, symptom, Cure) }

// IsDiskFull reports whether err, of the store or of any file, is for want of room.
func IsDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || code(err) == sqlite3.SQLITE_FULL
}

// Exists reports whether dataDir has a database file with anything in it.
func Exists(dataDir string) bool {
	info, err := os.Stat(filepath.Join(dataDir, FileName))
	return !errors.Is(err, fs.ErrNotExist) && (err != nil || info.Size() > 0)
}

// HasSeries reports whether any event was ever stored.
func (t Tx) HasSeries() (bool, error) {
	return one(t, single[bool], `SELECT EXISTS (SELECT 1 FROM series)`)
}

// Check reads the whole database, and so finds damage that no query has met yet.
func (s *Store) Check(ctx context.Context) error {
	fault, err := firstFault(ctx, s.db)
	if fault != "" {
		return damaged(fault)
	}
	return err
}

// CheckCopy returns an error unless what [Store.CopyTo] wrote at path is whole,
// and of a format that this emaildrop knows. It changes nothing.
func CheckCopy(ctx context.Context, path string) error {
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: "immutable=1"}).String())
	if err != nil {
		return err
	}
	defer db.Close()
	if fault, err := firstFault(ctx, db); err != nil {
		return err
	} else if fault != "" {
		return fmt.Errorf("%w: %s", ErrDamaged, fault)
	}
	_, err = format(Tx{ctx, db})
	return err
}

// firstFault returns "" for a whole database.
func firstFault(ctx context.Context, db *sql.DB) (fault string, _ error) {
	switch err := db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&fault); {
	case isDamage(err):
		return err.Error(), nil
	case err != nil || fault == "ok":
		return "", err
	}
	return fmt.Sprintf("%.200q", fault), nil
}

// CopyTo writes the database as it is at one moment to a private file, whole or
// not at all. Others may write meanwhile.
func (s *Store) CopyTo(ctx context.Context, path string) error {
	partial := path + ".partial"
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(partial)
	defer file.Close()
	if _, err := s.db.ExecContext(ctx, "VACUUM INTO ?", partial); err != nil {
		return explain(err)
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

// useLock is on the data folder itself. Every open store shares it.
func useLock(dataDir string) *flock.Flock { return flock.New(dataDir, flock.SetFlag(os.O_RDONLY)) }

// Exclude keeps every process from opening the store in dataDir until release
// is called, so that its files can be replaced.
func Exclude(dataDir string) (release func(), _ error) {
	lock := useLock(dataDir)
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, ErrInUse
	}
	return func() { lock.Close() }, nil
}
