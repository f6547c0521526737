package decide

import (
	"math"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
)

// unit is the size of 1 in the whole numbers of a model. With these, every machine
// gives the same answer, and an emulated one gives it several times as fast.
const unit = 1 << 16

const (
	// After each stretch of trees, a sample that is hopeless is given up: an option so far behind the best,
	// or an answer so far towards no. Most of them are, which makes a judge several times as fast.
	stretch  = 12
	hopeless = 4.5 * unit
)

// A judge answers one question. Two linear models sum up a sample's words, one
// by their spelling and one by their meaning; boosted trees weigh those sums with its facts.
type judge struct {
	names []string
	// spellings are sorted, and each has a weight.
	spellings []uint32
	weights   []int32
	// meanings holds a direction for each role.
	meanings []int32
	roots    []int32
	nodes    []node
	leaves   []int32
}

// A node sends a sample to one of two others. A negative index is the complement of a leaf's.
type node struct {
	fact, most int32
	next       [2]int32
}

// A runner is a sample on its way through the trees.
type runner struct {
	facts []int32
	score int32
	at    int
}

// scores returns the log odds of one answer, or of each option of a choice.
func (j *judge) scores(samples []features.Sample, vectors Vectors) []float64 {
	runners, behind := j.runners(samples, vectors), make([]int32, len(samples))
	var lead int32
	for roots := range slices.Chunk(j.roots, stretch) {
		for i := range runners {
			runners[i].score += j.trees(roots, runners[i].facts)
		}
		if len(samples) > 1 {
			lead = slices.MaxFunc(runners, func(a, b runner) int { return int(a.score - b.score) }).score
		}
		runners = slices.DeleteFunc(runners, func(r runner) bool {
			behind[r.at] = r.score - lead
			return behind[r.at] < -hopeless
		})
		if len(runners) == 0 {
			break
		}
	}
	scores := make([]float64, len(samples))
	for i, gap := range behind {
		if scores[i] = float64(gap) / unit; gap < -hopeless {
			scores[i] *= 1.5 // it would have fallen further
		}
	}
	return scores
}

// runners puts before each sample's facts the sums of its words, and how far those trail the best.
func (j *judge) runners(samples []features.Sample, vectors Vectors) []runner {
	width := 4 + len(samples[0].Facts)
	runners, table := make([]runner, len(samples)), make([]int32, 0, width*len(samples))
	var spelling, meaning int32 = math.MinInt32, math.MinInt32
	for i, s := range samples {
		table = append(append(table, j.spelling(s.Words), j.meaning(s.Words, vectors), 0, 0), s.Facts...)
		runners[i] = runner{facts: table[i*width:], at: i}
		spelling, meaning = max(spelling, table[i*width]), max(meaning, table[i*width+1])
	}
	for _, r := range runners {
		r.facts[2], r.facts[3] = r.facts[0]-spelling, r.facts[1]-meaning
	}
	return runners
}

func (j *judge) trees(roots, facts []int32) (sum int32) {
	nodes := j.nodes
	for _, at := range roots {
		for at >= 0 {
			n := &nodes[at]
			at = n.next[uint32(n.most-facts[n.fact])>>31] // a branch here would be mispredicted half the time
		}
		sum += j.leaves[^at]
	}
	return sum
}
