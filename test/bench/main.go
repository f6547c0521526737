// Command bench measures emaildrop against baselines in the same run, and prints
// each ratio with its median and spread. Run it with `make bench`.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"time"
)

// A bench holds what the measurements share.
type bench struct {
	scratch string
	mail    string
	rounds  int
}

func main() {
	var b bench
	flag.StringVar(&b.mail, "mail", "plugins/mail-reader/testdata/cases/everyday", "a `folder` of .eml files for the reader")
	flag.IntVar(&b.rounds, "rounds", 5, "how often each pair is measured")
	only := flag.String("only", "start,packages,call,key,read,broker,growth,serve", "the groups to run")
	flag.Parse()
	log.SetFlags(0)
	if err := b.run(strings.Split(*only, ",")); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(only []string) (err error) {
	if b.scratch, err = os.MkdirTemp("", "emaildrop-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	fmt.Println("| what | median | baseline | median | ratio (lowest to highest) |\n|---|---|---|---|---|")
	for _, group := range []struct {
		name    string
		measure func() error
	}{
		{"start", b.start}, {"packages", b.packages}, {"call", b.call}, {"key", b.key},
		{"read", b.read}, {"broker", b.broker}, {"growth", b.growth}, {"serve", b.serve},
	} {
		if slices.Contains(only, group.name) {
			if err := group.measure(); err != nil {
				return fmt.Errorf("%s: %w", group.name, err)
			}
		}
	}
	return nil
}

// A series is one figure from each round.
type series struct {
	name    string
	samples []float64
	unit    func(float64) string
}

func seconds(value float64) string {
	return time.Duration(value * float64(time.Second)).Round(time.Microsecond).String()
}

func megabytes(value float64) string { return fmt.Sprintf("%.0f MB", value/1e6) }

func median(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }

// The ways to word a ratio of what to its baseline.
func timesFaster(what, baseline float64) (float64, string) { return baseline / what, "times as fast" }
func timesAsMuch(what, baseline float64) (float64, string) { return what / baseline, "times as much" }

// compare prints a row. The ratio is taken within each round, whose two halves met the same load.
func compare(what, baseline series, ratio func(what, baseline float64) (float64, string)) {
	var ratios []float64
	var words string
	for i := range what.samples {
		var r float64
		r, words = ratio(what.samples[i], baseline.samples[i])
		ratios = append(ratios, r)
	}
	fmt.Printf("| %s | %s | %s | %s | %.2f %s (%.2f to %.2f) |\n", what.name, what.unit(median(what.samples)),
		baseline.name, what.unit(median(baseline.samples)), median(ratios), words, slices.Min(ratios), slices.Max(ratios))
}
