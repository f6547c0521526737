package reader

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/fixture"
	"github.com/emaildrop/emaildrop/sdk"
)

func blank(width, height int) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))) // a buffer cannot fail
	return file.Bytes()
}

func readWith(t *testing.T, raw string, documents ...sdk.Document) *sdk.Result {
	t.Helper()
	call := call(raw)
	call.WantsParts, call.Documents = len(documents) == 0, documents
	result, err := Read(t.Context(), call)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func withAttached(parts ...string) string {
	return mail("News", multipart("mixed", append([]string{plain("See attached.")}, parts...)...))
}

func TestWhichPartsAreOffered(t *testing.T) {
	for _, c := range []fileCase{
		{"a flyer", withAttached(attached("application/octet-stream", "a", blank(600, 800))), "image/png"},
		{"a small screenshot", withAttached(attached("image/png", "image001.png", blank(700, 300))), "image/png quiet"},
		{"a picture by itself", string(blank(600, 800)), "image/png whole"},
		{"a scan", withAttached(attached("application/pdf", "a.pdf", fixture.PDF("/I Do", ""))), "application/pdf"},
		{"a scan by itself", string(fixture.PDF("/I Do", "")), "application/pdf whole"},
		{"an old Word file", withAttached(attached("application/octet-stream", "a.doc", []byte("\xd0\xcf\x11\xe0"))), "application/msword"},
		{"a logo", withAttached(attached("image/png", "logo.png", blank(600, 800))), ""},
		{"a signature's emblem", withAttached(attached("image/png", "image001.png", blank(300, 200))), ""},
		{"a pixel", withAttached(attached("image/png", "o.png", blank(1, 1))), ""},
		{"a divider", withAttached(attached("image/png", "line.png", blank(1200, 30))), ""},
	} {
		got := ""
		for _, part := range readWith(t, c.raw).Parts {
			got += part.Type + map[bool]string{true: " quiet"}[part.Reason == ""] + map[bool]string{true: " whole"}[part.Whole]
			if len(part.Data) == 0 {
				t.Errorf("%s has no data", c.name)
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestDataIsHandedOnOnlyIfWantedAndWithinTheLimit(t *testing.T) {
	raw := withAttached(slices.Repeat([]string{attached("image/png", "a.png", blank(300, 300))}, sdk.MaxParts+1)...)
	if parts := read(t, raw).Parts; len(parts[0].Data) > 0 {
		t.Error("data that nobody wants was handed on")
	}
	if parts := readWith(t, raw).Parts; len(parts[sdk.MaxParts-1].Data) == 0 || len(parts[sdk.MaxParts].Data) > 0 || !strings.Contains(parts[sdk.MaxParts].Reason, "at most") {
		t.Errorf("the last part: %+v", parts[sdk.MaxParts])
	}
}

func TestADocumentIsReadWithItsOwnMail(t *testing.T) {
	inner := strings.Replace(withAttached(attached("image/png", "a.png", blank(600, 800))), "Mon, 1 Mar", "Wed, 10 Mar", 1)
	raw := mail("Fwd: News", multipart("mixed", plain("FYI"), part("message/rfc822", inner)))
	const source, words = "the flyer, read by ocr", "From: the PTA\nThe Spring Concert is tomorrow at 6:00 pm."
	document := sdk.Document{Part: readWith(t, raw).Parts[0].ID, Source: source, Type: "text/plain", Data: []byte(words)}
	result := readWith(t, raw, document)
	if starts(result) != told || result.Events[0].FoundIn != source || len(result.Parts) > 0 || !strings.Contains(result.Mail.Text, source) {
		t.Errorf("got %+v", result)
	}
}

func TestWordsThatMayBeMisreadHoldTheirEvent(t *testing.T) {
	const rows = "Date | Time | Event\nMarch 11 | 6:00 pm | Spring Concert\nMarch 19 | 3:00 pm | Book Fair"
	result := readWith(t, withAttached(), sdk.Document{Source: "a scan", Type: "text/plain", Data: []byte(rows), Unsure: []string{"19"}})
	if e := result.Events; len(e) != 2 || strings.Contains(e[0].Review, "misread") || !strings.Contains(e[1].Review, `"19" may have been misread`) {
		t.Errorf("got %+v", e)
	}
	result = readWith(t, withAttached(), sdk.Document{Source: "a scan", Type: "text/plain", Data: []byte("Tue 6l8l2 at 9;4O"), Unsure: []string{"6l8l2"}})
	if len(result.Events) > 0 || !strings.Contains(strings.Join(result.Warnings, ""), "hard to read") {
		t.Errorf("got %+v", result)
	}
}

func TestATranscriptWithNoDateInFiguresIsHeld(t *testing.T) {
	result := readWith(t, withAttached(), sdk.Document{Source: "a scan", Type: "text/plain", Data: []byte("# Blood Drive\nAPRIL\n\nTuesday, 10 AM to 4 PM")})
	if len(result.Events) != 1 || result.Events[0].Review == "" {
		t.Errorf("got %+v", result.Events)
	}
}

func TestTwoRowsOfOneDayAreTwoEvents(t *testing.T) {
	const rows = "Date | Time | Event\nThursday, March 11, 2027 | | Book Fair\nThursday, March 11, 2027 | 6 PM | Math Night"
	if events := read(t, withAttached(attached("text/plain", "a.txt", []byte(rows)))).Events; len(events) != 2 {
		t.Errorf("got %+v", events)
	}
}

func TestWhatALinkLeadsToIsRead(t *testing.T) {
	for mediaType, c := range map[string]struct{ data, want string }{
		"text/html; charset=iso-8859-1": {"<p>" + concertText, told},
		"application/pdf":               {string(flyer()), told},
		"text/plain":                    {concert("PUBLISH"), invited},
	} {
		result := readWith(t, mail("News", plain("Our newsletter: https://a.example/1")), sdk.Document{Part: "link", Source: "the link", Type: mediaType, Data: []byte(c.data)})
		if starts(result) != c.want || result.Events[0].FoundIn != "the link" || len(result.Parts)+len(result.Warnings) > 0 {
			t.Errorf("%s: got %+v", mediaType, result)
		}
	}
}

func TestWhichLinkHoldsTheNews(t *testing.T) {
	const at = "https://alder.example"
	html := func(subject, source string) string {
		return mail(subject, part("text/html", strings.ReplaceAll(source, `"/`, `"`+at+"/")))
	}
	long := strings.Repeat("<p>The children have been working hard on their projects.", 30)
	for _, c := range []fileCase{
		{"named by its text", html("Hello", `<a href="/u">Unsubscribe</a><p>Read <a href="/n">this week's newsletter</a>`), "/n"},
		{"named by its sentence", html("Hello", `<p>To leave the newsletter, opt out <a href="/u">here</a>. The bulletin is <a href="/n">here</a>.`), "/n"},
		{"named by the line above", mail("Hello", plain("Der Elternbrief steht bereit:\n\n"+at+"/n")), "/n"},
		{"named by the subject", html("March newsletter", `<p>Dear families, we hope that you enjoy it. Kind regards<p><a href="/n">Read it</a>`), "/n"},
		{"beside an event", html("Hello", "<p>"+concertText+`<p>All else is in <a href="/n">the newsletter</a>`), "/n"},
		{"a bare link", mail("Look", plain(at+"/n")), "/n"},
		{"a stub", html("Hello", `<a href="/n">View in your browser</a>`), "/n"},
		{"a PDF in a long mail", html("Hello", long+`<p><a href="/m.pdf">March calendar</a>`), "/m.pdf"},
		{"a calendar", html("Hello", long+`<p><a href="/all.ics">Subscribe</a>`), "/all.ics"},
		{"a copy of the mail", html("Hello", `<a href="/n">View this newsletter in your browser</a><p>`+concertText), ""},
		{"a copy of the event", html("Hello", "<p>"+concertText+`<p><a href="/e.ics">Add to calendar</a>`), ""},
		{"small print", html("Hello", long+`<p><a href="/terms.pdf">Terms</a> <a href="/n">Newsletter</a>`), ""},
		{"a signature", mail("Thanks", plain("Thanks!\n"+at)), ""},
		{"unsubscribing by text", html("Newsletter", `<a href="/1">Unsubscribe from this newsletter</a>`), ""},
		{"unsubscribing by address", html("Newsletter", `<a href="/unsub?id=1">Newsletter</a>`), ""},
		{"unsubscribing by header", "List-Unsubscribe: <" + at + "/1>\n" + html("Newsletter", `<a href="/1">here</a>`), ""},
		{"signing in", html("Newsletter", `<p>Sign in <a href="/1">here</a> to read the newsletter`), ""},
		{"signing in by subject", mail("Your login link", plain(at+"/1")), ""},
		{"quoted", mail("Re: Hello", plain("Thanks\n> Our newsletter: "+at+"/n")), ""},
	} {
		got := ""
		for _, part := range read(t, c.raw).Parts {
			got += strings.TrimPrefix(part.URL, at)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
