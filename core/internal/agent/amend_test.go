package agent

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

// A textTool stands behind a reader that finds a series, a changed occurrence of it, a link and a suggestion.
type textTool func(sdk.Call) sdk.Result

func (f textTool) Call(_ context.Context, _ *config.Tool, call sdk.Call, _ *tool.Budget) (*sdk.Result, error) {
	if call.Hook == sdk.HookText {
		return new(f(call)), nil
	}
	day := sdk.Date(2027, time.March, 9)
	return &sdk.Result{Mail: sdk.Mail{From: "claimed@else.example"}, Links: []sdk.Link{{URL: "https://a.example/"}}, Events: []sdk.Event{
		{UID: "a", Title: "PTC", Location: "Gym", Start: day}, {UID: "a", Title: "PTC", Location: "Hall", Start: day, RecurrenceID: day},
	}, Suggestions: []sdk.Event{{Title: "Talk", Start: day}}}, nil
}

func TestTextToolsAmend(t *testing.T) {
	amends := func(a sdk.Amendment) textTool {
		return func(sdk.Call) sdk.Result { return sdk.Result{Amendments: []sdk.Amendment{a}} }
	}
	returns := func(change func(*sdk.Event)) textTool {
		return func(call sdk.Call) sdk.Result {
			e := call.Events[0]
			change(&e)
			return sdk.Result{Events: []sdk.Event{e}}
		}
	}
	const untouched = "PTC@Gym PTC@Hall"
	for name, c := range map[string]struct {
		tool                textTool
		more, when          string
		want, held, warning string
	}{
		"title and place": {tool: amends(sdk.Amendment{UID: "a", Title: "Talk", Location: "Lab"}), want: "Talk@Lab Talk@Hall"},
		"a hold":          {tool: amends(sdk.Amendment{UID: "a", Hold: "book first"}), want: untouched, held: "tool_hold"},
		"by a server":     {tool: amends(sdk.Amendment{UID: "a", Title: "Talk"}), more: `egress = ["a.example:443"]`, want: "Talk@Gym Talk@Hall", held: "model"},
		"an unknown UID":  {tool: amends(sdk.Amendment{UID: "b", Title: "Talk"}), want: untouched, warning: "the UID of no event"},
		"when is false":   {tool: amends(sdk.Amendment{UID: "a", Title: "Talk"}), when: `when = mail.from != "kim@example.org"`, want: untouched},
		"an echo":         {tool: returns(func(*sdk.Event) {}), more: `egress = ["a.example:443"]`, want: untouched},
		"handed back":     {tool: returns(func(e *sdk.Event) { e.Title, e.Review = "Talk", "look" }), want: "Talk@Gym PTC@Hall", held: "tool_hold"},
		"another day":     {tool: returns(func(e *sdk.Event) { e.Start = sdk.Date(2027, 4, 1) }), want: untouched, warning: "more of \"PTC\" than its title"},
		"a newer version": {tool: returns(func(e *sdk.Event) { e.Sequence++ }), want: untouched + " PTC@Gym"},
		"suggestions": {want: "Talk@Gym Talk@Hall", tool: func(call sdk.Call) sdk.Result {
			return sdk.Result{Amendments: []sdk.Amendment{{UID: "a", Title: call.Suggestions[0].Title}}}
		}},
		"links": {want: "PTC@https://a.example/ PTC@Hall", tool: func(call sdk.Call) sdk.Result {
			return sdk.Result{Amendments: []sdk.Amendment{{UID: "a", Location: call.Links[0].URL}}}
		}},
	} {
		block := "tool %[1]q {\nplugin = \"p\"\n%[2]s\nallow { argv = [] }\non %[1]q {\nargv = []\n%[3]s\n}\n}\n"
		settings, err := config.Parse("a.hcl", []byte(fmt.Sprintf(block, "mail", "", "")+fmt.Sprintf(block, "text", c.more, c.when)))
		check(t, err)
		reading, err := Reader{settings, c.tool, time.Now}.Read(t.Context(), "t", []byte("From: Kim@example.org\r\n\r\n"), Consent{})
		check(t, err)
		var events, held []string
		for _, e := range reading.Events {
			events = append(events, e.Title+"@"+e.Location)
		}
		for _, hold := range reading.Holds {
			held = append(held, string(hold.Code))
		}
		warned := strings.Join(reading.Warnings, "\n")
		if strings.Join(events, " ") != c.want || strings.Join(held, " ") != c.held || !strings.Contains(warned, c.warning) || c.warning == "" && warned != "" {
			t.Errorf("%s: got %q, held for %q, with the warnings %q", name, events, held, warned)
		}
		if (reading.Shown()[0].Review != "") != (c.held != "") {
			t.Errorf("%s: extract shows %+v", name, reading.Shown()[0])
		}
	}
}

func TestItsOwnDigestIsNotRead(t *testing.T) {
	r := newRig(t)
	mail, err := r.Accept(t.Context(), Arrival{Raw: []byte("From: ann@home.example\r\nX-Emaildrop: notice\r\n\r\n"), Way: store.Polled})
	check(t, err)
	if mail = r.process(mail); mail.State != store.Ignored {
		t.Errorf("got %+v", mail)
	}
}

func TestAMailThatIsSetAsideIsNews(t *testing.T) {
	r := newRig(t)
	check(t, r.Store.Update(t.Context(), func(tx store.Tx) error { return tx.AddListener("push", sdk.HookNotify, time.Now()) }))
	r.before = func(sdk.Call) error { return tool.ErrFailed }
	mail := r.process(r.arrive(store.Polled))
	posts, err := r.Store.Read(t.Context()).Posts("push", true, 9)
	if err != nil || len(posts) != 1 || posts[0].Kind != sdk.NoticeFailing || posts[0].Subject != mail.ID || posts[0].Event.Sender != "kim@example.org" {
		t.Errorf("got %+v, %v", posts, err)
	}
}
