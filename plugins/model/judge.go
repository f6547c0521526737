package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/same"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	reviewReason = "Only the language model found this event."
	maxRefusals  = 10
	day          = 24 * time.Hour
)

// A judge decides which of the model's claims become events.
type judge struct {
	mail   sdk.Mail
	source source
	reader prose.Reader

	known    []sdk.Event // by the reader
	found    []sdk.Event
	refusals []string
}

func newJudge(call *sdk.Call) *judge {
	return &judge{
		mail:   call.Mail,
		source: newSource(call.Mail.Subject + "\n" + call.Mail.Text),
		reader: prose.Reader{Zone: call.Location(), DateOrder: call.DateOrder},
		known:  call.Events,
	}
}

func (j *judge) hear(c claim) {
	c.Title = clip(oneLine(c.Title), 2*maxName)
	event, err := j.event(c)
	if err != nil {
		if refusal := fmt.Sprintf("the model's event %q was left out: %v", c.Title, err); !slices.Contains(j.refusals, refusal) {
			j.refusals = append(j.refusals, refusal)
		}
		return
	}
	j.add(event, strings.TrimSpace(reviewReason+" "+event.Review))
}

// add keeps an event for review, unless it is known.
func (j *judge) add(e sdk.Event, reason string) {
	sum := sha256.Sum256(fmt.Append(nil, newSource(e.Title).folded, e.Start.Instant().Unix()))
	e.UID, e.Origin, e.Review = fmt.Sprintf("model-%x@emaildrop", sum[:12]), sdk.FromModel, reason
	if !j.knows(e) {
		j.found = append(j.found, e)
	}
}

func (j *judge) knows(e sdk.Event) bool {
	covers := func(earlier sdk.Event) bool {
		return same.Event(e, earlier) || same.Day(e.Start, earlier.Start) && earlier.AllDay && strings.Contains(earlier.Evidence, e.Evidence)
	}
	return slices.ContainsFunc(j.known, covers) || slices.ContainsFunc(j.found, covers)
}

func (j *judge) verdict() (events []sdk.Event, warnings []string) {
	if more := len(j.refusals) - maxRefusals; more > 0 {
		return j.found, append(j.refusals[:maxRefusals], fmt.Sprintf("%d more of the model's events were left out", more))
	}
	return j.found, j.refusals
}

// event takes only the title from the model. All else is read from the mail.
func (j *judge) event(c claim) (sdk.Event, error) {
	passage, ok := j.source.passage(c.Quote)
	if !ok {
		return sdk.Event{}, fmt.Errorf("the mail does not say %.80q", c.Quote)
	}
	e, ok := j.date(passage)
	switch {
	case !ok:
		return e, fmt.Errorf("no date could be worked out from %.80q", passage)
	case c.Title == "":
		return e, errors.New("it has no title")
	case e.RRule == "" && max(e.Start.Wall.Unix(), e.End.Wall.Unix()) < j.mail.Sent.Add(-2*day).Unix():
		return e, errors.New("it was over before the mail was sent")
	}
	if from, to, ok := j.source.find(c.Location); ok {
		e.Location = oneLine(j.source.text[from:to])
	}
	e.Title, e.Evidence, e.Stamp = c.Title, passage, j.mail.Sent
	e.Outdoor = lang.IsOutdoor(e.Title, e.Location, passage)
	return e, nil
}

// date reads a passage as it stands and, if that gives no time, as one line:
// out of its paragraph, a wrapped sentence looks like a list.
func (j *judge) date(passage string) (sdk.Event, bool) {
	e, ok := prose.Date(passage, j.mail, j.reader)
	if ok && e.AllDay {
		if joined, ok := prose.Date(oneLine(passage), j.mail, j.reader); ok && same.Day(joined.Start, e.Start) {
			return joined, true
		}
	}
	return e, ok
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
