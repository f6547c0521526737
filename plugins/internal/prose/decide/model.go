package decide

import (
	"math"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
)

// A Question is one thing that a model is trained to answer.
type Question string

// Questions that are answered with a chance.
const (
	Event     Question = "event"
	Deadline  Question = "deadline"
	Cancelled Question = "cancelled"
	Offered   Question = "offered"
	Same      Question = "same"
	Right     Question = "right"

	Moves      Question = "moves"
	MovesOn    Question = "moves-onward"
	Cancels    Question = "cancels"
	Ends       Question = "ends"
	Reinstates Question = "reinstates"
	Old        Question = "old"
	New        Question = "new"
)

// Questions that are answered by a choice among options.
const (
	Start  Question = "start"
	Title  Question = "title"
	Place  Question = "place"
	End    Question = "end"
	Series Question = "series"

	Alters   Question = "alters"
	Reminds  Question = "reminds"
	About    Question = "about"
	NewPlace Question = "new-place"
)

// A Model answers questions. It is safe for concurrent use.
type Model struct {
	Vectors Vectors
	judges  map[Question]*judge
}

// Facts returns the names of the facts that a question was trained on.
func (m *Model) Facts(q Question) []string { return m.judges[q].names }

// Chance answers a question of yes or no.
func (m *Model) Chance(q Question, s features.Sample) float64 {
	return 1 / (1 + math.Exp(-m.judges[q].scores([]features.Sample{s}, m.Vectors)[0]))
}

// Chances answers a choice: they add up to 1.
func (m *Model) Chances(q Question, options []features.Sample) []float64 {
	if len(options) == 1 {
		return []float64{1}
	}
	chances, total := m.judges[q].scores(options, m.Vectors), 0.0
	for i, score := range chances {
		chances[i] = math.Exp(score)
		total += chances[i]
	}
	for i := range chances {
		chances[i] /= total
	}
	return chances
}
