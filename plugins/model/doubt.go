package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/assemble"
	"github.com/emaildrop/emaildrop/plugins/internal/same"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	// nearMiss is the confidence from which a date that the reader left out is put to the model.
	// About a third of those are wanted, so a model that agrees to everything leaves F1 as it is.
	nearMiss = 0.3
	// maxDoubts leaves half the requests for what was missed.
	maxDoubts = maxRequests / 2
	maxTitle  = 60

	deniedReason    = "The language model does not take this for an event."
	confirmedReason = "The reader left this out, but the language model takes it for an event."
)

// An opinion is the model's answer about one doubtful event.
type opinion struct {
	Event *bool
	Name  string
}

// weighDoubts asks about the events that the reader is unsure of, and then about those that it nearly gave.
func (r *reading) weighDoubts(ctx context.Context) error {
	if r.asks(aboutEvent) || r.asks(aboutTitle) {
		if err := r.askEach(ctx, r.call.Events, isDoubtful, r.amend); err != nil {
			return err
		}
	}
	if !r.asks(aboutEvent) {
		return nil
	}
	isNew := func(e sdk.Event) bool { return isDoubtful(e) && e.Confidence >= nearMiss && !r.judge.knows(e) }
	return r.askEach(ctx, r.call.Suggestions, isNew, r.confirm)
}

func isDoubtful(e sdk.Event) bool {
	unsure := 0 < e.Confidence && e.Confidence < assemble.Write
	return unsure && cmp.Or(e.Origin, sdk.FromProse) == sdk.FromProse && e.Kind != sdk.KindDeadline && e.Status != sdk.Cancelled
}

func (r *reading) askEach(ctx context.Context, events []sdk.Event, wanted func(sdk.Event) bool, take func(sdk.Event, opinion)) error {
	for _, e := range events {
		if !wanted(e) || r.requests >= maxDoubts {
			continue
		}
		r.requests++
		var said opinion
		if err := r.server.ask(ctx, newDoubt(r.call.Mail, e), &said); err != nil {
			return err
		}
		if said.Event == nil {
			return errNonsense
		}
		take(e, said)
	}
	return nil
}

// amend never lets an event through or takes it away: whatever the model says, the user decides.
func (r *reading) amend(e sdk.Event, said opinion) {
	switch title := r.title(e, said); {
	case !*said.Event && r.asks(aboutEvent):
		r.amendments = append(r.amendments, sdk.Amendment{UID: e.UID, Hold: deniedReason})
	case *said.Event && title != e.Title:
		r.amendments = append(r.amendments, sdk.Amendment{UID: e.UID, Title: title})
	}
}

func (r *reading) confirm(e sdk.Event, said opinion) {
	if *said.Event {
		e.Title = r.title(e, said)
		r.judge.add(e, strings.TrimSpace(confirmedReason+" "+e.Review))
	}
}

// title returns the model's name for an event if that is in the mail and says something else. Otherwise the reader's stands.
func (r *reading) title(e sdk.Event, said opinion) string {
	from, to, found := r.judge.source.find(said.Name)
	name := oneLine(r.judge.source.text[from:to])
	if !r.asks(aboutTitle) || !found || len(name) > maxName || same.Name(name, e.Title) {
		return e.Title
	}
	return name
}

const judgeDoubt = "You are shown words from a mail, and a time. " +
	"Say whether they announce an event at that time for the reader to attend, and copy the few words that name it."

var doubtExamples = []message{
	{"user", "Subject: Autumn news\nText: Come to the gym on Oct 3 at 6pm for our Harvest Supper!\nTime: Saturday October 3, 6:00pm"},
	{"assistant", `{"event":true,"name":"Harvest Supper"}`},
	{"user", "Subject: Your order\nText: The parcel should arrive by Tuesday.\nTime: Tuesday May 5"},
	{"assistant", `{"event":false,"name":"parcel"}`},
	{"user", "Subject: RE: budget\nText: I will send the figures on Monday.\nTime: Monday June 1"},
	{"assistant", `{"event":false,"name":"figures"}`},
	{"user", "Subject: Choir rehearsal\nText: See you all in Room 4 tomorrow at 7.\nTime: Friday March 6, 7:00pm"},
	{"assistant", `{"event":true,"name":"Choir rehearsal"}`},
}

func newDoubt(mail sdk.Mail, e sdk.Event) question {
	layout := "Monday January 2, 3:04pm"
	if e.AllDay {
		layout = "Monday January 2"
	}
	return question{
		system: judgeDoubt, examples: doubtExamples,
		user: fmt.Sprintf("Subject: %s\nText: %s\nTime: %s",
			clip(mail.Subject, maxName), clip(oneLine(e.Evidence), 2*maxQuote), e.Start.Wall.Format(layout)),
		schema: object(property{"event", `{"type":"boolean"}`}, property{"name", text(maxTitle)}),
	}
}
