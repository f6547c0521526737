// Eval scores the reader on labelled mail: by set, by source, by stage and by confidence.
//
//	make eval CASES='FOLDER FILE.jsonl' EVALFLAGS='-sources -v'
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/emaildrop/emaildrop/plugins/internal/prose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/decide"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/weights"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/reader"
	"github.com/emaildrop/emaildrop/sdk"
)

func main() {
	log.SetFlags(0)
	training := flag.String("training", "", "cross-validate: read each case with a model from this `folder` of make train that never saw its source")
	bySource := flag.Bool("sources", true, "give the figures of each source too")
	verbose := flag.Bool("v", false, "list every fault")
	explained := flag.String("explain", "", "show the model's answers for the cases with these `names`, parted by commas, in place of figures")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("name the cases: make eval CASES=FOLDER")
	}
	all, err := cases.Load(flag.Args()...)
	if err != nil {
		log.Fatal(err)
	}
	modelFor := func(cases.Case) *decide.Model { return weights.Model() }
	if *training != "" {
		t, err := cases.LoadTraining(*training, weights.Vectors)
		if err != nil {
			log.Fatal(err)
		}
		modelFor = t.Unseen
	}
	if *explained != "" {
		for _, c := range all {
			if slices.Contains(strings.Split(*explained, ","), c.Name) {
				explainCase(os.Stdout, c, modelFor(c))
			}
		}
		return
	}
	r := report{}
	for _, c := range all {
		for _, fault := range r.add(c, modelFor(c)) {
			if *verbose {
				fmt.Printf("%s: %s\n", c.Name, fault)
			}
		}
	}
	r.write(os.Stdout, *bySource)
}

// A report holds the figures of each set.
type report map[string]*set

type set struct {
	score   cases.Score
	sources map[string]*cases.Score
	stages  stages
}

func (r report) add(c cases.Case, model *decide.Model) (faults []string) {
	if r[c.Set] == nil {
		r[c.Set] = &set{sources: map[string]*cases.Score{}}
	}
	s := r[c.Set]
	if s.sources[c.Source] == nil {
		s.sources[c.Source] = &cases.Score{}
	}
	reached := make([]stage, len(c.Events))
	result, err := reader.ReadWith(context.Background(), c.Call(), func(mail sdk.Mail, who prose.Reader) prose.Result {
		sheet, _ := prose.Propose(mail, who)
		follow(sheet, model, c.Events, reached)
		return prose.Read(mail, who, model)
	})
	if err != nil {
		result, faults = &sdk.Result{}, []string{err.Error()}
	}
	s.stages.add(c.Events, reached)
	s.sources[c.Source].Add(c, result.Events)
	return append(faults, s.score.Add(c, result.Events).Faults...)
}

func (r report) write(out io.Writer, bySource bool) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer table.Flush()
	names := slices.Sorted(maps.Keys(r))
	fmt.Fprintln(table, "set\t"+cases.Heads)
	for _, name := range names {
		fmt.Fprintf(table, "%s\t%s\n", name, r[name].score.Figures())
		if sources := r[name].sources; bySource && len(sources) > 1 {
			for _, source := range slices.Sorted(maps.Keys(sources)) {
				fmt.Fprintf(table, "  %s\t%s\n", source, sources[source].Figures())
			}
		}
	}
	fmt.Fprintln(table, "\nrecall of prose after\t"+stageHeads)
	for _, name := range names {
		fmt.Fprintf(table, "%s%s\n", name, r[name].stages)
	}
	fmt.Fprintln(table, "\nright of given, at confidence\t0.3\t0.4\t0.5\t0.6\t0.7\t0.8\t0.9")
	for _, name := range names {
		fmt.Fprint(table, name)
		for _, bin := range r[name].score.Bins[3:] {
			fmt.Fprintf(table, "\t%d/%d", bin.Right, bin.Given)
		}
		fmt.Fprintln(table)
	}
}
