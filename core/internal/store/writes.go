package store

import (
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// A Write is the state of one series with one write tool.
type Write struct {
	Series int64
	Tool   string
	// Due is zero when the tool is up to date.
	Due      time.Time
	Attempts int
	Error    string
	Receipt  []byte
	Conflict sdk.Conflict
}

const selectWrite = `SELECT series, tool, due, attempts, error, receipt, conflict FROM writes `

func writeColumns(w *Write) []any {
	return []any{&w.Series, &w.Tool, timeColumn{&w.Due}, &w.Attempts, &w.Error, &w.Receipt, &w.Conflict}
}

// Touch records that s has changed, and so puts every write tool behind.
func (t Tx) Touch(s *Series, live bool) error {
	s.Revision++
	if err := t.exec(`UPDATE series SET revision = ?, live = ? WHERE id = ?`, s.Revision, live, s.ID); err != nil {
		return err
	}
	return t.exec(`INSERT INTO writes (series, tool, due) SELECT ?, tool, 0 FROM writers WHERE true
		ON CONFLICT DO UPDATE SET due = 0, attempts = 0`, s.ID)
}

// AddWriter makes a write tool known. A new one starts behind on the whole calendar.
func (t Tx) AddWriter(tool string) error {
	added, err := all(t, single[string], `INSERT OR IGNORE INTO writers VALUES (?) RETURNING tool`, tool)
	if err != nil || len(added) == 0 {
		return err
	}
	return t.exec(`INSERT INTO writes (series, tool, due) SELECT id, ?, 0 FROM series WHERE live`, tool)
}

// WritesDue returns some of the writes that a tool should be asked for now.
func (t Tx) WritesDue(tool string, now time.Time, limit int) ([]Write, error) {
	return all(t, writeColumns, selectWrite+`WHERE tool = ? AND due <= ? ORDER BY due, series LIMIT ?`, tool, millis(now), limit)
}

// WritesBehind returns all that a tool has yet to write, failures first.
func (t Tx) WritesBehind(tool string) ([]Write, error) {
	return all(t, writeColumns, selectWrite+`WHERE tool = ? AND due IS NOT NULL ORDER BY error = ''`, tool)
}

// WritesOf returns the state of a series with each write tool.
func (t Tx) WritesOf(series int64) ([]Write, error) {
	return all(t, writeColumns, selectWrite+`WHERE series = ?`, series)
}

// SaveWrite stores how writing a revision went. If the series has changed since, it stays due.
func (t Tx) SaveWrite(w Write, revision int) error {
	return t.exec(`UPDATE writes SET attempts = ?, error = ?, receipt = ?, conflict = ?,
			due = iif((SELECT revision FROM series WHERE id = series) = ?, ?, 0)
		WHERE series = ? AND tool = ?`, w.Attempts, w.Error, w.Receipt, w.Conflict, revision, millis(w.Due), w.Series, w.Tool)
}

// SaveFile stores s's File and NextFile.
func (t Tx) SaveFile(s *Series) error {
	return t.exec(`UPDATE series SET file = ?, next_file = ? WHERE id = ?`, s.File, s.NextFile, s.ID)
}

// A Filed series has a file in the calendar folder that is not about to be removed.
type Filed struct {
	Series int64
	UID    string
}

// Filed returns the series whose file should exist.
func (t Tx) Filed() ([]Filed, error) {
	return all(t, func(f *Filed) []any { return []any{&f.Series, &f.UID} },
		`SELECT id, uid FROM series WHERE live AND file != '' AND next_file != ''`)
}

// ForgetFiles has every calendar file written anew.
func (t Tx) ForgetFiles() error {
	if err := t.exec(`UPDATE writes SET due = 0 WHERE series IN (SELECT id FROM series WHERE live AND file != '')`); err != nil {
		return err
	}
	return t.exec(`UPDATE series SET file = '', next_file = '' WHERE file != '' OR next_file != ''`)
}
