package store

import "time"

// An Alarm is a part that the user was told is failing.
type Alarm struct{ Part, Detail string }

// Alarms returns those that stand, by name.
func (t Tx) Alarms() ([]Alarm, error) {
	return all(t, func(a *Alarm) []any { return []any{&a.Part, &a.Detail} }, `SELECT part, detail FROM alarms ORDER BY part`)
}

// RaiseAlarm stores an alarm.
func (t Tx) RaiseAlarm(a Alarm) error {
	return t.exec(`INSERT OR REPLACE INTO alarms VALUES (?, ?)`, a.Part, a.Detail)
}

// ClearAlarm forgets a part's alarm.
func (t Tx) ClearAlarm(part string) error { return t.exec(`DELETE FROM alarms WHERE part = ?`, part) }

// MailsSetAside returns the failed mails of the past week that the user has not dismissed.
func (t Tx) MailsSetAside(now time.Time) ([]int64, error) {
	return all(t, single[int64], `SELECT id FROM mails WHERE state = ? AND NOT dismissed AND received >= ? ORDER BY id`,
		Failed, millis(now.Add(-mishapShown)))
}

// A WaitingMark changes whenever what waits for review may have.
type WaitingMark struct{ Count, Sum int64 }

// WaitingMark is much cheaper than a list of what waits.
func (t Tx) WaitingMark() (WaitingMark, error) {
	return one(t, func(m *WaitingMark) []any { return []any{&m.Count, &m.Sum} },
		`SELECT count(*), coalesce(sum(id), 0) FROM versions WHERE state = 'waiting'`)
}
