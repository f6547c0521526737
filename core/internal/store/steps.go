package store

import (
	"fmt"

	"github.com/emaildrop/emaildrop/core/internal/trust"
)

// keptSteps is how many of the latest steps can be looked up.
const keptSteps = 200

// A Step is an action of the user's.
type Step struct {
	ID      int64
	Summary string
	Undone  bool
	Marks
}

// Marks say how things stood before a step.
type Marks struct {
	Series    []SeriesMark `json:"series,omitempty"`
	Senders   []SenderMark `json:"senders,omitempty"`
	Dismissed []int64      `json:"dismissed,omitempty"`
}

// A SeriesMark has the versions that a step changed, and the newest accepted change that it left.
type SeriesMark struct {
	ID       int64         `json:"id"`
	Change   int           `json:"change"`
	Versions []VersionMark `json:"versions"`
}

// A VersionMark has the state that a step left a version in, and what it had before.
type VersionMark struct {
	ID     int64        `json:"id"`
	Left   VersionState `json:"left"`
	State  VersionState `json:"state"`
	Change int          `json:"change"`
	Epoch  int          `json:"epoch"`
}

// A SenderMark is the standing that a sender had.
type SenderMark struct {
	Pattern  trust.Pattern `json:"pattern"`
	Standing Standing      `json:"standing"`
}

// Undoable reports whether there is something to take back.
func (s Step) Undoable() bool { return !s.Undone && len(s.Series)+len(s.Senders)+len(s.Dismissed) > 0 }

// AddStep stores a step, and forgets the oldest.
func (t Tx) AddStep(summary string, marks Marks) (int64, error) {
	id, err := one(t, single[int64], `INSERT INTO steps (summary, marks) VALUES (?, ?) RETURNING id`, summary, asJSON(&marks))
	if err != nil {
		return 0, err
	}
	return id, t.exec(`DELETE FROM steps WHERE id <= ?`, id-keptSteps)
}

// Step returns the step with that id.
func (t Tx) Step(id int64) (Step, error) {
	s, err := one(t, func(s *Step) []any { return []any{&s.ID, &s.Summary, &s.Undone, asJSON(&s.Marks)} },
		`SELECT id, summary, undone, marks FROM steps WHERE id = ?`, id)
	if err != nil {
		return s, fmt.Errorf("action %d: %w", id, err)
	}
	return s, nil
}

// SetUndone records that a step was taken back.
func (t Tx) SetUndone(id int64) error { return t.exec(`UPDATE steps SET undone = 1 WHERE id = ?`, id) }
