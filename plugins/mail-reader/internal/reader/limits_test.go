package reader

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/message"
)

func TestRefusalsNameTheCause(t *testing.T) {
	deep := plain(concertText)
	for range message.MaxDepth + 1 {
		deep = multipart("mixed", deep)
	}
	for _, c := range []fileCase{
		{"empty", "", "empty"},
		{"blank", "\xef\xbb\xbf \r\n", "empty"},
		{"junk", strings.Repeat("\x00\x93\x01z", 100), "binary data"},
		{"an archive", "\x1f\x8b\x08", "archive"},
		{"too large", strings.Repeat("a", maxMessage+1), "64 MiB"},
		{"parts too deep", mail("", deep), "32 deep"},
		{"too many parts", mail("", multipart("mixed", slices.Repeat([]string{plain("a")}, message.MaxParts)...)), "2000 parts"},
		{"HTML too deep", strings.Repeat("<div>", 600), "nested"},
		{"too many tags", strings.Repeat("<br>", 100_001), "100000 tags"},
	} {
		if _, err := Read(t.Context(), call(c.raw)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestWhatIsCutOffGivesAWarning(t *testing.T) {
	deep := mail("", plain(concertText))
	for range maxAttachedDepth + 1 {
		deep = mail("", part("message/rfc822", deep))
	}
	wide := part("message/rfc822", mail("", multipart("mixed", slices.Repeat([]string{plain("a")}, maxFiles/2)...)))
	events := func(count int, description string) string {
		var lines []string
		for i := range count {
			lines = append(lines, fmt.Sprintf("UID:%d\nSUMMARY:a\nDTSTART:20270311T180000Z\nDESCRIPTION:%s", i, description))
		}
		return calendar("PUBLISH", strings.Join(lines, "\nEND:VEVENT\nBEGIN:VEVENT\n"))
	}
	var days []string
	for i := range 900 {
		days = append(days, time.Date(2027, time.March, 12+i, 18, 0, 0, 0, time.UTC).Format("20060102T150405Z"))
	}
	for _, c := range []fileCase{
		{"mail within mail", deep, "8 deep"},
		{"parts of attached mail", mail("", multipart("mixed", wide, wide)), "first 2000 parts"},
		{"text", strings.Repeat("lorem ipsum\n", 100_000), "first 1 MiB"},
		{"one long line", strings.Repeat("lorem ipsum ", 100_000), "first 1 MiB"},
		{"a body", mail("", plain(strings.Repeat("a", maxSource+1))), "16 MiB"},
		{"events", events(maxEvents+1, ""), "only 5000 events"},
		{"events with many dates", events(100, "a\nRRULE:FREQ=DAILY\nEXDATE:"+strings.Join(days, ",")), "events were kept"},
	} {
		result := read(t, c.raw)
		if got := strings.Join(result.Warnings, "\n"); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		if wire, err := result.MarshalBinary(); err != nil || len(wire) > 24<<20 || result.UnmarshalBinary(wire) != nil {
			t.Errorf("%s: the result has %d bytes, %v", c.name, len(wire), err)
		}
	}
}

func TestExportIsReadWholeOrWhatIsToComeFirst(t *testing.T) {
	const coming = 100
	for count, want := range map[int]int{2000: 2001, maxEvents + 1000: maxEvents} {
		now := call("").Now.UTC()
		entries := []string{"UID:weekly\nSUMMARY:Choir\nDTSTART:19900101T180000Z\nRRULE:FREQ=WEEKLY"}
		for i := range count {
			entries = append(entries, fmt.Sprintf("UID:%d\nSUMMARY:Lesson\nDTSTART:%s", i, now.AddDate(0, 0, i-count+coming+1).Format("20060102T150405Z")))
		}
		result := read(t, calendar("PUBLISH", strings.Join(entries, "\nEND:VEVENT\nBEGIN:VEVENT\n")))
		events := result.Events
		if len(events) != want || (len(result.Warnings) == 0) != (want > count) {
			t.Fatalf("of %d: %d events, and the warnings %q", count, len(events), result.Warnings)
		}
		if events[0].UID != "weekly" || events[1].UID != fmt.Sprint(count-want+1) || events[want-1].UID != fmt.Sprint(count-1) {
			t.Errorf("of %d: kept %s, and %s to %s", count, events[0].UID, events[1].UID, events[want-1].UID)
		}
	}
}

func mailWithPhotos() string {
	photos := slices.Repeat([]string{attached("image/jpeg", "photo.jpg", photo(3<<20))}, 6)
	return mail("Photos", multipart("mixed", append(photos, plain(concertText))...))
}

func TestPhotosAreNotDecoded(t *testing.T) {
	c := call(mailWithPhotos())
	read(t, concertText) // so that tables built at first use are not counted
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	result, err := Read(t.Context(), c)
	runtime.ReadMemStats(&after)
	if err != nil || starts(result) != told {
		t.Fatalf("got %+v, %v", result, err)
	}
	if spent := after.TotalAlloc - before.TotalAlloc; spent > 1<<20 {
		t.Errorf("a mail of %d bytes took %d bytes to read", len(c.Raw), spent)
	}
}

func BenchmarkRead(b *testing.B) {
	newsletter := func(items int) string {
		item := `<table role=presentation><tr><td style="font:14px Arial;color:#222"><h2>News</h2><p>` + fairText +
			strings.Repeat(" Thank you to all who helped.", 10) + "</p></td></tr></table>\n"
		return mail("News", part("text/html", strings.Repeat(item, items)))
	}
	for _, c := range []struct{ name, raw string }{
		{"plain", mail("News", plain(concertText+strings.Repeat("\nThank you to all who helped.", 40)))},
		{"invitation", mail("Spring Concert", part("text/calendar", concert("REQUEST")))},
		{"newsletter", newsletter(20)},
		{"newsletter10x", newsletter(200)},
		{"photos", mailWithPhotos()},
	} {
		b.Run(c.name, func(b *testing.B) {
			call := call(c.raw)
			b.SetBytes(int64(len(c.raw)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Read(b.Context(), call); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
