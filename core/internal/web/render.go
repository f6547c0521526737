package web

import (
	"bytes"
	"errors"
	"html/template"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// views renders the templates. html/template escapes all that they are given.
type views struct {
	*Page
	templates *template.Template
}

type timeFields struct{ Start, End string }

func (p *Page) parseViews() views {
	zone := p.Agent.Config.Zone
	return views{p, template.Must(template.New("").Funcs(template.FuncMap{
		"base":    p.base,
		"line":    plain.Line,
		"text":    plain.Block,
		"field":   func(text string) string { return plain.Line(strings.Join(strings.Fields(text), " ")) },
		"repeats": calendar.Repeats,
		"when":    func(e sdk.Event) string { return calendar.When(e, zone) },
		"clock":   func(t time.Time) string { return t.In(zone).Format("2 Jan 15:04:05") },
		"day": func(e sdk.Event) time.Time {
			if e.AllDay {
				return e.Start.Wall
			}
			return e.Start.Instant().In(zone)
		},
		"times": func(e sdk.Event) (fields timeFields) {
			fields.Start, fields.End = ledger.Times(e, zone)
			return fields
		},
	}).ParseFS(files, "templates/*.html"))}
}

// show serves a template with what load returns.
func show[T any](v views, name string, load func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		data, err := load(r)
		var page bytes.Buffer
		if err == nil {
			err = v.templates.ExecuteTemplate(&page, name, data)
		}
		if err != nil {
			v.fail(w, err)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = page.WriteTo(w) // the client has gone
	}
}

// act serves a form, and then sends the browser home.
func (v views) act(change func(*http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := change(r); err != nil {
			v.fail(w, err)
			return
		}
		v.Agent.Changed()
		http.Redirect(w, r, v.base(), http.StatusSeeOther)
	}
}

func (v views) fail(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	if errors.Is(err, store.ErrNotFound) {
		status = http.StatusNotFound
	} else if errors.Is(err, ledger.ErrInvalid) {
		status = http.StatusBadRequest
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = v.templates.ExecuteTemplate(w, "error.html", err.Error()) // the client has gone
}

// pathID is 0, which names nothing, if the path holds no number.
func pathID(r *http.Request) int64 {
	id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64)
	return id
}
