package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode"

	"github.com/emaildrop/emaildrop/broker"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func open(tb testing.TB, dir string) *Log {
	tb.Helper()
	log, err := Open(dir)
	must(tb, err)
	tb.Cleanup(func() { must(tb, log.Close()) })
	return log
}

// fill appends n entries, numbered from 1 in Size.
func fill(t *testing.T, log *Log, tool string, n int) {
	t.Helper()
	for i := range n {
		must(t, log.Append(Entry{Trace: "t" + strconv.Itoa(i%3), Kind: KindMail, Tool: tool, Size: int64(i + 1)}))
	}
}

func read(tb testing.TB, dir string, filter Filter) (found []Entry) {
	tb.Helper()
	for e, err := range Read(dir, filter) {
		must(tb, err)
		found = append(found, e)
	}
	return found
}

func contents(t *testing.T, dir string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, currentName))
	must(t, err)
	return string(data)
}

func rewrite(t *testing.T, dir, text string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, currentName), []byte(text), 0o600))
}

func verifies(t *testing.T, dir string, lines int) Report {
	t.Helper()
	report, err := Verify(dir)
	if err != nil || report.Lines != lines {
		t.Fatalf("got %+v, %v, want %d intact lines", report, err, lines)
	}
	return report
}

// child runs the current test in another process, which finds dir in its environment.
func child(t *testing.T, dir string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "AUDIT_TEST_DIR="+dir)
	return cmd
}

func TestLinesHaveTheFieldsThatScriptsCountOn(t *testing.T) {
	dir := t.TempDir()
	recorder := open(t, dir).Recorder("", "")
	must(t, recorder.Decided(broker.Decision{}))
	recorder.Closed(broker.Tunnel{})
	lines := strings.Split(contents(t, dir), "\n")
	for i, want := range []string{"target allowed reason", "sent received duration_ms"} {
		var fields map[string]json.RawMessage
		must(t, json.Unmarshal([]byte(lines[i]), &fields))
		for name := range strings.FieldsSeq("time trace kind tool " + want) {
			if fields[name] == nil {
				t.Errorf("%s has no %s", lines[i], name)
			}
		}
	}
}

func TestHostileTextStaysOneBoundedLine(t *testing.T) {
	dir := t.TempDir()
	log := open(t, dir)
	const hostile = "a\n{\"kind\":\"mail\"}\x1b[2J\x7f\u009b\u202e\u2028é<" + hashField
	must(t, log.Append(Entry{Tool: hostile, Reason: "\xff"}))
	long := strings.Repeat("\x00", 1<<16)
	must(t, log.Append(Entry{
		Trace: long, Kind: Kind(long), Tool: long, Hook: long, Backend: long, Source: long, Digest: long, UID: long,
		Action: long, Target: long, Address: long, Reason: long, Argv: slices.Repeat([]string{long}, 1000),
	}))
	text := contents(t, dir)
	if len(text) > maxLine/2 || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
		t.Errorf("the log has %d bytes: %.300q", len(text), text)
	}
	fill(t, open(t, dir), "another", 1)
	verifies(t, dir, 3)
	if found := read(t, dir, Filter{Tool: hostile}); len(found) != 1 {
		t.Errorf("the text did not come back: %+v", found)
	}
}

func TestFilters(t *testing.T) {
	dir := t.TempDir()
	log := open(t, dir)
	log.rotateSize = 1000
	fill(t, log, "t1", 9)
	must(t, log.Recorder("t1", "fetch").Decided(broker.Decision{Target: "a:1", Reason: "unlisted"}))
	must(t, log.Recorder("t1", "fetch").Decided(broker.Decision{Target: "b:1", Allowed: true, Refusal: broker.Unresolved}))
	for filter, want := range map[Filter]int{
		{}: 11, {Trace: "t1"}: 5, {Trace: "t"}: 0, {Tool: "fetch"}: 2, {Denied: true}: 1, {Tool: "t1", Denied: true}: 0,
	} {
		if got := len(read(t, dir, filter)); got != want {
			t.Errorf("%+v: got %d entries, want %d", filter, got, want)
		}
	}
	if got := read(t, dir, Filter{Denied: true})[0].Summary(); got != "denied a:1 (unlisted)" {
		t.Errorf("got the summary %q", got)
	}
	verifies(t, filepath.Join(dir, "no log here"), 0)
}

