package cases

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/decide"
)

// FoldCount is the number of parts into which cross-validation divides the sources.
const FoldCount = 4

// Folds gives each source its part.
type Folds map[string]int

// Divide deals out the sources, the largest first, so that each part has about as much of each set.
func Divide(all []Case) Folds {
	sizes, sets := map[string]int{}, map[string]string{}
	for _, c := range all {
		sizes[c.Source] += 1 + len(c.Events)
		sets[c.Source] = cmp.Or(sets[c.Source], c.Set)
	}
	sources := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) })
	folds, loads := Folds{}, map[string][FoldCount]int{}
	for _, source := range sources {
		load := loads[sets[source]]
		fold := slices.Index(load[:], slices.Min(load[:]))
		load[fold] += sizes[source]
		folds[source], loads[sets[source]] = fold, load
	}
	return folds
}

// A Training is what `make train` leaves in its folder: for each part, a model that never saw it.
type Training struct {
	Folds   Folds
	Without [FoldCount]*decide.Model
	All     *decide.Model
}

// Save writes the parts into a training's folder.
func (f Folds) Save(folder string) error {
	data, err := json.Marshal(f)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "folds.json"), data, 0o600)
}

// LoadTraining reads a training's folder, as far as it has got.
func LoadTraining(folder, vectors string) (*Training, error) {
	data, err := os.ReadFile(filepath.Join(folder, "folds.json"))
	if err != nil {
		return nil, fmt.Errorf("%s is not the folder of a training: %w", folder, err)
	}
	t := &Training{}
	if err := json.Unmarshal(data, &t.Folds); err != nil {
		return nil, err
	}
	for fold := range t.Without {
		if t.Without[fold], err = decide.Load(vectors, os.DirFS(filepath.Join(folder, strconv.Itoa(fold)))); err != nil {
			return nil, err
		}
	}
	t.All, err = decide.Load(vectors, os.DirFS(filepath.Join(folder, "all")))
	return t, err
}

// Unseen returns a model that was not trained on a case's source.
func (t *Training) Unseen(c Case) *decide.Model {
	if fold, trained := t.Folds[c.Source]; trained {
		return t.Without[fold]
	}
	return t.All
}
