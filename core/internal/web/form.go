package web

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/sdk"
)

// A form is the fields of an event.
type form struct {
	url.Values
	// Was is the values that the form began with. It is sent back with them, so
	// that only what the user has changed is saved.
	Was string
	// Repeat is how the event repeats now. OneDate says that it cannot be made to.
	Repeat  string
	OneDate bool
	// Errors are by [ledger.Field]. Alert is about the whole form.
	Errors map[string]string
	Alert  string
}

var formFields = []string{"title", "location", "date", "time", "end_date", "end_time", "all_day", "deadline", "repeat", "day", "until"}

// newForm begins with an event, or with an occurrence of series.
func (s *site) newForm(e sdk.Event, series []sdk.Event) *form {
	if series == nil {
		series = []sdk.Event{e}
	}
	start, end := ledger.Times(e, s.zone)
	date, clock, _ := strings.Cut(start, " ")
	endDate, endClock, _ := strings.Cut(end, " ")
	if endDate == date || endDate == dayAfter(date) && isOvernight(clock, endClock) {
		endDate = ""
	}
	values := url.Values{"title": {oneLine(e.Title)}, "location": {oneLine(e.Location)}, "date": {date}, "time": {clock}, "end_date": {endDate}, "end_time": {endClock}}
	if e.AllDay {
		values.Set("all_day", "on")
	}
	if e.Kind == sdk.KindDeadline {
		values.Set("deadline", "on")
	}
	if last, ok := calendar.LastDate(series, s.zone); ok {
		values.Set("until", iso(last))
	}
	return &form{Values: values, Was: values.Encode(), Repeat: calendar.RepeatWords(series, s.zone)}
}

// A choice is an option of a list, or a box to tick.
type choice struct {
	Value, Label string
	Chosen       bool
}

// Patterns are the ways to repeat, led by the one that stands.
func (f *form) Patterns() []choice {
	labels := map[calendar.Pattern]string{
		calendar.Once: "Does not repeat", calendar.Daily: "Every day", calendar.Weekly: "Every week", calendar.Fortnightly: "Every 2 weeks",
		calendar.Monthly: "Every month, on this day", calendar.MonthlyWeekday: "Every month, on this weekday", calendar.Yearly: "Every year",
	}
	choices := []choice{{Label: cmp.Or(f.Repeat, labels[calendar.Once])}}
	for _, p := range calendar.Patterns() {
		if p != calendar.Once || f.Repeat != "" {
			choices = append(choices, choice{string(p), labels[p], f.Get("repeat") == string(p)})
		}
	}
	return choices
}

// Weekdays are the days that a weekly event may be given.
func (f *form) Weekdays() (choices []choice) {
	for _, label := range []string{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"} {
		choices = append(choices, choice{label, label, slices.Contains(f.Values["day"], label)})
	}
	return choices
}

// refill lays what the user changed over the form, and says what was wrong.
func (f *form) refill(r *http.Request, cause error) {
	sent := sentForm(r)
	f.Values = maps.Clone(f.Values)
	for _, name := range formFields {
		if sent.changed(name) {
			f.Values[name] = sent.now[name]
		}
	}
	f.Values["scope"] = sent.now["scope"]
	if wrong, ok := errors.AsType[ledger.FieldError](cause); ok {
		f.Errors = map[string]string{string(wrong.Field): strings.ToUpper(wrong.Cause[:1]) + wrong.Cause[1:] + "."}
	}
}

// sent is a form as it came back, and as it began.
type sent struct{ now, was url.Values }

func sentForm(r *http.Request) sent {
	was, _ := url.ParseQuery(r.PostFormValue("was")) // what is garbled counts as changed
	return sent{r.PostForm, was}
}

func (s sent) changed(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return s.now.Get(name) != s.was.Get(name) })
}

func (s sent) ifChanged(name string) *string {
	if !s.changed(name) {
		return nil
	}
	return new(strings.TrimSpace(s.now.Get(name)))
}

// formEdit returns what the user changed in a form.
func formEdit(r *http.Request) (edit ledger.Edit, err error) {
	s := sentForm(r)
	edit = ledger.Edit{Title: s.ifChanged("title"), Location: s.ifChanged("location"), Repeat: s.ifChanged("repeat"), Until: s.ifChanged("until")}
	if s.changed("deadline") {
		edit.Deadline = new(s.now.Has("deadline"))
	}
	pattern := calendar.Pattern(s.now.Get("repeat"))
	if s.now.Has("day") && (pattern == calendar.Weekly || pattern == calendar.Fortnightly) {
		edit.Days = new(strings.Join(s.now["day"], ","))
	}
	if s.changed("date", "time", "end_date", "end_time", "all_day") {
		err = s.times(&edit)
	}
	return edit, err
}

func (s sent) times(edit *ledger.Edit) error {
	date, clock, endDate, endClock := s.now.Get("date"), s.now.Get("time"), s.now.Get("end_date"), s.now.Get("end_time")
	// The script moves the end along in sight of the user, and says so. Without it the ledger does.
	edit.EndFollows = !s.now.Has("ends_as_shown")
	switch {
	case date == "":
		return ledger.FieldError{Field: ledger.StartField, Cause: "the event needs a date"}
	case s.now.Has("all_day") || s.now.Has("deadline") || clock+endClock == "":
		edit.Start, edit.End = &date, new(cmp.Or(endDate, date))
		return nil
	case clock == "":
		return ledger.FieldError{Field: ledger.StartField, Cause: "give a time to start at, or tick All day"}
	case endClock == "" && endDate != "":
		return ledger.FieldError{Field: ledger.EndField, Cause: "give a time for the end on that day"}
	}
	edit.Start = new(date + " " + clock)
	switch {
	case endClock == "":
		edit.End = new("")
	case endDate == "" && isOvernight(clock, endClock):
		edit.End = new(dayAfter(date) + " " + endClock)
	case endDate == "" && endClock <= clock && !s.changed("end_time", "end_date"): // the start has passed the end, which follows
	default:
		edit.End = new(cmp.Or(endDate, date) + " " + endClock)
	}
	return nil
}

// isOvernight tells 22:00 to 01:00 from a mistake such as 17:00 to 16:00.
func isOvernight(start, end string) bool {
	from, fromErr := time.Parse("15:04", start)
	to, toErr := time.Parse("15:04", end)
	return fromErr == nil && toErr == nil && from.Sub(to) >= 12*time.Hour
}

func dayAfter(date string) string {
	day, _ := time.Parse(time.DateOnly, date) // the ledger refuses a start that is no date
	return iso(day.AddDate(0, 0, 1))
}
