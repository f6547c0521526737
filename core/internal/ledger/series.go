package ledger

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/words"
	"github.com/emaildrop/emaildrop/sdk"
)

// series adds the ledger's questions to a stored series.
type series struct{ *store.Series }

func (s series) versions(keep func(store.Version) bool) (versions []calendar.Version) {
	for _, v := range s.Versions {
		if keep(v) {
			versions = append(versions, v.Version)
		}
	}
	return versions
}

func (s series) accepted() []calendar.Version {
	return s.versions(func(v store.Version) bool { return v.State == store.Accepted })
}

// mailed is what stands if the user's own edits are set aside.
func (s series) mailed() []calendar.Version {
	return s.versions(func(v store.Version) bool { return v.State == store.Accepted && !v.ByUser })
}

func (s series) current() []sdk.Event { return calendar.Fold(s.accepted()) }

// userVersion returns the user's edit or deletion, if it is what stands.
func (s series) userVersion() (calendar.Version, bool) {
	winners := calendar.Winners(s.accepted())
	if i := slices.IndexFunc(winners, func(v calendar.Version) bool { return v.ByUser }); i >= 0 {
		return winners[i], true
	}
	return calendar.Version{}, false
}

// replaced reports whether the event came off because another took its place.
func (s series) replaced() bool {
	return len(s.current()) == 0 && slices.ContainsFunc(s.Versions, func(v store.Version) bool {
		return v.State == store.Accepted && slices.Contains(v.Codes, Replaced)
	})
}

func topEpoch(versions []calendar.Version) (epoch int) {
	for _, v := range versions {
		epoch = max(epoch, v.Epoch)
	}
	return epoch
}

// acceptedEpoch lets what the user accepts outrank what they edited earlier.
func (s series) acceptedEpoch() int {
	if _, edited := s.userVersion(); edited {
		return topEpoch(s.accepted()) + 1
	}
	return topEpoch(s.accepted())
}

func (s series) nextChange() (change int) {
	for _, v := range s.Versions {
		change = max(change, v.Change)
	}
	return change + 1
}

// lastChange returns the newest change that stands.
func (s series) lastChange() (change int) {
	for _, v := range s.Versions {
		if v.State == store.Accepted {
			change = max(change, v.Change)
		}
	}
	return change
}

func (s series) firstAccepted() (first *store.Version) {
	for i, v := range s.Versions {
		if v.State == store.Accepted && !v.ByUser && (first == nil || v.Change < first.Change) {
			first = &s.Versions[i]
		}
	}
	return first
}

// index returns where the version with that id is.
func (s series) index(id int64) int {
	i, _ := slices.BinarySearchFunc(s.Versions, id, func(v store.Version, id int64) int { return cmp.Compare(v.ID, id) })
	return i
}

// setState moves a series' versions to a state, as one change.
func (s series) setState(tx store.Tx, versions []store.Version, state store.VersionState) error {
	change := s.nextChange()
	for _, v := range versions {
		v.State, v.Change = state, change
		s.Versions[s.index(v.ID)] = v
		if err := tx.SaveVersion(v); err != nil {
			return err
		}
	}
	return nil
}

// measure stores the days on which the series may matter, and its words.
func (s series) measure(tx store.Tx) error {
	var events []sdk.Event
	undecided := s.versions(func(v store.Version) bool { return v.State == store.Waiting || v.State == store.Rejected })
	for _, v := range slices.Concat(calendar.Winners(s.accepted()), calendar.Winners(s.mailed()), undecided) {
		if events = append(events, v.Event); v.Event.Start.IsZero() {
			events = append(events, s.lastShown())
		}
	}
	last := calendar.LastDay(events)
	first := last
	for _, e := range events {
		for _, start := range append([]sdk.Time{e.Start}, e.RDates...) {
			if !start.IsZero() && start.Wall.Before(first) {
				first = start.Wall
			}
		}
	}
	return tx.SaveReach(s.Series, store.Reach{FirstDay: first.Format(time.DateOnly), LastDay: last.Format(time.DateOnly), Words: s.words()})
}

// words returns what a search looks in.
func (s series) words() string {
	const limit = 2000
	var texts []string
	for _, e := range Describe(s.Series).Events {
		for _, text := range []string{e.Title, e.Location, e.Sender, e.Subject} {
			if !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	for i, text := range texts {
		texts[i] = words.Squash(text)
	}
	return plain.Clip(strings.Join(texts, " "), limit)
}

// lastShown returns the event as it last was on the calendar, before any
// cancellation, or else as it would have been.
func (s series) lastShown() sdk.Event {
	for _, state := range []store.VersionState{store.Accepted, store.Rejected, store.Moot} {
		shown := s.versions(func(v store.Version) bool {
			return v.State == state && (state != store.Moot || v.ByUser) && v.Event.Status != sdk.Cancelled && v.Event.RecurrenceID.IsZero()
		})
		if len(shown) > 0 {
			return calendar.Winners(shown)[0].Event
		}
	}
	return sdk.Event{}
}

// parts holds versions by occurrence, so that a question about one occurrence
// costs the same however many others have changed.
type parts map[int64][]calendar.Version

func partsOf(versions []calendar.Version) parts {
	p := parts{}
	for _, v := range versions {
		p.add(v)
	}
	return p
}

func (p parts) add(v calendar.Version) {
	key := calendar.OccurrenceKey(v.Event)
	p[key] = append(p[key], v)
}

// rivals returns the versions of the same occurrence as e, or like e of the whole series.
func (p parts) rivals(e sdk.Event) []calendar.Version { return p[calendar.OccurrenceKey(e)] }

// outranked stamps e to win over a rival that is no newer, as one from the same mail is.
func (p parts) outranked(e sdk.Event) sdk.Event {
	for _, rival := range p.rivals(e) {
		if ahead := rival.Event.Stamp.Sub(e.Stamp); ahead >= 0 && ahead < time.Millisecond {
			e.Stamp = rival.Event.Stamp.Add(time.Nanosecond)
		}
	}
	return e
}

// changedBy reports whether adding v changes what the versions fold to.
func (p parts) changedBy(v calendar.Version) bool {
	if !v.Event.RecurrenceID.IsZero() {
		return calendar.Changes(slices.Concat(p[calendar.WholeSeries], p.rivals(v.Event)), v)
	}
	var all []calendar.Version
	for _, versions := range p {
		all = append(all, versions...)
	}
	return calendar.Changes(all, v)
}
