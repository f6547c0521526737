package reader

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/fixture"
)

type fileCase struct{ name, raw, want string }

const (
	told    = "prose " + concertEvent
	invited = "invitation " + concertEvent
	booked  = "booking " + concertEvent
	request = "IPM.Schedule.Meeting.Request"
)

func check(t *testing.T, cases []fileCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			result := read(t, c.raw)
			if got := starts(result); got != c.want {
				t.Errorf("got %q, want %q; warnings: %q", got, c.want, result.Warnings)
			}
			for _, event := range result.Events {
				if event.Stamp.IsZero() {
					t.Errorf("%q has no stamp", event.Title)
				}
			}
		})
	}
}

func kindsOfFile() []fileCase {
	letter := mail("News", plain(concertText))
	return []fileCase{
		{"eml", letter, told},
		{"mbox", "From office@alder.example Mon Mar  1 14:15:00 2027\n" + letter, told},
		{"emlx", "220\n" + letter + "\n<?xml version=\"1.0\"?>\n<plist></plist>", told},
		{"eml in UTF-16", "\xff\xfe" + string(fixture.UTF16(letter)), told},
		{"pasted text", "The Spring Concert is next week, on Thursday, March 11 at 6:00 pm.", told},
		{"pasted fields", "Event: Spring Concert\nDate: March 11\nTime: 6:00 pm", told},
		{"html", "<html><p>" + concertText + "<p hidden>" + fairText, told},
		{"JSON-LD", concertTicket, booked},
		{"ics", "\xef\xbb\xbf" + concert("PUBLISH"), invited},
		{"ics below a note", fairText + "\n" + concert("PUBLISH"), invited + " prose " + fairEvent},
		{"pdf", string(flyer()), told},
		{"docx", string(fixture.Word("<w:p><w:r><w:t>" + concertText + "</w:t></w:r></w:p>")), told},
		{"rtf", `{\rtf1 ` + concertText + `}`, told},
		{"msg", string(outlookItem("IPM.Note", "The Spring Concert is tomorrow at 6:00 pm.").MSG()), told},
		{"msg appointment", string(outlookItem("IPM.Appointment", fairText).MSG()), invited},
		{"winmail.dat, still in base64", base64.StdEncoding.EncodeToString(outlookItem(request, "").TNEF()), invited},
		{"winmail.dat", string(outlookItem(request, fairText).TNEF()), invited},
	}
}

func TestFilesAreToldApartByContent(t *testing.T) { check(t, kindsOfFile()) }

func TestAttachmentsAreRead(t *testing.T) {
	with := func(attachment string) string {
		return mail("News", multipart("mixed", plain("See attached."), attachment))
	}
	const anything = "application/octet-stream"
	forwarded := "From: a@example.com\nDate: Wed, 10 Mar 2027 09:00:00 -0500\n" + plain("The Spring Concert is tomorrow at 6:00 pm.")
	nameless := strings.Replace(attached("text/calendar; method=REQUEST;; charset=UTF-8", "", []byte(concert("REQUEST"))), "Content-Disposition", "X", 1)
	inner := outlookItem("IPM.Appointment", "")
	const pkcs7 = "\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07"
	signed := fixture.Bytes("\x30\x80", pkcs7, "\x02\xa0\x80\x30\x80\x02\x01\x01\x31\x00\x30\x80", pkcs7, "\x01\xa0\x80\x24\x80",
		"\x04", byte(len(plain(""))), plain(""), "\x04\x81", byte(len(concertText)), concertText, "\x00\x00")
	check(t, []fileCase{
		{"a nameless base64 calendar", with(nameless), invited},
		{"a calendar under any type", with(attached("image/png", "a.bin", []byte(concert("PUBLISH")))), invited},
		{"a meeting in winmail.dat", with(attached("application/ms-tnef", "winmail.dat", outlookItem(request, "").TNEF())), invited},
		{"a flyer in winmail.dat", with(attached(anything, "winmail.dat", outlookItem("IPM.Note", "", fixture.Attachment{Data: flyer()}).TNEF())), told},
		{"an appointment in a msg in a mail", with(attached(anything, "a.msg", outlookItem("IPM.Note", "", fixture.Attachment{Item: &inner}).MSG())), invited},
		{"mail, counted from its own date", with(part("message/rfc822", forwarded)), told},
		{"mail under any type", with(attached(anything, "a", []byte(forwarded))), told},
		{"a PDF", with(attached(anything, "a", flyer())), told},
		{"mail wrapped in a signature", mail("News", attached("application/pkcs7-mime", "smime.p7m", signed)), told},
		{"a text file", with(attached("text/plain", "a.txt", []byte(concertText))), told},
		{"a table under an odd name", with(attached("text/tab-separated-values", "schedule.tsv", []byte(concertText))), told},
		{"text whose name has a dot", with(attached(anything, "Notes 1.3", []byte(concertText))), told},
		{"text that is called a picture", with(attached("image/png", "a.doc", []byte(concertText))), told},
		{"a contact card", with(attached("text/vcard", "a.vcf", []byte("BEGIN:VCARD\nNOTE:"+concertText))), ""},
	})
}

