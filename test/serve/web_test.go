package serve

import (
	"bytes"
	"encoding/base64"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/emersion/go-ical"
)

func TestFeed(t *testing.T) {
	t.Parallel()
	h := newHome(t, behindMTA, senders, "feed "+anyPort).start()
	zoned := func(title string) string {
		return strings.NewReplacer("DTSTART:", "DTSTART;TZID=Europe/Berlin:", "T150000Z", "T150000").Replace(invite{title: title}.String())
	}
	h.send(zoned("Swim"), zoned("Chess"), invite{title: "Waiting", from: stranger}.String())
	h.settle()

	feed := h.where("feed")
	first := h.get(feed)
	calendar, err := ical.NewDecoder(strings.NewReader(first.body)).Decode()
	must(t, err)
	must(t, ical.NewEncoder(io.Discard).Encode(calendar)) // which checks what RFC 5545 requires
	if !slices.Equal(properties(first.body, "SUMMARY"), []string{"Chess", "Swim"}) || len(properties(first.body, "TZID")) != 1 {
		t.Errorf("the feed is:\n%s", first.body)
	}
	contains(t, first.header.Get("Content-Type"), "text/calendar")

	ifChanged := http.Header{"If-None-Match": {first.header.Get("ETag")}}
	if got := h.request("GET", feed, ifChanged, ""); got.status != http.StatusNotModified {
		t.Errorf("with no change: %d", got.status)
	}
	h.send(invite{title: "Swim", sequence: 1, cancelled: true}.String())
	h.settle()
	if got := h.request("GET", feed, ifChanged, ""); !slices.Equal(properties(got.body, "SUMMARY"), []string{"Chess"}) {
		t.Errorf("after a cancellation: %+v", got)
	}

	oldFeed, oldPage := pathOf(t, feed), pathOf(t, h.where("page"))
	if got := h.get(h.origin() + strings.TrimSuffix(oldFeed, "calendar.ics")); got.status != http.StatusUnauthorized {
		t.Errorf("the feed's secret on the page: %d", got.status)
	}
	h.stop()
	if h.start(); pathOf(t, h.where("feed")) != oldFeed {
		t.Error("a restart ended the subscription")
	}
	h.stop()
	h.start("--new-tokens")
	root := strings.TrimSuffix(h.where("feed"), pathOf(t, h.where("feed")))
	for _, path := range []string{"/", "/calendar.ics", "/healthz", oldFeed, oldPage, pathOf(t, h.where("page")) + "calendar.ics"} {
		if got := h.get(root + path); got.status != http.StatusNotFound {
			t.Errorf("%s on the feed's port: %d", path, got.status)
		}
	}
}

func pathOf(t *testing.T, address string) string {
	t.Helper()
	parsed, err := url.Parse(address)
	must(t, err)
	return parsed.Path
}

func TestPageGuards(t *testing.T) {
	t.Parallel()
	h := newHome(t, withSMTP).start()
	h.send(invite{title: "Private", from: stranger}.String())
	h.settle()
	page, accept := h.where("page"), "review/"+h.only("review").ID.String()+"/accept"
	for _, c := range []struct {
		method, url string
		header      http.Header
		status      int
	}{
		{"GET", page, nil, 200},
		{"GET", page, http.Header{"Host": {"localhost:8725"}}, 200},
		{"GET", page + "static/page.css", nil, 200},
		{"GET", page + "mails/99", nil, 404},
		{"GET", h.origin() + "/", nil, 401},
		{"GET", h.origin() + "/guess/", nil, 401},
		{"GET", h.origin() + "/mails/1", nil, 401},
		{"POST", h.origin() + "/guess/" + accept, nil, 401},
		{"GET", page, http.Header{"Host": {"rebound.example"}}, 403},
		{"GET", page, http.Header{"Host": {"localhost.rebound.example"}}, 403},
		{"GET", h.origin() + "/healthz", http.Header{"Host": {"rebound.example"}}, 403},
		{"GET", page + accept, nil, 405},
		{"POST", page + accept, http.Header{"Origin": {"http://elsewhere.example"}}, 403},
		{"POST", page + accept, http.Header{"Origin": {"http://127.0.0.1:1"}}, 403},
		{"POST", page + accept, http.Header{"Origin": {"null"}}, 403},
		{"POST", page + accept, http.Header{"Sec-Fetch-Site": {"same-site"}}, 403},
	} {
		got := h.request(c.method, c.url, c.header, "")
		if got.status != c.status || c.status != 200 && strings.Contains(got.body, "Private") {
			t.Errorf("%s %s with %v: %d, want %d", c.method, c.url, c.header, got.status, c.status)
		}
		policy := got.header.Get("Content-Security-Policy")
		if contains(t, policy, "default-src 'none'", "frame-ancestors 'none'", "form-action 'self'"); strings.Contains(policy, "unsafe") {
			t.Errorf("the policy is %q", policy)
		}
	}
	h.only("review")
	h.request("POST", page+accept, http.Header{"Origin": {h.origin()}}, "")
	h.awaitTitles(h.calendar(), "Private")
}

