package ledger

import (
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/match"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// Bounds on what the matcher is given.
const (
	maxComing  = 2000
	maxEarlier = 20
)

// A shelf keeps the series that one mail has looked at, so that each is read once.
type shelf struct {
	loaded map[int64]series
	open   map[int64]*opened
	views  map[view]*match.Candidate // nil: it can draw no mention
	around map[time.Time][]int64     // by day
	lists  map[list][]int64
}

// A view is a series as one sort of mention sees it. A change builds on what the
// user has made of an event; an announcement is compared with what mail made of it.
type view struct {
	series    int64
	withEdits bool
}

// A list names series that do not depend on the mention.
type list int

const (
	ofThisMail list = iota
	stillComing
)

func newShelf() shelf {
	return shelf{map[int64]series{}, map[int64]*opened{}, map[view]*match.Candidate{}, map[time.Time][]int64{}, map[list][]int64{}}
}

func (r *recorder) load(id int64) (series, error) {
	if s, ok := r.loaded[id]; ok {
		return s, nil
	}
	stored, err := r.tx.Series(id)
	if err == nil {
		r.loaded[id] = series{stored}
	}
	return series{stored}, err
}

// opening returns a series that was loaded, ready to be changed.
func (r *recorder) opening(id int64) *opened {
	if r.open[id] == nil {
		r.open[id] = openSeries(r.loaded[id], r.mail.ID)
	}
	return r.open[id]
}

func (r *recorder) listed(which list) (ids []int64, err error) {
	ids, ok := r.lists[which]
	switch {
	case ok:
	case which == ofThisMail:
		ids, err = r.tx.IDsOfMail(r.mail.ID)
	default:
		ids, err = r.tx.IDsComing(r.written, r.mail.Sender, maxComing)
	}
	r.lists[which] = ids
	return ids, err
}

// nearby returns the series that a mention could be about.
func (r *recorder) nearby(c sdk.Change) (ids []int64, err error) {
	if day := calendar.Day(c.Target.Start); !c.Target.Start.IsZero() {
		if _, ok := r.around[day]; !ok {
			if r.around[day], err = r.tx.IDsAround(c.Target.Start); err != nil {
				return nil, err
			}
		}
		ids = slices.Clone(r.around[day])
	}
	if match.Keyed(c.Otherwise) {
		return ids, nil
	}
	lists := []list{ofThisMail}
	if !match.Announces(c) || c.Target.Reference != "" {
		lists = append(lists, stillComing)
	}
	for _, which := range lists {
		more, err := r.listed(which)
		if err != nil {
			return nil, err
		}
		ids = append(ids, more...)
	}
	named, err := r.tx.IDsWithUID(c.Otherwise.UID)
	ids = append(ids, named...)
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// find returns the known events that a mention may be about, the likeliest first.
func (r *recorder) find(c sdk.Change) ([]match.Fit, error) {
	ids, err := r.nearby(c)
	if err != nil {
		return nil, err
	}
	candidates, err := r.candidates(c, ids)
	return r.matcher.Find(c, candidates), err
}

func (r *recorder) candidates(c sdk.Change, ids []int64) (candidates []*match.Candidate, _ error) {
	for _, id := range ids {
		s, err := r.load(id)
		if err != nil {
			return nil, err
		}
		// Two events with UIDs of their own are never the same.
		otherUID := func(v store.Version) bool {
			return r.heeds(v) && calendar.Structured(v.Event) && v.Event.UID != c.Otherwise.UID
		}
		if match.Keyed(c.Otherwise) && slices.ContainsFunc(s.Versions, otherUID) {
			continue
		}
		key := view{id, !match.Announces(c)}
		if _, ok := r.views[key]; !ok {
			r.views[key] = r.candidate(s, key.withEdits)
		}
		if r.views[key] != nil {
			candidates = append(candidates, r.views[key])
		}
	}
	return candidates, nil
}

// heeds reports whether a version may draw this mail to its series. What a
// stranger or a forger said must not steer a trusted mail onto another event.
func (r *recorder) heeds(v store.Version) bool {
	waitsToo := r.doubt != "" && v.Sender == r.mail.Sender
	return v.State == store.Accepted || !v.Doubted || waitsToo
}

func (r *recorder) candidate(s series, withEdits bool) *match.Candidate {
	k := match.Known{ID: s.ID}
	basis := s.mailed()
	if first := s.firstAccepted(); first != nil {
		if k.Owner = first.Sender; withEdits && len(s.current()) > 0 {
			basis = s.accepted()
		}
		k.Unwanted = withEdits && s.replaced()
	} else {
		basis, k.Owner, k.Unwanted = r.unowned(s)
	}
	if k.Events = calendar.Fold(basis); len(k.Events) == 0 && len(basis) > 0 {
		off := described(calendar.Winners(basis)[0].Event, []sdk.Event{s.lastShown()})
		off.Status = sdk.Cancelled
		k.Events = []sdk.Event{off}
	}
	if len(k.Events) == 0 || k.Events[0].Start.IsZero() {
		return nil
	}
	for _, v := range s.Versions {
		if !r.heeds(v) && v.Mail != r.mail.ID {
			continue
		}
		if source := (match.Source{Mail: v.Mail, Subject: v.Subject}); !v.ByUser && !slices.Contains(k.Sources, source) {
			k.Sources = append(k.Sources, source)
		}
		if v.State == store.Accepted || v.State == store.Waiting || v.Mail == r.mail.ID {
			k.Earlier = append(k.Earlier, v.Event)
		}
	}
	k.Sources, k.Earlier = firstAndLast(k.Sources, maxEarlier), firstAndLast(k.Earlier, maxEarlier)
	return r.matcher.Candidate(k)
}

// unowned returns what stands for a series of which nothing is accepted: what
// waits and may be heeded, or else what is unwanted.
func (r *recorder) unowned(s series) (basis []calendar.Version, sender string, unwanted bool) {
	for _, unwanted = range []bool{false, true} {
		for _, v := range s.Versions {
			wanted := v.State == store.Waiting && r.heeds(v)
			if v.State != store.Moot && !isNotice(v) && wanted != unwanted && (basis == nil || v.Sender == sender) {
				basis, sender = append(basis, v.Version), v.Sender
			}
		}
		if basis != nil {
			break
		}
	}
	return basis, sender, unwanted
}

// firstAndLast cuts the middle out of a list that is too long.
func firstAndLast[T any](list []T, limit int) []T {
	if len(list) <= limit {
		return list
	}
	return slices.Delete(list, limit/2, len(list)-limit/2)
}
