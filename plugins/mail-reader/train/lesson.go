package main

import (
	"context"
	"log"
	"math"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/reader"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	// inventedWeight is what an invented mail counts for beside a real one.
	inventedWeight = 0.45
	// fullVoice is the number of events up to which a source counts in full. Past it, one writer's habits only repeat.
	fullVoice = 60
	// One mail in onTheDay is read as if sent on the morning of its first event. Else today's date would always be a letterhead.
	onTheDay = 6
)

// A lesson is one text of a labelled mail.
type lesson struct {
	cases.Case
	mail             *features.Mail
	hinted, invented bool
	weight           float64
	// targets holds the want that a record speaks of, if any.
	targets map[*propose.Record]*target
	// unsure holds those that fall on a want's day, but may be about something else.
	unsure map[*propose.Record]bool
	// A marked mail has marks in place of wants.
	marked bool
	marks  []mark
}

// A target is a wanted event or deadline.
type target struct {
	cases.Want
	deadline bool
}

func prepare(all []cases.Case, weight float64) (lessons []*lesson) {
	sizes := map[string]int{}
	for _, c := range all {
		for _, want := range c.Events {
			sizes[c.Source] += int(gain(!want.Optional))
		}
	}
	for n, c := range all {
		voice := weight * math.Sqrt(fullVoice/float64(max(sizes[c.Source], fullVoice)))
		_, err := reader.ReadWith(context.Background(), c.Call(), func(mail sdk.Mail, who prose.Reader) prose.Result {
			l := newLesson(c, mail, who, voice)
			if day, ok := l.firstDay(); ok && n%onTheDay == 0 {
				mail.Sent = time.Date(day.Year(), day.Month(), day.Day(), 6, 0, 0, 0, mail.Sent.Location())
				l = newLesson(c, mail, who, voice)
			}
			l.invented = weight < 1
			lessons = append(lessons, l)
			return prose.Result{}
		})
		if err != nil {
			log.Printf("%s is left out: %v", c.Name, err)
		}
	}
	return lessons
}

func newLesson(c cases.Case, mail sdk.Mail, who prose.Reader, weight float64) *lesson {
	sheet, _ := prose.Propose(mail, who)
	l := &lesson{Case: c, mail: features.Of(sheet), weight: weight}
	l.mail.Naming = true
	l.align()
	return l
}

// firstDay returns that of the earliest event, if the mail is one message that gives every event its month.
func (l *lesson) firstDay() (first time.Time, ok bool) {
	for r, t := range l.targets {
		day := r.Days[0]
		if day.Words.Mention == nil || day.Words.Days[0].Month == 0 || day.Words.Days[0].Relative {
			return first, false
		}
		if !t.deadline && t.on(day) && (!ok || day.Before(first)) {
			first, ok = day.Time, true
		}
	}
	return first, ok && len(l.mail.Messages) == 1
}
