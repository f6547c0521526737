package decide

import (
	"cmp"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
)

// maxRivals bounds the groups of one day that a reading is compared with.
const maxRivals = 20

// A Slot holds the readings that may be of one event.
type Slot struct {
	Day      time.Time
	Deadline bool
}

// SlotOf returns that of a reading.
func SlotOf(r *features.Reading) Slot { return Slot{r.Start().Day.Time, r.IsDeadline()} }

// Group joins each reading to the stronger one that most likely speaks of the same event.
func (m *Model) Group(mail *features.Mail, readings []*features.Reading) (groups []*features.Group) {
	slots := map[Slot][]*features.Group{}
	for _, r := range readings {
		var home *features.Group
		likeliest, rivals := 0.5, slots[SlotOf(r)]
		for _, g := range rivals[:min(len(rivals), maxRivals)] {
			if chance := m.Chance(Same, mail.Pair(peer(g, r), r)); chance > likeliest {
				home, likeliest = g, chance
			}
		}
		if home == nil {
			home = &features.Group{}
			groups, slots[SlotOf(r)] = append(groups, home), append(rivals, home)
		}
		home.Readings = append(home.Readings, r)
	}
	for _, g := range groups {
		settle(g)
	}
	return groups
}

// peer returns the reading of a group with which to compare another: one of its own kind, since
// a date over two entries speaks of both, and they are still two.
func peer(g *features.Group, r *features.Reading) *features.Reading {
	alike := slices.IndexFunc(g.Readings, func(other *features.Reading) bool { return other.Kind == r.Kind && other.Chance() > 0.5 })
	if alike < 0 || g.Lead().Kind != propose.Dated || g.Lead().Days[0].Words != r.Days[0].Words {
		return g.Lead()
	}
	return g.Readings[alike]
}

// settle lets a group's readings vote, each by its own chance and by how sure it is.
func settle(g *features.Group) {
	const most = 8
	var starts []features.Vote[propose.Start]
	var titles []features.Vote[*propose.Phrase]
	voters, total := g.Readings[:min(len(g.Readings), most)], 0.0
	weight := func(r *features.Reading) float64 {
		return r.Chance() * r.Chance() * r.Starts[0].Chance * r.Titles[0].Chance
	}
	for _, r := range voters {
		total += weight(r)
	}
	for _, r := range voters {
		share := weight(r) / total
		starts, titles = appendScaled(starts, r.Starts, share), appendScaled(titles, r.Titles, share)
		g.Cancelled += share * r.Cancelled
		g.Offered += share * r.Offered
	}
	g.Start, g.Title = agreedStarts(starts, false)[0], agreedPhrase(titles)
}

func appendScaled[T any](all, more []features.Vote[T], share float64) []features.Vote[T] {
	for _, vote := range more {
		all = append(all, features.Vote[T]{For: vote.For, Chance: share * vote.Chance})
	}
	return all
}

// votes pairs options with their chances, the likeliest first.
func votes[T any](options []T, chances []float64) []features.Vote[T] {
	all := make([]features.Vote[T], len(options))
	for i, option := range options {
		all[i] = features.Vote[T]{For: option, Chance: chances[i]}
	}
	return sorted(all)
}

func sorted[T any](votes []features.Vote[T]) []features.Vote[T] {
	slices.SortStableFunc(votes, func(a, b features.Vote[T]) int { return cmp.Compare(b.Chance, a.Chance) })
	return votes
}

// agreedStarts adds up the votes for starts that are the same. Of a deadline only the day counts.
func agreedStarts(votes []features.Vote[propose.Start], dayOnly bool) (sums []features.Vote[propose.Start]) {
	for _, vote := range sorted(votes) {
		if dayOnly {
			vote.For = propose.WholeDay(vote.For.Day)
		}
		if i := slices.IndexFunc(sums, func(sum features.Vote[propose.Start]) bool { return sum.For.Same(vote.For) }); i >= 0 {
			if sums[i].Chance += vote.Chance; sums[i].For.Day.Words.Mention == nil {
				sums[i].For = vote.For // a day that is written out tells more than the same day implied
			}
		} else {
			sums = append(sums, vote)
		}
	}
	return sorted(sums)
}

// agreedPhrase returns the phrase that is most like all that were voted for and holds most of their words, with the chance of one much like it.
func agreedPhrase(votes []features.Vote[*propose.Phrase]) (best features.Vote[*propose.Phrase]) {
	const most = 12
	votes = sorted(votes)[:min(len(votes), most)]
	likest := -1.0
	for _, a := range votes {
		likeness, support := a.Chance/100, 0.0
		for _, b := range votes {
			held := float64(a.For.Keys.Shared(b.For.Keys)) / float64(max(len(b.For.Keys), 1))
			likeness += b.Chance * (a.For.Keys.Likeness(b.For.Keys) + held)
			if a.For.Keys.Within(b.For.Keys) >= 0.5 {
				support += b.Chance
			}
		}
		if likeness > likest {
			best, likest = features.Vote[*propose.Phrase]{For: a.For, Chance: support}, likeness
		}
	}
	return best
}
