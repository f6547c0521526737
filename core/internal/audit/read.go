package audit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"
)

const followInterval = 100 * time.Millisecond

// A Filter picks the entries that match all its fields that are not zero.
type Filter struct {
	// Trace also matches the lines of each batch that the trace went into.
	Trace, Tool string
	Denied      bool
}

// A search applies a filter to the lines of a log, in their order.
type search struct {
	Filter
	// clue is in every matching line, so that most others need not be decoded.
	clue []byte
	// batches has, by tool, the last batch that the trace went into. A tool
	// writes one batch at a time.
	batches map[string]string
}

func newSearch(f Filter) *search {
	s := &search{Filter: f, batches: map[string]string{}}
	text := cmp.Or(f.Trace, f.Tool)
	escaped := strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\<>&`, r) })
	if text != "" && !escaped {
		s.clue = []byte(text)
	} else if text == "" && f.Denied {
		s.clue = []byte(`"allowed":false`)
	}
	return s
}

func (s *search) mayMatch(line []byte) bool {
	for _, batch := range s.batches {
		if bytes.Contains(line, []byte(batch)) {
			return true
		}
	}
	return bytes.Contains(line, s.clue)
}

func (s *search) matches(e Entry) bool {
	traced := s.Trace == "" || s.Trace == e.Trace
	if s.Trace != "" && traced && e.Kind == KindBatch {
		s.batches[e.Tool] = e.Batch
	}
	for _, batch := range s.batches {
		traced = traced || batch == e.Trace
	}
	return traced && (s.Tool == "" || s.Tool == e.Tool) && (!s.Denied || e.Denied())
}

// Read returns the matching entries of dataDir's log, oldest first, across
// rotated files. A line that cannot be decoded gives an error, after which the
// caller may go on. A folder with no log has no entries.
func Read(dataDir string, filter Filter) iter.Seq2[Entry, error] {
	return entries(dataDir, filter, time.Time{}, func() bool { return false })
}

// Follow is like [Read], but then waits for new entries until ctx ends.
func Follow(ctx context.Context, dataDir string, filter Filter) iter.Seq2[Entry, error] {
	return entries(dataDir, filter, time.Time{}, func() bool {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(followInterval):
			return true
		}
	})
}

// entries calls wait at the end of the log, to learn whether to look again.
func entries(dataDir string, filter Filter, since time.Time, wait func() bool) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		lines := newScanner(dataDir)
		defer lines.close()
		if !since.IsZero() {
			lines.seek(since)
		}
		search := newSearch(filter)
		for more := true; more; {
			line, err := lines.scan()
			switch {
			case errors.Is(err, io.EOF):
				more = wait()
			case err != nil:
				yield(Entry{}, fmt.Errorf("reading the audit log: %w", err))
				return
			case search.mayMatch(line):
				var e Entry
				if err := json.Unmarshal(line, &e); err != nil {
					more = yield(Entry{}, fmt.Errorf("%s: %w", lines.place(), err))
				} else if search.matches(e) {
					more = yield(e, nil)
				}
			}
		}
	}
}
