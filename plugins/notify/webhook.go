package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

const (
	// maxPush stays under the 4,096 bytes past which ntfy makes a message an attachment.
	maxPush = 4000
	maxText = 100 << 10
)

func post(ctx context.Context, s settings, m message, call *sdk.Call) error {
	header, body := http.Header{"Content-Type": {"application/json"}}, []byte(nil)
	var err error
	switch s.Format {
	case formatNtfy:
		header, body = ntfyHeader(m), []byte(cmp.Or(m.body(maxPush), m.title))
	case formatSlack:
		body, err = json.Marshal(slackMessage{Text: slackText(m.title + "\n" + m.body(maxPush))})
	default:
		body, err = json.Marshal(documentOf(m, call))
	}
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.address.String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	if request.Header = header; s.Token != "" {
		header.Set("Authorization", "Bearer "+strings.TrimSpace(s.Token))
	} else if s.Username != "" {
		request.SetBasicAuth(s.Username, s.Password)
	}

	// To follow a redirect would turn the POST into a GET, which succeeds and sends nothing.
	client := sdk.HTTPClient()
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("cannot reach %s: %w", s.address.Host, failure.Err) // without the secret path
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	return refusal(s.address.Host, response)
}

func refusal(host string, response *http.Response) error {
	cure := ""
	switch status := response.StatusCode; {
	case status/100 == 2:
		return nil
	case status/100 == 3:
		cure = "; put the address that it leads to in the setting url"
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		cure = "; check the token, or the username and password"
	case status == http.StatusNotFound || status == http.StatusGone:
		cure = "; check the setting url"
	}
	reply, _ := io.ReadAll(io.LimitReader(response.Body, 200)) // the status is enough without it
	return fmt.Errorf("%s answered %d %s: %q%s", host, response.StatusCode, http.StatusText(response.StatusCode), bytes.TrimSpace(reply), cure)
}

// ntfyHeader follows docs.ntfy.sh/publish. Without a Markdown or a Template header, the body is only text.
func ntfyHeader(m message) http.Header {
	header := http.Header{"Content-Type": {"text/plain; charset=utf-8"}, "Title": {mime.BEncoding.Encode("UTF-8", headerText(m.title))}}
	if m.link != "" {
		header.Set("Click", m.link)
	}
	if m.urgent {
		header.Set("Priority", "high")
	}
	return header
}

// A slackMessage asks for no markup and no previews: a preview would fetch a stranger's link.
type slackMessage struct {
	Text        string `json:"text"`
	Markdown    bool   `json:"mrkdwn"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

var mention = regexp.MustCompile(`\B@`)

// slackText escapes Slack's three control characters. Mattermost and Discord take
// the same message but read @all and [text](link) in it, so those get a zero-width space.
func slackText(text string) string {
	text = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "](", "]\u200b(").Replace(text)
	return mention.ReplaceAllString(text, "@\u200b")
}

// A document is the body of the json format.
type document struct {
	Type    string       `json:"type"`
	Title   string       `json:"title"`
	Text    string       `json:"text"`
	URL     string       `json:"url,omitempty"`
	Notices []jsonNotice `json:"notices"`
	Omitted int          `json:"omitted"`
	Events  []*jsonEvent `json:"events,omitempty"`
}

type jsonNotice struct {
	ID      int64          `json:"id,omitempty"`
	Kind    sdk.NoticeKind `json:"kind"`
	Verb    string         `json:"verb,omitempty"`
	Part    string         `json:"part,omitempty"`
	Reason  string         `json:"reason,omitempty"`
	Sender  string         `json:"sender,omitempty"`
	Subject string         `json:"subject,omitempty"`
	ByUser  bool           `json:"by_user"`
	URL     string         `json:"url,omitempty"`
	Event   *jsonEvent     `json:"event,omitempty"`
	Was     *jsonEvent     `json:"was,omitempty"`
}

type jsonEvent struct {
	UID      string   `json:"uid"`
	Title    string   `json:"title"`
	Label    string   `json:"label,omitempty"`
	Location string   `json:"location,omitempty"`
	Kind     sdk.Kind `json:"kind"`
	Start    string   `json:"start"`
	End      string   `json:"end,omitempty"`
	AllDay   bool     `json:"all_day"`
}

func documentOf(m message, call *sdk.Call) document {
	d := document{Type: cmp.Or(string(call.Hook), "check"), Title: m.title, Text: m.body(maxText), URL: m.link, Notices: []jsonNotice{}, Omitted: call.Omitted}
	for _, n := range call.Notices {
		d.Notices = append(d.Notices, jsonNotice{
			ID: n.ID, Kind: n.Kind, Verb: n.Verb, Part: n.Part, Reason: n.Reason, Sender: n.Event.Sender, Subject: n.Event.Subject,
			ByUser: n.ByUser, URL: n.URL, Event: eventOf(n.Event), Was: eventOf(n.Was),
		})
	}
	for _, e := range call.Events {
		d.Events = append(d.Events, eventOf(e))
	}
	return d
}

func eventOf(e sdk.Event) *jsonEvent {
	stamp := func(t sdk.Time) string {
		switch {
		case t.IsZero():
			return ""
		case e.AllDay:
			return t.Wall.Format(time.DateOnly)
		}
		return t.Instant().Format(time.RFC3339)
	}
	if e.Title == "" && e.Start.IsZero() {
		return nil
	}
	return &jsonEvent{
		UID: e.UID, Title: e.Title, Label: e.Label, Location: e.Location, Kind: cmp.Or(e.Kind, sdk.KindEvent),
		Start: stamp(e.Start), End: stamp(e.End), AllDay: e.AllDay,
	}
}
