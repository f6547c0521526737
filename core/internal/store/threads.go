package store

// JoinThread notes the message ids that a mail has or refers to, and returns
// the newest other mails that share one.
func (t Tx) JoinThread(mail int64, ids []string) ([]int64, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	if err := t.exec(`INSERT OR IGNORE INTO threads SELECT value, ? FROM json_each(?)`, mail, asJSON(&ids)); err != nil {
		return nil, err
	}
	return all(t, single[int64], `SELECT DISTINCT mail FROM threads
		WHERE message_id IN (SELECT value FROM json_each(?2)) AND mail != ?1 ORDER BY mail DESC LIMIT 200`, mail, asJSON(&ids))
}
