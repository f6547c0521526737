package web

import (
	"net/http"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	agendaDays    = 31
	agendaOnPage  = 200
	resultsOnPage = 50
	titlesInCell  = 3
)

type calendarView struct {
	frame
	// Month is the grid's first day, and From the agenda's. Later is the day after the agenda.
	Month, Before, After, From, Later time.Time
	Weeks                             [][]cell
	Agenda                            []agendaDay
	Pager                             pager
	FeedURL                           string

	Query string
	Found []ledger.Entry
}

// A cell is a day of the grid. Its Day is zero outside the month.
type cell struct {
	Day                            time.Time
	Today, Chosen, Deadline, Clash bool
	Count                          int
	// First are the day's first events, deadlines ahead.
	First []sdk.Event
}

type agendaDay struct {
	Day   time.Time
	Today bool
	Rows  []agendaRow
}

type agendaRow struct {
	ledger.Occurrence
	// Hours is its time of day. Span has its dates if it has several.
	Hours []string
	Span  string
}

func (s *site) calendar(w http.ResponseWriter, r *http.Request) error {
	view := calendarView{frame: s.frame(r, "Calendar", "calendar"), From: s.today(), Query: searchText(r), FeedURL: s.FeedURL}
	if view.Query != "" {
		return s.search(w, r, view)
	}
	if from, err := time.Parse(time.DateOnly, r.URL.Query().Get("from")); err == nil && from.Year() > 1 && from.Year() < 9999 {
		view.From = from
	}
	view.Month, view.Later = view.From.AddDate(0, 0, 1-view.From.Day()), view.From.AddDate(0, 0, agendaDays)
	view.Before, view.After = view.Month.AddDate(0, -1, 0), view.Month.AddDate(0, 1, 0)
	found, err := s.ledger.Between(r.Context(), view.Month, view.Later.AddDate(0, 0, -1))
	if err != nil {
		return err
	}
	view.Weeks = s.grid(view.Month, view.From, found)

	var listed []ledger.Occurrence
	for _, o := range found {
		if _, last := calendar.Days(o.Event, s.zone); !last.Before(view.From) {
			listed = append(listed, o)
		}
	}
	view.Pager = s.pager(r, view.frame, "agenda", agendaOnPage)
	view.Agenda = s.agenda(view.From, cutWhole(&view.Pager, listed))
	return render(s, w, http.StatusOK, "calendar.html", view)
}

func (s *site) search(w http.ResponseWriter, r *http.Request, view calendarView) error {
	view.Pager = s.pager(r, view.frame, "found", resultsOnPage)
	found, err := s.ledger.Search(r.Context(), view.Query, view.Pager.skip, view.Pager.fetch())
	if err != nil {
		return err
	}
	view.Found = cut(&view.Pager, found)
	return render(s, w, http.StatusOK, "search.html", view)
}

// weekStart is Sunday where the month comes before the day, as in America.
func (s *site) weekStart() time.Weekday {
	if s.Agent.Config.DateOrder == sdk.MonthFirst {
		return time.Sunday
	}
	return time.Monday
}

// WeekdayNames heads the grid's columns.
func (v calendarView) WeekdayNames() (names []string) {
	for _, c := range v.Weeks[1] {
		names = append(names, c.Day.Format("Mon"))
	}
	return names
}

func (s *site) grid(month, chosen time.Time, found []ledger.Occurrence) (weeks [][]cell) {
	lead, length, today := int(month.Weekday()-s.weekStart()+7)%7, month.AddDate(0, 1, -1).Day(), s.today()
	cells := make([]cell, (lead+length+6)/7*7)
	days := cells[lead : lead+length]
	for i := range days {
		day := month.AddDate(0, 0, i)
		days[i] = cell{Day: day, Today: day.Equal(today), Chosen: day.Equal(chosen)}
	}
	for _, o := range found {
		first, last := calendar.Days(o.Event, s.zone)
		for i := range days {
			c := &days[i]
			if c.Day.Before(first) || c.Day.After(last) {
				continue
			}
			c.Deadline, c.Clash = c.Deadline || o.Event.Kind == sdk.KindDeadline, c.Clash || len(o.Clashes) > 0
			at := len(c.First)
			if c.Count++; o.Event.Kind == sdk.KindDeadline {
				at = 0
			}
			c.First = slices.Insert(c.First, at, o.Event)[:min(c.Count, titlesInCell)]
		}
	}
	for ; len(cells) > 0; cells = cells[7:] {
		weeks = append(weeks, cells[:7])
	}
	return weeks
}

// agenda lists what began before from under that day.
func (s *site) agenda(from time.Time, found []ledger.Occurrence) (days []agendaDay) {
	for _, o := range found {
		row := agendaRow{Occurrence: o}
		day, last := calendar.Days(o.Event, s.zone)
		if !last.Equal(day) {
			row.Span = calendar.When(o.Event, s.zone)
		}
		if day.Before(from) {
			day = from
		} else if !o.Event.AllDay {
			row.Hours = []string{calendar.OnClock(o.Event.Start, s.zone).Wall.Format("15:04")}
			if row.Span == "" && !o.Event.End.IsZero() {
				row.Hours = append(row.Hours, calendar.OnClock(o.Event.End, s.zone).Wall.Format("15:04"))
			}
		}
		if len(days) == 0 || !days[len(days)-1].Day.Equal(day) {
			days = append(days, agendaDay{Day: day, Today: day.Equal(s.today())})
		}
		days[len(days)-1].Rows = append(days[len(days)-1].Rows, row)
	}
	return days
}
