package main

import (
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

const (
	page = "http://127.0.0.1:8725/token/"
	// hostile tries to forge a header and a line, to ping a channel, and to hide a link.
	hostile = "Fête\r\nClick: https://evil.example\x1b[2J\u202e =?utf-8?q?=0A?= <!channel> @all [x](https://evil.example)"
)

type object = map[string]string

// at is a time in September 2026, in Berlin. sdktest's today is Monday the 14th.
func at(day, hour, minute int) sdk.Time {
	return sdk.Time{Wall: time.Date(2026, time.September, day, hour, minute, 0, 0, time.UTC), Zone: sdk.Zone{Name: "Europe/Berlin"}}
}

func waits(title string) sdk.Notice {
	return sdk.Notice{
		ID: 7, Kind: sdk.NoticeWaiting, Verb: "add", Reason: "the sender is not trusted", URL: page + "review/3",
		Event: sdk.Event{UID: "u", Title: title, Start: at(16, 19, 0), Sender: "kim@club.example"},
	}
}

func notifying(notices ...sdk.Notice) sdk.Call {
	return sdk.Call{Hook: sdk.HookNotify, Argv: []string{"send"}, Zone: "Europe/Berlin", Page: page, Notices: notices}
}

type received struct {
	http.Header
	body string
}

func try(t *testing.T, settings string, status int, call sdk.Call) (got received, _ error) {
	t.Helper()
	chamber := sdktest.Chamber{Plugin: plugin(), Egress: []string{"push.example:443"}, Handlers: map[string]http.Handler{
		"push.example:443": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			got = received{r.Header, string(body)}
			if r.Method != http.MethodPost || r.URL.Path != "/secret-topic" {
				t.Errorf("got %s %s", r.Method, r.URL)
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
		}),
	}}
	call.Settings = sdk.Settings(`{"url": "https://push.example/secret-topic", ` + settings + `}`)
	_, err := chamber.Call(t.Context(), call)
	return got, err
}

