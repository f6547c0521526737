package agent

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/core/internal/trust"
	"github.com/emaildrop/emaildrop/sdk"
)

var (
	flyer      = sdk.Part{ID: "1", Name: "the flyer", Reason: "it needs OCR", Type: "image/png", Data: []byte("Fair")}
	newsletter = sdk.Part{ID: "2", Name: "the link", Reason: "it needs a tool", URL: "https://school.example/news"}
)

const online = `egress = ["school.example:443"]`

// partTools are a reader that leaves parts unread, and finds an event in the
// mail and in each document, and part tools that behave as their name says.
type partTools struct {
	parts []sdk.Part
	calls []sdk.Call
}

func (p *partTools) Call(_ context.Context, t *config.Tool, call sdk.Call, _ *tool.Budget) (*sdk.Result, error) {
	if call.Hook == sdk.HookPart {
		p.calls = append(p.calls, call)
	}
	switch t.Name {
	case "reads":
		return &sdk.Result{Document: sdk.Document{Data: append([]byte(call.Part.URL), call.Part.Data...)}}, nil
	case "passes":
		return &sdk.Result{}, nil
	case "fails":
		return nil, errors.New("it is too large")
	}
	event := func(title, source string) sdk.Event {
		return sdk.Event{UID: title, Title: title, Start: sdk.Date(2027, 3, 9), AllDay: true, Status: sdk.Confirmed, Origin: sdk.FromInvitation, FoundIn: source}
	}
	result := &sdk.Result{Mail: sdk.Mail{Subject: "Private"}, Parts: slices.Clone(p.parts), Events: []sdk.Event{event("Swim", "")}}
	for _, d := range call.Documents {
		switch string(d.Data) {
		case "poison":
			return nil, tool.ErrFailed
		case "nested":
			result.Parts = append(result.Parts, sdk.Part{ID: "9", Name: "the inner scan", Data: []byte("Play")})
		default:
			result.Events = append(result.Events, event(string(d.Data), d.Source))
		}
	}
	return result, nil
}

func partBlock(name, more, when string) string {
	return fmt.Sprintf("tool %q {\nplugin = \"p\"\n%s\nallow { argv = [] }\non \"part\" {\nargv = []\n%s\n}\n}\n", name, more, when)
}

func (r *rig) withParts(blocks string, parts ...sdk.Part) *partTools {
	r.t.Helper()
	more, err := config.Parse("a.hcl", []byte(blocks))
	check(r.t, err)
	tools := &partTools{parts: parts}
	r.Config.Tools, r.Tools = append(r.Config.Tools, more.Tools...), tools
	return tools
}

func TestPartsAreReadOneLevelDeep(t *testing.T) {
	with := func(data string) sdk.Part { return sdk.Part{ID: "1", Name: "the flyer", Data: []byte(data)} }
	reads := partBlock("reads", "", "")
	for name, c := range map[string]struct {
		blocks        string
		parts         []sdk.Part
		want, warning string
		calls         int
	}{
		"no tool":            {"", []sdk.Part{flyer}, "Swim", "the flyer was not read: it needs OCR", 0},
		"one reason":         {"", []sdk.Part{flyer, flyer, with("quiet")}, "Swim", "the flyer and 1 more were not read: it needs OCR", 0},
		"read":               {reads, []sdk.Part{flyer}, "Swim Fair(the flyer, read by reads)", "", 1},
		"by the next tool":   {partBlock("passes", "", "") + partBlock("fails", "", "") + reads, []sdk.Part{flyer}, "Swim Fair(the flyer, read by reads)", "", 3},
		"when is false":      {partBlock("reads", "", `when = part.type == "a/b" || part.size > 4`), []sdk.Part{flyer}, "Swim", "the flyer was not read: it needs OCR", 0},
		"a failure":          {partBlock("fails", "", ""), []sdk.Part{flyer}, "Swim", "the flyer was not read: it is too large", 1},
		"a link, offline":    {reads, []sdk.Part{newsletter}, "Swim", "the link was not read: it needs a tool", 0},
		"by a server":        {partBlock("reads", online, ""), []sdk.Part{flyer}, "Swim Fair(the flyer, read by reads)?", "", 1},
		"the reader chokes":  {reads, []sdk.Part{with("poison")}, "Swim", "the mail was read without the flyer, read by reads: failed", 1},
		"a part in the part": {reads, []sdk.Part{with("nested")}, "Swim", "the inner scan was not read: it came from a tool, and is not handed to another; look at it for dates", 1},
	} {
		r := newRig(t)
		tools := r.withParts(c.blocks, c.parts...)
		reading, err := r.Read(t.Context(), "t", []byte("Subject: Private\r\n\r\n"), Consent{Trusted: true})
		check(t, err)
		var events []string
		for _, e := range reading.Events {
			events = append(events, strings.TrimSuffix(e.Title+"("+e.FoundIn+")", "()")+map[bool]string{true: "?"}[e.Review != ""])
		}
		if got := strings.Join(events, " "); got != c.want || strings.Join(reading.Warnings, "\n") != c.warning || len(tools.calls) != c.calls {
			t.Errorf("%s: got %q and %q after %d calls", name, got, reading.Warnings, len(tools.calls))
		}
		for _, call := range tools.calls {
			alone := sdk.Call{Trace: "t", Hook: sdk.HookPart, Argv: call.Argv, Now: call.Now, Zone: call.Zone, DateOrder: call.DateOrder, Part: call.Part}
			if !reflect.DeepEqual(call, alone) {
				t.Errorf("%s: the tool was shown more than its part: %+v", name, call)
			}
		}
	}
}

