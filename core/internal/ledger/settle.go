package ledger

import (
	"errors"
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/trust"
)

// AcceptAll accepts those of some items that still wait, and counts them.
func (st *Step) AcceptAll(ids []int64) (int, error) {
	return st.decideAll(ids, "Accepted", func(id int64) error { return st.Accept(id, Edit{}) })
}

// RejectAll rejects those of some items that still wait, and counts them.
func (st *Step) RejectAll(ids []int64) (int, error) { return st.decideAll(ids, "Rejected", st.Reject) }

func (st *Step) decideAll(ids []int64, verb string, decide func(int64) error) (count int, _ error) {
	for _, id := range ids {
		found, err := st.tx.SeriesOfVersion(id)
		if err != nil {
			return count, err
		}
		if len(found) == 0 || !isWaiting(found[0].Versions[series{found[0]}.index(id)]) {
			continue
		}
		if err := decide(id); err == nil {
			count++
		} else if !errors.Is(err, store.ErrNotFound) {
			return count, err
		}
	}
	if count > 1 {
		st.Summary = fmt.Sprintf("%s %d items", verb, count)
	}
	return count, nil
}

// Ignore has a sender's mail no longer read, and rejects and counts what waits of theirs.
func (st *Step) Ignore(pattern trust.Pattern) (int, error) {
	ids, err := st.waitingFrom(pattern, func(store.Version) bool { return true })
	if err = errors.Join(err, st.SetStanding(pattern, store.IgnoredSender)); err != nil {
		return 0, err
	}
	return st.RejectAll(ids)
}

// Trust trusts a sender, and accepts and counts what waited for no other reason.
// Mail that policy cannot confirm to be theirs goes on waiting.
func (st *Step) Trust(pattern trust.Pattern, policy trust.Policy) (int, error) {
	policy.Trusted = trust.Patterns{pattern}
	confirmed := map[int64]bool{}
	ids, err := st.waitingFrom(pattern, func(v store.Version) bool {
		if _, ok := confirmed[v.Mail]; !ok {
			confirmed[v.Mail] = st.confirms(policy, v.Mail)
		}
		return confirmed[v.Mail] && slices.Equal(v.Codes, []store.Code{SenderDoubt})
	})
	if err = errors.Join(err, st.SetStanding(pattern, store.TrustedSender)); err != nil {
		return 0, err
	}
	return st.AcceptAll(ids)
}

// confirms is false for a mail that cannot be had, whose items then wait as before.
func (st *Step) confirms(policy trust.Policy, id int64) bool {
	mail, err := st.tx.Mail(id)
	if err != nil {
		return false
	}
	raw, err := st.tx.Raw(id)
	return err == nil && policy.Doubt(trust.ReadHeader(raw), mail.Way != store.Unvetted) == ""
}

// waitingFrom returns a sender's items of which every version fits.
func (st *Step) waitingFrom(pattern trust.Pattern, fits func(store.Version) bool) (ids []int64, _ error) {
	list, err := st.tx.SeriesWaiting()
	for _, stored := range list {
		q := queueOf(series{stored})
		for _, group := range q.groups(isWaiting) {
			last := group[len(group)-1]
			theirs := trust.Patterns{pattern}.Match(last.Sender) && q.matters(group)
			if theirs && !slices.ContainsFunc(group, func(v store.Version) bool { return !fits(v) }) {
				ids = append(ids, last.ID)
			}
		}
	}
	return ids, err
}
