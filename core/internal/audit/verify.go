package audit

import (
	"errors"
	"fmt"
	"io"
)

// A Report says how much of a log was found intact.
type Report struct {
	Lines int
	// Torn is set if the log ends in part of a line, as a crash leaves it. That
	// is no error: the next append cuts it off, and notes its length.
	Torn bool
	// Head is the hash of the last intact line. As long as the log has a line
	// with this hash and verifies, nothing up to that line has been changed.
	Head string
}

// Verify checks the chain of dataDir's log, across rotated files. The error
// names the file and line of the first one that was edited, or that no longer
// follows the line it was written after.
//
// If the start of the log is missing, as when old files were deleted to make
// room, that is an error too, but the rest is still checked.
func Verify(dataDir string) (Report, error) {
	lines := newScanner(dataDir)
	defer lines.close()
	var report Report
	var noStart error
	for {
		line, err := lines.scan()
		if errors.Is(err, io.EOF) {
			report.Torn = len(lines.partial) > 0
			return report, noStart
		} else if err != nil {
			return report, fmt.Errorf("reading the audit log: %w", err)
		}
		prev, hash, intact := unseal(line)
		switch {
		case !intact:
			return report, errors.Join(noStart, fmt.Errorf("%s was edited: it does not match its hash", lines.place()))
		case report.Lines == 0 && prev != origin:
			noStart = fmt.Errorf("%s is not where the log began: the lines before it were removed or moved", lines.place())
		case report.Lines > 0 && prev != report.Head:
			return report, errors.Join(noStart, fmt.Errorf("%s does not follow the line before it: a line was removed or moved here", lines.place()))
		}
		report.Lines++
		report.Head = hash
	}
}
