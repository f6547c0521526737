package ledger_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

func (r *rig) rule(when, effect string) {
	r.t.Helper()
	settings, err := config.Parse("rules.hcl", fmt.Appendf(nil, "rule \"mine\" {\nwhen = %s\n%s\n}", when, effect))
	r.must(err)
	r.Rules = settings.Rules
}

func (r *rig) wantCodes(want ...store.Code) ledger.Item {
	r.t.Helper()
	items, err := r.Waiting(r.t.Context())
	r.must(err)
	if len(items) != 1 || !slices.Equal(items[0].Codes, want) {
		r.t.Fatalf("waiting: %+v, want one item for %q", items, want)
	}
	return items[0]
}

func TestARuleHoldsWhatWouldBeWritten(t *testing.T) {
	r := newRig(t)
	r.rule(`contains(event.title, "Trip")`, `action = "hold"`)
	r.mail(school, prose("Trip", march(9, 9)), prose("Choir", march(10, 9)))
	r.wantCalendar("Choir 10 09:00")
	r.must(r.Accept(t.Context(), r.wantCodes(ledger.RuleHold).ID, ledger.Edit{}))
	r.mail(school, prose("Trip", march(9, 9)))
	r.wantWaiting()
}

func TestARuleDropsNewsButNeverLetsTheCalendarGoStale(t *testing.T) {
	r := newRig(t)
	webinar := invitation(0, "Webinar", march(9, 9))
	r.mail(school, webinar)
	r.rule(`event.title == "Webinar"`, `action = "drop"`)
	for _, outcomes := range [][]ledger.Outcome{r.mail(club, prose("Webinar", march(20, 9))), r.mail(stranger, cancelled(invitation(1, "", sdk.Time{})))} {
		if len(outcomes) != 1 || outcomes[0].Action != ledger.Dropped || outcomes[0].Reason != `your rule "mine" drops it` {
			t.Errorf("got %+v", outcomes)
		}
	}
	r.wantWaiting()
	r.mail(school, cancelled(invitation(1, "", sdk.Time{})))
	r.wantCodes(ledger.RuleHold)
	r.wantCalendar("Webinar 9 09:00")
}

func TestALabelFollowsTheRulesAndGrantsNothing(t *testing.T) {
	r := newRig(t)
	r.read(school, ledger.Reading{Mail: sdk.Mail{Subject: "Class 3b"}, Events: []sdk.Event{invitation(0, "Trip", march(9, 9))}})
	r.rule(`contains(mail.subject, "3b")`, `label = "Leo"`)
	r.read(school, ledger.Reading{Mail: sdk.Mail{Subject: "New time"}, Events: []sdk.Event{invitation(1, "Trip", march(9, 10))}})
	if e := r.entries()[0].Next; e.Label != "Leo" || e.Title != "Trip" {
		t.Errorf("got %+v", e)
	}
	r.read(stranger, ledger.Reading{Mail: sdk.Mail{Subject: "3b"}, Events: []sdk.Event{prose("Party", march(20, 9))}})
	r.wantCodes(ledger.SenderDoubt)
}

func TestAToolsHoldIsForItsEventAlone(t *testing.T) {
	r := newRig(t)
	trip := prose("Trip", march(9, 9))
	r.read(school, ledger.Reading{
		Events: []sdk.Event{trip, prose("Choir", march(10, 9))},
		Holds:  []ledger.Hold{{UID: trip.UID, Code: ledger.ToolHold, Reason: "it costs money"}},
	})
	r.wantCalendar("Choir 10 09:00")
	if item := r.wantCodes(ledger.ToolHold); item.Reason != "it costs money" {
		t.Errorf("got %+v", item)
	}
}