func send(t *testing.T, settings string, call sdk.Call) received {
	t.Helper()
	got, err := try(t, settings, http.StatusOK, call)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOneNoticeLeadsToItsItem(t *testing.T) {
	got := send(t, `"format": "ntfy", "token": "tk"`, notifying(waits("Choir")))
	same(t, got.Get("Title")+"|"+got.Get("Click")+"|"+got.Get("Authorization"), "Add this? Choir|"+page+"review/3|Bearer tk")
	same(t, got.body, "When: Wed 16 Sep, 19:00\nFrom: kim@club.example\nWhy: the sender is not trusted\n"+page+"review/3")

	if got = send(t, `"format": "ntfy", "links": false`, notifying(waits("A"), waits("B"))); strings.Contains(fmt.Sprint(got), "token") {
		t.Errorf("the page's secret was sent: %v", got)
	}
}

func TestABatchIsOneShortMessageWithFailuresFirst(t *testing.T) {
	call := notifying(sdk.Notice{Kind: sdk.NoticeChanged, Event: sdk.Event{Title: "Swim", Start: at(18, 9, 0)}, Was: sdk.Event{Start: at(17, 9, 0)}})
	call.Notices = append(call.Notices, sdk.Notice{Kind: sdk.NoticeFailing, Part: "imap", Reason: "wrong password"})
	got := send(t, `"format": "ntfy"`, call)
	same(t, got.Get("Title")+"|"+got.Get("Priority"), "emaildrop: 1 failing, 1 changed|high")
	same(t, got.body, "emaildrop needs you: imap fails\nWhy: wrong password\n\nChanged: Swim\nWhen: Fri 18 Sep, 09:00 (was Thu 17 Sep, 09:00)")

	for range 200 {
		call.Notices = append(call.Notices, waits(strings.Repeat("😀", 900)))
	}
	if got = send(t, `"format": "ntfy"`, call); len(got.body) > 4096 || !strings.HasSuffix(got.body, "more on the page") {
		t.Errorf("got %d bytes:\n%s", len(got.body), got.body)
	}
}

func TestTextFromMailStaysText(t *testing.T) {
	notice := waits(hostile)
	notice.Reason, notice.Event.Location = hostile, hostile

	push := send(t, `"format": "ntfy"`, notifying(notice))
	title, err := new(mime.WordDecoder).DecodeHeader(push.Get("Title"))
	if err != nil || !strings.HasPrefix(title, "Add this? Fête Click: ") || strings.Contains(title, "=?") || push.Get("Click") != notice.URL {
		t.Errorf("got the header %v, and the title %q, %v", push.Header, title, err)
	}
	if strings.ContainsAny(title+push.body, "\r\x1b\u202e") || strings.Count(push.body, "\n") != 4 {
		t.Errorf("got %q and %q", title, push.body)
	}

	var chat slackMessage
	if err := json.Unmarshal([]byte(send(t, `"format": "slack"`, notifying(notice)).body), &chat); err != nil {
		t.Fatal(err)
	}
	for _, active := range []string{"<", "@all", "]("} {
		if strings.Contains(chat.Text, active) || !strings.Contains(chat.Text, "kim@club.example") {
			t.Errorf("%s is in %q", active, chat.Text)
		}
	}

	var d document
	if err := json.Unmarshal([]byte(send(t, `"format": "json"`, notifying(notice)).body), &d); err != nil {
		t.Fatal(err)
	}
	n := d.Notices[0]
	same(t, fmt.Sprintln(d.Type, n.ID, n.Kind, n.Event.Start, n.Event.Title), "notify 7 waiting 2026-09-16T19:00:00+02:00 "+hostile+"\n")
}

func TestDigest(t *testing.T) {
	call := notifying(waits("Choir"), sdk.Notice{Kind: sdk.NoticeFailing, Part: "imap", Reason: "wrong password"})
	call.Hook, call.Omitted, call.Events = sdk.HookDigest, 2, []sdk.Event{
		{Title: "Hotel", Start: at(13, 15, 0), End: at(17, 11, 0)},
		{Title: "Book fair", Start: sdk.Date(2026, time.September, 14), AllDay: true},
		{Title: "Dentist", Location: "Elm St", Start: at(14, 15, 0), End: at(14, 16, 0)},
		{Title: "Piano", Start: at(14, 16, 0)},
		{Title: "Past midnight", Start: sdk.At(time.Date(2026, time.September, 14, 22, 30, 0, 0, time.UTC))},
		{Title: "Leo: Swim", Start: at(16, 17, 0)},
		{Title: "Mia: Judo", Start: at(16, 17, 30), End: at(16, 19, 0)},
		{Title: "Trip money", Kind: sdk.KindDeadline, Start: sdk.Date(2026, time.September, 18), AllDay: true},
	}
	got := send(t, `"format": "ntfy"`, call)
	same(t, got.Get("Title"), "Mon 14 Sep: 4 events today, 1 failure, 1 deadline, 1 clash, 3 items wait")
	same(t, got.body, `Today
- all day  Hotel
- all day  Book fair
- 15:00  Dentist, Elm St
- 16:00  Piano

Failing
- emaildrop needs you: imap fails: wrong password

Deadlines this week
- Fri 18 Sep  Trip money

Clashes this week
- Wed 16 Sep, 17:00 Leo: Swim, and 17:30 Mia: Judo

Waiting for you
- Add this? Choir (Wed 16 Sep, 19:00) `+page+`review/3
- and 2 more

`+page)
}

func TestFailuresNameTheCureAndNotTheTopic(t *testing.T) {
	for _, c := range []struct {
		settings string
		status   int
		want     string
	}{
		{`"format": "ntfy"`, 302, "put the address that it leads to"},
		{`"format": "slack"`, 403, "check the token"},
		{`"format": "json"`, 503, "answered 503"},
		{`"format": "pigeon"`, 200, `make it "ntfy"`},
		{`"format": "mail"`, 200, "must begin with smtps://"},
		{`"format": "ntfy", "url": "https://other.example/secret-topic"`, 200, "cannot reach other.example"},
		{`"format": "mail", "url": "smtp://a.example", "to": "nobody"`, 200, "give one or more addresses"},
		{`"format": "mail", "url": "smtp://a.example", "cleartext": true, "username": "a"`, 200, "never sent in clear"},
	} {
		_, err := try(t, c.settings, c.status, sdk.Call{Argv: []string{"check"}})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret-topic") {
			t.Errorf("%s, %d: got %v, want %s", c.settings, c.status, err, c.want)
		}
	}
}
