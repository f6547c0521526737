package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/features"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/propose"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/cases"
	"github.com/emaildrop/emaildrop/sdk"
)

// A mark is what a marked mail says of some of its words. testdata/README.md has the format.
type mark struct {
	name string
	// change tells the changes of one mail apart.
	change   string
	text     string
	from, to int // in the document's text
}

func (m mark) covers(t lang.Token) bool { return m.from < t.End && t.Start < m.to }

var markPattern = regexp.MustCompile(`\{([a-z]+)(\d?):([^{}]*)\}`)

// loadMarked reads the marked mails of a folder. Each file is a source.
func loadMarked(folder string) (lessons []*lesson, err error) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.txt"))
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s holds no marked mail", folder)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for n, marked := range strings.Split("\n"+string(data), "\n== ")[1:] {
			text, marks := unmark("\n" + marked)
			subject, body, _ := strings.Cut(text[1:], "\n")
			l := &lesson{Case: cases.Case{Set: "changes", Source: filepath.Base(path)}, marked: true, marks: marks, weight: 1}
			l.mail = features.Of(dated(sdk.Mail{From: "a@example", Subject: subject, Text: body}, n))
			l.mail.Naming = true
			lessons = append(lessons, l)
		}
	}
	return lessons, nil
}

func unmark(marked string) (string, []mark) {
	var text strings.Builder
	var marks []mark
	done := 0
	for _, at := range markPattern.FindAllStringSubmatchIndex(marked, -1) {
		text.WriteString(marked[done:at[0]])
		m := mark{name: marked[at[2]:at[3]], change: marked[at[4]:at[5]], text: marked[at[6]:at[7]], from: text.Len()}
		text.WriteString(m.text)
		m.to, done = text.Len(), at[1]
		marks = append(marks, m)
	}
	return text.String() + marked[done:], marks
}

// dated reads the n'th mail of a file, which has no date of its own, as if sent a few days before the first that it names.
func dated(mail sdk.Mail, n int) (sheet *propose.Sheet) {
	read := func(sent time.Time) *propose.Sheet {
		mail.Sent = sent.Add(9 * time.Hour)
		sheet, _ := prose.Propose(mail, prose.Reader{Zone: time.UTC, DateOrder: sdk.MonthFirst})
		return sheet
	}
	for year := 2021; year <= 2032; year++ { // until the weekdays fit
		sheet = read(time.Date(year, time.January, 1+n%7, 0, 0, 0, 0, time.UTC))
		var first propose.Day
		for _, date := range sheet.Dates {
			if day := sheet.DayOf(date); date.Days[0].Month != 0 && !date.Weak && (first.IsZero() || day.Before(first.Time)) {
				first = day
			}
		}
		if first.IsZero() {
			return sheet
		}
		if sheet = read(first.AddDate(0, 0, -1-n*n%19)); first.Doubt == "" {
			break
		}
	}
	return sheet
}
