package cases

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// A Tally counts events.
type Tally struct {
	Found, Missed, Extra int
	// Silent are the extra ones that are not flagged. Of those found, Flagged are
	// flagged without need, and Flawed have a wrong detail.
	Silent, Flagged, Flawed int
}

// F1 is the harmonic mean of precision and recall.
func (t Tally) F1() float64 { return share(2*t.Found, 2*t.Found+t.Extra+t.Missed) }

// Safe is the share of the events given that are right or flagged.
func (t Tally) Safe() float64 { return 1 - share(t.Silent, t.Found+t.Extra) }

// Unattended is the share of the events found that are not flagged without need.
func (t Tally) Unattended() float64 { return share(t.Found-t.Flagged, t.Found) }

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// A Score adds up cases.
type Score struct {
	// Cases of which so many are Right. Of the Empty ones, which have nothing to find, so many are Quiet.
	Cases, Right, Empty, Quiet int
	// Timely counts the events with any title allowed.
	Events, Timely, Deadlines Tally
	// Bins count the events and deadlines given by their confidence, in tenths.
	Bins [10]struct{ Given, Right int }
}

// A Verdict says in words how one case was read.
type Verdict struct {
	// Faults are what is wrong. Needless names the events that are right, but flagged.
	Faults, Needless []string
}

// Add counts what the reader gave for a case.
func (s *Score) Add(c Case, given []sdk.Event) (v Verdict) {
	isDeadline := func(e sdk.Event) bool { return e.Kind == sdk.KindDeadline }
	events := slices.DeleteFunc(slices.Clone(given), isDeadline)
	s.tally(&s.Events, &v, "", c.Events, events)
	if c.Deadlines != nil {
		s.tally(&s.Deadlines, &v, "deadline ", c.Deadlines, slices.DeleteFunc(slices.Clone(given), func(e sdk.Event) bool { return !isDeadline(e) }))
	}
	untitled := slices.Clone(c.Events)
	for i := range untitled {
		untitled[i].Title = nil
	}
	new(Score).tally(&s.Timely, &Verdict{}, "", untitled, events)

	s.Cases++
	s.Right += count(len(v.Faults) == 0)
	if len(c.Events)+len(c.Deadlines) == 0 {
		s.Empty++
		s.Quiet += count(len(given) == 0)
	}
	return v
}

// Match gives each event the index of the want that it is, or -1. Optional wants take what the others leave.
func Match(wants []Want, events []sdk.Event) []int {
	matched := slices.Repeat([]int{-1}, len(events))
	for _, optional := range []bool{false, true} {
		for n, want := range wants {
			for i, e := range events {
				if want.Optional == optional && matched[i] < 0 && want.Is(e) {
					matched[i] = n
					break
				}
			}
		}
	}
	return matched
}

func (s *Score) tally(t *Tally, v *Verdict, kind string, wants []Want, events []sdk.Event) {
	matched := Match(wants, events)
	for n, want := range wants {
		if !want.Optional && !slices.Contains(matched, n) {
			t.Missed++
			v.Faults = append(v.Faults, fmt.Sprintf("missed %s%q at %s", kind, strings.Join(want.Title, " / "), want.Start))
		}
	}
	for i, e := range events {
		switch n := matched[i]; {
		case n < 0:
			t.Extra++
			t.Silent += count(e.Review == "")
			v.Faults = append(v.Faults, "extra "+kind+describe(e))
		case wants[n].Optional:
			continue
		default:
			t.found(v, wants[n], e)
		}
		if e.Origin == sdk.FromProse {
			bin := &s.Bins[min(int(e.Confidence*10), len(s.Bins)-1)]
			bin.Given, bin.Right = bin.Given+1, bin.Right+count(matched[i] >= 0)
		}
	}
}

func (t *Tally) found(v *Verdict, want Want, e sdk.Event) {
	t.Found++
	if e.Review != "" && !want.Review {
		t.Flagged++
		v.Needless = append(v.Needless, fmt.Sprintf("needless review of %q", e.Title))
	}
	if wrong := want.wrongDetails(e); wrong != nil {
		t.Flawed++
		v.Faults = append(v.Faults, fmt.Sprintf("wrong %s of %q", strings.Join(wrong, " and "), e.Title))
	}
}

func describe(e sdk.Event) string {
	text := fmt.Sprintf("%q at %s", e.Title, strings.TrimSuffix(e.Start.Wall.Format(time.DateTime), " 00:00:00"))
	if e.Status == sdk.Cancelled {
		text += ", cancelled"
	}
	if e.Review == "" {
		text += ", not flagged"
	}
	return text
}

func count(fact bool) int {
	if fact {
		return 1
	}
	return 0
}

// Heads names the figures of [Score.Figures].
const Heads = "cases\tevents\tright\tprecision\trecall\tf1\ttimely\tdetails\tsafe\tunattended\tquiet\tdeadlines"

// Figures returns one line of a table, with a dash for what the cases do not measure.
func (s *Score) Figures() string {
	t := s.Events
	wanted := t.Found + t.Missed
	var line strings.Builder
	fmt.Fprintf(&line, "%d\t%d", s.Cases, wanted)
	for _, figure := range []struct {
		of    int
		value float64
	}{
		{s.Cases, share(s.Right, s.Cases)},
		{wanted, share(t.Found, t.Found+t.Extra)},
		{wanted, share(t.Found, wanted)},
		{wanted, t.F1()},
		{wanted, s.Timely.F1()},
		{wanted, share(t.Found-t.Flawed, t.Found)},
		{wanted, t.Safe()},
		{wanted, t.Unattended()},
		{s.Empty, share(s.Quiet, s.Empty)},
		{s.Deadlines.Found + s.Deadlines.Missed, s.Deadlines.F1()},
	} {
		if figure.of == 0 {
			line.WriteString("\t-")
		} else {
			fmt.Fprintf(&line, "\t%.3f", figure.value)
		}
	}
	return line.String()
}
