package ledger

import (
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/match"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// A claim names one occurrence of a series, or the whole.
type claim struct{ series, occurrence int64 }

// A claimant is the mention that took an occurrence.
type claimant struct {
	intent sdk.Intent
	sure   bool
}

func claimOf(fit match.Fit) claim { return claim{fit.ID, calendar.OccurrenceKey(fit.Event)} }

// A placement is where an announced event belongs.
type placement struct {
	mention
	// keyed is the series that has its UID. Otherwise fit says, unless it is Apart.
	keyed int64
	fit   match.Fit
	// echo says that a change of the same mail has dealt with it.
	echo bool
}

// announce records the events of a mail, and those that its changes fall back on.
func (r *recorder) announce(mentions []mention, rest *remainder) error {
	placements, err := r.place(append(mentions, rest.events...), rest.made)
	if err != nil {
		return err
	}
	created := map[string]*opened{} // by UID
	for _, p := range placements {
		switch {
		case p.echo:
		case p.keyed != 0:
			_, err = r.propose(r.opening(p.keyed), proposal{event: p.Otherwise, mention: p.Change}, p.order)
		case p.fit.Verdict >= match.Unsure:
			err = r.retell(p)
			rest.settle(p.mention)
		default:
			err = r.add(p, rest.replaces[p.order], created)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// place gives each known occurrence to the mention that fits it best.
func (r *recorder) place(mentions []mention, made []sdk.Event) (placements []placement, err error) {
	type offer struct {
		to int
		match.Fit
	}
	var offers []offer
	for i, m := range mentions {
		p := placement{mention: m}
		if p.Otherwise, err = skipCalledOff(r.tx, r.mail.Sender, p.Otherwise); err != nil {
			return nil, err
		}
		if p.keyed, err = r.byUID(p.Otherwise); err != nil {
			return nil, err
		}
		p.echo = slices.ContainsFunc(made, func(e sdk.Event) bool { return match.Echoes(p.Change, e, r.written.Location()) })
		if p.keyed == 0 && !p.echo && p.Otherwise.RecurrenceID.IsZero() && p.Otherwise.Status != sdk.Cancelled {
			fits, err := r.find(p.Change)
			if err != nil {
				return nil, err
			}
			for _, fit := range fits {
				offers = append(offers, offer{i, fit})
			}
		}
		placements = append(placements, p)
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return match.Compare(b.Fit, a.Fit) })
	for _, o := range offers {
		p := &placements[o.to]
		switch by, taken := r.claims[claimOf(o.Fit)]; {
		case p.fit.Verdict != match.Apart || p.echo:
		case !taken:
			p.fit, r.claims[claimOf(o.Fit)] = o.Fit, claimant{intent: match.Announce}
		case by.intent == match.Announce:
			p.echo = o.Verdict == match.Sure && o.Event.UID == p.Otherwise.UID // the mail has it twice
		default:
			// Something else may take the slot of what is called off.
			p.echo = !match.Keyed(p.Otherwise) && (o.Verdict == match.Sure || o.Verdict == match.Repeats && by.intent == sdk.Move)
		}
	}
	return placements, nil
}

// byUID passes over a series that has only the name: a stranger may have chosen
// that, before another event came to live there.
func (r *recorder) byUID(event sdk.Event) (int64, error) {
	if !match.Keyed(event) {
		return 0, nil
	}
	ids, err := r.tx.IDsWithUID(event.UID)
	if err != nil || len(ids) == 0 {
		return 0, err
	}
	s, err := r.load(ids[0])
	if err != nil {
		return 0, err
	}
	named := func(v store.Version) bool { return v.State == store.Accepted && !v.ByUser && v.Event.UID == event.UID }
	if !slices.ContainsFunc(s.Versions, named) && s.firstAccepted() != nil {
		return 0, nil
	}
	return s.ID, nil
}

// retell records an announcement of an event that is known.
func (r *recorder) retell(at placement) error {
	s, known := r.opening(at.fit.ID), at.fit.Event
	p := proposal{event: at.Otherwise, mention: at.Change}
	if asked, ok := s.askedBefore(Repeated); ok {
		p.guess, p.words = Repeated, asked.Reason // to read a mail again is no answer
	}
	// Only what waits may build on what waits, which could be a forgery.
	builds := s.owned || !at.fit.Unwanted && (r.doubt != "" || at.Review != "")
	switch {
	case match.Keyed(at.Otherwise), !builds && known.RecurrenceID.IsZero():
	case at.fit.Verdict == match.Repeats || !builds:
		p.event, p.restates = known, true
	default:
		p.event = s.mailed.outranked(calendar.Amend(known, at.Otherwise, r.written.Location()))
		p.restates = calendar.Same(p.event, known) && !known.RecurrenceID.IsZero()
		if at.fit.Verdict == match.Unsure {
			p.mention, p.guess, p.event.MovedFrom = match.AsMove(at.Change), Unsure, known.Start
			if known.Start.Instant().Equal(p.event.Start.Instant()) {
				p.mention.Intent, p.event.MovedFrom = sdk.Reinstate, known.MovedFrom
			}
		}
	}
	_, err := r.propose(s, p, at.order)
	return err
}

// add records an announcement of a new event, and asks about the one that it may repeat or replace.
func (r *recorder) add(at placement, replaced match.Fit, created map[string]*opened) (err error) {
	p, s := proposal{event: at.Otherwise, mention: at.Change}, created[at.Otherwise.UID]
	if s == nil {
		if s, err = r.create(p.event); err != nil {
			return err
		}
		created[p.event.UID] = s
	}
	switch at.fit.Verdict {
	case match.MayRepeat:
		p.guess, p.words = Repeated, fmt.Sprintf("it may be the same as %q, which came from someone else", at.fit.Event.Title)
	case match.MayReplace:
		if replaced = at.fit; r.opening(replaced.ID).deleted() {
			p.guess, replaced = DeletedBefore, match.Fit{}
		}
	default:
	}
	state, err := r.propose(s, p, at.order)
	if err != nil || state == store.Moot || replaced.Verdict != match.MayReplace || !r.opening(replaced.ID).announced {
		return err
	}
	// A second booking is as likely as a move, so the new event stands either way.
	removal := at.Change
	removal.Intent, removal.Target.Start, removal.New = sdk.Cancel, replaced.Event.Start, sdk.Revision{Start: p.event.Start}
	_, err = r.revise(mention{removal, at.order}, replaced, Replaced, nil)
	return err
}

// create returns an empty series for an event, under its UID if that is free.
func (r *recorder) create(event sdk.Event) (*opened, error) {
	for uid := event.UID; ; uid += "+" {
		ids, err := r.tx.IDsWithUID(uid)
		if err != nil {
			return nil, err
		}
		if len(ids) == 0 {
			stored, err := r.tx.NewSeries(uid)
			if err != nil {
				return nil, err
			}
			r.loaded[stored.ID] = series{stored}
			return r.opening(stored.ID), nil
		}
		s, err := r.load(ids[0])
		if err != nil {
			return nil, err
		}
		inUse := func(v store.Version) bool {
			// An earlier event with this UID may have made it, and still wait.
			return v.State == store.Accepted || v.State != store.Moot && !match.Keyed(event) && v.Mail != r.mail.ID
		}
		if !slices.ContainsFunc(s.Versions, inUse) {
			return r.opening(s.ID), nil
		}
	}
}