func TestAPictureThatIsHandedInAndNotReadFails(t *testing.T) {
	r, whole := newRig(t), flyer
	whole.Whole = true
	r.withParts("", whole)
	if mail := r.process(r.arrive(store.Handed)); mail.State != store.Failed || !strings.Contains(mail.Error, "it needs OCR") {
		t.Errorf("got %+v", mail)
	}
}

func TestALinkIsFetchedOnlyWithConsent(t *testing.T) {
	const confirmed = "Authentication-Results: mx.example; dmarc=pass header.from=example.org\r\n"
	for name, c := range map[string]struct {
		way           store.Way
		header, trust string
		fetches       int
	}{
		"handed in":       {store.Handed, "", "", 1},
		"trusted":         {store.Polled, confirmed, "kim@example.org", 1},
		"a stranger":      {store.Polled, confirmed, "", 0},
		"a claimed name":  {store.Polled, "", "kim@example.org", 0},
		"claimed by SMTP": {store.Unvetted, confirmed, "kim@example.org", 0},
	} {
		r := newRig(t)
		r.Config.Senders = trust.Policy{Trusted: trust.Patterns{trust.Pattern(c.trust)}, AuthservID: "mx.example"}
		tools := r.withParts(partBlock("reads", online, ""), newsletter)
		mail, err := r.Accept(t.Context(), Arrival{Raw: []byte(c.header + "From: kim@example.org\r\n\r\n"), Way: c.way})
		check(t, err)
		if mail = r.process(mail); len(tools.calls) != c.fetches || (mail.Link == "") != (c.fetches == 1) {
			t.Errorf("%s: %d fetches of %+v", name, len(tools.calls), mail)
		}
	}
}

func TestConsentHoldsForTheLinkThatWasShown(t *testing.T) {
	r := newRig(t)
	tools := r.withParts(partBlock("reads", online, ""), newsletter)
	again := func(mail store.Mail, err error) store.Mail {
		check(t, err)
		return r.process(mail)
	}
	mail := r.process(r.arrive(store.Polled))
	if mail = again(r.Retry(t.Context(), mail.ID, true)); len(tools.calls) != 0 {
		t.Fatal("to read a mail again fetched its link")
	}
	tools.parts[0].URL += "?other"
	if mail = again(r.FetchLink(t.Context(), mail.ID, true)); len(tools.calls) != 0 {
		t.Fatal("another link was fetched")
	}
	if mail = again(r.FetchLink(t.Context(), mail.ID, true)); len(tools.calls) != 1 || mail.Link != "" || len(mail.Warnings) != 0 {
		t.Fatalf("%d fetches of %+v", len(tools.calls), mail)
	}
	if waiting, err := r.Ledger.Waiting(t.Context()); err != nil || len(waiting) != 2 {
		t.Errorf("a stranger's events must still wait: %+v, %v", waiting, err)
	}
	if _, err := r.FetchLink(t.Context(), mail.ID, true); !errors.Is(err, ledger.ErrInvalid) {
		t.Errorf("with no link left: %v", err)
	}
}
