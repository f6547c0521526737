package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// A placer finds the series that each event of one mail belongs to.
type placer struct {
	tx      store.Tx
	sender  string
	doubted bool
	zone    *time.Location

	claimed map[int64]bool
	around  map[time.Time][]*store.Series // by day
}

// place returns a series for each event, new ones included, and adds a review
// reason to an event whose place is a guess. Sure matches are made first, and
// a mail speaks of a single event once, so that its 3:00 and its 3:30 never
// land on each other.
func (p *placer) place(events []sdk.Event) ([]int64, error) {
	p.claimed, p.around = map[int64]bool{}, map[time.Time][]*store.Series{}
	ids := make([]int64, len(events))
	for _, find := range []func(*sdk.Event) (id int64, err error){ // 0 is no match
		p.byUID,
		func(e *sdk.Event) (int64, error) { return p.byLikeness(e, calendar.SameTime) },
		func(e *sdk.Event) (int64, error) { return p.byLikeness(e, calendar.SameDay) },
		p.create,
	} {
		for i := range events {
			if ids[i] != 0 {
				continue
			}
			var err error
			if ids[i], err = find(&events[i]); err != nil {
				return nil, err
			}
			p.claimed[ids[i]] = true
		}
	}
	return ids, nil
}

// byUID passes over a series that has only the name: a stranger may have chosen
// that, before another event came to live there.
func (p *placer) byUID(event *sdk.Event) (int64, error) {
	found, err := p.tx.SeriesWithUID(event.UID)
	if err != nil || len(found) == 0 {
		return 0, err
	}
	mailed := series{found[0]}.mailed()
	if len(mailed) > 0 && !slices.ContainsFunc(mailed, func(v calendar.Version) bool { return v.Event.UID == event.UID }) {
		return 0, nil
	}
	return found[0].ID, nil
}

func (p *placer) create(event *sdk.Event) (int64, error) {
	for uid := event.UID; ; uid += "+" {
		found, err := p.tx.SeriesWithUID(uid)
		if err != nil {
			return 0, err
		}
		if len(found) == 0 {
			created, err := p.tx.NewSeries(uid)
			return created.ID, err
		}
		if len(series{found[0]}.mailed()) == 0 {
			return found[0].ID, nil // an earlier event with this UID has made it
		}
	}
}

func (p *placer) byLikeness(event *sdk.Event, enough calendar.TimeLikeness) (int64, error) {
	// An event with a UID of its own joins only prose that plainly announced it.
	if calendar.Structured(*event) && (enough < calendar.SameTime || !event.RecurrenceID.IsZero()) {
		return 0, nil
	}
	candidates, err := p.candidates(*event)
	if err != nil {
		return 0, err
	}
	var best *store.Series
	var title calendar.TitleLikeness
	var tied bool
	for _, s := range candidates {
		switch likeness := p.likeness(*event, series{s}, enough); {
		case likeness > title:
			best, title, tied = s, likeness, false
		case likeness == title && best != nil && s.ID != best.ID:
			tied = true
		}
	}
	if best == nil {
		return 0, nil
	}
	vague := title == calendar.SharedWord || title < calendar.SameTitle && best.Owner != p.sender
	if calendar.Refers(*event) && (tied || vague && enough == calendar.SameDay) {
		event.Review = cmp.Or(event.Review, fmt.Sprintf("the mail says %q, which may mean another event", event.Title))
	}
	return best.ID, nil
}

func (p *placer) candidates(event sdk.Event) (all []*store.Series, err error) {
	for _, at := range []sdk.Time{event.Start, event.MovedFrom} {
		day := calendar.Day(at)
		if _, known := p.around[day]; !known && !at.IsZero() {
			if p.around[day], err = p.tx.SeriesAround(at); err != nil {
				return nil, err
			}
		}
		all = append(all, p.around[day]...)
	}
	return all, nil
}

// likeness returns how well event's title fits a series whose time fits well enough, or 0.
func (p *placer) likeness(event sdk.Event, s series, enough calendar.TimeLikeness) (title calendar.TitleLikeness) {
	owned := len(s.mailed()) > 0
	for _, v := range s.Versions {
		if !p.heeds(v, owned, enough) {
			continue
		}
		if calendar.Structured(event) && calendar.Structured(v.Event) {
			return 0
		}
		repeats := calendar.Repeats(v.Event)
		if p.claimed[s.ID] && !repeats || calendar.Structured(event) && repeats != calendar.Repeats(event) {
			continue
		}
		if likeness := calendar.Compare(event, v.Event, v.Sender == p.sender, p.zone); likeness.Time >= enough {
			title = max(title, likeness.Title)
		}
	}
	return title
}

// heeds reports whether a version may draw this mail to its series. What a
// stranger or a forger said must not steer a trusted mail onto another event.
func (p *placer) heeds(v store.Version, owned bool, enough calendar.TimeLikeness) bool {
	switch own := v.Sender == p.sender; {
	case v.State == store.Moot:
		return false
	case v.State == store.Accepted, v.Reason == v.Event.Review, p.doubted && own:
		return true // its sender was never in doubt, or this mail will wait as well
	case owned || calendar.Repeats(v.Event):
		return false
	default:
		return enough == calendar.SameTime || own && v.State == store.Rejected
	}
}
