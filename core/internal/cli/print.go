package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/term"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/sdk"
)

// say prints one line. Whatever it holds stays on that line, as text.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.stdout, plain.Line(fmt.Sprintf(format, args...)))
}

// complain prints to standard error. Further lines are indented, so that text
// from a mail cannot pass for a message of ours.
func (a *app) complain(text string) {
	fmt.Fprintln(a.stderr, "emaildrop:", strings.ReplaceAll(plain.Block(text), "\n", "\n  "))
}

func (a *app) warn(source string, warnings []string) {
	for _, warning := range warnings {
		a.complain(strings.TrimPrefix(source+": warning: ", ": ") + warning)
	}
}

// A table prints rows with their columns aligned.
type table struct{ *tabwriter.Writer }

func (a *app) table() table { return table{tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)} }

func (t table) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = plain.Line(cell)
	}
	fmt.Fprintln(t, strings.Join(cells, "\t"))
}

// summary words an event on one line.
func summary(e sdk.Event, zone *time.Location) string {
	return calendar.When(e, zone) + "  " + headline(e)
}

func headline(e sdk.Event) string {
	text := calendar.Titled(e).Title
	if text == "" {
		text = "(no title)"
	}
	if e.Location != "" {
		text += " @ " + plain.Clip(e.Location, 60)
	}
	if e.Kind == sdk.KindDeadline {
		text += " (deadline)"
	}
	if calendar.Repeats(e) {
		text += " (repeats)"
	}
	return text
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// guarded escapes a chamber's output for a terminal. A pipe gets the very bytes.
func guarded(w io.Writer) io.Writer {
	if isTerminal(w) {
		return plain.Writer(w)
	}
	return w
}
