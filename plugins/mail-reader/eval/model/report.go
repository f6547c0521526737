package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
)

func report(out io.Writer, trials []trial) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\t"+cases.Heads+"\tfound\textra\ts/mail")
	row := func(name string, of func(trial) reading) {
		var score cases.Score
		var took time.Duration
		for _, t := range trials {
			score.Add(t.Case, of(t).events)
			took += of(t).took
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%.2f\n", name, score.Figures(), score.Events.Found, score.Events.Extra, took.Seconds()/float64(len(trials)))
	}
	row("reader alone", func(t trial) reading { return t.alone })
	row("with the model", func(t trial) reading { return t.withModel })

	var asked, requests, warned int
	for _, t := range trials {
		asked, requests = asked+min(t.requests, 1), requests+t.requests
		if len(t.withModel.warnings) > len(t.alone.warnings) {
			warned++
		}
	}
	low, high := gainInterval(trials)
	fmt.Fprintf(table, "\nthe gain in F1 lies between %+.3f and %+.3f (95%%, by resampling the mails)\n", low, high)
	fmt.Fprintf(table, "the model was asked about %d of %d mails, in %d requests; %d mails got a warning of it\n", asked, len(trials), requests, warned)
	return table.Flush()
}

// gainInterval is a paired bootstrap of the difference in F1.
func gainInterval(trials []trial) (low, high float64) {
	const rounds = 2000
	scores := make([]struct{ alone, withModel cases.Score }, len(trials))
	for i, t := range trials {
		scores[i].alone.Add(t.Case, t.alone.events)
		scores[i].withModel.Add(t.Case, t.withModel.events)
	}
	add := func(sum *cases.Tally, t cases.Tally) {
		sum.Found, sum.Missed, sum.Extra = sum.Found+t.Found, sum.Missed+t.Missed, sum.Extra+t.Extra
	}
	random, gains := rand.New(rand.NewPCG(1, 2)), make([]float64, rounds)
	for round := range gains {
		var before, after cases.Tally
		for range scores {
			drawn := &scores[random.IntN(len(scores))]
			add(&before, drawn.alone.Events)
			add(&after, drawn.withModel.Events)
		}
		gains[round] = after.F1() - before.F1()
	}
	slices.Sort(gains)
	return gains[rounds/40], gains[rounds-rounds/40-1]
}
