package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/match"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// maxOthers is how many other events an item offers.
const maxOthers = 3

// A remainder is what the changes of a mail leave for its announcements.
type remainder struct {
	// made is the versions that they gave.
	made []sdk.Event
	// events are to be added as no known one fits. replaces has, by order, what each may yet replace.
	events   []mention
	replaces map[int]match.Fit
	unplaced []mention
}

// settle notes that a change which found nothing brought an event that is known.
func (rest *remainder) settle(m mention) {
	rest.unplaced = slices.DeleteFunc(rest.unplaced, func(other mention) bool { return other.order == m.order })
}

func (rest *remainder) fallBack(m mention) {
	if !m.Otherwise.Start.IsZero() || m.Otherwise.Status == sdk.Cancelled {
		c := match.Announcement(m.Otherwise)
		if m.Origin == sdk.FromModel {
			c.Origin = m.Origin
		}
		c.Otherwise.Stamp = cmp.Or(c.Stamp, m.Stamp)
		rest.events = append(rest.events, mention{c, m.order})
	}
}

// An aim is a change, and the known events that it may be about.
type aim struct {
	mention
	fits []match.Fit
}

// change records the changes of a mail. All are matched before any is applied,
// so that two events can swap their dates.
func (r *recorder) change(mentions, announcements []mention) (rest remainder, _ error) {
	rest.replaces = map[int]match.Fit{}
	var aims []aim
	for _, m := range mentions {
		fits, err := r.find(m.Change)
		if err != nil {
			return rest, err
		}
		if v, id := r.doneBefore(m.Change, fits); id != 0 {
			r.claims[claim{id, calendar.OccurrenceKey(v.Event)}] = claimant{m.Intent, true}
			if isWaiting(v) {
				r.report(m, v.Event, Held, v.Reason)
			} else {
				r.report(m, v.Event, Unchanged, "it was dealt with before")
			}
			rest.made = append(rest.made, v.Event)
		} else if fits = withoutOwnNews(fits, m, announcements); len(fits) > 0 {
			aims = append(aims, aim{m, fits})
		} else {
			rest.fallBack(m)
			rest.unplaced = append(rest.unplaced, m)
		}
	}
	// "Friday is off, and we meet on Monday" is a move, so moves choose first.
	rank := func(a aim) int {
		return slices.Index([]sdk.Intent{sdk.Remind, sdk.Skip, sdk.Cancel, sdk.EndSeries, sdk.Reinstate, sdk.Move}, a.Intent)
	}
	slices.SortStableFunc(aims, func(a, b aim) int { return cmp.Or(cmp.Compare(rank(b), rank(a)), match.Compare(b.fits[0], a.fits[0])) })
	for _, a := range aims {
		if err := r.apply(a, &rest); err != nil {
			return rest, err
		}
	}
	return rest, nil
}

// withoutOwnNews leaves out the events that only this mail has told of, and
// tells of still. They were not there when it was first read, and "an hour
// later, so at five" must not come to six.
func withoutOwnNews(fits []match.Fit, change mention, announcements []mention) []match.Fit {
	return slices.DeleteFunc(fits, func(fit match.Fit) bool {
		tells := func(m mention) bool { return m.Otherwise.Start.Instant().Equal(fit.Events[0].Start.Instant()) }
		return fit.OnlyHere && (slices.ContainsFunc(announcements, tells) || calendar.Shifts(change.Change) && tells(change))
	})
}

