package main

import (
	"bufio"
	"encoding/binary"
	"errors"
	"os"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/decide"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
)

// examples gathers those of one round.
type examples struct {
	training *cases.Training
	tables   map[decide.Question]*table
	sources  map[string]int32
	lesson   *lesson
}

// A table holds the examples of one question, in the columns that formats.py reads.
type table struct {
	names []string
	// For each example:
	options, folds, sources []int32
	weights                 []float32
	// For each of their options:
	gains                         []float32
	facts                         []int32
	spellingCounts, meaningCounts []int32
	// For each of their words:
	spellings   []uint32
	roles, rows []int32
}

func newExamples(training *cases.Training) *examples {
	return &examples{training: training, tables: map[decide.Question]*table{}, sources: map[string]int32{}}
}

func (e *examples) begin(l *lesson) {
	if _, known := e.sources[l.Source]; !known {
		e.sources[l.Source] = int32(len(e.sources))
	}
	e.lesson = l
}

// answer adds an example of a question of yes or no.
func (e *examples) answer(q decide.Question, s features.Sample, yes bool, weight float64) {
	e.add(q, []features.Sample{s}, []float64{gain(yes)}, weight)
}

// choice adds an example of a choice, with what each option gains from 0 to 1, if there is something to learn from it.
func (e *examples) choice(q decide.Question, options []features.Sample, gainOf func(i int) float64, weight float64) {
	gains, least, most := make([]float64, len(options)), 1.0, 0.0
	for i := range gains {
		gains[i] = gainOf(i)
		least, most = min(least, gains[i]), max(most, gains[i])
	}
	if most > least {
		e.add(q, options, gains, weight)
	}
}

func gain(right bool) float64 {
	if right {
		return 1
	}
	return 0
}

func (e *examples) add(q decide.Question, options []features.Sample, gains []float64, weight float64) {
	if e.tables[q] == nil {
		e.tables[q] = &table{names: options[0].Names}
	}
	t := e.tables[q]
	t.options, t.weights = append(t.options, int32(len(options))), append(t.weights, float32(weight*e.lesson.weight))
	t.folds, t.sources = append(t.folds, int32(e.training.Folds[e.lesson.Source])), append(t.sources, e.sources[e.lesson.Source])
	for i, s := range options {
		t.gains, t.facts = append(t.gains, float32(gains[i])), append(t.facts, s.Facts...)
		before := len(t.rows)
		for _, w := range s.Words {
			t.spellings = append(t.spellings, decide.Spelling(w))
			if !decide.HasMeaning(w) {
				continue
			}
			if row, ok := e.training.All.Vectors.Row(w.Text); ok {
				t.roles, t.rows = append(t.roles, int32(w.Role)), append(t.rows, int32(row))
			}
		}
		t.spellingCounts, t.meaningCounts = append(t.spellingCounts, int32(len(s.Words))), append(t.meaningCounts, int32(len(t.rows)-before))
	}
}

func (t *table) write(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	return errors.Join(
		list(w, []byte(strings.Join(t.names, "\n"))),
		list(w, t.options), list(w, t.folds), list(w, t.sources), list(w, t.weights),
		list(w, t.gains), list(w, t.facts), list(w, t.spellingCounts), list(w, t.meaningCounts),
		list(w, t.spellings), list(w, t.roles), list(w, t.rows),
		w.Flush(), file.Close())
}

func list[T byte | int32 | uint32 | float32](w *bufio.Writer, items []T) error {
	return errors.Join(binary.Write(w, binary.LittleEndian, uint32(len(items))), binary.Write(w, binary.LittleEndian, items))
}
