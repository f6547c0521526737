package store

import (
	"database/sql"
	"fmt"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/sdk"
)

// A Series is everything that was ever said about one UID.
type Series struct {
	ID  int64
	UID string
	// Owner is the sender of the first version that was accepted.
	Owner string
	// Revision counts the changes that write tools must see.
	Revision int
	reach    Reach
	// Notes are by event tool. NotesDue is when those are asked again.
	Notes    map[string][]string
	NotesDue time.Time
	// File and NextFile are the digests that the calendar file may have without
	// the user having touched it. Empty stands for no file.
	File, NextFile string

	Versions []Version // oldest first
}

// A VersionState is what became of a version.
type VersionState string

// The states of a version.
const (
	Accepted VersionState = "accepted"
	Waiting  VersionState = "waiting"
	Rejected VersionState = "rejected" // in review, or by undoing it
	Moot     VersionState = "moot"     // it had nothing to add
)

// A Code is one of the reasons in the ledger's policy.
type Code string

// A Version is one thing that a mail, or the user, said about a series.
type Version struct {
	calendar.Version
	ID    int64
	State VersionState
	// Codes say why it waits or was ignored, and Reason says so to a person.
	Codes  []Code
	Reason string
	// Doubted says that the mail's sender did not pass.
	Doubted bool
	// Inferred is the change that the host made it from, if it did, and Others
	// are the series which that change may have meant instead. In the user's
	// version, Others is the other half of a series that they parted.
	Inferred *sdk.Change
	Others   []int64
	// Corrected is what the user made of it on accepting it, which outlasts an undo.
	Corrected []sdk.Event
	// Change is shared by the versions that are undone together. It counts up.
	Change int
	// Mail is zero for the user's own version. The rest is that mail's.
	Mail                   int64
	Sender, Subject, Trace string
}

// Series returns the series with that id.
func (t Tx) Series(id int64) (*Series, error) {
	s, err := one(t, func(s *Series) []any {
		return []any{&s.ID, &s.UID, &s.Owner, &s.Revision, asJSON(&s.Notes), timeColumn{&s.NotesDue}, &s.File, &s.NextFile, &s.reach.FirstDay, &s.reach.LastDay, &s.reach.Words}
	}, `SELECT id, uid, owner, revision, notes, notes_due, file, next_file, first_day, last_day, words FROM series WHERE id = ?`, id)
	if err != nil {
		return nil, fmt.Errorf("event %d: %w", id, err)
	}
	s.Versions, err = all(t, func(v *Version) []any {
		return []any{
			&v.ID, &v.State, &v.Reason, &v.Change, &v.Epoch, eventColumn{&v.Event},
			asList(&v.Codes), &v.Doubted, changeColumn{&v.Inferred}, asList(&v.Others), eventsColumn{&v.Corrected},
			&v.ByUser, &v.Mail, &v.Sender, &v.Subject, &v.Trace,
		}
	}, `SELECT v.id, v.state, v.reason, v.change, v.epoch, v.event, v.codes, v.doubted, v.inferred, v.others, v.corrected, v.mail IS NULL,
			coalesce(m.id, 0), coalesce(m.sender, ''), coalesce(m.subject, ''), coalesce(m.trace, '')
		FROM versions v LEFT JOIN mails m ON m.id = v.mail WHERE v.series = ? ORDER BY v.id`, id)
	return &s, err
}

