package audit

import (
	"bytes"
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
	Trace, Tool string
	Denied      bool
}

func (f Filter) matches(e Entry) bool {
	return (f.Trace == "" || f.Trace == e.Trace) && (f.Tool == "" || f.Tool == e.Tool) && (!f.Denied || e.Denied())
}

// clue returns bytes that every matching line holds, so that most others need
// not be decoded.
func (f Filter) clue() []byte {
	for _, text := range []string{f.Trace, f.Tool} {
		escaped := strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\<>&`, r) })
		if text != "" && !escaped {
			return []byte(text)
		}
	}
	if f.Denied {
		return []byte(`"allowed":false`)
	}
	return nil
}

// Read returns the matching entries of dataDir's log, oldest first, across
// rotated files. A line that cannot be decoded gives an error, after which the
// caller may go on. A folder with no log has no entries.
func Read(dataDir string, filter Filter) iter.Seq2[Entry, error] {
	return entries(dataDir, filter, func() bool { return false })
}

// Follow is like [Read], but then waits for new entries until ctx ends.
func Follow(ctx context.Context, dataDir string, filter Filter) iter.Seq2[Entry, error] {
	return entries(dataDir, filter, func() bool {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(followInterval):
			return true
		}
	})
}

// entries calls wait at the end of the log, to learn whether to look again.
func entries(dataDir string, filter Filter, wait func() bool) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		lines := newScanner(dataDir)
		defer lines.close()
		clue := filter.clue()
		for more := true; more; {
			line, err := lines.scan()
			switch {
			case errors.Is(err, io.EOF):
				more = wait()
			case err != nil:
				yield(Entry{}, fmt.Errorf("reading the audit log: %w", err))
				return
			case bytes.Contains(line, clue):
				var e Entry
				if err := json.Unmarshal(line, &e); err != nil {
					more = yield(Entry{}, fmt.Errorf("%s: %w", lines.place(), err))
				} else if filter.matches(e) {
					more = yield(e, nil)
				}
			}
		}
	}
}
