package ledger

import (
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// opened is a series that a mail is changing, with how it stood before.
type opened struct {
	series
	standing
	before []sdk.Event
	// announced says that mail had put it on the calendar, whatever the user did then.
	announced bool
	owned     bool
	edit      *calendar.Version // the user's, if it stands
	rejected  []store.Version
	change    int

	// mailed grows with what the mail adds, and stored is the mail's own versions by occurrence.
	mailed parts
	stored map[int64][]store.Version
	action Action // once committed
}

func openSeries(s series, mail int64) *opened {
	mailed := s.mailed()
	o := &opened{
		series: s, standing: s.standing(), before: s.current(), announced: len(calendar.Fold(mailed)) > 0, owned: len(mailed) > 0,
		change: s.nextChange(), mailed: partsOf(mailed), stored: map[int64][]store.Version{},
	}
	if edit, edited := s.userVersion(); edited {
		o.edit = &edit
	}
	for _, v := range s.Versions {
		if v.State == store.Rejected {
			o.rejected = append(o.rejected, v)
		}
		if key := calendar.OccurrenceKey(v.Event); v.Mail == mail {
			o.stored[key] = append(o.stored[key], v)
		}
	}
	return o
}

// add stores a version, unless the mail is being read a second time and gave it before.
func (s *opened) add(tx store.Tx, v store.Version) error {
	key := calendar.OccurrenceKey(v.Event)
	if slices.ContainsFunc(s.stored[key], func(known store.Version) bool {
		return known.State == v.State && known.Event.Sequence == v.Event.Sequence && calendar.Same(known.Event, v.Event)
	}) {
		return nil
	}
	// What an earlier reading left waiting gives way. Only its versions have an id here.
	outdated := slices.DeleteFunc(slices.Clone(s.stored[key]), func(old store.Version) bool { return old.ID == 0 || !isWaiting(old) })
	if v.State != store.Moot {
		if err := s.setState(tx, outdated, store.Moot); err != nil {
			return err
		}
	}
	if s.stored[key] = append(s.stored[key], v); v.State == store.Accepted {
		s.mailed.add(v.Version)
	}
	if err := tx.AddVersion(s.Series, v); err != nil || !isWaiting(v) {
		return err
	}
	return postWaiting(tx, s.Versions[len(s.Versions)-1])
}

// askedBefore finds what an earlier reading of the mail left waiting for that reason.
func (s *opened) askedBefore(code store.Code) (store.Version, bool) {
	for _, v := range s.stored[calendar.WholeSeries] {
		if isWaiting(v) && slices.Contains(v.Codes, code) {
			return v, true
		}
	}
	return store.Version{}, false
}

func (s *opened) deleted() bool {
	return s.edit != nil && s.edit.Event.Status == sdk.Cancelled && s.edit.Event.RecurrenceID.IsZero()
}

// rejectionOf finds the user's no to this very change, or to the whole event.
func (s *opened) rejectionOf(e sdk.Event, sender string) (store.Version, bool) {
	for _, old := range slices.Backward(s.rejected) {
		whole := len(s.before) == 0 && old.Event.Status != sdk.Cancelled && e.Status != sdk.Cancelled
		if whole || old.Sender == sender && calendar.OccurrenceKey(old.Event) == calendar.OccurrenceKey(e) && calendar.Same(old.Event, e) {
			return old, true
		}
	}
	return store.Version{}, false
}

// standing is the accepted versions of a series, against which one that waits is measured.
type standing struct {
	shown parts
	epoch int
}

func (s series) standing() standing { return standing{partsOf(s.accepted()), s.acceptedEpoch()} }

// wouldChange reports whether accepting v would change the calendar.
func (s standing) wouldChange(v calendar.Version) bool {
	v.Epoch = s.epoch
	return s.shown.changedBy(v)
}
