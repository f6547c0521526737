package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/store"
)

// Clashed is why a version waits that changes what the user has changed in their calendar.
const Clashed store.Code = "clashed"

// Overrules reports whether the user has chosen a change later than written over
// their edit in a calendar: by accepting it after a clash, or by making it.
func Overrules(s *store.Series, written int) bool {
	return slices.ContainsFunc(s.Versions, func(v store.Version) bool {
		return v.State == store.Accepted && v.Change > written && isChosen(v)
	})
}

func isChosen(v store.Version) bool { return v.ByUser || slices.Contains(v.Codes, Clashed) }

// Reconsider sends back to review what mail has changed in a series since the
// change written, as the user has changed the same part in a calendar. It reports
// whether there is anything new to write, which there also is if revision is not the newest.
func (l *Ledger) Reconsider(ctx context.Context, id int64, revision, written int, part string) (moved bool, _ error) {
	err := l.store.Update(ctx, func(tx store.Tx) error {
		stored, err := tx.Series(id)
		if err != nil || stored.Revision != revision {
			moved = true
			return err
		}
		s := series{stored}
		var later []store.Version
		for _, v := range s.Versions {
			if v.State == store.Accepted && v.Change > written && !isChosen(v) {
				v.Codes, v.Reason = []store.Code{Clashed}, fmt.Sprintf("you have changed its %s in your calendar", part)
				later = append(later, v)
			}
		}
		// Without an earlier version, the event would go while it waits.
		if moved = len(later) > 0 && len(later) < len(s.accepted()); !moved {
			return nil
		}
		before, trace := s.current(), later[len(later)-1].Trace
		for _, v := range later {
			err = errors.Join(err, tx.SaveCodes(v))
		}
		if err := errors.Join(err, s.setState(tx, later, store.Waiting)); err != nil {
			return err
		}
		if err := l.Audit.Append(audit.Entry{Trace: trace, Kind: audit.KindReview, UID: s.UID, Action: "held"}); err != nil {
			return err
		}
		_, err = l.commit(tx, s, before, trace, "it clashes with the user's edit")
		return err
	})
	return moved, err
}