func (t Tx) seriesWhere(query string, args ...any) ([]*Series, error) {
	ids, err := all(t, single[int64], query, args...)
	if err != nil {
		return nil, err
	}
	list := make([]*Series, len(ids))
	for i, id := range ids {
		if list[i], err = t.Series(id); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// IDsWithUID returns the series, if any, in which uid was accepted, or else
// the one that has that name.
func (t Tx) IDsWithUID(uid string) ([]int64, error) {
	return all(t, single[int64], `SELECT series FROM versions WHERE uid = ?1 AND state = 'accepted'
		UNION ALL SELECT id FROM series WHERE uid = ?1 LIMIT 1`, uid)
}

// IDsAround returns the series that may have, or have had, an occurrence on
// at's day. It looks a day either way, as each event counts days in its own zone.
func (t Tx) IDsAround(at sdk.Time) ([]int64, error) {
	return all(t, single[int64], `
		SELECT series FROM versions WHERE day BETWEEN date(?1, '-1 day') AND date(?1, '+1 day')
		UNION SELECT series FROM versions WHERE former_day BETWEEN date(?1, '-1 day') AND date(?1, '+1 day')
		UNION SELECT id FROM series INDEXED BY series_that_repeat WHERE repeats AND last_day >= date(?1, '-1 day')`, dayOf(at))
}

// IDsComing returns series that may not be over at now: an owner's first, and then the soonest over.
func (t Tx) IDsComing(now time.Time, owner string, limit int) ([]int64, error) {
	return all(t, single[int64], `SELECT id FROM series WHERE last_day >= ? ORDER BY owner != ?, last_day LIMIT ?`, dayBefore(now), owner, limit)
}

// IDsComingOf is [Tx.IDsComing] for the series of that owner alone.
func (t Tx) IDsComingOf(now time.Time, owner string, limit int) ([]int64, error) {
	return all(t, single[int64], `SELECT id FROM series WHERE last_day >= ? AND owner = ? ORDER BY last_day LIMIT ?`, dayBefore(now), owner, limit)
}

// IDsOfMail returns the series that a mail has given a version.
func (t Tx) IDsOfMail(mail int64) ([]int64, error) {
	return all(t, single[int64], `SELECT DISTINCT series FROM versions WHERE mail = ?`, mail)
}

// SeriesWithPrefix returns the series whose UID starts with prefix.
func (t Tx) SeriesWithPrefix(prefix string) ([]*Series, error) {
	return t.seriesWhere(`SELECT id FROM series WHERE uid >= ?1 AND uid < ?1 || char(0x10FFFF)`, prefix)
}

// SeriesNeverShown returns the series, from a day on, that have an accepted
// version but were never on the calendar: cancellations that came early.
func (t Tx) SeriesNeverShown(from sdk.Time) ([]*Series, error) {
	return t.seriesWhere(`SELECT DISTINCT series FROM versions INDEXED BY versions_by_day JOIN series ON series.id = series
		WHERE day >= ? AND state = 'accepted' AND revision = 0`, dayOf(from))
}

// SeriesOfVersion returns the series that a version belongs to.
func (t Tx) SeriesOfVersion(version int64) ([]*Series, error) {
	return t.seriesWhere(`SELECT series FROM versions WHERE id = ?`, version)
}

// SeriesWaiting returns the series that have a waiting version.
func (t Tx) SeriesWaiting() ([]*Series, error) {
	return t.seriesWhere(`SELECT DISTINCT series FROM versions WHERE state = 'waiting'`)
}

// SeriesRejected returns the newest series that have a rejected version.
func (t Tx) SeriesRejected(limit int) ([]*Series, error) {
	return t.seriesWhere(`SELECT series FROM versions WHERE state = 'rejected' GROUP BY series ORDER BY max(id) DESC LIMIT ?`, limit)
}

// SeriesAccepted returns the series that are, or have been, on the calendar.
func (t Tx) SeriesAccepted() ([]*Series, error) {
	return t.seriesWhere(`SELECT id FROM series WHERE revision > 0`)
}

// SeriesComing returns the series on the calendar that may not be over at now.
func (t Tx) SeriesComing(now time.Time) ([]*Series, error) {
	return t.seriesWhere(`SELECT id FROM series WHERE last_day >= ? AND live`, dayBefore(now))
}

// SeriesBetween returns the series on the calendar that may touch the days first to last.
func (t Tx) SeriesBetween(first, last time.Time) ([]*Series, error) {
	return t.seriesWhere(`SELECT id FROM series WHERE last_day >= ? AND first_day <= ? AND live`, dayBefore(first), last.AddDate(0, 0, 2).Format(time.DateOnly))
}

// SeriesWithWords returns series on the calendar that have all of some words: the coming, and then the latest of the past.
func (t Tx) SeriesWithWords(words []string, now time.Time, skip, limit int) ([]*Series, error) {
	return t.seriesWhere(`SELECT id FROM series WHERE live AND NOT EXISTS (SELECT 1 FROM json_each(?1) WHERE value != '' AND instr(words, value) = 0)
		ORDER BY last_day < ?2, iif(last_day < ?2, '', first_day), last_day DESC, id LIMIT ?3 OFFSET ?4`,
		asJSON(&words), now.Format(time.DateOnly), limit, skip)
}

// SeriesRemoved returns the latest of the series that were taken off the calendar.
func (t Tx) SeriesRemoved(limit int) ([]*Series, error) {
	return t.seriesWhere(`SELECT id FROM series WHERE revision > 0 AND NOT live ORDER BY last_day DESC LIMIT ?`, limit)
}

// SeriesUnmeasured returns some of the series that have no last day yet.
func (t Tx) SeriesUnmeasured(limit int) ([]*Series, error) {
	return t.seriesWhere(`SELECT id FROM series WHERE last_day = '?' LIMIT ?`, limit)
}

// SeriesWithNotesDue returns the series that event tools should see again.
func (t Tx) SeriesWithNotesDue(now time.Time) ([]*Series, error) {
	return t.seriesWhere(`SELECT id FROM series WHERE notes_due <= ? ORDER BY notes_due`, millis(now))
}

// NewSeries stores a series with no version yet.
func (t Tx) NewSeries(uid string) (*Series, error) {
	id, err := one(t, single[int64], `INSERT INTO series (uid, last_day) VALUES (?, '') RETURNING id`, uid)
	return &Series{ID: id, UID: uid}, err
}

// AddVersion stores v and appends it to s.
func (t Tx) AddVersion(s *Series, v Version) (err error) {
	v.ID, err = one(t, single[int64], `
		INSERT INTO versions (series, mail, state, reason, change, epoch, event, uid, day, former_day, codes, doubted, inferred, others)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		s.ID, sql.NullInt64{Int64: v.Mail, Valid: !v.ByUser}, v.State, v.Reason, v.Change, v.Epoch,
		eventColumn{&v.Event}, v.Event.UID, dayOf(v.Event.Start), dayOf(v.Event.MovedFrom),
		asList(&v.Codes), v.Doubted, changeColumn{&v.Inferred}, asList(&v.Others))
	s.Versions = append(s.Versions, v)
	if err != nil || !calendar.Repeats(v.Event) {
		return err
	}
	return t.exec(`UPDATE series SET repeats = 1 WHERE id = ?`, s.ID)
}

// SaveVersion stores what has become of a version.
func (t Tx) SaveVersion(v Version) error {
	return t.exec(`UPDATE versions SET state = ?, reason = ?, change = ?, epoch = ?, corrected = ? WHERE id = ?`,
		v.State, v.Reason, v.Change, v.Epoch, eventsColumn{&v.Corrected}, v.ID)
}

// SaveSeries stores s's owner and notes.
func (t Tx) SaveSeries(s *Series) error {
	return t.exec(`UPDATE series SET owner = ?, notes = ?, notes_due = ? WHERE id = ?`, s.Owner, asJSON(&s.Notes), millis(s.NotesDue), s.ID)
}

// Reach is what a series is found by: the days on which it may matter, and the words of a search.
type Reach struct{ FirstDay, LastDay, Words string }

// SaveReach stores s's reach.
func (t Tx) SaveReach(s *Series, reach Reach) error {
	if reach == s.reach {
		return nil
	}
	s.reach = reach
	return t.exec(`UPDATE series SET first_day = ?, last_day = ?, words = ? WHERE id = ?`, reach.FirstDay, reach.LastDay, reach.Words, s.ID)
}

// dayBefore leaves room for an event that counts its days in another zone.
func dayBefore(t time.Time) string { return t.AddDate(0, 0, -2).Format(time.DateOnly) }

func dayOf(t sdk.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Wall.Format(time.DateOnly)
}
