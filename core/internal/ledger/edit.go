package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/sdk"
)

// An Edit is the user's correction of an event. A nil field stays as it is.
type Edit struct {
	Title, Location *string
	// Start and End are "2027-01-30 15:00" in the user's zone, or plain dates
	// for an all-day event, End being its last day. An empty End is none, and
	// a nil one keeps the length.
	Start, End *string
	// EndFollows is for a form, which sends an End that nobody has touched. If
	// that is as it was, it moves along with a Start on another day.
	EndFollows bool
	Deadline   *bool
	// Repeat is a [calendar.Pattern], and Days its weekdays, as in "mon,thu".
	// Until is the last date, or empty for none.
	Repeat, Days, Until *string
}

// ErrInvalid is wrapped by the error for an [Edit] or a step that cannot be made.
var ErrInvalid = errors.New("that cannot be done")

// A Field is a part of an [Edit].
type Field string

// The fields that can be wrong.
const (
	TitleField  Field = "title"
	StartField  Field = "start"
	EndField    Field = "end"
	RepeatField Field = "repeat"
	UntilField  Field = "until"
)

// A FieldError says what is wrong with one field. It is an [ErrInvalid].
type FieldError struct {
	Field Field
	Cause string
}

func (e FieldError) Error() string { return ErrInvalid.Error() + ": " + e.Cause }

func (e FieldError) Unwrap() error { return ErrInvalid }

func wrong(field Field, err error) error {
	if err == nil {
		return nil
	}
	return FieldError{field, err.Error()}
}

const minuteLayout = "2006-01-02 15:04"

// Times returns an event's start and end as an [Edit] spells them.
func Times(e sdk.Event, zone *time.Location) (start, end string) {
	spell := func(t sdk.Time, daysBack int) string {
		switch {
		case t.IsZero():
			return ""
		case e.AllDay:
			return t.Wall.AddDate(0, 0, -daysBack).Format(time.DateOnly)
		}
		return t.Instant().In(zone).Format(minuteLayout)
	}
	return spell(e.Start, 0), spell(e.End, 1)
}

