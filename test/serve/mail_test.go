package serve

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-smtp"
)

const (
	office   = "office@school.example"
	stranger = "kim@elsewhere.example"
)

// An invite is a mail with a calendar part. The zero value of a field is a default.
type invite struct {
	title, uid, from string
	sequence         int
	cancelled        bool
	// forged says that the user's provider could not confirm the sender.
	forged bool
}

// day is always ahead, since polled mail about the past is passed over.
func day(ahead int) time.Time { return time.Now().UTC().AddDate(0, 0, 20+ahead) }

func header(from, subject, verdict string) string {
	_, domain, _ := strings.Cut(from, "@")
	return fmt.Sprintf("Authentication-Results: mx.home.example; dmarc=%s header.from=%s\r\n"+
		"From: %s\r\nTo: ann@home.example\r\nSubject: %s\r\nDate: %s\r\nMIME-Version: 1.0\r\n",
		verdict, domain, from, subject, day(-21).Truncate(24*time.Hour).Format(time.RFC1123Z))
}

func (i invite) String() string {
	from, verdict, method, status := cmp.Or(i.from, office), "pass", "REQUEST", "CONFIRMED"
	if i.forged {
		verdict = "fail"
	}
	if i.cancelled {
		method, status = "CANCEL", "CANCELLED"
	}
	return header(from, "Invitation: "+i.title, verdict) + strings.Join([]string{
		"Content-Type: text/calendar; charset=utf-8; method=" + method, "",
		"BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//school//EN", "METHOD:" + method, "BEGIN:VEVENT",
		"UID:" + cmp.Or(i.uid, i.title), fmt.Sprint("SEQUENCE:", i.sequence), "STATUS:" + status, "DTSTAMP:20260101T090000Z",
		"ORGANIZER:mailto:" + from, "SUMMARY:" + i.title, day(i.sequence).Format("DTSTART:20060102") + "T150000Z", "DURATION:PT1H",
		"END:VEVENT", "END:VCALENDAR", "",
	}, "\r\n")
}

// letter is a mail in plain text.
func letter(from, subject, text string) string {
	return header(from, subject, "pass") + "Content-Type: text/plain; charset=utf-8\r\n\r\n" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n"
}

// unreadable is a file that is no mail at all.
const unreadable = "\x00\x01\x02\xff\xfe\x00\x00\x00"

func (h *home) send(mails ...string) {
	h.Helper()
	for _, mail := range mails {
		must(h.T, h.trySend(mail))
	}
}

func (h *home) trySend(mail string) error {
	client, err := smtp.Dial(h.where("smtp"))
	if err != nil {
		return err
	}
	defer client.Close()
	return client.SendMail("bounces@school.example", []string{"ann@home.example"}, strings.NewReader(mail))
}

// properties returns the values that a calendar has for a property, sorted.
func properties(calendar, name string) (values []string) {
	for line := range strings.Lines(strings.NewReplacer("\r\n ", "", "\n ", "").Replace(calendar)) {
		if value, ok := strings.CutPrefix(line, name+":"); ok {
			values = append(values, strings.TrimRight(value, "\r\n"))
		}
	}
	slices.Sort(values)
	return values
}

func calendarFiles(folder string) []string {
	files, _ := filepath.Glob(filepath.Join(folder, "*.ics"))
	return files
}

func titlesIn(folder string) []string {
	var all strings.Builder
	for _, file := range calendarFiles(folder) {
		all.WriteString(read(file))
	}
	return properties(all.String(), "SUMMARY")
}
