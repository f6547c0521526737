// Train remakes the weights of the prose reader from labelled mail: `make train CASES=...`.
//
// It goes in rounds, since later questions are put with the answers to earlier ones.
// In each it writes examples, which fit.py turns into models: one from all sources, and
// one without each part of them. The examples of the next round come from the model
// that never saw their source, so that they show the mistakes that new mail will.
package main

import (
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/decide"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/weights"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
)

// A teacher adds a mail's examples, with a model that knows the earlier rounds.
type teacher func(*lesson, *decide.Model, *examples)

// A round has a teacher for labelled mail and one for marked mail. Either may be nil.
type round struct {
	labelled, marked teacher
	// hinted says that the mail's changes are known by then.
	hinted bool
}

var rounds = []round{
	{(*lesson).teachNoChange, (*lesson).teachRemarks, false},
	{nil, (*lesson).teachClues, false},
	{(*lesson).teachRecords, (*lesson).teachStatus, true},
	{(*lesson).teachReadings, nil, true},
	{(*lesson).teachDetails, nil, true},
	{(*lesson).teachConfidence, nil, true},
}

func main() {
	log.SetFlags(0)
	folder := flag.String("folder", "", "where the examples and models go")
	fit := flag.String("fit", "", "the `command` that runs fit.py")
	testdata := flag.String("testdata", "", "the `folder` of invented mail, which counts for less than the real mail in the arguments")
	first := flag.Int("from", 1, "the first `round`, to keep the models of earlier ones")
	last := flag.Int("to", len(rounds), "the last `round`")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("name the real mail to learn from: make train CASES=FOLDER")
	}
	lessons, err := load(flag.Args(), *testdata)
	if err == nil {
		err = divide(lessons).Save(*folder)
	}
	if err != nil {
		log.Fatal(err)
	}
	for n := max(*first, 1); n <= min(*last, len(rounds)); n++ {
		began := time.Now()
		if err := rounds[n-1].run(*folder, strings.Fields(*fit), lessons); err != nil {
			log.Fatalf("round %d: %v", n, err)
		}
		log.Printf("round %d of %d took %s", n, len(rounds), time.Since(began).Round(time.Second))
	}
}

func load(realPaths []string, testdata string) ([]*lesson, error) {
	genuine, err := cases.Load(realPaths...)
	if err != nil {
		return nil, err
	}
	invented, err := cases.Load(filepath.Join(testdata, "cases"))
	if err != nil {
		return nil, err
	}
	marked, err := loadMarked(filepath.Join(testdata, "changes"))
	return slices.Concat(prepare(genuine, 1), prepare(invented, inventedWeight), marked), err
}

func divide(lessons []*lesson) cases.Folds {
	all := make([]cases.Case, len(lessons))
	for i, l := range lessons {
		all[i] = l.Case
	}
	return cases.Divide(all)
}

func (r round) run(folder string, fit []string, lessons []*lesson) error {
	training, err := cases.LoadTraining(folder, weights.Vectors)
	if err != nil {
		return err
	}
	all := newExamples(training)
	for _, l := range lessons {
		teach := r.labelled
		if l.marked {
			teach = r.marked
		}
		if teach == nil {
			continue
		}
		model := training.Unseen(l.Case)
		if r.hinted && !l.hinted {
			l.mail, _ = model.Survey(l.mail)
			l.hinted = true
		}
		all.begin(l)
		teach(l, model, all)
	}
	args := append(slices.Clone(fit[1:]), folder)
	for question, t := range all.tables {
		if err := t.write(filepath.Join(folder, string(question)+".examples")); err != nil {
			return err
		}
		args = append(args, string(question))
	}
	cmd := exec.Command(fit[0], args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}
