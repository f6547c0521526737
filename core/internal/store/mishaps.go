package store

import "time"

// mishapShown is how long the user is told of a mishap.
const mishapShown = 7 * 24 * time.Hour

// A Mishap is an accident that was put right, and of which the user should hear.
type Mishap struct {
	Time time.Time
	Text string
}

// AddMishap stores a mishap, and forgets those that are no longer shown.
func (t Tx) AddMishap(m Mishap) error {
	if err := t.exec(`DELETE FROM mishaps WHERE time < ?`, millis(m.Time.Add(-mishapShown))); err != nil {
		return err
	}
	return t.exec(`INSERT INTO mishaps VALUES (?, ?)`, millis(m.Time), m.Text)
}

// Mishaps returns the last few of the past week, newest first.
func (t Tx) Mishaps(now time.Time) ([]Mishap, error) {
	return all(t, func(m *Mishap) []any { return []any{timeColumn{&m.Time}, &m.Text} },
		`SELECT time, text FROM mishaps WHERE time >= ? ORDER BY time DESC LIMIT 3`, millis(now.Add(-mishapShown)))
}