// submit posts a form of the page, and waits for what follows from it.
func (h *home) submit(action, form string, status int) {
	h.Helper()
	if got := h.request("POST", h.where("page")+action, nil, form); got.status != status {
		h.Fatalf("%s with %q: %+v", action, form, got)
	}
	h.settle()
}

func TestPageActions(t *testing.T) {
	t.Parallel()
	h := newHome(t, behindMTA, senders).start()
	waiting := func(mail invite) string {
		h.send(mail.String())
		h.settle()
		return "review/" + h.only("review").ID.String()
	}
	item := waiting(invite{title: "Party", from: stranger})
	h.submit(item+"/accept", "start=soon", http.StatusBadRequest)
	h.submit(item+"/trust", "sender=*@elsewhere.example", http.StatusBadRequest)
	h.submit(item+"/trust", "sender="+stranger, http.StatusSeeOther)
	h.send(invite{title: "Picnic", from: stranger, sequence: 1}.String())
	h.awaitTitles(h.calendar(), "Party", "Picnic")

	h.submit(waiting(invite{title: "Sale", from: "ads@shop.example"})+"/ignore", "sender=ads@shop.example", http.StatusSeeOther)
	h.send(invite{title: "Another sale", from: "ads@shop.example"}.String())
	h.settle()
	contains(t, h.get(h.where("page")+"history").body, "ignored", "Accept after all")

	party := "events/" + h.list("events")[0].ID.String()
	h.submit(party+"/edit", "title=Birthday", http.StatusSeeOther)
	h.awaitTitles(h.calendar(), "Birthday", "Picnic")
	h.submit(party+"/delete", "", http.StatusSeeOther)
	h.awaitTitles(h.calendar(), "Picnic")
	h.submit(party+"/undo", "", http.StatusSeeOther)
	h.submit("mails/1/retry", "", http.StatusSeeOther)
	contains(t, h.get(h.where("page")+"mails/1").body, "Invitation: Party", "mail-reader", "calendar-writer")

	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, content := range map[string]string{"a.eml": invite{title: "Dragged in", from: "bo@far.example"}.String(), "b.bin": unreadable} {
		part, err := form.CreateFormFile("file", name)
		must(t, err)
		_, err = io.WriteString(part, content)
		must(t, err)
	}
	must(t, form.Close())
	h.request("POST", h.where("page")+"upload", http.Header{"Content-Type": {form.FormDataContentType()}}, body.String())
	h.settle()
	h.awaitTitles(h.calendar(), "Birthday", "Picnic", "Dragged in")
	contains(t, h.get(h.where("page")).body, "b.bin", "not a mail", "Try again")
}

func TestHostileTitleStaysText(t *testing.T) {
	t.Parallel()
	const title = "<script>alert(1)</script>\"><img src=x> \x1b[2J\u009b31m ../../escaped\r\nATTENDEE:mailto:x@elsewhere.example"
	encoded := "=?utf-8?b?" + base64.StdEncoding.EncodeToString([]byte(title)) + "?="
	mail := strings.Replace(invite{title: "TITLE", uid: "../../escaped", from: stranger}.String(), "Invitation: TITLE", encoded, 1)
	mail = strings.Replace(mail, "TITLE", strings.ReplaceAll(title, "\r\n", `\n`), 1)

	h := newHome(t, withSMTP, "feed "+anyPort).start()
	h.send(mail)
	h.settle()
	page, item := h.where("page"), h.only("review").ID.String()
	pages, texts := []string{h.get(page).body}, []string{h.run("review"), h.run("review", "--json")}
	h.submit("review/"+item+"/accept", "", http.StatusSeeOther)
	// The reader tidies a title, but what is typed into the form arrives as it is.
	for range 2 {
		pages = append(pages, h.get(page).body, h.get(page+"history").body, h.get(page+"mails/1").body)
		files := calendarFiles(h.calendar())
		if len(files) != 1 {
			t.Fatalf("the calendar holds %q", files)
		}
		texts = append(texts, h.run("events"), h.run("events", "--json"), h.run("mails"), h.run("audit"), h.log(),
			strings.ReplaceAll(read(files[0]), "\r\n", "\n"), strings.ReplaceAll(h.get(h.where("feed")).body, "\r\n", "\n"))
		h.submit("events/"+h.only("events").ID.String()+"/edit", "title="+url.QueryEscape(title), http.StatusSeeOther)
	}

	for _, page := range pages {
		if contains(t, page, "&lt;script&gt;alert(1)"); strings.Contains(page, "<script>") || strings.Contains(page, "<img src=x") {
			t.Errorf("markup got through:\n%s", page)
		}
	}
	for _, text := range texts {
		if contains(t, strings.ReplaceAll(text, "\n ", ""), "../../escaped"); strings.Contains(text, "\nATTENDEE") {
			t.Errorf("a line of its own got through:\n%s", text)
		}
	}
	for _, shown := range append(pages, texts...) {
		if strings.ContainsAny(shown, "\x1b\u009b\r") {
			t.Errorf("a control character got through: %q", shown)
		}
	}
	if escaped, _ := filepath.Glob(filepath.Join(h.dir, "escaped*")); len(escaped) > 0 {
		t.Errorf("the UID became a path: %q", escaped)
	}
}
