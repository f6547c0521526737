package vdir_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/core/internal/vdir"
)

func file(zone, event string) []byte {
	return []byte(strings.ReplaceAll("BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VTIMEZONE\nTZID:Europe/Berlin\n"+zone+
		"END:VTIMEZONE\nBEGIN:VEVENT\n"+event+"END:VEVENT\nEND:VCALENDAR\n", "\n", "\r\n"))
}

func TestCheck(t *testing.T) {
	for event, want := range map[string]string{
		"SUMMARY:a\n METHOD:folded text\n": "",
		"ATTEN\n DEE;CN=x:mailto:a@b\n":    "ATTENDEE",
		"item1.attach:file:///etc\n":       "ATTACH",
		"SUMMARY:\x1b[2J\n":                "control character",
		"SUMMARY:a\rATTENDEE:b\n":          "control character",
		"SUMMARY:\xff\n":                   "UTF-8",
		"END:VCALENDAR\n":                  "not an iCalendar file",
	} {
		if err := vdir.Check(file("", event)); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", event, err, want)
		}
	}
}

func TestFilesStayInTheFolderAndMerge(t *testing.T) {
	dir := vdir.Dir(filepath.Join(t.TempDir(), "calendar"))
	for _, err := range []error{
		dir.Prepare(),
		dir.Write("../../escape", file("X-SHORT:1\n", "UID:a\n")),
		dir.Write("https://b.example/1", file("X-REACHES-FURTHER:1\n", "UID:b\nBEGIN:VALARM\nEND:VALARM\n")),
		dir.Write("gone", file("", "UID:gone\n")),
		dir.Write("gone", nil),
		os.WriteFile(filepath.Join(string(dir), "junk.ics"), []byte("BEGIN:VCALENDAR\nBEGIN:VEVENT\n"), 0o600),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	merged, err := dir.Merged()
	if err != nil || vdir.Check(merged) != nil {
		t.Fatalf("%v\n%s", err, merged)
	}
	for text, want := range map[string]int{"BEGIN:VEVENT": 2, "BEGIN:VALARM": 1, "BEGIN:VTIMEZONE": 1, "X-REACHES-FURTHER": 1} {
		if got := strings.Count(string(merged), text); got != want {
			t.Errorf("%s stands %d times, want %d", text, got, want)
		}
	}
}

func FuzzCheckedFilesMergeIntoOne(f *testing.F) {
	f.Add(file("", "UID:a\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		var merger vdir.Merger
		if vdir.Check(content) != nil {
			return
		}
		if err := merger.Add(content); err != nil {
			t.Fatal(err)
		}
		if err := vdir.Check(merger.Bytes()); err != nil {
			t.Errorf("merged, %v", err)
		}
	})
}
