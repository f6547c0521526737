package main

import (
	"fmt"
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/decide"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
)

// A stage is how far a wanted event has come. Each includes those before it.
type stage int

const (
	startProposed stage = iota + 1
	titleProposed
	recordKept
	startChosen
	titleChosen
)

const stageHeads = "start proposed\ttitle proposed\trecord kept\tstart chosen\ttitle chosen"

// stages counts the wanted events that reach each stage. All reach the zeroth.
type stages [titleChosen + 1]int

// follow raises reached to how far each want gets in one text.
func follow(sheet *propose.Sheet, model *decide.Model, wants []cases.Want, reached []stage) {
	mail, _ := model.Survey(features.Of(sheet))
	readings := model.Read(mail, model.Weigh(mail))
	for _, r := range sheet.Records {
		starts := sheet.Starts(r)
		at := slices.IndexFunc(readings, func(reading *features.Reading) bool { return reading.Record == r })
		for i, want := range wants {
			starting := func(start propose.Start) bool { return want.StartsAt(start.Time) }
			naming := func(title *propose.Phrase) bool { return want.TitleFit(sheet.Spell(title.Words)) > 0 }
			got := titleChosen
			switch {
			case !slices.ContainsFunc(starts, starting):
				got = 0
			case !slices.ContainsFunc(sheet.Titles(r), naming):
				got = startProposed
			case at < 0:
				got = titleProposed
			case !starting(readings[at].Start()):
				got = recordKept
			case !naming(readings[at].Title()):
				got = startChosen
			}
			reached[i] = max(reached[i], got)
		}
	}
}

func (s *stages) add(wants []cases.Want, reached []stage) {
	for i, want := range wants {
		for n := stage(0); n <= reached[i] && !want.Optional; n++ {
			s[n]++
		}
	}
}

func (s stages) String() (line string) {
	for _, n := range s[1:] {
		line += fmt.Sprintf("\t%.3f", float64(n)/float64(max(s[0], 1)))
	}
	return line
}
