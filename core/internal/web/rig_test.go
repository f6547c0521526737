package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/cascadia"
	"github.com/hashicorp/go-hclog"
	"golang.org/x/net/html"

	"github.com/emaildrop/emaildrop/core/internal/agent"
	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

// A rig is the page on a real store, on Monday 1 March 2027. Its reader finds what the test says.
type rig struct {
	*testing.T
	agent   *agent.Agent
	handler http.Handler
	reading *sdk.Result
	mails   int
}

func newRig(t *testing.T, blocks ...string) *rig {
	t.Helper()
	r := &rig{T: t}
	t.Setenv("EMAILDROP_DATA_DIR", t.TempDir())
	builtIn, err := os.ReadFile("../../../emaildrop.hcl")
	r.must(err)
	settings, err := config.Load("", fmt.Appendf(builtIn, "\nzone = \"Europe/London\"\nsenders { authserv_id = \"mx.example\" }\n%s\n", strings.Join(blocks, "\n")))
	r.must(err)
	db, err := store.Open(t.Context(), settings.DataDir)
	r.must(err)
	log, err := audit.Open(settings.DataDir)
	r.must(err)
	t.Cleanup(func() { r.must(errors.Join(db.Close(), log.Close())) })
	now := func() time.Time { return time.Date(2027, time.March, 1, 9, 0, 0, 0, settings.Zone) }
	r.agent = agent.New(agent.Reader{Config: settings, Tools: r, Now: now}, db, ledger.New(db, log, now), hclog.NewNullLogger())
	r.handler = (&Page{Agent: r.agent, Token: "token", Health: func(context.Context) (Health, error) { return Health{}, nil }}).Handler()
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) Call(_ context.Context, _ *config.Tool, call sdk.Call, _ *tool.Budget) (*sdk.Result, error) {
	if _, subject, _ := strings.Cut(string(call.Raw), "Subject: "); strings.HasSuffix(subject, "\n\n") { // a header alone
		return &sdk.Result{Mail: sdk.Mail{Subject: strings.TrimSpace(subject)}}, nil
	}
	if r.reading == nil {
		return nil, errors.New("the reader is out of order")
	}
	return r.reading, nil
}

// deliver reads a mail whose sender the provider gave that verdict, or which the user handed in if there is none.
func (r *rig) deliver(from, verdict string, reading *sdk.Result) {
	r.Helper()
	r.mails++
	_, domain, _ := strings.Cut(from, "@")
	raw, way := fmt.Appendf(nil, "Authentication-Results: mx.example; dmarc=%s header.from=%s\nFrom: %s\nSubject: Mail %d\n\nHello", verdict, domain, from, r.mails), store.Polled
	if verdict == "" {
		way = store.Handed
	}
	mail, err := r.agent.Accept(r.Context(), agent.Arrival{Raw: raw, Way: way, Source: "test"})
	r.must(err)
	r.reading = reading
	if _, err = r.agent.Process(r.Context(), mail, nil); reading != nil {
		r.must(err)
	}
}

// kim is not trusted.
const kim = "kim@club.example"

func (r *rig) fromKim(events ...sdk.Event) {
	r.Helper()
	r.deliver(kim, "pass", &sdk.Result{Events: events})
}

func (r *rig) handIn(events ...sdk.Event) {
	r.Helper()
	r.deliver("office@school.example", "", &sdk.Result{Events: events})
}

// hour is an invitation for an hour of a day, counted from the start of March.
func hour(title string, day, from int) sdk.Event {
	start := sdk.Time{Wall: time.Date(2027, time.March, day, from, 0, 0, 0, time.UTC), Zone: sdk.Zone{Name: "Europe/London"}}
	e, _ := calendar.Admit(sdk.Event{UID: title, Origin: sdk.FromInvitation, Title: title, Start: start, End: sdk.Time{Wall: start.Wall.Add(time.Hour), Zone: start.Zone}})
	return e
}

// A screen is a page as a browser with no script has it.
type screen struct {
	*rig
	status int
	root   *html.Node
}

func (r *rig) request(request *http.Request) screen {
	r.Helper()
	reply := httptest.NewRecorder()
	if r.handler.ServeHTTP(reply, request); reply.Code == http.StatusSeeOther {
		to, _, _ := strings.Cut(reply.Header().Get("Location"), "#")
		return r.get(to)
	}
	root, err := html.Parse(reply.Body)
	r.must(err)
	return screen{r, reply.Code, root}
}

func local(path string) string {
	return "http://localhost/token/" + strings.TrimPrefix(path, "/token/")
}

func (r *rig) get(path string) screen {
	r.Helper()
	return r.request(httptest.NewRequest("GET", local(path), nil))
}

func (r *rig) post(path, form string) screen {
	r.Helper()
	request := httptest.NewRequest("POST", local(path), strings.NewReader(form))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return r.request(request)
}

func (s screen) all(selector string) []*html.Node {
	return cascadia.QueryAll(s.root, cascadia.MustCompile(selector))
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func (s screen) text(selector string) string {
	var texts []string
	for _, n := range s.all(selector) {
		for d := range n.Descendants() {
			if d.Type == html.TextNode {
				texts = append(texts, strings.Fields(d.Data)...)
			}
		}
	}
	return strings.Join(texts, " ")
}

func (s screen) wants(selector string, parts ...string) screen {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(s.text(selector), part) {
			s.Fatalf("%s lacks %q; with status %d the page says: %s", selector, part, s.status, s.text("main"))
		}
	}
	return s
}

// press follows a link, or sends a button's form with some "name=value" changed, as after a moment's thought.
func (s screen) press(selector string, changes ...string) screen {
	s.Helper()
	found := s.all(selector)
	if len(found) == 0 {
		s.Fatalf("there is no %s in: %s", selector, s.text("main"))
	}
	button, values := found[0], url.Values{}
	if button.Data == "a" {
		to, _, _ := strings.Cut(attribute(button, "href"), "#")
		return s.get(to)
	}
	form := button
	for form.Data != "form" {
		form = form.Parent
	}
	for _, n := range append(cascadia.QueryAll(form, cascadia.MustCompile("input:not([type=checkbox]):not([type=radio]), [type=radio][checked]")), button) {
		values.Set(attribute(n, "name"), attribute(n, "value"))
	}
	for _, n := range cascadia.QueryAll(form, cascadia.MustCompile("[type=checkbox][checked]")) {
		values.Set(attribute(n, "name"), "on")
	}
	values.Del("shown")
	for _, change := range changes {
		name, value, _ := strings.Cut(change, "=")
		values.Set(name, value)
	}
	action := attribute(button, "formaction")
	if action == "" {
		action = attribute(form, "action")
	}
	return s.post(action, values.Encode())
}

// wantCalendar compares the titles and times from the start of March on.
func (r *rig) wantCalendar(want string) {
	r.Helper()
	found, err := r.agent.Ledger.Between(r.Context(), sdk.Date(2027, 3, 1).Wall, sdk.Date(2027, 3, 31).Wall)
	r.must(err)
	var got []string
	for _, o := range found {
		got = append(got, o.Event.Title+" "+strings.ReplaceAll(calendar.When(o.Event, r.agent.Config.Zone), " Mar 2027", ""))
	}
	if strings.Join(got, "; ") != want {
		r.Fatalf("the calendar has %q, want %q", strings.Join(got, "; "), want)
	}
}