func TestEachEventComesOnce(t *testing.T) {
	file := func(method string) string { return attached("application/ics", "invite.ics", []byte(concert(method))) }
	both := plain(concertText + "\n\n" + fairText)
	check(t, []fileCase{
		{"an invitation's own body and copy", mail("Invitation", multipart("mixed",
			multipart("alternative", both, part("text/html", concertMarkup), part("text/calendar", concert("REQUEST"))), file("REQUEST"))), invited},
		{"an attached invitation under its own subject", mail("Invitation: Spring Concert", multipart("mixed", both, file("REQUEST"))), invited},
		{"a newsletter with one calendar", mail("News", multipart("mixed", both, file("PUBLISH"))), invited + " prose " + fairEvent},
		{"a newsletter with one request", mail("News", multipart("mixed", both, file("REQUEST"))), invited + " prose " + fairEvent},
		{"a reply", mail("Accepted: Spring Concert", multipart("mixed", both, file("REPLY"))), ""},
		{"a booking, its calendar and one more event", mail("Your ticket", multipart("mixed", part("text/html", concertMarkup+concertText+"<p>"+fairText), file("PUBLISH"))), booked + " prose " + fairEvent},
		{"body and flyer", mail("News", multipart("mixed", both, attached("application/pdf", "a.pdf", flyer()))), told + " prose " + fairEvent},
	})
}

func TestNoDateVanishesBesideABooking(t *testing.T) {
	timed := read(t, mail("Your ticket", part("text/html", concertMarkup+concertText+"<p>"+fairText)))
	if len(timed.Events) != 2 || timed.Events[1].Review == "" {
		t.Errorf("got %+v, want the fair for review", timed.Events)
	}
	allDay := read(t, mail("Your ticket", part("text/html", concertMarkup+concertText+"<p>The Book Fair is on March 19.")))
	if len(allDay.Events) != 1 || !strings.Contains(strings.Join(allDay.Warnings, ""), "19 March 2027") {
		t.Errorf("got %+v and %q, want a warning of the fair", allDay.Events, allDay.Warnings)
	}
}

func TestPastedMailIsDatedFromItsHeaders(t *testing.T) {
	for _, text := range []string{
		"From: Ann Lee <ann@example.org>\nSent: Monday, January 11, 2021 9:14 AM\nTo: Bo\nSubject: Lunch\n\nLunch is tomorrow at 1pm.",
		"From: Lee, Ann\r\nSent: 11 January 2021 09:14\r\nTo: Bo\r\nSubject: Lunch\r\nLunch is tomorrow at 1pm.",
		"\n\nFrom:\tAnn Lee\nSent:\tMon 1/11/2021 9:14 AM\nTo:\tBo\nSubject:\tLunch\n\nLunch is tomorrow at 1pm.",
		"Von: Ann Lee\nGesendet: Montag, 11. Januar 2021 09:14\nAn: Bo\nBetreff: Essen\n\nDas Essen ist morgen um 13 Uhr.",
	} {
		if events := read(t, text).Events; len(events) != 1 || events[0].Start.Wall.Format(time.DateTime) != "2021-01-12 13:00:00" {
			t.Errorf("%q: got %+v", text, events)
		}
	}
}

func TestBouncesAndReceiptsGiveNothing(t *testing.T) {
	original := part("message/rfc822", mail("Invitation", part("text/calendar", concert("REQUEST"))))
	check(t, []fileCase{
		{"a bounce", mail("Undeliverable", multipart("report", plain(concertText), original)), ""},
		{"a read receipt", mail("Read", multipart("mixed", plain(concertText), part("message/disposition-notification", ""))), ""},
		{"a bounce in plain text", "From: MAILER-DAEMON@example.com\nSubject: " + concertText + "\n\n" + concertText, ""},
		{"Outlook's", string(outlookItem("REPORT.IPM.Note.NDR", concertText).MSG()), ""},
	})
}

func TestChoiceOfAlternative(t *testing.T) {
	for _, c := range []struct{ name, plain, html, want string }{
		{"an empty plain part", "", "<p>" + concertText, concertText},
		{"a plain stub", "Your mail program cannot show this.", "<p>" + concertText, concertText},
		{"an HTML stub", concertText, `<img src="a.png"><a href="b">View online</a>`, concertText},
		{"hidden text that the plain part repeats", "Hello. " + concertText, "Hello.<p hidden>" + concertText, "Hello."},
		{"HTML that is refused", concertText, strings.Repeat("<div>", 600), concertText},
	} {
		result := read(t, mail("News", multipart("alternative", plain(c.plain), part("text/html", c.html))))
		if result.Mail.Text != c.want {
			t.Errorf("%s: got %q", c.name, result.Mail.Text)
		}
	}
}

