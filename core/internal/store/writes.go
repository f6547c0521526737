package store

import (
	"time"

	"github.com/emaildrop/emaildrop/core/internal/vdir"
	"github.com/emaildrop/emaildrop/sdk"
)

// A Write is the state of one series with one write tool.
type Write struct {
	Series int64
	Tool   string
	// Due is zero when the tool is up to date.
	Due      time.Time
	Attempts int
	// Error is why the last try failed, or why the tool refused the series.
	Error    string
	Receipt  []byte
	Conflict sdk.Conflict
	// Change is the newest [Version.Change] that the tool has dealt with.
	Change int
	// Offered says that the tool may have the series on its calendar.
	Offered bool
}

// Refused reports whether the tool will not write the series until it changes.
func (w Write) Refused() bool { return w.Error != "" && w.Due.IsZero() }

const selectWrite = `SELECT series, tool, due, attempts, error, receipt, conflict, change, offered FROM writes `

func writeColumns(w *Write) []any {
	return []any{&w.Series, &w.Tool, timeColumn{&w.Due}, &w.Attempts, &w.Error, &w.Receipt, &w.Conflict, &w.Change, &w.Offered}
}

// Touch records that s has changed, and so puts every write tool behind.
func (t Tx) Touch(s *Series, live bool) error {
	s.Revision++
	if err := t.exec(`UPDATE series SET revision = ?, live = ? WHERE id = ?`, s.Revision, live, s.ID); err != nil {
		return err
	}
	return t.exec(`INSERT INTO writes (series, tool, due) SELECT ?, tool, 0 FROM writers WHERE true
		ON CONFLICT DO UPDATE SET due = 0, attempts = 0, error = iif(due IS NULL, '', error)`, s.ID)
}

// AddWriter makes a write tool known. A new one starts behind on the whole calendar.
func (t Tx) AddWriter(tool string) error {
	added, err := all(t, single[string], `INSERT OR IGNORE INTO writers (tool) VALUES (?) RETURNING tool`, tool)
	if err != nil || len(added) == 0 {
		return err
	}
	return t.exec(`INSERT INTO writes (series, tool, due) SELECT id, ?, 0 FROM series WHERE live`, tool)
}

// WritesDue returns some of the writes that a tool should be asked for now.
func (t Tx) WritesDue(tool string, now time.Time, limit int) ([]Write, error) {
	return all(t, writeColumns, selectWrite+`WHERE tool = ? AND due <= ? ORDER BY due, series LIMIT ?`, tool, millis(now), limit)
}

// A Backlog is what a tool has yet to write.
type Backlog struct {
	Count int
	// Error is that of one write that has failed, if any has.
	Error string
}

// Backlog returns how far a tool is behind.
func (t Tx) Backlog(tool string) (Backlog, error) {
	return one(t, func(b *Backlog) []any { return []any{&b.Count, &b.Error} },
		`SELECT count(*), coalesce(max(error), '') FROM writes WHERE tool = ? AND due IS NOT NULL`, tool)
}

// HastenWrites makes a tool's writes due now that were put off beyond a time.
func (t Tx) HastenWrites(tool string, beyond time.Time) error {
	return t.exec(`UPDATE writes SET due = 0 WHERE tool = ? AND due > ?`, tool, millis(beyond))
}

// WritesOf returns the state of a series with each write tool.
func (t Tx) WritesOf(series int64) ([]Write, error) {
	return all(t, writeColumns, selectWrite+`WHERE series = ?`, series)
}

// SaveWrite stores how writing a revision went. If the series has changed since, it stays due.
func (t Tx) SaveWrite(w Write, revision int) error {
	return t.exec(`UPDATE writes SET attempts = ?, error = ?, receipt = ?, conflict = ?, change = ?, offered = ?,
			due = iif((SELECT revision FROM series WHERE id = series) = ?, ?, 0)
		WHERE series = ? AND tool = ?`, w.Attempts, w.Error, w.Receipt, w.Conflict, w.Change, w.Offered, revision, millis(w.Due), w.Series, w.Tool)
}

// SaveCodes stores why a version that was accepted has come to wait.
func (t Tx) SaveCodes(v Version) error {
	return t.exec(`UPDATE versions SET codes = ? WHERE id = ?`, asList(&v.Codes), v.ID)
}

// A Filing is what the calendar folder may hold for a series without the user
// having touched it: see [Series.File].
type Filing struct {
	Series         int64
	UID            string
	File, NextFile string
	// Revision is the series' newest.
	Revision int
}

const selectFiling = `SELECT id, uid, file, next_file, revision FROM series `

func filingColumns(f *Filing) []any {
	return []any{&f.Series, &f.UID, &f.File, &f.NextFile, &f.Revision}
}

// Filing returns the filing of one series.
func (t Tx) Filing(series int64) (Filing, error) {
	return one(t, filingColumns, selectFiling+`WHERE id = ?`, series)
}

// Filed returns the series whose file should exist, and is not about to be removed.
func (t Tx) Filed() ([]Filing, error) {
	return all(t, filingColumns, selectFiling+`WHERE live AND file != '' AND next_file != ''`)
}

// SaveFiling stores f's File and NextFile.
func (t Tx) SaveFiling(f Filing) error {
	return t.exec(`UPDATE series SET file = ?, next_file = ? WHERE id = ?`, f.File, f.NextFile, f.Series)
}

// A Survey is what is known of the calendar folder without listing it.
type Survey struct {
	// Mark is the folder's for as long as no file has gone from it.
	Mark   vdir.Mark
	Listed time.Time
}

// Survey returns the last survey that found no file missing.
func (t Tx) Survey() (Survey, error) {
	return one(t, func(s *Survey) []any { return []any{&s.Mark, timeColumn{&s.Listed}} }, `SELECT mark, listed FROM folder`)
}

// SaveSurvey replaces the last survey.
func (t Tx) SaveSurvey(s Survey) error {
	return t.exec(`UPDATE folder SET mark = ?, listed = ?`, s.Mark, millis(s.Listed))
}

// Refile has a series' lost file written again. Should the old one come back
// first, it is still known for ours.
func (t Tx) Refile(series int64) error {
	if err := t.exec(`UPDATE writes SET due = 0 WHERE series = ?`, series); err != nil {
		return err
	}
	return t.exec(`UPDATE series SET next_file = file, file = '' WHERE id = ?`, series)
}
