package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

const datesShown = 8

type eventView struct {
	frame
	ledger.Entry
	// Date is the occurrence that the form is about, and Dates those from there on, cancelled ones too.
	Date  sdk.Event
	Dates []sdk.Event
	Form  *form
}

func (s *site) event(w http.ResponseWriter, r *http.Request) error {
	view, err := s.loadEvent(r)
	if err != nil {
		return err
	}
	return render(s, w, http.StatusOK, "event.html", view)
}

func (s *site) loadEvent(r *http.Request) (view eventView, err error) {
	if view.Entry, err = s.ledger.Entry(r.Context(), pathID(r)); err != nil {
		return view, err
	}
	if view.Revision == 0 {
		return view, fmt.Errorf("event %d: %w", view.ID, store.ErrNotFound)
	}
	view.frame, view.Date = s.frame(r, "Event", "calendar"), view.Next
	view.Here = fmt.Sprint("events/", view.ID)
	if len(view.Events) == 0 {
		return view, nil
	}
	if date, err := s.ledger.OccurrenceOn(view.Events, r.FormValue("on")); err == nil { // else it has moved, and the next stands in
		view.Date = date
	}
	view.Here = s.eventPath(view.ID, view.Date)
	if view.Form = s.newForm(view.Date, view.Events); calendar.Repeats(view.Event) {
		from := s.dayOf(view.Date)
		if s.today().Before(from) && from.Equal(s.dayOf(view.Next)) {
			from = s.today() // to show the cancelled dates before the next
		}
		view.Dates = calendar.From(calendar.Plain(view.Events), from, datesShown)
	}
	return view, nil
}

func formDates(r *http.Request) ledger.Dates {
	return ledger.Dates{On: r.PostFormValue("on"), Scope: ledger.Scope(r.PostFormValue("scope")), Revision: int(number(r.PostFormValue("revision")))}
}

// dayPath is the calendar from an event's day on.
func (s *site) dayPath(e sdk.Event) string { return "calendar?from=" + iso(s.dayOf(e)) }

func (s *site) changeEvent(w http.ResponseWriter, r *http.Request) error {
	id, dates, ownForm := pathID(r), formDates(r), r.PostFormValue("was") != ""
	err := s.step(w, r, func(st *ledger.Step) (place string, err error) {
		switch r.PathValue("action") {
		case "edit":
			edit := plainEdit(r)
			if ownForm {
				if edit, err = formEdit(r); err != nil {
					return "", err
				}
			}
			edited, err := st.Edit(id, dates, edit)
			return s.dayPath(edited.Event), err
		case "delete":
			if day := sentForm(r).was.Get("date"); day != "" {
				place = "calendar?from=" + day
			}
			return place, st.Delete(id, dates)
		case "restore":
			return "", st.Restore(id, dates.On)
		case "undo":
			return "", st.Undo(id, dates.Revision)
		}
		return "", store.ErrNotFound
	})
	_, wrongField := errors.AsType[ledger.FieldError](err)
	if !ownForm || !wrongField && !errors.Is(err, ledger.ErrStale) {
		return err
	}
	view, loadErr := s.loadEvent(r)
	if loadErr != nil || view.Form == nil {
		return cmp.Or(loadErr, err)
	}
	if view.Form.refill(r, err); dates.Revision != view.Revision {
		view.Form.Alert = "The event has changed since you opened it, so nothing was done. Above is how it stands now, and your changes are still in the form."
	}
	return render(s, w, statusOf(err), "event.html", view)
}

// A draft is the form for a new event.
type draft struct {
	*form
	Key  string
	Mail int64
}

type newView struct {
	frame
	Draft draft
}

func (s *site) newDraft(r *http.Request, mail store.Mail) draft {
	d := draft{form: s.newForm(sdk.Event{}, nil), Key: ledger.NewKey(), Mail: mail.ID}
	d.Set("title", oneLine(mail.Subject))
	if day, err := time.Parse(time.DateOnly, r.URL.Query().Get("date")); err == nil {
		d.Set("date", iso(day))
	}
	return d
}

func (s *site) newEvent(w http.ResponseWriter, r *http.Request) error {
	return render(s, w, http.StatusOK, "new.html", newView{s.frame(r, "Add an event", "add"), s.newDraft(r, store.Mail{})})
}

var ownKey = regexp.MustCompile(`^own-[a-z0-9]{1,40}$`)

func (s *site) addEvent(w http.ResponseWriter, r *http.Request) error {
	mail, key := number(r.PostFormValue("mail")), r.PostFormValue("key")
	if !ownKey.MatchString(key) {
		key = ledger.NewKey()
	}
	err := s.step(w, r, func(st *ledger.Step) (string, error) {
		edit, err := formEdit(r)
		if err != nil {
			return "", err
		}
		added, err := st.Add(ledger.Draft{Key: key, Mail: mail}, edit)
		if mail != 0 {
			return "", err
		}
		return s.dayPath(added.Event), err
	})
	if _, ok := errors.AsType[ledger.FieldError](err); !ok {
		return err
	}
	d := s.newDraft(r, store.Mail{ID: mail})
	if d.refill(r, err); mail == 0 {
		return render(s, w, statusOf(err), "new.html", newView{frame{Title: "Add an event", Tab: "add", Here: "events/new"}, d})
	}
	view, loadErr := s.loadMail(r, mail)
	if loadErr != nil {
		return loadErr
	}
	view.Draft, view.Here = d, fmt.Sprint("mails/", mail)
	return render(s, w, statusOf(err), "mail.html", view)
}

func (s *site) addSuggestion(w http.ResponseWriter, r *http.Request) error {
	drafts, err := s.ledger.Suggestions(r.Context(), pathID(r))
	if err != nil {
		return err
	}
	return s.step(w, r, func(st *ledger.Step) (string, error) {
		i := slices.IndexFunc(drafts, func(d ledger.Suggestion) bool { return d.Key == r.PostFormValue("key") })
		if i < 0 {
			return "", errSettled
		}
		_, err := st.Add(drafts[i].Draft, ledger.Edit{})
		return "", err
	})
}

// searchText is the words that the user is looking for.
func searchText(r *http.Request) string {
	words := strings.Fields(r.URL.Query().Get("q"))
	return strings.Join(words[:min(len(words), 10)], " ")
}
