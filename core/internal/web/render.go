package web

import (
	"bytes"
	"cmp"
	"errors"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// A site is a page with its templates. html/template escapes all that they are given.
type site struct {
	*Page
	templates *template.Template
	ledger    *ledger.Ledger
	zone      *time.Location
}

func (p *Page) site() *site {
	s := &site{Page: p, ledger: p.Agent.Ledger, zone: p.Agent.Config.Zone}
	s.templates = template.Must(template.New("").Funcs(template.FuncMap{
		"base":     p.base,
		"line":     plain.Line,
		"text":     plain.Block,
		"brief":    func(text string) string { return plain.Clip(oneLine(text), 200) },
		"title":    func(e sdk.Event) string { return cmp.Or(plain.Line(calendar.Titled(e).Title), "(no title)") },
		"when":     func(e sdk.Event) string { return calendar.When(e, s.zone) },
		"clock":    func(t time.Time) string { return t.In(s.zone).Format("2 Jan 15:04") },
		"seconds":  func(t time.Time) string { return t.In(s.zone).Format("2 Jan 15:04:05") },
		"day":      s.dayOf,
		"iso":      iso,
		"prose":    func(e sdk.Event) bool { return !calendar.Structured(e) },
		"deadline": func(e sdk.Event) bool { return e.Kind == sdk.KindDeadline },
		"repeats":  func(e ...sdk.Event) string { return calendar.RepeatWords(e, s.zone) },
		"series":   func(events []sdk.Event) string { return calendar.RepeatWords(events, s.zone) },
		"on":       s.on,
		"link":     func(id int64, e sdk.Event) string { return p.base() + s.eventPath(id, e) },
	}).ParseFS(files, "templates/*.html"))
	return s
}

func oneLine(text string) string { return plain.Line(strings.Join(strings.Fields(text), " ")) }

func iso(day time.Time) string { return day.Format(time.DateOnly) }

func (s *site) dayOf(e sdk.Event) time.Time { return calendar.Day(calendar.OnClock(e.Start, s.zone)) }

func (s *site) today() time.Time { return calendar.Day(sdk.At(s.ledger.Now())) }

// on names an occurrence among those of its series. It is empty for a single event.
func (s *site) on(e sdk.Event) string {
	if e.RecurrenceID.IsZero() {
		return ""
	}
	start, _ := ledger.Times(e, s.zone)
	return strings.Replace(start, " ", "T", 1)
}

func (s *site) eventPath(id int64, e sdk.Event) string {
	path := "events/" + strconv.FormatInt(id, 10)
	if on := s.on(e); on != "" {
		path += "?on=" + on
	}
	return path
}

// A frame is what every page has around its own content.
type frame struct {
	Title, Tab string
	// Here is the page's address below the base, without what it says of the last action.
	Here string
	// Did is the action that led here, and Note says why there was none.
	Did  *store.Step
	Note string
	// Shown is when a page that follows an action was made, in Unix milliseconds. See [hasty].
	Shown int64
}

var notes = map[string]string{
	"settled": "That was settled already, so nothing was done.",
	"hasty":   "That looked like a double tap, so it counted once.",
}

func (s *site) frame(r *http.Request, title, tab string) frame {
	query := r.URL.Query()
	f := frame{Title: title, Tab: tab, Note: notes[query.Get("note")]}
	if query.Has("did") || f.Note != "" {
		f.Shown = time.Now().UnixMilli()
		if step, err := s.Agent.Store.Read(r.Context()).Step(number(query.Get("did"))); err == nil {
			f.Did = &step
		}
	}
	query.Del("did")
	query.Del("note")
	f.Here = (&url.URL{Path: strings.TrimPrefix(r.URL.Path, "/"), RawQuery: query.Encode()}).String()
	return f
}

// A handler leaves it to [site.handle] to show its error.
type handler func(http.ResponseWriter, *http.Request) error

type errorView struct {
	frame
	Cause, Back string
}

func (s *site) handle(serve handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := serve(w, r); err != nil {
			view := errorView{frame{Title: "Not done"}, err.Error(), s.address(r.PostFormValue("back"), nil)}
			_ = render(s, w, statusOf(err), "error.html", view) // the client has gone
		}
	}
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, store.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, ledger.ErrInvalid):
		return http.StatusBadRequest
	case errors.Is(err, ledger.ErrStale):
		return http.StatusConflict
	}
	return http.StatusInternalServerError
}

func render[T any](s *site, w http.ResponseWriter, status int, name string, view T) error {
	var page bytes.Buffer
	if err := s.templates.ExecuteTemplate(&page, name, view); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // the client has gone
	return nil
}

// address returns a place below the base, with more in its query. What could lead elsewhere gives the base.
func (s *site) address(place string, more url.Values) string {
	to, err := url.Parse(place)
	if err != nil || strings.Trim(to.Path, "abcdefghijklmnopqrstuvwxyz0123456789/") != "" {
		to = &url.URL{}
	}
	query := to.Query()
	maps.Copy(query, more)
	return (&url.URL{Path: s.base() + strings.TrimLeft(to.Path, "/"), RawQuery: query.Encode(), Fragment: to.Fragment}).String()
}

// number is 0, which names nothing, if text is no number.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

func numbers(list string) (ns []int64) {
	for text := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		ns = append(ns, number(text))
	}
	return ns
}

func pathID(r *http.Request) int64 { return number(r.PathValue("id")) }