// apply corrects one event or occurrence, and leaves how it repeats alone.
func (edit Edit) apply(e sdk.Event, now time.Time) (_ sdk.Event, err error) {
	e.Title, e.Location = *cmp.Or(edit.Title, &e.Title), *cmp.Or(edit.Location, &e.Location)
	if edit.Title != nil && strings.TrimSpace(e.Title) == "" {
		return e, FieldError{TitleField, "the event needs a title"}
	}
	if edit.Deadline != nil {
		if e.Kind = sdk.KindEvent; *edit.Deadline {
			e.Kind = sdk.KindDeadline
		}
	}
	if e, err = edit.retime(e, now); err != nil {
		return e, err
	}
	if e, err = calendar.Admit(e); err != nil {
		return e, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return e, nil
}

func (edit Edit) retime(old sdk.Event, now time.Time) (e sdk.Event, err error) {
	zone := now.Location()
	oldStart, oldEnd := Times(old, zone)
	start, end := *cmp.Or(edit.Start, &oldStart), *cmp.Or(edit.End, &oldEnd)
	if start == "" && old.Status != sdk.Cancelled {
		return old, FieldError{StartField, "the event needs a date"}
	}
	if e = old; start == oldStart && end == oldEnd {
		return e, nil
	}
	if start != oldStart {
		if e.Start, err = parseTime(start, old.Start.Zone, now); err != nil {
			return e, wrong(StartField, err)
		}
	}
	e.AllDay, e.End = calendar.IsDate(e.Start), sdk.Time{}
	otherDay := !calendar.Day(calendar.OnClock(e.Start, zone)).Equal(calendar.Day(calendar.OnClock(old.Start, zone)))
	overtaken := !e.Start.Instant().Before(old.End.Instant())
	switch {
	case end == "", end == oldEnd && e.AllDay != old.AllDay:
	case end == oldEnd && (edit.End == nil || overtaken || edit.EndFollows && otherDay): // keep the length
		e.End = sdk.Time{Wall: e.Start.Wall.Add(old.End.Instant().Sub(old.Start.Instant())), Zone: e.Start.Zone}
	default:
		e.End, err = parseEnd(end, e.Start, now)
	}
	return e, wrong(EndField, err)
}

func parseEnd(text string, start sdk.Time, now time.Time) (sdk.Time, error) {
	end, err := parseTime(text, start.Zone, now)
	switch {
	case err != nil:
		return end, err
	case calendar.IsDate(end) != calendar.IsDate(start):
		return end, errors.New("give both start and end a time of day, or neither")
	case end.Instant().Before(start.Instant()):
		return end, errors.New("it ends before it starts")
	case calendar.IsDate(end):
		end.Wall = end.Wall.AddDate(0, 0, 1)
	}
	return end, nil
}

// A year outside these is a slip of the finger. The past has room for birthdays.
const (
	firstYear  = 1900
	yearsAhead = 50
)

// parseTime reads text on the user's clock, and keeps the event in its own zone if it can.
func parseTime(text string, own sdk.Zone, now time.Time) (t sdk.Time, _ error) {
	text = strings.TrimSpace(text)
	spaced := strings.Replace(text, "T", " ", 1)
	if date, err := time.Parse(time.DateOnly, text); err == nil {
		t = sdk.Time{Wall: date}
	} else if at, err := time.ParseInLocation(minuteLayout, spaced, now.Location()); err == nil {
		t = sdk.At(at.In(calendar.Home(own, now.Location())))
	} else if at, err := time.Parse(time.RFC3339, text); err == nil { // as --json prints it
		t = sdk.At(at.In(calendar.Home(own, now.Location())))
	} else {
		return t, fmt.Errorf(`%q is not a time such as "2027-01-30 15:00" or a date such as "2027-01-30"`, text)
	}
	if year, last := t.Wall.Year(), now.Year()+yearsAhead; year < firstYear || year > last {
		return t, fmt.Errorf("the year %d is not between %d and %d", year, firstYear, last)
	}
	return t, nil
}

func (edit Edit) changesRepeat() bool {
	return edit.Repeat != nil || edit.Days != nil || edit.Until != nil
}

// applyToAll corrects every date of a series, by what the edit makes of one of them.
func (edit Edit) applyToAll(events []sdk.Event, shown sdk.Event, now time.Time) ([]sdk.Event, error) {
	repeat, err := edit.repeat()
	if err != nil {
		return nil, wrong(RepeatField, err)
	}
	edited, err := edit.apply(shown, now)
	if err != nil || calendar.Same(edited, shown) && !edit.changesRepeat() {
		return events, err
	}
	if events, err = calendar.Replan(calendar.Plain(events), shown, edited, repeat, now.Location()); err != nil {
		return nil, wrong(StartField, err)
	}
	if edit.Until == nil || repeat.Pattern == calendar.Once {
		return events, nil
	}
	var last sdk.Time
	if *edit.Until != "" {
		if last, err = parseTime(*edit.Until, sdk.Zone{}, now); err != nil {
			return nil, wrong(UntilField, err)
		}
	}
	events, err = calendar.Until(events, calendar.Day(last), now.Location())
	return events, wrong(UntilField, err)
}

func (edit Edit) repeat() (repeat calendar.Repeat, _ error) {
	if edit.Repeat != nil {
		if repeat.Pattern = calendar.Pattern(*edit.Repeat); !slices.Contains(calendar.Patterns(), repeat.Pattern) {
			return repeat, fmt.Errorf("%q is none of the ways to repeat: %s", *edit.Repeat, strings.Trim(fmt.Sprint(calendar.Patterns()), "[]"))
		}
	}
	if edit.Days == nil {
		return repeat, nil
	}
	if repeat.Pattern != calendar.Weekly && repeat.Pattern != calendar.Fortnightly {
		return repeat, errors.New("weekdays go with a weekly or fortnightly repeat")
	}
	for name := range strings.SplitSeq(strings.ToLower(*edit.Days), ",") {
		i := slices.Index([]string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}, strings.TrimSpace(name))
		if i < 0 {
			return repeat, fmt.Errorf(`%q is not a weekday such as "mon" or "thu"`, name)
		}
		repeat.Days = append(repeat.Days, time.Weekday(i))
	}
	return repeat, nil
}
