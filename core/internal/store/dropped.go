package store

// A Taken is one message of a file in the drop folder.
type Taken struct {
	// Next is the offset in the file past the message.
	Next int64
	// Mail is zero if the message could not be had. Fault then says why.
	Mail  int64
	Fault string
}

// TakenFrom returns, in order, what has been taken from the file with that
// name and stamp. It forgets what was taken from an earlier file of that name.
func (t Tx) TakenFrom(file, stamp string) ([]Taken, error) {
	if err := t.exec(`DELETE FROM dropped WHERE file = ? AND stamp != ?`, file, stamp); err != nil {
		return nil, err
	}
	return all(t, func(m *Taken) []any { return []any{&m.Next, &m.Mail, &m.Fault} },
		`SELECT next, mail, fault FROM dropped WHERE file = ? ORDER BY next`, file)
}

// SaveTaken records one more message of a file.
func (t Tx) SaveTaken(file, stamp string, m Taken) error {
	return t.exec(`INSERT OR REPLACE INTO dropped VALUES (?, ?, ?, ?, ?)`, file, stamp, m.Next, m.Mail, m.Fault)
}

// ForgetTaken forgets a file that leaves the drop folder.
func (t Tx) ForgetTaken(file string) error { return t.exec(`DELETE FROM dropped WHERE file = ?`, file) }
