package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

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
		if waits, err := st.Waits(id); err != nil && !errors.Is(err, store.ErrNotFound) {
			return count, err
		} else if !waits {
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

// Waits reports whether an item is still undecided.
func (st *Step) Waits(id int64) (bool, error) {
	found, err := st.tx.SeriesOfVersion(id)
	if err != nil || len(found) == 0 {
		return false, cmp.Or(err, noItem(id))
	}
	return isWaiting(found[0].Versions[series{found[0]}.index(id)]), nil
}

// Settle gives a sender a standing, and decides and counts their items to match.
// To ignore them rejects all that waits. To trust them accepts what waited for no
// other reason, if policy can confirm that the mail is theirs. The count begins
// at decided, for the items of theirs that the step has dealt with already.
func (st *Step) Settle(pattern trust.Pattern, standing store.Standing, policy trust.Policy, decided int) (int, error) {
	verb, outcome, decide := "Ignoring", "rejected", st.RejectAll
	fits := func(store.Version) bool { return standing == store.IgnoredSender }
	switch standing {
	case store.UnknownSender:
		verb = "Forgot"
	case store.TrustedSender:
		verb, outcome, decide = "Trusting", "accepted", st.AcceptAll
		policy.Trusted = trust.Patterns{pattern}
		fits = func(v store.Version) bool {
			return slices.Equal(v.Codes, []store.Code{SenderDoubt}) && st.confirms(policy, v.Mail)
		}
	}
	ids, err := st.waitingFrom(pattern, fits)
	if err = errors.Join(err, st.setStanding(pattern, standing)); err != nil {
		return 0, err
	}
	count, err := decide(ids)
	if st.Summary, count = verb+" "+string(pattern), count+decided; count > 0 {
		st.Summary += fmt.Sprintf(", and %s %s", outcome, english.Plural(count, "item", ""))
	}
	return count, err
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