func TestVerifyNamesTheFirstBadLine(t *testing.T) {
	dir := t.TempDir()
	fill(t, open(t, dir), "tool", 4)
	l := strings.SplitAfter(contents(t, dir), "\n")
	for want, text := range map[string]string{
		"line 2 was edited":       l[0] + strings.Replace(l[1], "t1", "t9", 1) + l[2] + l[3],
		"line 4 was edited":       l[0] + l[1] + l[2] + strings.Replace(l[3], "{", "{ ", 1),
		"line 3 was edited":       l[0] + l[1] + "\n" + l[2] + l[3],
		"line 3 does not follow":  l[0] + l[1] + l[3],
		"line 2 does not follow":  l[0] + l[2] + l[1] + l[3],
		"line 4 does not follow":  l[0] + l[1] + l[2] + l[2] + l[3],
		"line 1 is not where the": l[1] + l[2] + l[3],
	} {
		rewrite(t, dir, text)
		if _, err := Verify(dir); err == nil || !strings.Contains(err.Error(), "audit.jsonl, "+want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnyChangedByteIsFound(t *testing.T) {
	dir := t.TempDir()
	fill(t, open(t, dir), "tool", 2)
	text := contents(t, dir)
	for i := range len(text) {
		rewrite(t, dir, text[:i]+string(text[i]^1)+text[i+1:])
		if report, err := Verify(dir); err == nil && !report.Torn {
			t.Errorf("a change to byte %d went unseen", i)
		}
	}
}

func TestRemovedFileIsFound(t *testing.T) {
	dir := t.TempDir()
	log := open(t, dir)
	log.rotateSize = 1
	fill(t, log, "tool", 4)
	verifies(t, dir, 4)
	must(t, os.Remove(filepath.Join(dir, "audit.000002.jsonl")))
	if _, err := Verify(dir); err == nil || !strings.Contains(err.Error(), "audit.000003.jsonl, line 1 does not follow") {
		t.Errorf("got %v", err)
	}
}

func TestCrashAtAnyByteIsGotOver(t *testing.T) {
	dir := t.TempDir()
	fill(t, open(t, dir), "tool", 2)
	text := contents(t, dir)
	for cut := range len(text) {
		left := text[:cut]
		rewrite(t, dir, left)
		whole, torn := strings.Count(left, "\n"), cut-strings.LastIndex(left, "\n")-1
		if report := verifies(t, dir, whole); report.Torn != (torn > 0) {
			t.Fatalf("cut at %d: got %+v", cut, report)
		}
		if text[cut] == '\n' { // only the newline is missing, so the line is kept
			whole, torn = whole+1, 0
		}
		log := open(t, dir)
		fill(t, log, "after", 1)
		must(t, log.Close())
		verifies(t, dir, whole+1)
		if got := read(t, dir, Filter{Tool: "after"})[0].Torn; got != int64(torn) {
			t.Fatalf("cut at %d: %d torn bytes were noted, want %d", cut, got, torn)
		}
	}
}

func TestFullDiskLeavesTheChainWhole(t *testing.T) {
	dir := os.Getenv("AUDIT_TEST_DIR")
	if dir == "" { // the limit is for a whole process
		dir = t.TempDir()
		if output, err := child(t, dir).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		verifies(t, dir, 2)
		return
	}
	log := open(t, dir)
	fill(t, log, "before", 1)
	before := contents(t, dir)
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(len(before) + 50), Max: limit.Max}))
	err := log.Append(Entry{Tool: "lost"})
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	if err == nil || contents(t, dir) != before {
		t.Fatalf("got %v and %q", err, contents(t, dir))
	}
	fill(t, log, "after", 1)
}

