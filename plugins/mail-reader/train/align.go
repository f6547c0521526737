package main

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A tie is how well a record fits a want.
type tie struct {
	record *propose.Record
	target *target
	fit    float64
	// plain says that the want's name stands by the record.
	plain bool
}

// align finds the want that each record speaks of, since labels do not say where in a mail their event stands.
// Each want takes the record that fits it best, and any other that has its name beside it.
func (l *lesson) align() {
	var ties []tie
	for i, want := range slices.Concat(l.Events, l.Deadlines) {
		t := &target{Want: want, deadline: i >= len(l.Events)}
		for _, r := range l.mail.Records {
			if found, ok := l.tie(r, t); ok {
				ties = append(ties, found)
			}
		}
	}
	slices.SortStableFunc(ties, func(a, b tie) int { return cmp.Compare(b.fit, a.fit) })
	l.targets, l.unsure = map[*propose.Record]*target{}, map[*propose.Record]bool{}
	placed := map[*target]bool{}
	for _, tie := range ties {
		switch {
		case l.targets[tie.record] != nil:
		case tie.plain || !placed[tie.target] && tie.record.Kind != propose.Entry:
			l.targets[tie.record], placed[tie.target] = tie.target, true
			delete(l.unsure, tie.record)
		case tie.record.Kind != propose.Entry:
			l.unsure[tie.record] = true
		}
	}
}

func (l *lesson) tie(r *propose.Record, t *target) (found tie, possible bool) {
	const far, near = 8, 2
	starts := l.mail.Sheet.Starts(r)
	clockApart := math.MaxInt
	for _, s := range starts {
		if t.StartsAt(s.Time) && s.AllDay() {
			clockApart = 0
		} else if t.StartsAt(s.Time) {
			clockApart = min(clockApart, apart(s.Clock.At, r.At))
		}
	}
	if t.deadline && l.mail.Sentences[r.At].Has(when.Dates) && slices.ContainsFunc(r.Days, t.on) {
		clockApart = 0 // its label has no time
	}
	timeless := r.Kind == propose.Dated || r.Kind == propose.Entry
	if clockApart == math.MaxInt && (!timeless || !slices.ContainsFunc(r.Days, t.on)) {
		return tie{}, false
	}
	found = tie{record: r, target: t, fit: -1}
	own, only := &l.mail.Sentences[r.At], len(l.Events) == 1 && !t.deadline
	for _, title := range l.mail.Sheet.Titles(r) {
		closeness := t.TitleFit(l.mail.Spell(title.Words))
		if closeness == 0 {
			continue
		}
		distance := apart(title.At, r.At)
		if heads := title.At == own.Heading && (only || !l.mail.Sentences[title.At].Subject); heads && r.Kind != propose.Entry {
			distance = min(distance, near)
		}
		found.fit = max(found.fit, closeness-0.15*float64(min(distance, far)))
		found.plain = found.plain || closeness >= 0.5 && (!t.deadline || distance == 0) && (distance == 0 || distance <= near && r.Kind != propose.Entry)
	}
	if t.Title == nil || only && r.Kind == propose.Timed {
		found.plain = clockApart <= near
	}
	found.fit += 0.3*gain(t.on(r.Days[0])) - 0.12*float64(min(clockApart, far))
	return found, true
}

func apart(a, b int) int { return max(a-b, b-a) }

// on reports whether t begins on that day.
func (t *target) on(day propose.Day) bool {
	date := day.Format(time.DateOnly)
	return slices.ContainsFunc(append([]string{t.Start}, t.OrStart...), func(start string) bool { return start[:len(date)] == date })
}
