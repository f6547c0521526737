package reader

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/fixture"
	"github.com/emaildrop/emaildrop/sdk"
)

// This file builds the mail that the other tests read. It is sent on Monday 1 March 2027.

func mail(subject, content string) string {
	return "From: Alder School <office@alder.example>\nDate: Mon, 1 Mar 2027 09:15:00 -0500\n" +
		"Message-ID: <1@alder.example>\nSubject: " + subject + "\n" + content
}

func part(mediaType, content string) string { return "Content-Type: " + mediaType + "\n\n" + content }

func plain(text string) string { return part("text/plain", text) }

func attached(mediaType, name string, data []byte) string {
	var lines strings.Builder
	for text := base64.StdEncoding.EncodeToString(data); text != ""; text = text[min(len(text), 76):] {
		lines.WriteString(text[:min(len(text), 76)] + "\n")
	}
	return fmt.Sprintf("Content-Disposition: attachment; filename=%q\nContent-Transfer-Encoding: base64\n", name) + part(mediaType, lines.String())
}

func multipart(subtype string, parts ...string) string {
	boundary := fmt.Sprint("b", len(strings.Join(parts, "")))
	return part("multipart/"+subtype+"; boundary="+boundary,
		"--"+boundary+"\n"+strings.Join(parts, "\n--"+boundary+"\n")+"\n--"+boundary+"--\n")
}

func calendar(method string, lines ...string) string {
	return "BEGIN:VCALENDAR\nVERSION:2.0\nMETHOD:" + method + "\nBEGIN:VEVENT\n" + strings.Join(lines, "\n") + "\nEND:VEVENT\nEND:VCALENDAR\n"
}

func concert(method string) string {
	return calendar(method, "UID:concert", "SUMMARY:Spring Concert", "DTSTART;TZID=America/New_York:20270311T180000")
}

const (
	concertText  = "The Spring Concert is on Thursday, March 11 at 6:00 pm."
	concertEvent = "2027-03-11T18:00-05"
	fairText     = "The Book Fair is on Friday, March 19 at 3:00 pm."
	fairEvent    = "2027-03-19T15:00-04"

	concertTicket = `{"@context": "https://schema.org", "@type": "EventReservation", "reservationNumber": "A1",
		"reservationFor": {"@type": "Event", "name": "Spring Concert", "startDate": "2027-03-11T18:00:00-05:00"}}`
	concertMarkup = `<script type="application/ld+json">` + concertTicket + `</script>`
)

func flyer() []byte { return fixture.PDF("BT /R 10 Tf ("+concertText+") Tj ET", "") }

func photo(size int) []byte { return append([]byte("\xff\xd8\xff"), make([]byte, size)...) }

func outlookItem(class, text string, attachments ...fixture.Attachment) fixture.Item {
	return fixture.Item{Attachments: attachments, Properties: []fixture.Property{
		{ID: 0x001a, Value: class}, {ID: 0x0037, Value: "Spring Concert"}, {ID: 0x1000, Value: text},
		{ID: 0x0039, Value: time.Date(2027, time.March, 10, 15, 0, 0, 0, time.UTC)},
		{Set: fixture.Appointment, ID: 0x820d, Value: time.Date(2027, time.March, 11, 23, 0, 0, 0, time.UTC)},
	}}
}

func call(raw string) *sdk.Call {
	now := time.Date(2027, time.March, 2, 15, 0, 0, 0, time.UTC)
	return &sdk.Call{Raw: []byte(raw), Now: now, Zone: "America/New_York", DateOrder: sdk.MonthFirst}
}

func read(t *testing.T, raw string) *sdk.Result {
	t.Helper()
	result, err := Read(t.Context(), call(raw))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// starts lists the origin and start of each event.
func starts(result *sdk.Result) string {
	var words []string
	for _, event := range result.Events {
		words = append(words, string(event.Origin), event.Start.Instant().Format("2006-01-02T15:04Z07"))
	}
	return strings.Join(words, " ")
}
