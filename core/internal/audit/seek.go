package audit

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sort"
	"time"
)

// clockSlack allows for a time that was rounded when it was stored.
const clockSlack = 10 * time.Millisecond

// ReadTrace is [Read] for a trace that began no earlier than a time. It passes
// over what is older, so a recent trace costs the same however long the log is.
func ReadTrace(dataDir, trace string, began time.Time) (found []Entry) {
	// A clock that was put back leaves the log out of order.
	for _, since := range []time.Time{began.Add(-clockSlack), {}} {
		for entry, err := range entries(dataDir, Filter{Trace: trace}, since, func() bool { return false }) {
			if err == nil { // a damaged line is for [Verify] to report
				found = append(found, entry)
			}
		}
		if len(found) > 0 && (found[0].Kind == KindMail || since.IsZero()) {
			return found
		}
		found = nil
	}
	return nil
}

// seek passes over lines from before a time. It may stop early, and lines are then numbered from there.
func (s *scanner) seek(since time.Time) {
	numbers, _ := rotated(s.dir) // scan will report it
	old := sort.Search(len(numbers), func(i int) bool {
		file, err := os.Open(filepath.Join(s.dir, fmt.Sprintf(rotatedName, numbers[i])))
		if err != nil {
			return true
		}
		defer file.Close()
		_, older := olderUpTo(file, sizeOf(file), since)
		return !older
	})
	if old > 0 {
		s.next = numbers[old-1] + 1
	}
	if s.open() != nil {
		return
	}
	const step = 4 << 10
	steps := sort.Search(int(sizeOf(s.file)/step), func(i int) bool {
		_, older := olderUpTo(s.file, int64(i+1)*step, since)
		return !older
	})
	s.offset, _ = olderUpTo(s.file, int64(steps)*step, since)
}

// olderUpTo returns where the last whole line before an offset ends, if that line is from before a time.
func olderUpTo(file io.ReaderAt, offset int64, since time.Time) (end int64, older bool) {
	line, rest, err := tail(file, offset)
	var e Entry
	if err != nil || json.Unmarshal(line, &e) != nil || !e.Time.Before(since) {
		return 0, false
	}
	return offset - int64(len(rest)), true
}

func sizeOf(file *os.File) int64 {
	info, err := file.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}
