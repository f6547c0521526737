package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/decide"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/reader"
	"github.com/emaildrop/emaildrop/sdk"
)

func explainCase(out io.Writer, c cases.Case, model *decide.Model) {
	fmt.Fprintln(out, c.Name)
	_, err := reader.ReadWith(context.Background(), c.Call(), func(mail sdk.Mail, who prose.Reader) prose.Result {
		sheet, _ := prose.Propose(mail, who)
		explain(out, sheet, model)
		return prose.Result{}
	})
	if err != nil {
		fmt.Fprintln(out, err)
	}
}

// explain shows what the model makes of each record of a text, and of each group.
func explain(out io.Writer, sheet *propose.Sheet, model *decide.Model) {
	const shown = 2
	mail, turns := model.Survey(features.Of(sheet))
	for _, t := range turns {
		fmt.Fprintf(out, "%.2f %s: %.90s\n", t.Confidence, t.Intent, sheet.Spell(sheet.Sentences[t.At].Tokens))
		for side, clues := range [][]features.Vote[propose.Clue]{t.Old, t.New} {
			for _, c := range clues {
				fmt.Fprintf(out, "    %s %.2f: %s\n", []string{"old", "new"}[side], c.Chance, sheet.Spell(sheet.Tokens(c.For.Spot())))
			}
		}
	}
	groups := model.Group(mail, model.Read(mail, model.Weigh(mail)))
	for i, g := range groups {
		fmt.Fprintf(out, "%.2f %q %.2f at %s %.2f\n", model.Chance(decide.Right, mail.Group(groups, i)),
			sheet.Spell(g.Title.For.Words), g.Title.Chance, g.Start.For.Wall.Format(time.DateTime), g.Start.Chance)
		for _, r := range g.Readings {
			fmt.Fprintf(out, "    event %.2f, deadline %.2f: %.90s\n       ", r.Event, r.Deadline, sheet.Spell(sheet.Sentences[r.At].Tokens))
			for _, start := range r.Starts[:min(len(r.Starts), shown)] {
				fmt.Fprintf(out, " %s %.2f", start.For.Wall.Format("01-02 15:04"), start.Chance)
			}
			for _, title := range r.Titles[:min(len(r.Titles), shown)] {
				fmt.Fprintf(out, " %q %.2f", sheet.Spell(title.For.Words), title.Chance)
			}
			fmt.Fprintln(out)
		}
	}
}
