package store

import "time"

// A Writer is what is known of a write tool, apart from its series.
type Writer struct {
	Tool string
	// Fingerprint is that of the settings and rules that it last wrote under.
	Fingerprint string
	Entry       WaitingEntry
}

// A WaitingEntry is the entry on one calendar that says what waits.
type WaitingEntry struct {
	// UID is empty while the calendar has none. Shown stands for what was last written.
	UID, Shown string
	Receipt    []byte
}

// Writer returns a write tool that [Tx.AddWriter] has made known.
func (t Tx) Writer(tool string) (Writer, error) {
	return one(t, func(w *Writer) []any {
		return []any{&w.Tool, &w.Fingerprint, &w.Entry.UID, &w.Entry.Shown, &w.Entry.Receipt}
	}, `SELECT tool, fingerprint, entry_uid, entry_shown, entry_receipt FROM writers WHERE tool = ?`, tool)
}

// SaveFingerprint stores what a tool now writes under.
func (t Tx) SaveFingerprint(tool, fingerprint string) error {
	return t.exec(`UPDATE writers SET fingerprint = ? WHERE tool = ?`, fingerprint, tool)
}

// Rewrite puts a tool behind on all that may not be over at now.
func (t Tx) Rewrite(tool string, now time.Time) error {
	return t.exec(`UPDATE writes SET due = 0, attempts = 0, error = iif(due IS NULL, '', error)
		WHERE tool = ? AND series IN (SELECT id FROM series WHERE last_day >= ? AND live)`, tool, dayBefore(now))
}

// SaveWaitingEntry stores how a tool's entry stands.
func (t Tx) SaveWaitingEntry(tool string, e WaitingEntry) error {
	return t.exec(`UPDATE writers SET entry_uid = ?, entry_shown = ?, entry_receipt = ? WHERE tool = ?`, e.UID, e.Shown, e.Receipt, tool)
}

// Offer notes that a tool is about to be given a series.
func (t Tx) Offer(w Write) error {
	return t.exec(`UPDATE writes SET offered = 1 WHERE series = ? AND tool = ?`, w.Series, w.Tool)
}
