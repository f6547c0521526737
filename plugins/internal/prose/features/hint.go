package features

import (
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// A Hint is a change that a mail tells of, as far as it bears on the mail's events.
type Hint struct {
	Remark
	// Old and New say when the event was to be, and now is, the likeliest first.
	Old, New []Vote[propose.Clue]
}

// Hinted returns the mail with its changes known.
func (m *Mail) Hinted(hints []Hint) *Mail {
	hinted := *m
	hinted.hints = hints
	return &hinted
}

// changed describes what the mail's changes say of a day, and of a time if that is not none.
func (m *Mail) changed(s *Sample, day time.Time, clock propose.Ref) {
	var moves, cancels, reinstates, cancelled, left, reached, oldClock, newClock float64
	for _, h := range m.hints {
		moving, cancelling := h.Chance*(h.Intents[0]+h.Intents[1]), h.Chance*(h.Intents[2]+h.Intents[3])
		moves, cancels, reinstates = max(moves, moving), max(cancels, cancelling), max(reinstates, h.Chance*h.Intents[4])
		wasDay, wasClock := m.names(h.Old, day, clock)
		isDay, isClock := m.names(h.New, day, clock)
		cancelled, left, reached = max(cancelled, cancelling*wasDay), max(left, moving*wasDay), max(reached, moving*isDay)
		oldClock, newClock = max(oldClock, moving*wasClock), max(newClock, moving*isClock)
	}
	s.share("something moves", moves)
	s.share("something is cancelled", cancels)
	s.share("something is back on", reinstates)
	s.share("day cancelled", cancelled)
	s.share("day moved from", left)
	s.share("day moved to", reached)
	s.share("time moved from", oldClock)
	s.share("time moved to", newClock)
}

// names returns the chances that some clues name a day, and a time.
func (m *Mail) names(clues []Vote[propose.Clue], day time.Time, clock propose.Ref) (onDay, atTime float64) {
	for _, c := range clues {
		if c.For.Kind == when.Times && clock.Mention != nil && m.Equal(c.For, propose.Clue{Ref: clock}) {
			atTime = max(atTime, c.Chance)
		}
		for _, named := range m.Days(c.For, time.Time{}) {
			if named.Equal(day) {
				onDay = max(onDay, c.Chance)
			}
		}
	}
	return onDay, atTime
}