func TestProcessesShareOneChainWhileItIsFollowed(t *testing.T) {
	const writers, each = 4, 300
	if dir := os.Getenv("AUDIT_TEST_DIR"); dir != "" {
		log := open(t, dir)
		log.rotateSize = 16 << 10
		fill(t, log, strconv.Itoa(os.Getpid()), each)
		return
	}
	dir := t.TempDir()
	for range writers {
		cmd := child(t, dir)
		must(t, cmd.Start())
		defer func() { must(t, cmd.Wait()) }()
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	last, total, head := make(map[string]int64), 0, origin
	for e, err := range Follow(ctx, dir, Filter{}) {
		must(t, err)
		if last[e.Tool]++; e.Size != last[e.Tool] || e.Prev != head {
			t.Fatalf("entry %d is out of order: %+v", total, e)
		}
		if head, total = e.Hash, total+1; total == writers*each {
			break
		}
	}
	if report := verifies(t, dir, writers*each); report.Head != head {
		t.Errorf("followed %d entries to %s, but the head is %s", total, head, report.Head)
	}
	if n, _ := lastRotated(dir); n < 10 {
		t.Errorf("the log was rotated only %d times", n)
	}
}

func TestFollowGoesOnAcrossRotationUntilCancelled(t *testing.T) {
	dir := t.TempDir()
	log := open(t, dir)
	log.rotateSize = 600
	fill(t, log, "0", 1)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen []string
	for e, err := range Follow(ctx, dir, Filter{Trace: "t0"}) {
		must(t, err)
		if seen = append(seen, e.Tool); len(seen) < 8 {
			fill(t, log, strconv.Itoa(len(seen)), 3)
		} else {
			cancel()
		}
	}
	if fmt.Sprint(seen) != "[0 1 2 3 4 5 6 7]" {
		t.Errorf("got %v", seen)
	}
}

func FuzzLog(f *testing.F) {
	line, _, _ := seal(Entry{Kind: KindMail}, origin)
	f.Add(string(line) + "junk\n\x00\x00")
	f.Fuzz(func(t *testing.T, text string) {
		dir := t.TempDir()
		rewrite(t, dir, text)
		_, _ = Verify(dir)
		fill(t, open(t, dir), "last", 1)
		var last Entry
		for e, err := range Read(dir, Filter{}) {
			if err == nil {
				last = e
			}
		}
		if last.Tool != "last" {
			t.Errorf("after %q, the new entry reads %+v", text, last)
		}
	})
}

func TestReadTraceFindsWhatReadDoes(t *testing.T) {
	dir := t.TempDir()
	log := open(t, dir)
	log.rotateSize = 20 << 10
	for i := range 400 {
		must(t, log.Append(Entry{Trace: fmt.Sprintf("t%03d", i/4), Kind: []Kind{KindMail, KindArgv, KindArgv, KindCalendar}[i%4]}))
	}
	all := read(t, dir, Filter{})
	for i := 0; i < len(all); i += 4 {
		// The last is a clock that was put back since the mail came.
		for _, began := range []time.Time{{}, all[i].Time.Add(clockSlack), all[i].Time.Add(time.Hour)} {
			if got := ReadTrace(dir, all[i].Trace, began); len(got) != 4 || got[0].Hash != all[i].Hash {
				t.Fatalf("trace %s since %v: %+v", all[i].Trace, began, got)
			}
		}
	}
	for e, err := range entries(dir, Filter{}, all[390].Time, func() bool { return false }) {
		must(t, err)
		if at := slices.IndexFunc(all, func(other Entry) bool { return other.Hash == e.Hash }); at < 350 || at > 390 {
			t.Errorf("a search for line 390 began at %d", at)
		}
		break
	}
}