func TestAddressesInPlainTextAreNoTags(t *testing.T) {
	const text = "<brian@example.com>\n<divya@example.com>\n<p.lee@example.com>"
	if got := read(t, text).Mail.Text; got != text {
		t.Errorf("got %q", got)
	}
}

func TestMailHasHeadersAndAllText(t *testing.T) {
	result := read(t, mail("=?utf-8?q?M=C3=A4rz=0A=1B?=", multipart("mixed", plain(fairText), attached("application/pdf", "a.pdf", flyer()))))
	m := result.Mail
	got := strings.Join([]string{m.MessageID, m.From, m.FromName, m.Subject, m.Sent.Format(time.RFC3339), m.Text}, "|")
	if want := "1@alder.example|office@alder.example|Alder School|März|2027-03-01T09:15:00-05:00|" + fairText + "\n\n" + concertText; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, event := range result.Events {
		if event.Evidence == "" || !strings.Contains(m.Text, event.Evidence) {
			t.Errorf("the evidence %q is not in the text", event.Evidence)
		}
	}
}

func TestOutdoorIsSetOnInvitations(t *testing.T) {
	events := read(t, calendar("PUBLISH", "UID:a", "SUMMARY:Picnic", "LOCATION:Alder Park", "DTSTART:20270311T180000Z")).Events
	if len(events) != 1 || !events[0].Outdoor {
		t.Errorf("got %+v", events)
	}
}

func TestWhatCannotBeReadGivesAWarning(t *testing.T) {
	with := func(attachment string) string {
		return mail("News", multipart("mixed", plain("See attached."), attachment))
	}
	for _, c := range []fileCase{
		{"an image", with(attached("image/jpeg", "flyer.jpg", photo(100))), `"flyer.jpg" was not read: images are read only by OCR`},
		{"a logo", with(attached("image/jpeg", "logo.jpg", photo(100))), ""},
		{"a part left out of an emlx", with("X-Apple-Content-Length: 9\n" + attached("application/pdf", "a.pdf", nil)), ".partial.emlx"},
		{"a small image in the body", with("Content-ID: <a>\n" + part("image/gif", "GIF89a")), ""},
		{"a signature", with(attached("application/pkcs7-signature", "smime.p7s", []byte("0\x80\x06\x00"))), ""},
		{"a body that is an image", mail("News", part("text/html", `<img src="https://alder.example/1.png" width=600>`)), "mostly an image"},
		{"a scan", with(attached("application/pdf", "scan.pdf", fixture.PDF("/I Do", ""))), "no text layer"},
		{"slides", with(attached("application/zip", "a.pptx", []byte("PK\x03\x04"))), "cannot read"},
		{"a damaged winmail.dat", with(attached("application/ms-tnef", "winmail.dat", outlookItem(request, "").TNEF()[:60])), "cut short"},
		{"S/MIME", mail("News", attached("application/pkcs7-mime", "smime.p7m", []byte("0\x80\x06\x00"))), "encrypted"},
		{"PGP", mail("News", plain("-----BEGIN PGP MESSAGE-----\n")), "encrypted"},
		{"unknown binary data", with(attached("application/octet-stream", "plan.bin", []byte("\x00\x01\x02"))), `"plan.bin" was not read`},
		{"sound", with(attached("application/octet-stream", "a", []byte("ID3\x00\x01\x02"))), ""},
		{"an unknown charset", mail("News", part("text/plain; charset=utf-7", "M+AOQ-rz")), `unknown charset "utf-7"`},
		{"damaged base64", mail("News", "Content-Transfer-Encoding: base64\n"+plain("b25l\n*")), "read only in part"},
		{"a missing boundary", mail("News", part("multipart/mixed", "Hello")), "could not be told apart"},
		{"selectors that would take for ever", mail("News", part("text/html", "<style>a i i i i i i i i {color:red}</style>"+strings.Repeat("<i>", 99))), "style sheet"},
		{"a bad Date", "From: a@example.com\nDate: soon\n\nHello", "counted from 2 March 2027"},
	} {
		result := read(t, c.raw)
		got := strings.Join(result.Warnings, "\n")
		for _, part := range result.Parts {
			got += part.Name + " was not read: " + part.Reason
		}
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range kindsOfFile() {
		f.Add(c.raw)
	}
	f.Add(mail("News", multipart("alternative", plain(concertText), part("text/html", concertMarkup), part("text/calendar", concert("REQUEST")))))
	f.Fuzz(func(t *testing.T, raw string) {
		result, err := Read(t.Context(), call(raw))
		if err != nil {
			return
		}
		if _, err := result.MarshalBinary(); err != nil || !utf8.ValidString(result.Mail.Text) {
			t.Errorf("the result cannot be sent: %v", err)
		}
	})
}