func (r *recorder) apply(a aim, rest *remainder) error {
	// Two vague changes may be about two events. Otherwise the second says the same again.
	if first, taken := r.claims[claimOf(a.fits[0])]; taken && (first.sure || a.fits[0].Verdict == match.Sure) {
		a.fits = nil
	}
	a.fits = slices.DeleteFunc(a.fits, func(fit match.Fit) bool { return r.claims[claimOf(fit)] != claimant{} })
	if len(a.fits) == 0 || a.fits[0].Verdict == match.MayReplace {
		if len(a.fits) > 0 {
			rest.replaces[a.order] = a.fits[0]
		}
		if a.Intent == sdk.Move {
			rest.fallBack(a.mention)
		}
		return nil
	}
	winners := match.Winners(a.Change, a.fits)
	for _, fit := range winners {
		if a.Intent != sdk.Remind {
			r.claims[claimOf(fit)] = claimant{a.Intent, fit.Verdict == match.Sure}
		}
		var guess store.Code
		meant, differs := r.matcher.Meant(a.Change, fit)
		if fit.Verdict != match.Sure || differs {
			guess = Unsure
		}
		made, err := r.revise(mention{meant, a.order}, fit, guess, a.fits[len(winners):])
		if err != nil {
			return err
		}
		rest.made = append(rest.made, made...)
	}
	return nil
}

// revise proposes the versions that a change makes of a known event, and returns them.
func (r *recorder) revise(m mention, fit match.Fit, guess store.Code, others []match.Fit) ([]sdk.Event, error) {
	s := r.opening(fit.ID)
	events, err := revised(fit.Events, fit.Event, m.Change, s.mailed, r.written.Location())
	if err != nil {
		r.report(m, fit.Event, NotFound, err.Error())
		return nil, nil
	}
	p := proposal{mention: m.Change, guess: guess}
	for _, other := range others[:min(len(others), maxOthers)] {
		p.others = append(p.others, other.ID)
	}
	switch {
	case len(events) == 0:
		return []sdk.Event{fit.Event}, r.idle(m, fit, p.others)
	case faint(m.Change) && fit.Event.Status != sdk.Cancelled: // accepting all that waits must not act on it
		return nil, r.notice(m, outline(fit.Event), Unclear, append([]int64{fit.ID}, p.others...))
	}
	for _, p.event = range events {
		if _, err := r.propose(s, p, m.order); err != nil {
			return nil, err
		}
	}
	return events, nil
}

// revised is [calendar.Revise], checked and stamped.
func revised(series []sdk.Event, target sdk.Event, c sdk.Change, rivals parts, zone *time.Location) (events []sdk.Event, err error) {
	events = calendar.Revise(series, target, c, zone)
	for i, e := range events {
		if events[i], err = calendar.Admit(rivals.outranked(e)); err != nil {
			return nil, fmt.Errorf("the change cannot be made, as then %w", err)
		}
	}
	return events, nil
}

// doneBefore finds what came of a change, and in which series, when this mail or a copy of it was read before.
func (r *recorder) doneBefore(c sdk.Change, fits []match.Fit) (_ store.Version, series int64) {
	ids := slices.Clone(r.lists[ofThisMail])
	for _, fit := range fits {
		ids = append(ids, fit.ID)
	}
	for _, id := range ids {
		for _, v := range r.loaded[id].Versions {
			if v.Inferred != nil && r.settles(v, c) {
				return v, id
			}
		}
	}
	return store.Version{}, 0
}

// settles reports whether an inferred version already stands for a change.
func (r *recorder) settles(v store.Version, c sdk.Change) bool {
	sameMail := v.Mail == r.mail.ID || v.Sender == r.mail.Sender && v.Inferred.Stamp.Equal(c.Stamp)
	if meant := v.Mail == r.mail.ID && slices.Contains(v.Codes, Unsure); meant && v.Inferred.Intent != c.Intent {
		c.Intent, c.New = v.Inferred.Intent, v.Inferred.New // as [match.Matcher.Meant] may have made it
	}
	if !sameMail || v.Inferred.Intent != c.Intent {
		return false
	}
	sameReading := calendar.Tell(*v.Inferred, time.UTC) == calendar.Tell(c, time.UTC)
	trustedNow := v.Doubted && r.doubt == ""
	switch {
	case isWaiting(v):
		// A surer reading may count for more, and what found nothing may find its event now.
		return sameReading && v.Inferred.Review == c.Review && !trustedNow && !isNotice(v)
	case v.State == store.Moot && trustedNow:
		return false
	}
	return sameReading || c.Evidence != "" && v.Inferred.Evidence == c.Evidence
}
